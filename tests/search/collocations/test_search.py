import subprocess
import sys
from math import log2

import pytest

import vsd
from tests.helpers import FOODS, KITCHEN, PEOPLE, conllu, records_table, words_on_disk, write
from vsd_search.collocations import measures
from vsd_search.collocations.measures import Ranking
from vsd_search.collocations.profiles import CountMatrix

COUNTS = """
    8 eat dinner
    8 have dinner
    1 scoff dinner
    3 cook dinner
    8 eat breakfast
    40 have car
    2 eat it
    5 eat child subject
    4 eat fork prep_with
"""


@pytest.fixture
def small(index):
    index.import_records(write("counts.tsv", records_table(COUNTS)))
    return index


def pairs(hits):
    return [f"{hit.verb} {hit.noun}" for hit in hits]


@pytest.mark.parametrize(("name", "value"), [("frequency", 8), ("mi", 3), ("lmi", 24), ("logdice", 12)])
def test_the_worked_numbers(name, value):
    assert measures.measure(name)(8, 16, 48, 768) == value


def test_ties_are_alphabetical(small):
    assert [hit.verb for hit in small.neighbors("dinner")] == ["eat", "have", "cook", "scoff"]


def test_scores_use_the_totals_of_the_relation_and_of_the_corpora_chosen(small):
    assert small.neighbors("dinner", rank="lmi")[0].score == pytest.approx(3 * log2(3 * 70 / (3 * 20)))
    small.import_records(write("more.tsv", records_table("2 eat dinner\n28 drive car")), "more")
    scores = {hit.verb: hit.score for hit in small.neighbors("dinner", rank="mi")}
    assert scores["eat"] == pytest.approx(log2(10 * 100 / (20 * 22)))
    assert small.neighbors("dinner", rank="logdice", corpus="more")[0].score == 14


def test_mutual_information_leaves_out_one_offs_unless_asked(small):
    assert "scoff dinner" not in pairs(small.neighbors("dinner", rank="mi"))
    assert pairs(small.neighbors("dinner", rank="mi", min_count=1))[:2] == ["cook dinner", "scoff dinner"]


def test_pronouns_are_hidden_from_lists_of_nouns(small):
    assert pairs(small.arguments("eat")) == ["eat breakfast", "eat dinner"]
    assert "eat it" in pairs(small.arguments("eat", pronouns=True))
    assert pairs(small.arguments("eat", relation="all", top=3)) == ["eat breakfast", "eat dinner", "eat child"]


def test_all_25_verbs_are_ranked_with_the_commonest_added_last(index):
    for number in range(25):
        index.add(write(f"{number}.conllu", conllu(*[f"verb{number} door"] * (number + 1))))
    assert [hit.verb for hit in index.neighbors("door")] == [f"verb{number}" for number in reversed(range(25))]


def test_stop_words_are_words(index):
    index.add_texts("She opened a can and signed the will. They had lunch.")
    assert pairs(index.neighbors("can") + index.neighbors("will") + index.arguments("have")) == [
        "open can",
        "sign will",
        "have lunch",
    ]
    assert pairs(index.query("noun:can")) == ["open can"]


@pytest.mark.parametrize(
    ("role", "typed", "lemma"),
    [
        ("noun", "DINNERS", "dinner"),
        ("noun", "dinners", "dinner"),
        ("noun", "apple", "apple"),
        ("noun", "Apple", "Apple"),
        ("noun", "children", "child"),
        ("noun", "mcdonald", "McDonald"),
        ("noun", "cafe\u0301", "café"),
        ("noun", "I", "i"),
        ("noun", "me", "i"),
        ("noun", "US", "US"),
        ("noun", "americans", "American"),
        ("noun", "House Republicans", "House Republican"),
        ("verb", "re-elected", "reelect"),
        ("verb", "deescalating", "de-escalate"),
        ("verb", "re-signed", "re-sign"),
        ("verb", "found", "found"),
        ("verb", "ate", "eat"),
        ("verb", "Picked up", "pick up"),
        ("verb", "stopping", "stop"),
    ],
)
def test_a_word_as_typed_finds_its_lemma(index, role, typed, lemma):
    rows = "200 eat dinner\n1 eat dinners\n90 eat apple\n9 buy Apple\n300 find child\n20 found McDonald\n1 stop café"
    rows += "\n5 reelect i\n5 de-escalate I\n900 resign we\n1 re-sign US\n1 see American"
    index.import_records(write("counts.tsv", records_table(rows) + "1\tpick up\tobject\tHouse Republican\n"))
    hits = index.neighbors(typed) if role == "noun" else index.arguments(typed, pronouns=True)
    assert getattr(hits[0], role) == lemma


def test_an_unknown_word_gets_near_spellings_and_exact_never_folds(small):
    with pytest.raises(vsd.NotFoundError, match="Did you mean: dinner"):
        small.neighbors("dinnr")
    with pytest.raises(vsd.NotFoundError):
        small.neighbors("Dinner", exact=True)


