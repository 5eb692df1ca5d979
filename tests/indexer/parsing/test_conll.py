"""The trees here are model-labelled."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from vsd_indexer.parsing.conll import read_sentence, word_count
from vsd_indexer.records.clauses import Clauses
from vsd_indexer.records.labels import is_known
from vsd_indexer.support.errors import InputError

LAYOUTS = {
    "CoNLL-X": "{n} {word} _ {tag} {tag} _ {head} {label} _ _",
    "CoNLL-X, projective": "{n} {word} {word} _ {tag} _ {head} {label} {head} {label}",
    "eight columns": "{n} {word} _ {tag} _ _ {head} {label}",
    "CoNLL-2008": "{n} {word} _ _ {tag} {word} _ {tag} {head} {label} _ _",
    "CoNLL-2009": "{n} {word} _ _ {tag} {tag} _ _ {head} {head} {label} {label} _ _ A0",
    "CoNLL-2009, predicted": "{n} {word} _ _ _ {tag} _ _ -1 {head} _ {label} _ _",
    "CoreNLP": "{n} {word} _ {tag} O {head} {label}",
    "Malt-TAB": "{word} {tag} {head} {label}",
}
UNIVERSAL = "{n} {word} {lemma} {pos} {tag} _ {head} {label} _ _"


def lines(tree, layout=LAYOUTS["CoNLL-X"], fields="word tag head label", separator="\t"):
    rows = [dict(zip(fields.split(), token.split(), strict=True)) for token in tree.split(";")]
    template = layout.replace(" ", separator)
    return "\n".join(template.format(n=n, **row) for n, row in enumerate(rows, 1))


def parsed(*arguments, **options):
    return read_sentence(lines(*arguments, **options), 1)


def records(parse):
    return sorted("/".join(it.record) for it in Clauses(parse).occurrences())


@pytest.mark.parametrize("separator", ["\t", " ", "   "])
@pytest.mark.parametrize("layout", LAYOUTS.values(), ids=LAYOUTS)
def test_every_layout_gives_the_same_parse(layout, separator):
    parse = parsed("2 CD 2 NMOD; cats NNS 3 SBJ; chased VBD 0 ROOT; mice NNS 3 OBJ", layout, separator=separator)
    assert parse.text == "2 cats chased mice"
    assert records(parse) == ["chase/object/mouse", "chase/subject/cat"]


@pytest.mark.parametrize(
    ("layout", "separator"), [("CoNLL-X", "\t"), ("CoreNLP", "  "), ("CoNLL-2009", "\t"), ("Malt-TAB", "\t")]
)
def test_words_are_counted_without_punctuation(layout, separator):
    assert word_count(lines("Cats NNS 2 SBJ; 're VBP 0 ROOT; . . 2 P", LAYOUTS[layout], separator=separator)) == 2


PASSIVE = "open/object/gate; open/subject/guard; open/prep_at/dawn"
RELATIVE = "meet/subject/Ann; meet/object/baker; slice/subject/baker; slice/object/bread"
CLAUSE = "say/subject/Ann; give/subject/Bob; give/indirect_object/boy; give/object/book"
JOINED = "pick up/subject/Ann; pick up/object/pear; pick up/object/plum; leave/subject/Ann"
INFINITIVE = "want/subject/wife; walk/subject/wife; walk/prep_out_of/town"
TREES = {
    "LTH passive": (
        "Gates NNS 2 SBJ; have VBP 0 ROOT; been VBN 2 VC; opened VBN 3 VC; by IN 4 LGS; guards NNS 5 PMOD;"
        "at IN 2 TMP; dawn NN 7 PMOD; . . 2 P",
        PASSIVE,
    ),
    "early LTH passive": (
        "Gates NNS 2 SBJ; were VBD 0 ROOT; opened VBN 2 VC; by IN 3 ADV; guards NNS 4 LGS; at IN 3 ADV; dawn NN 6 PMOD",
        PASSIVE,
    ),
    "Penn2Malt passive": (
        "Gates NNS 2 SUB; will MD 0 ROOT; be VB 2 VC; opened VBN 3 VC; by IN 4 VMOD; guards NNS 5 PMOD;"
        "at IN 4 VMOD; dawn NN 7 PMOD",
        PASSIVE,
    ),
    "collapsed passive": (
        "Gates NNS 3 nsubjpass; were VBD 3 auxpass; opened VBN 0 root; by IN 0 erased; guards NNS 3 agent;"
        "at IN _ _; dawn NN 3 prep_at",
        PASSIVE,
    ),
    "LTH relative": (
        "Ann NNP 2 SBJ; met VBD 0 ROOT; bakers NNS 2 OBJ; who WP 5 SBJ; were VBD 3 NMOD; slicing VBG 5 VC;"
        "bread NN 6 OBJ",
        RELATIVE,
    ),
    "Penn2Malt relative": (
        "Ann NNP 2 SUB; met VBD 0 ROOT; bakers NNS 2 OBJ; who WP 3 NMOD; sliced VBD 4 SBAR; bread NN 5 OBJ",
        RELATIVE,
    ),
    "Penn2Malt object relative": (
        "Bread NN 0 ROOT; which WDT 1 NMOD; Ann NNP 4 SUB; sliced VBD 2 SBAR",
        "slice/subject/Ann; slice/object/bread",
    ),
    "LTH clause": (
        "Ann NNP 2 SBJ; said VBD 0 ROOT; that IN 2 OBJ; Bob NNP 5 SBJ; gave VBD 3 SUB; boys NNS 5 OBJ; books NNS 5 OBJ",
        CLAUSE,
    ),
    "Penn2Malt clause": (
        "Ann NNP 2 SUB; said VBD 0 ROOT; that IN 2 VMOD; Bob NNP 5 SUB; gave VBD 3 SBAR; boys NNS 5 OBJ;"
        "books NNS 5 OBJ",
        CLAUSE,
    ),
    "LTH coordination": (
        "Ann NNP 2 SBJ; picked VBD 0 ROOT; up RP 2 PRT; pears NNS 2 OBJ; and CC 4 COORD; plums NNS 5 CONJ;"
        "and CC 2 COORD; left VBD 7 CONJ",
        JOINED,
    ),
    "early LTH coordination": (
        "Ann NNP 2 SBJ; picked VBD 0 ROOT; up RP 2 PRT; pears NNS 2 OBJ; and CC 4 CC; plums NNS 4 COORD;"
        "and CC 2 CC; left VBD 2 COORD",
        JOINED,
    ),
    "Penn2Malt coordination": (
        "Ann NNP 2 SUB; picked VBD 0 ROOT; up RP 2 VMOD; pears NNS 6 NMOD; and CC 6 NMOD; plums NNS 2 OBJ;"
        "and CC 2 VMOD; left VBD 2 VMOD",
        JOINED,
    ),
    "collapsed coordination": (
        "Ann NNP 2 nsubj; picked VBD 0 root; up RP 2 prt; pears NNS 2 dobj; and CC 0 erased; plums NNS 4 conj_and;"
        "and CC 0 erased; left VBD 2 conj_and",
        JOINED,
    ),
    "LTH infinitive": (
        "Bob NNP 3 NMOD; 's POS 1 SUFFIX; wife NN 4 SBJ; wants VBZ 0 ROOT; to TO 4 OPRD; walk VB 5 IM;"
        "out IN 6 DIR-PRD; of IN 7 PMOD; town NN 8 PMOD",
        INFINITIVE,
    ),
    "Penn2Malt infinitive": (
        "Bob NNP 2 NMOD; 's POS 3 NMOD; wife NN 4 SUB; wants VBZ 0 ROOT; to TO 6 VMOD; walk VB 4 VMOD;"
        "out IN 6 VMOD; of IN 7 PMOD; town NN 8 PMOD",
        INFINITIVE,
    ),
    "LTH reduced relative": (
        "Gates NNS 5 SBJ; opened VBN 1 APPO; by IN 2 LGS; guards NNS 3 PMOD; fell VBD 0 ROOT",
        "open/object/gate; open/subject/guard; fall/subject/gate",
    ),
    "LTH bare relative and name": (
        "Bread NN 0 ROOT; Dr. NNP 4 TITLE; Ann NNP 4 NAME; Lee NNP 5 SBJ; sliced VBD 1 NMOD",
        "slice/subject/Ann Lee; slice/object/bread",
    ),
    "collapsed gerund and reduced relative": (
        "Guards NNS 3 nsubj; hired VBN 1 partmod; won VBD 0 root; by IN 0 erased; cheating VBG 3 prepc_by",
        "hire/object/guard; win/subject/guard; cheat/subject/guard",
    ),
    "LTH copula": ("Soup NN 2 SBJ; is VBZ 0 ROOT; food NN 2 PRD", ""),
    "LTH time": ("Ann NNP 2 SBJ; left VBD 0 ROOT; Monday NNP 2 TMP", "leave/subject/Ann"),
}


@pytest.mark.parametrize(("tree", "expected"), TREES.values(), ids=TREES)
def test_every_label_scheme_gives_all_relations(tree, expected):
    parse = parsed(tree)
    assert records(parse) == sorted(filter(None, expected.split("; ")))
    assert all(map(is_known, parse.labels))
    assert len(parse.sentences()) == 1


def test_a_collapsed_tree_may_leave_lines_out():
    block = "1\tGo\tgo\tVB\tO\t0\tROOT\n4\ttown\ttown\tNN\tO\t1\tprep_out_of\n5\t.\t.\t.\tO\t_\t_"
    assert records(read_sentence(block, 1)) == ["go/prep_out_of/town"]


def test_labels_that_mean_nothing_to_us_are_not_known():
    assert [is_known(label) for label in ("obl:arg", "punct", "ROOT", "SB", "prep_for", "nk")] == [True] * 6
    assert [is_known(label) for label in ("obj1", "OBJA", "_", "")] == [False] * 4
    assert parsed("Ann NNP 2 SBJ; left VBD 0 ROOT; town NN 2 GOAL").labels == ["nsubj", "ROOT", "GOAL"]


@pytest.mark.parametrize(
    ("tree", "expected"),
    [
        ("legt uit_leggen VERB WW 0 root; som som NOUN N 1 obj; uit uit ADP VZ 1 compound:prt", "uitleggen/object/som"),
        ("legt leggen VERB WW 0 root; som som NOUN N 1 obj; uit uit ADP VZ 1 compound:prt", "uitleggen/object/som"),
        ("reeksom reek_som NOUN N 2 obj; uitgelegd uit_leggen VERB WW 0 root", "uitleggen/object/reeksom"),
        (
            "kehrt kehren VERB _ 0 root; Ann Ann PROPN _ 1 nsubj; zurück zurück ADV _ 1 compound:prt",
            "zurückkehren/subject/Ann",
        ),
        (
            "kehrt kehren VERB VVFIN 0 root; Ann Ann PROPN NE 1 nsubj; zurück zurück ADV ADV 1 compound:prt",
            "zurückkehren/subject/Ann",
        ),
        ("Open open VERB _ 0 root; up up ADP _ 1 compound:prt; shop shop NOUN _ 1 obj", "open up/object/shop"),
        ("Slå slå VERB _ 0 root; av av ADP _ 1 compound:prt; radion radio NOUN _ 1 obj", "slå av/object/radio"),
        ("Ann Ann PROPN _ 2 nsubj; est être VERB _ 0 root", ""),
        ("Ann Ann PROPN _ 2 nsubj; on olla VERB _ 0 root", ""),
        ("parle parler VERB _ 0 root; au au ADP _ 3 case; roi roi NOUN _ 1 obl:arg", "parler/prep_à/roi"),
    ],
)
def test_other_languages_have_one_lemma_a_verb_and_no_copulas(tree, expected):
    assert "".join(records(parsed(tree, UNIVERSAL, "word lemma pos tag head label"))) == expected


def test_multiword_tokens_are_as_written():
    block = """
        1-2 Don't _ _ _ _ _ _ _ _
        1 Do do AUX _ _ 3 aux _ _
        2 n't not PART _ _ 3 advmod _ _
        3 parler parler VERB _ _ 0 root _ _
        3.1 parler parler VERB _ _ _ _ 3:conj _
        4-5 au _ _ _ _ _ _ _ _
        4 à à ADP _ _ 6 case _ _
        5 le le DET _ _ 6 det _ _
        6 roi roi NOUN _ _ 3 obl _ _
        7-8 du _ _ _ _ _ _ _ SpaceAfter=No
        7 de de ADP _ _ 6 dep _ _
        8 le le DET _ _ 6 dep _ _
        9 . . PUNCT _ _ 3 punct _ _
    """
    parse = read_sentence("\n".join("\t".join(line.split()) for line in block.splitlines()), 1)
    assert parse.text == "Don't parler au roi du."
    assert parse.words == ["Do", "n't", "parler", "au", "", "roi", "du", "", "."]
    assert parse.starts == [0, 2, 6, 13, 15, 16, 20, 22, 22]
    assert records(parse) == ["parler/prep_à/roi"]


@pytest.mark.parametrize(
    ("block", "cause"),
    [
        ("EU NNP B-NP B-ORG", "only 4 columns"),
        ("1 Go go VERB VB _ _ _ _ _", "parse it first"),
        ("1 Go go VERB VB _ 0 root _ _\n2 on on ADP RP _ _ _ _ _", "parse it first"),
        ("1 Go go VERB VB _ 0 root _ _\n1 Go go VERB VB _ 0 root _ _", "is a blank line missing"),
        ("1 Go go VB O 0 ROOT\n1 Go go VB O 0 ROOT", "is a blank line missing"),
    ],
)
def test_what_is_no_parse_is_refused(block, cause):
    with pytest.raises(InputError, match=f"line 7 .*{cause}"):
        read_sentence(block, 7)


WORDS = st.sampled_from(["be VB", "run VB", "to TO", "and CC", "that IN", "who WP", "dog NN", "'s POS", ", ,"])
LABELS = st.sampled_from("VC IM SUB SBAR SBJ OBJ COORD CONJ NMOD VMOD PMOD ROOT".split())


@given(st.lists(st.tuples(WORDS, st.integers(0, 9), LABELS), min_size=1, max_size=9))
def test_any_tree_is_converted_even_with_circles(tokens):
    parse = parsed(";".join(f"{word} {head % (len(tokens) + 1)} {label}" for word, head, label in tokens))
    records(parse)
    assert all(map(is_known, parse.labels))
    assert sum(map(len, parse.sentences())) == len(tokens)
