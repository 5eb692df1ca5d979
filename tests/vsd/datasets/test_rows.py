import json

import openpyxl
import pytest

import vsd
from tests.helpers import write
from tests.vsd.helpers import targets
from vsd_indexer.support.spreadsheets import marked


def workbook():
    book = openpyxl.Workbook()
    for row in (["My data"], [], ["Sentence", "Sense"], ["René [[prepared]] tea.", 1.0], [], ["We [[ate]].", "a|b"]):
        book.active.append(row)
    book.create_sheet("Notes").append(["Ask about row 4"])
    book.save("rows.xlsx")
    return "rows.xlsx"


@pytest.mark.parametrize(
    "data",
    [
        lambda: [
            {"text": "René prepared tea.", "start": 5, "end": 13, "sense": 1},
            {"text": "We ate.", "lemma": "eat", "sense": ["a", "b"]},
        ],
        lambda: write(
            "rows.jsonl",
            json.dumps({"text": "Rene\u0301 prepared tea.", "start": 5, "end": 13, "sense": "1"})
            + '\n\n{"text": "We [[ate]].", "sense": ["a", "b"]}',
        ),
        lambda: write(
            "rows.csv",
            (
                'Data;;\r\nVerb;Sentence;Sense\r\nPrepare;René prepared tea.;1 \r\n;;\r\neat;We ate.;"[""a"", ""b""]"'
            ).encode("cp1252"),
        ),
        workbook,
    ],
    ids=["dicts", "json lines", "csv", "xlsx"],
)
def test_a_users_own_rows(data):
    assert targets(data()) == [("prepare", "prepared", "1"), ("eat", "ate", "a", "b")]


@pytest.mark.parametrize(
    ("row", "cause"),
    [
        ({"text": "We ate.", "lemma": "drink"}, "no form of 'drink'"),
        ({"text": "We ate and ate.", "lemma": "eat"}, "2 times"),
        ({"text": "We ate.", "start": 4, "end": 6}, "do not cover a word"),
        ({"text": "We ate.", "start": 3, "end": 60}, "do not cover a word"),
        ({"text": "We [[ate]] and [[ran]]."}, "marks 2 targets"),
        ({"text": "We ate."}, "has no target"),
        ({"words": "We ate."}, "needs a `text`"),
        ({"text": ""}, "has no sentence"),
        ({"text": "We ate tea.", "lemma": "eat", "start": 7, "end": 10}, "'tea' is no form of 'eat'"),
    ],
)
def test_a_bad_row_is_named(row, cause):
    write("rows.jsonl", '{"text": "We [[ate]].", "sense": "a"}\n' + json.dumps(row | {"sense": "a"}))
    with pytest.raises(vsd.VsdError, match=f"rows.jsonl: line 2.*{cause}"):
        targets("rows.jsonl")


@pytest.mark.parametrize(
    ("row", "expected"),
    [
        ({"text": "We [[ate]].", "lemma": "eat.v"}, ("eat", "ate")),
        ({"text": "She[[’s]] here.", "lemma": "Be-v"}, ("be", "’s")),
        ({"text": "We [[were picked up]].", "lemma": "pick up"}, ("pick up", "were picked up")),
        ({"text": "A\r\nB\r\nC\r\nto prepare", "lemma": "prepare", "start": 9, "end": 16}, ("prepare", "prepare")),
    ],
)
def test_targets_and_lemmas_as_people_write_them(row, expected):
    assert targets([row | {"sense": "a"}]) == [(*expected, "a")]


def test_senses_that_differ_only_in_capitals_are_refused():
    rows = [{"text": "We [[ate]].", "sense": sense} for sense in ("food", "wear", "Food")]
    with pytest.raises(vsd.VsdError, match="row 3 has the sense 'Food' and row 1 has 'food'"):
        targets(rows)


@pytest.mark.parametrize("text", ["In [[Paris]] we ate [[soup]].", "We [ate] it.", "We [[ate]] it."])
def test_a_marked_sentence_is_read_back_whatever_brackets_it_had(text):
    start = text.index("ate")
    assert targets([{"text": marked(text, (start, start + 3)), "sense": "x"}]) == [("eat", "ate", "x")]
