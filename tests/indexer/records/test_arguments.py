import pytest

from vsd_indexer.parsing import DEFAULT_PARSER, load_parser
from vsd_indexer.parsing.conll import read_sentence
from vsd_indexer.records.clauses import Clauses
from vsd_indexer.records.record import PRONOUNS
from vsd_indexer.text.paragraphs import paragraphs

# Model-labelled: every record of each sentence, pronouns left out.
ENGLISH = {
    "The hikers relied on a compass.": "rely/subject/hiker; rely/prep_on/compass",
    "The fence was painted.": "paint/object/fence",
    "The soup is cold.": "",
    "He is a doctor.": "",
    "She said that he left.": "",
    "The baker who sliced the loaf left.": "leave/subject/baker; slice/subject/baker; slice/object/loaf",
    "The letter that the clerk wrote arrived late.": "arrive/subject/letter; write/subject/clerk; write/object/letter",
    "The thief was arrested by the police.": "arrest/object/thief; arrest/subject/police",
    "The farmer sold a horse and bought a tractor.": (
        "sell/subject/farmer; sell/object/horse; buy/subject/farmer; buy/object/tractor"
    ),
    "The chef chopped onions and carrots.": "chop/subject/chef; chop/object/onion; chop/object/carrot",
    "The bridge was designed and built in a year.": "design/object/bridge; build/object/bridge; build/prep_in/year",
    "She gave the boy a book.": "give/indirect_object/boy; give/object/book",
    "She gave a book to the boy.": "give/object/book; give/prep_to/boy",
    "He picked the box up.": "pick up/object/box",
    "She opened a can and signed the will.": "open/object/can; sign/object/will",
    "They had lunch.": "have/object/lunch",
    "The children ate the cookies.": "eat/subject/child; eat/object/cookie",
    "The bank raised interest rates.": "raise/subject/bank; raise/object/rate",
    "Investors bought Apple and ate an apple.": (
        "buy/subject/investor; buy/object/Apple; eat/subject/investor; eat/object/apple"
    ),
    "She didn’t sign the contract.": "sign/object/contract",
    "They visited the café.": "visit/object/café",
    "The chef made the boy wait.": "make/subject/chef; make/object/boy; wait/subject/boy",
    "The editor told the reporters.": "tell/subject/editor; tell/object/reporter",
    "They sold the house in which the actor lives.": "sell/object/house; live/subject/actor; live/prep_in/house",
    "They met the man who bought that.": "meet/object/man; buy/subject/man",
    "They hired the CEO and sent the data.": "hire/object/CEO; send/object/data",
    "They elected a co-founder.": "elect/object/co-founder",
    "According to the clerk, prices rose.": "rise/prep_according_to/clerk; rise/subject/price",
    "The nurse went back to the ward.": "go back/subject/nurse; go back/prep_to/ward",
    "They raised taxes and raked the leaves.": "raise/object/tax; rake/object/leaf",
    "The girl's eaten the cake.": "eat/subject/girl; eat/object/cake",
    "She rewrote the law.": "rewrite/object/law",
    "They were singing songs.": "sing/object/song",
    "She texted the counterparties and washed the clothes.": "text/object/counterparty; wash/object/clothes",
    "They gutted the bill and installed a lock.": "gut/object/bill; install/object/lock",
    "The council hopes to build a bridge.": "hope/subject/council; build/subject/council; build/object/bridge",
    "The coach urged the players to attack.": "urge/subject/coach; urge/object/player; attack/subject/player",
    "Students living in dormitories pay less.": "live/subject/student; live/prep_in/dormitory; pay/subject/student",
    "The goods seized by officers were sold.": "seize/object/good; seize/subject/officer; sell/object/good",
    "They liked the film the critic praised.": "like/object/film; praise/subject/critic; praise/object/film",
    "The shop buys and sells furniture.": (
        "buy/subject/shop; buy/object/furniture; sell/subject/shop; sell/object/furniture"
    ),
    "The author was offered a contract.": "offer/indirect_object/author; offer/object/contract",
    "Hundreds of farmers blocked the road.": "block/subject/farmer; block/object/road",
    "The Committee rejected the plan.": "reject/subject/committee; reject/object/plan",
    "Acme Corp. hired Dr. Ann Lee in New York.": "hire/subject/Acme; hire/object/Ann Lee; hire/prep_in/New York",
    "They spoke instead of the mayor.": "speak/prep_instead_of/mayor",
    "They used oil instead of butter.": "use/object/oil; use/prep_instead_of/butter",
    "Parliament fined Goldman Sachs & Co.": "fine/subject/parliament; fine/object/Goldman Sachs",
    "FileMaker, Inc. develops software.": "develop/subject/FileMaker; develop/object/software",
    "The hall seats up to 500 people.": "seat/subject/hall; seat/object/people",
    "Acme Fires CEO After Probe": "fire/subject/Acme; fire/object/CEO; fire/prep_after/probe",
    "THE TENANT MUST REPAIR THE ROOF.": "repair/subject/tenant; repair/object/roof",
    "the driver parked the van and i paid him": "park/subject/driver; park/object/van",
}
GERMAN = {
    "Der Bäcker macht die Tür auf.": "aufmachen/subject/bäcker; aufmachen/object/tür",
    "Er hat die Tür aufgemacht.": "aufmachen/object/tür",
    "Das Haus wurde von dem Mann gebaut.": "bauen/object/haus; bauen/subject/mann",
    "Das Haus ist gebaut worden.": "bauen/object/haus",
    "Der Lehrer gibt dem Kind einen Apfel und eine Birne.": (
        "geben/subject/lehrer; geben/indirect_object/kind; geben/object/apfel; geben/object/birne"
    ),
    "Der Mann, der das Brot kauft, wohnt in Berlin.": (
        "kaufen/subject/mann; kaufen/object/brot; wohnen/subject/mann; wohnen/prep_in/Berlin"
    ),
    "Die Suppe ist kalt.": "",
}