@pytest.mark.parametrize(
    ("query", "expected"),
    [
        ("noun:break* AND verb:eat", "eat breakfast"),
        ("noun:dinner AND NOT verb:eat", "have dinner, cook dinner, scoff dinner"),
        ("verb:eat NOT relation:object", "eat child, eat fork"),
        ("NOT verb:eat AND NOT noun:dinner", "have car"),
        ("verb:cook OR noun:car OR (verb:have AND noun:car)", "have car, cook dinner"),
        ("verb:have ANDNOT noun:car", "have dinner"),
        ("relation:prep_*", "eat fork"),
        ("frequency:>8", "have car"),
        ("noun:dinner frequency:[2 TO 3]", "cook dinner"),
        ("noun:(car OR fork)", "have car, eat fork"),
        ("verb:c??k", "cook dinner"),
        ("verb:scof~", "scoff dinner"),
        ('scoff "dinner"', "scoff dinner"),
        ("noun:car AND verb:eat", ""),
    ],
)
def test_a_query_holds_record_by_record(small, query, expected):
    assert ", ".join(pairs(small.query(query))) == expected


@pytest.mark.parametrize(
    "query", ["", "(verb:eat", "verb:eat AND", "nuon:car", 'verb:"eat', "frequency:many", "a " * 2000]
)
def test_a_malformed_query_is_an_error(small, query):
    with pytest.raises(vsd.VsdError):
        small.query(query)


@pytest.mark.parametrize("rank", measures.MEASURES)
def test_training_takes_the_lists_that_search_shows(small, rank):
    matrix = CountMatrix.of(small.counts())
    columns = matrix.neighbours(Ranking(rank, 3))[matrix.nouns.index("dinner")]
    listed = [matrix.contexts[column][0] for column in columns]
    assert listed == [hit.verb for hit in small.neighbors("dinner", rank=rank, top=3)]


def test_a_sketch(index):
    index.add(write("a.conllu", conllu("book table", "book table", "read book", "set table")))
    sketch = index.sketch("book")
    (row,) = sketch.rows
    assert (sketch.pos, row.noun, row.frequency, row.per_million) == ("verb", "table", 2, 250_000)
    assert row.logdice == pytest.approx(14 + log2(4 / 5))
    assert index.sketch("book", pos="noun").rows[0].verb == "read"


def test_similar_nouns_and_uses(index):
    index.import_records(write("kitchen.tsv", KITCHEN))
    alike = index.similar("dinner", top=6)
    assert {each.noun for each in alike} == set(FOODS) - {"dinner"} and set(alike[0].verbs[:3]) == {
        "eat",
        "cook",
        "taste",
    }
    assert sorted(sorted(use.nouns) for use in index.uses("serve")) == sorted([sorted(FOODS), sorted(PEOPLE)])


def test_comparing_words(small):
    made = small.compare("dinner", "breakfast")
    assert (made.shared, made.first_only, made.second_only) == (["eat"], ["have", "cook", "scoff"], [])


def test_comparing_corpora_allows_for_their_sizes(index):
    index.add(write("a.conllu", conllu("eat pie", "bake pie")), "small")
    index.add(write("b.conllu", conllu("eat pie", "eat pie", *["drive car"] * 14)), "large")
    eat = next(row for row in index.compare("pie", corpus=["small", "large"]).rows if row.word == "eat")
    assert (eat.first, eat.second, eat.lean) == (1, 2, 2)


def test_examples_are_marked_and_the_same_in_any_order():
    files = [
        write(
            f"{part}.jsonl",
            "\n".join(f'{{"id": "d{n}", "text": "Cook {part}{n} peeled the onions."}}' for n in range(20)),
        )
        for part in "ab"
    ]
    found = []
    for name, order in (("forwards", files), ("backwards", files[::-1])):
        index = vsd.Index(name)
        for file in order:
            index.add(file)
        found.append(index.examples("peel", "onions"))
    assert found[0] == found[1] and (len(found[0].sentences), found[0].total) == (5, 40)
    first = found[0].sentences[0]
    assert (first.text[slice(*first.verb_span)], first.text[slice(*first.noun_span)]) == ("peeled", "onions")
    assert first.text[6:].startswith(first.document[1:] + " ")
    assert len(index.examples("peel", "onion", top=0).sentences) == 40
    index.remove(file="a.jsonl")
    assert {each.text[5] for each in index.examples("peel", "onion").sentences} == {"b"}
    assert "b7" in words_on_disk(index) and "a7" not in words_on_disk(index)


def test_keeping_examples_can_be_turned_off():
    index = vsd.Index("bare", vsd.Settings().updated(examples=0))
    index.add(write("a.conllu", conllu("eat pie")))
    assert (index.examples("eat").sentences, index.examples("eat").total) == ([], 1)


def test_a_look_up_imports_nothing_heavy(small):
    heavy = "{'spacy', 'sklearn', 'numpy', 'nltk'}"
    program = f"import atexit, sys, vsd.cli; atexit.register(lambda: print({heavy} & set(sys.modules))); vsd.cli.main()"
    output = subprocess.check_output([sys.executable, "-c", program, "neighbors", "dinner", "--rank", "mi"], text=True)
    assert "cook" in output and output.endswith("set()\n")
