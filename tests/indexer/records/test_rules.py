"""Each rule on trees built by hand, in spaCy's English scheme and in Universal Dependencies."""

import gc
import random

import pytest

from vsd_indexer.parsing.conll import read_sentence
from vsd_indexer.records.clauses import Clauses, clauses_of
from vsd_indexer.records.nouns import name_tokens
from vsd_indexer.records.tree import Tree

# Words with their tags; each word's head and label in spaCy's scheme, and in UD; and the records. Model-labelled.
CASES = [
    (
        "Firms/NNS plan/VBP to/TO cut/VB jobs/NNS",
        "2:nsubj 0:ROOT 4:aux 2:xcomp 4:dobj",
        "2:nsubj 0:root 4:mark 2:xcomp 4:obj",
        "plan subject firm; cut subject firm; cut object job",
    ),
    (
        "Judges/NNS told/VBD firms/NNS to/TO pay/VB",
        "2:nsubj 0:ROOT 2:dobj 5:aux 2:xcomp",
        "2:nsubj 0:root 2:iobj 5:mark 2:xcomp",
        "tell subject judge; tell object firm; pay subject firm",
    ),
    (
        "Firms/NNS promised/VBD unions/NNS to/TO pay/VB",
        "2:nsubj 0:ROOT 2:dobj 5:aux 2:xcomp",
        "2:nsubj 0:root 2:obj 5:mark 2:xcomp",
        "promise subject firm; promise object union; pay subject firm",
    ),
    (
        "Unions/NNS called/VBD on/IN firms/NNS to/TO pay/VB",
        "2:nsubj 0:ROOT 2:prep 3:pobj 6:aux 2:xcomp",
        "2:nsubj 0:root 4:case 2:obl 6:mark 2:advcl",
        "call subject union; call prep_on firm; pay subject firm",
    ),
    (
        "Cats/NNS want/VBP to/TO be/VB fed/VBN",
        "2:nsubj 0:ROOT 5:aux 5:auxpass 2:xcomp",
        "2:nsubj 0:root 5:mark 5:aux:pass 2:xcomp",
        "want subject cat; feed object cat",
    ),
    (
        "Firms/NNS are/VBP able/JJ to/TO pay/VB",
        "2:nsubj 0:ROOT 2:acomp 5:aux 3:xcomp",
        "3:nsubj 3:cop 0:root 5:mark 3:xcomp",
        "pay subject firm",
    ),
    (
        "Books/NNS are/VBP easy/JJ to/TO read/VB",
        "2:nsubj 0:ROOT 2:acomp 5:aux 3:xcomp",
        "3:nsubj 3:cop 0:root 5:mark 3:xcomp",
        "",
    ),
    (
        "Teams/NNS won/VBD by/IN cheating/VBG",
        "2:nsubj 0:ROOT 2:prep 3:pcomp",
        "2:nsubj 0:root 4:mark 2:advcl",
        "win subject team; cheat subject team",
    ),
    (
        "Fans/NNS accused/VBD teams/NNS of/IN cheating/VBG",
        "2:nsubj 0:ROOT 2:dobj 2:prep 4:pcomp",
        "2:nsubj 0:root 2:obj 5:mark 2:advcl",
        "accuse subject fan; accuse object team; cheat subject team",
    ),
    (
        "Jobs/NNS were/VBD cut/VBN to/TO save/VB money/NN",
        "3:nsubjpass 3:auxpass 0:ROOT 5:aux 3:advcl 5:dobj",
        "3:nsubj:pass 3:aux:pass 0:root 5:mark 3:advcl 5:obj",
        "cut object job; save object money",
    ),
    (
        "Firms/NNS announced/VBD plans/NNS to/TO merge/VB",
        "2:nsubj 0:ROOT 2:dobj 5:aux 3:acl",
        "2:nsubj 0:root 2:obj 5:mark 3:acl",
        "announce subject firm; announce object plan; merge subject firm",
    ),
    (
        "First/JJ women/NNS to/TO vote/VB",
        "2:amod 0:ROOT 4:aux 2:relcl",
        "2:amod 0:root 4:mark 2:acl",
        "vote subject woman",
    ),
    (
        "Men/NNS selling/VBG fish/NN shouted/VBD",
        "4:nsubj 1:acl 2:dobj 0:ROOT",
        "4:nsubj 1:acl 2:obj 0:root",
        "sell subject man; sell object fish; shout subject man",
    ),
    (
        "Fish/NN caught/VBN by/IN boys/NNS rotted/VBD",
        "5:nsubj 1:acl 2:agent 3:pobj 0:ROOT",
        "5:nsubj 1:acl 4:case 2:obl 0:root",
        "catch object fish; catch subject boy; rot subject fish",
    ),
    (
        "Songs/NNS girls/NNS like/VBP to/TO sing/VB",
        "0:ROOT 3:nsubj 1:relcl 5:aux 3:xcomp",
        "0:root 3:nsubj 1:acl:relcl 5:mark 3:xcomp",
        "like subject girl; sing subject girl; sing object song",
    ),
    (
        "Towns/NNS girls/NNS live/VBP in/IN",
        "0:ROOT 3:nsubj 1:relcl 3:prep",
        "0:root 3:nsubj 1:acl:relcl 3:obl",
        "live subject girl; live prep_in town",
    ),
    ("Days/NNS girls/NNS sang/VBD", "0:ROOT 3:nsubj 1:relcl", "0:root 3:nsubj 1:acl:relcl", "sing subject girl"),
    (
        "Yards/NNS design/VBP and/CC build/VBP ships/NNS",
        "2:nsubj 0:ROOT 2:cc 2:conj 4:dobj",
        "2:nsubj 0:root 4:cc 2:conj 2:obj",
        "design subject yard; design object ship; build subject yard; build object ship",
    ),
    (
        "Men/NNS came/VBD and/CC took/VBD ships/NNS",
        "2:nsubj 0:ROOT 2:cc 2:conj 4:dobj",
        "2:nsubj 0:root 4:cc 2:conj 4:obj",
        "come subject man; take subject man; take object ship",
    ),
    (
        "Staff/NN were/VBD offered/VBN shares/NNS",
        "3:nsubjpass 3:auxpass 0:ROOT 3:dobj",
        "3:nsubj:pass 3:aux:pass 0:root 3:obj",
        "offer indirect_object staff; offer object share",
    ),
    (
        "Tens/NNS of/IN thousands/NNS of/IN fans/NNS cheered/VBD",
        "6:nsubj 1:prep 2:pobj 3:prep 4:pobj 0:ROOT",
        "6:nsubj 3:case 1:nmod 5:case 3:nmod 0:root",
        "cheer subject fan",
    ),
    (
        "The/DT number/NN of/IN fans/NNS rose/VBD",
        "2:det 5:nsubj 2:prep 3:pobj 0:ROOT",
        "2:det 5:nsubj 4:case 2:nmod 0:root",
        "rise subject number",
    ),
    (
        "Eat/VB instead/RB of/IN guests/NNS",
        "0:ROOT 3:advmod 1:prep 3:pobj",
        "0:root 4:case 2:fixed 1:obl",
        "eat prep_instead_of guest",
    ),
    (
        "Stop/VB because/IN of/IN rain/NN",
        "0:ROOT 1:prep 2:pcomp 2:pobj",
        "0:root 4:case 2:fixed 1:obl",
        "stop prep_because_of rain",
    ),
    (
        "Play/VB in/IN spite/NN of/IN rain/NN",
        "0:ROOT 1:prep 2:pobj 3:prep 4:pobj",
        "0:root 5:case 2:fixed 2:fixed 1:obl",
        "play prep_in_spite_of rain",
    ),
    (
        "Pay/VB up/RP to/IN five/CD dollars/NNS to/IN workers/NNS",
        "0:ROOT 1:prt 1:prep 5:nummod 3:pobj 1:prep 6:pobj",
        "0:root 4:advmod 2:fixed 5:nummod 1:obj 7:case 1:obl",
        "pay object dollar; pay prep_to worker",
    ),
    (
        "Prime/NNP Minister/NNP Ann/NNP Lee/NNP sued/VBD Acme/NNP Tools/NNP Inc./NNP",
        "2:compound 4:compound 4:compound 5:nsubj 0:ROOT 8:compound 8:compound 5:dobj",
        "2:compound 5:nsubj 2:flat 2:flat 0:root 8:compound 8:compound 5:obj",
        "sue subject Ann Lee; sue object Acme Tools",
    ),
    (
        "General/NNP Motors/NNP sued/VBD the/DT Bank/NNP of/IN England/NNP",
        "2:compound 3:nsubj 0:ROOT 5:det 3:dobj 5:prep 6:pobj",
        "2:amod 3:nsubj 0:root 5:det 3:obj 7:case 5:nmod",
        "sue subject General Motors; sue object Bank of England",
    ),
    (
        "The/DT Committee/NNP sued/VBD Shell/NNP and/CC the/DT Pentagon/NNP",
        "2:det 3:nsubj 0:ROOT 3:dobj 4:cc 7:det 4:conj",
        "2:det 3:nsubj 0:root 3:obj 7:cc 7:det 4:conj",
        "sue subject committee; sue object Shell; sue object Pentagon",
    ),
    (
        "The/DT Federal/NNP Government/NNP acted/VBD on/IN May/NNP 5/CD",
        "3:det 3:compound 4:nsubj 0:ROOT 4:prep 5:pobj 6:nummod",
        "3:det 3:amod 4:nsubj 0:root 7:case 7:nmod 4:obl",
        "act subject government; act prep_on May",
    ),
]
SCHEMES = [
    pytest.param(case[0], case[scheme], case[3], id=f"{case[0]} {scheme}") for case in CASES for scheme in (1, 2)
]