def records(parse):
    return sorted("/".join(it.record) for it in Clauses(parse).occurrences() if it.record[2] not in PRONOUNS)


@pytest.mark.parametrize(
    ("parser", "text", "expected"),
    [(DEFAULT_PARSER, *case) for case in ENGLISH.items()] + [("de_core_news_sm", *case) for case in GERMAN.items()],
)
def test_records_of_a_sentence(parser, text, expected):
    (parse,) = load_parser(parser).parse(list(paragraphs(text)))
    assert records(parse) == sorted(filter(None, expected.split("; ")))


def test_personal_pronouns_are_recorded_by_lemma():
    (parse,) = load_parser(DEFAULT_PARSER).parse(["They saw him."])
    assert [it.record for it in Clauses(parse).occurrences()] == [("see", "subject", "they"), ("see", "object", "he")]


def by_hand(rows):
    lines = (row.split() for row in rows.split(";"))
    template = "{0}\t{1}\t{2}\t{3}\t{4}\t_\t{5}\t{6}\t_\t_"
    return read_sentence("\n".join(template.format(number, *line) for number, line in enumerate(lines, 1)), 1)


@pytest.mark.parametrize(
    "rows",
    [
        "Boxes box NOUN NNS 3 nsubj:pass; were be AUX VBD 3 aux:pass; picked pick VERB VBN 0 root;"
        "up up ADP RP 3 compound:prt; by by ADP IN 6 case; Ann Ann PROPN NNP 3 obl:agent; Lee Lee PROPN NNP 6 flat;"
        "in in ADP IN 9 case; town town NOUN NN 3 obl:lmod",
        "Boxes _ NNS NNS 3 nsubjpass; were _ VBD VBD 3 auxpass; picked picked _ VBN 0 null; up _ RP RP 3 prt;"
        "by _ IN IN 3 prep; Ann _ NNP NNP 7 nn; Lee _ NNP NNP 5 pobj; in _ IN IN 3 prep; town _ NN NN 8 pobj",
    ],
    ids=["universal dependencies", "maltparser without lemmas"],
)
def test_label_schemes_give_the_same_records(rows):
    assert records(by_hand(rows)) == ["pick up/object/box", "pick up/prep_in/town", "pick up/subject/Ann Lee"]


def test_heads_that_run_in_a_circle_do_not_hang():
    parse = by_hand("eat eat VERB VB 2 conj; cook cook VERB VB 1 conj; pie pie NOUN NN 1 obj")
    assert "eat/object/pie" in records(parse)
