"""Sketches of adjectives and adverbs, and what they add to those of verbs and nouns."""

import pytest

import vsd

TEXT = """We want free trade and a free world. Our people are free and happy. The press is truly free.
We want fair trade. The law is very fair. They grew rapidly and steadily. Prices rose rapidly. Prices rose quickly.
They spoke very quickly. We taxed wheat and corn, but not cars. We invested in farms. The farms in Ohio grew."""


@pytest.fixture(scope="module")
def index(tmp_path_factory):
    index = vsd.Index(tmp_path_factory.mktemp("modifiers") / "index")
    index.add_texts([{"text": text, "line": number} for number, text in enumerate(TEXT.splitlines())])
    return index


@pytest.mark.parametrize(
    ("word", "pos", "parts"),
    [
        (
            "free",
            "adjective",
            {"modified": "trade world", "subjects": "people press", "modifiers": "truly", "conjuncts": "happy"},
        ),
        ("rapidly", "adverb", {"modified": "grow rise", "conjuncts": "steadily"}),
        ("very", "adverb", {"modified": "fair quickly"}),
        ("quickly", "adverb", {"modified": "rise speak", "modifiers": "very"}),
        ("rise", "verb", {"modifiers": "quickly rapidly"}),
        ("corn", "noun", {"conjuncts": "wheat"}),
    ],
)
def test_each_part_of_a_sketch_has_its_sentences_and_its_distribution(index, word, pos, parts):
    made = index.sketch(word, by="line")
    listed = {name: getattr(made, name) for name in ("modified", "subjects", "modifiers", "conjuncts")}
    assert made.pos == pos
    assert {name: " ".join(sorted(it.word for it in rows)) for name, rows in listed.items() if rows} == parts
    for name, rows in listed.items():
        for row in rows:
            pair = (row.word, word) if name == "modifiers" else (word, row.word)
            assert index.examples(*pair, relation=row.relation).total == row.frequency
            assert sum(share.frequency for share in row.distribution) == row.frequency


def test_other_look_ups_take_them(index):
    assert [(it.word, it.words) for it in index.similar("free")] == [("happy", ["people"]), ("fair", ["trade"])]
    assert [it.word for it in index.similar("rapidly")] == ["quickly"]
    assert index.compare("rapidly", "quickly").shared == ["rise"]
    assert {it.noun for it in index.examples("rapidly").sentences} == {"grow", "rise"}


def test_a_nouns_headings_say_which_side_it_is_on(index, cli):
    headings = [part.partition(" (")[0] for part in cli("sketch", "farm", "--index", index.path).out.split("\n\n")]
    assert headings[1:] == ["subject of", "… in farm", "farm in …"]


def test_lines_are_sorted_by_a_field(speeches):
    lines = speeches.find("raised", sort="Speaker").hits + speeches.find("raised", sort="date", skip=2).hits
    assert [line.document for line in lines] == ["s1", "s1", "s3", "s4", "s3", "s4"]
    assert [line.document for line in speeches.find("raised", sort="party")] == ["s4", "s1", "s1", "s3"]


def test_a_phrase_is_found_in_all_its_forms(index):
    index = vsd.Index("forms")
    index.add_texts(["It took place. It takes place. They are taking places. I cannot take it. We can go."])
    assert {index.find(word, all_forms=True).total for word in ("took", "Take", "taking")} == {4}
    assert [line.match for line in index.find("took place", all_forms=True)] == [
        "took place",
        "takes place",
        "taking places",
    ]
    assert index.find("cannot", all_forms=True).total == 1
    with pytest.raises(vsd.VsdError, match="for a phrase"):
        index.find("[lemma='take']", all_forms=True)