def parse_of(tagged, arcs):
    lines = []
    for number, (token, arc) in enumerate(zip(tagged.split(), arcs.split(), strict=True), 1):
        word, tag = token.split("/")
        head, _, label = arc.partition(":")
        lemma = "_" if tag[0] == "V" or tag == "NNS" or tag == "NNP" else word.lower()
        lines.append(
            "\t".join([str(number), word, word.lower() if tag == "VB" else lemma, "_", tag, "_", head, label, "_", "_"])
        )
    return read_sentence("\n".join(lines), 1)


@pytest.mark.parametrize(("tagged", "arcs", "expected"), SCHEMES)
def test_records(tagged, arcs, expected):
    found = [" ".join(occurrence.record) for occurrence in Clauses(parse_of(tagged, arcs)).occurrences()]
    assert sorted(found) == sorted(filter(None, expected.split("; ")))


@pytest.mark.parametrize(
    ("tagged", "schemes", "expected"),
    [
        (
            "Cats/NNS are/VBP fond/JJ of/IN bowls/NNS of/IN milk/NN",
            ("2:nsubj 0:ROOT 2:acomp 3:prep 4:pobj 5:prep 6:pobj", "3:nsubj 3:cop 0:root 5:case 3:obl 7:case 5:nmod"),
            [("bowl", "noun_prep_of", "milk"), ("fond", "adjective_prep_of", "bowl"), ("fond", "predicate", "cat")],
        ),
        (
            "Wash/VB ,/, peel/VB and/CC chop/VB",
            ("0:ROOT 1:punct 1:conj 3:cc 3:conj", "0:root 3:punct 1:conj 5:cc 1:conj"),
            [("wash", "and", "peel"), ("peel", "and", "chop")],
        ),
        ("Sink/VB or/CC swim/VB", ("0:ROOT 1:cc 1:conj", "0:root 3:cc 1:conj"), []),
    ],
)
def test_frames_and_joined_verbs(tagged, schemes, expected):
    for arcs in schemes:
        clauses = Clauses(parse_of(tagged, arcs))
        assert [
            it.record for it in clauses.occurrences("grammar") if it.record[1] not in ("pattern", "modality")
        ] == expected


