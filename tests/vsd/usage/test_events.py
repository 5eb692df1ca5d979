import csv
import json
from dataclasses import asdict
from pathlib import Path

import pandas
import pytest

import vsd
from tests.helpers import write
from vsd.api import events as operation

ROWS = [
    {"text": "The factory closed. The owner closed the old factory.", "year": 1990, "topic": ["work", "trade"]},
    {"text": "We will not raise taxes on illegal immigrants. Taxes were raised by them.", "year": 1991.5, "verb": "=1"},
    {"text": "It rained.\n\nThe migrants failed to raise $5 million, and the club sold onions and carrots."},
]


@pytest.fixture(scope="module")
def index(tmp_path_factory):
    index = vsd.Index(tmp_path_factory.mktemp("events") / "index")
    index.add_texts(ROWS)
    return index


def test_a_role_is_not_a_relation(index):
    roles = [[(it.relation, it.role, it.phrase) for it in event.arguments] for event in index.events("closed")]
    assert roles[0] == [("subject", "ARG1", "The factory")]
    assert roles[1] == [("subject", "ARG0", "The owner"), ("object", "ARG1", "the old factory")]


def test_an_event_says_what_the_tag_of_its_sentence_does(index):
    events = index.events()
    assert [event.verb for event in events] == "close close raise raise rain fail raise sell".split()
    for event in events:
        (tag,) = (it for it in vsd.tag(event.sentence, inventory="propbank") if it.start == event.start)
        shared = ("sense", "negated", "modality", "voice", "arguments", "end")
        assert [getattr(event, name) for name in shared] == [getattr(tag, name) for name in shared]
    flags = [(it.negated, it.modality, it.voice) for it in events if it.verb == "raise"]
    assert flags == [(True, "future", "active"), (False, "asserted", "passive"), (True, "asserted", "active")]


@pytest.mark.parametrize(
    ("asked", "verbs"),
    [
        ({"verbs": "rain,sell"}, "rain sell"),
        ({"subject": "migrants,owner"}, "close fail raise"),
        ({"verbs": "raise", "object": "taxes", "subject": "we"}, "raise"),
        ({"verbs": "[lemma='fail'] 'to' []"}, "fail raise"),
        ({"verbs": "[negated='yes']", "where": "year:>1990"}, "raise"),
        ({"verbs": "[lemma='onion']"}, ""),
    ],
)
def test_uses_are_chosen(index, asked, verbs):
    assert [event.verb for event in index.events(**asked, senses=False)] == verbs.split()


def test_a_sample_is_some_of_the_events(index):
    every, some = index.events(senses=False), index.events(senses=False, sample=3)
    assert len(some) == 3 and some == [event for event in every if event in some]


def test_the_table_is_flat(index):
    (row,) = index.events("sell").table()
    assert (row["ARG0"], row["ARG1"], row["object_head"]) == ("the club", "onions; carrots", "onion; carrot")
    assert list(row)[-3:] == ["topic", "meta.verb", "year"]


def test_workers_write_each_format_as_one_process_lists_it(index, monkeypatch):
    monkeypatch.setattr(operation, "AT_ONCE", (1, 1))
    listed = index.events(senses=False)
    assert index.events(senses=False, workers=2, output="events.jsonl").total == len(listed)
    assert list(map(json.loads, Path("events.jsonl").read_text().splitlines())) == list(map(asdict, listed))
    for name in ("events.csv", "events.parquet") * 2:
        index.events(senses=False, output=name)
    rows = list(csv.DictReader(Path("events.csv").read_text().splitlines()))
    assert [row["sentence"] for row in rows] == [event.sentence for event in listed] and rows[2]["meta.verb"] == "'=1"
    frame = pandas.read_parquet("events.parquet")
    assert list(frame.columns) == list(rows[0]) and frame["negated"].sum() == 2
    assert (frame["year"][2], frame["topic"][0], frame["meta.verb"][2]) == (1991.5, "work, trade", "=1")


@pytest.mark.parametrize("name", ["mine.csv", "mine.jsonl", "mine.parquet", "other.parquet"])
def test_an_output_replaces_only_events(index, name):
    write(name, "id,text\n1,Mine.\n")
    pandas.DataFrame({"text": ["Mine."]}).to_parquet("other.parquet")
    before = Path(name).read_bytes()
    with pytest.raises(vsd.VsdError, match="is not a file of events"):
        index.events(senses=False, output=name)
    assert Path(name).read_bytes() == before


def test_a_changed_index_is_not_mixed_with_the_old(tmp_path):
    index = vsd.Index(tmp_path / "index")
    index.add_texts(["We raised taxes."])
    (before,) = index.corpora()
    stream = index.events(senses=False, lazy=True)
    index.add_texts(["We cut taxes."])
    assert index.corpora()[0].fingerprint != before.fingerprint
    with pytest.raises(vsd.VsdError, match="index changed"):
        list(stream)


def test_the_command_shows_what_is_unusual(index, cli):
    printed = cli("events", "raise", "--subject", "we", "--no-senses", "--index", index.path).out.splitlines()
    assert printed[0] == "raise  negated, future" and printed[1].startswith("    subject: We; object: taxes")
    assert cli("events", "[lemma='onion']", "--json", "--index", index.path, status=1).json == []