def test_any_heads_and_labels_give_records_without_failing_and_whatever_is_read_with_them():
    chance = random.Random(0)
    words = sorted({token for case in CASES for token in case[0].split()} | {"-/HYPH", "&/CC", "who/WP", "going/VBG"})
    labels = sorted({arc.partition(":")[2] for case in CASES for arcs in case[1:3] for arc in arcs.split()})
    parses = []
    for _ in range(3_000):
        length = chance.randint(1, 7)
        arcs = " ".join(f"{chance.randint(0, length)}:{chance.choice(labels)}" for _ in range(length))
        parses.append(parse_of(" ".join(chance.choices(words, k=length)), arcs))
    together = [[*it.occurrences(), *it.occurrences("grammar")] for it in clauses_of(parses)]
    for parse, occurrences in zip(parses, together, strict=True):
        assert all({it.verb, it.noun} <= set(range(len(parse.words))) and all(it.record) for it in occurrences)
    assert sum(map(len, together)) > 1_000
    assert [[*it.occurrences(), *it.occurrences("grammar")] for it in map(Clauses, parses[:300])] == together[:300]


def test_the_rules_leave_no_cycles():
    """Workers seldom look for cycles, so one that held a batch's arrays would make them grow without end."""
    parses = [parse_of(case[0], case[1]) for case in CASES]
    gc.collect()
    gc.disable()
    try:
        assert sum(len(it.occurrences()) + len(it.uses()) for it in clauses_of(parses))
        assert gc.collect() == 0
    finally:
        gc.enable()


def test_the_shortcuts_in_spelling_change_no_word():
    """Of the tokens that are thought not to depend on their neighbours, the rules spell only one of each type."""
    chance = random.Random(0)
    tagged = """the/DT our/PRP$ of/IN 5/CD PM/NNP pm/NN Bank/NNP England/NNP Committee/NNP Committee/NN Co/NNP
    &/CC -/HYPH ,/, European/JJ Union/NNP Mr./NNP Americans/NNPS fair/JJ taxes/NNS them/PRP
    raised/VBD lay/VBD up/RP""".split()
    labels = "nsubj dobj compound amod det poss flat conj prt".split()
    parses = []
    for _ in range(3_000):
        arcs = " ".join(f"{chance.choice([0, 2, 3, 4, 5])}:{chance.choice(labels)}" for _ in range(5))
        parses.append(parse_of(" ".join(chance.choices(tagged, k=5)), arcs))
    for clauses in clauses_of(parses):
        for (verb, _, noun), of_verb, of_noun in clauses.occurrences():
            assert (verb, noun) == (clauses.verb_lemma(of_verb), clauses.noun_lemma(of_noun))
        for token in (token for token, pos in enumerate(clauses.pos) if pos == "PROPN"):
            assert clauses.heads_of(token) == [name_tokens(Tree(clauses.parse, clauses.language), token)[-1]]
