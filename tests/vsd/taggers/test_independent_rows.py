"""A row's tags are those that it gets alone, whatever its neighbours, its batch and the interface."""

import json
from dataclasses import asdict
from functools import cache

import pytest
import spacy
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from starlette.testclient import TestClient

import vsd
from tests.helpers import PREPARE, write
from vsd.taggers.tagger import Asked
from vsd.web.routes import make_app
from vsd_indexer.resources.downloads import pipeline_folder

GERMAN = "Die Kinder spielen im Garten und die Eltern trinken Kaffee, weil es so warm war."
ROWS = [
    "She prepared dinner.",
    "He prepared lunch.",
    "They called the match off and raised money. It rained.",
    "They raised cattle.\n\nDie Katze schläft auf dem Sofa und der Hund ist nicht da.",
    "The firm " + "and its very old owner " * 40 + "raised prices.",
    GERMAN,
    f"{GERMAN} " * 10,
    "Les enfants jouent dans le jardin et les parents sont à la maison.",
    "Дети играют в саду, а родители пьют кофе на веранде.",
    "Die Tür.",
    "We ate \x00 rice \U0001f600 and [SEP] left.",
    "12345",
]
DICTIONARY = [
    {"lemma": "raise", "sense": "money", "examples": "We raised funds."},
    {"lemma": "raise", "sense": "rear", "gloss": "look after animals"},
]
OPENERS = {
    "built-in": vsd.load,
    "dictionary": lambda: vsd.load(inventory=DICTIONARY, fallback=True),
    "own model": lambda: vsd.train(PREPARE, features="lexical,encoder", cache_megabytes=0),
    "method": lambda: vsd.load(method="lesk"),
}
tables = st.lists(st.sampled_from(ROWS), min_size=1, max_size=8)
few = settings(max_examples=8, suppress_health_check=[HealthCheck.function_scoped_fixture])


@cache
def opened(kind):
    return OPENERS[kind]()


@cache
def alone(kind, row):
    (tags,) = opened(kind).pipe([row], alternatives=2, explain=True)
    return tags


@pytest.mark.parametrize("kind", OPENERS)
@few
@given(tables, st.sampled_from([1, 200, 60_000]))
def test_in_python(monkeypatch, kind, rows, batch_size):
    monkeypatch.setattr("vsd.taggers.texts.CHARACTERS_A_BATCH", batch_size)
    expected = [alone(kind, row) for row in rows]
    assert list(opened(kind).pipe(rows, alternatives=2, explain=True)) == expected
    assert opened(kind).tag_batch(rows, Asked(explain=True, alternatives=2)) == expected


def tagged_file(cli, rows, *options):
    write("rows.jsonl", "\n".join(json.dumps({"id": f"r{number}", "text": row}) for number, row in enumerate(rows)))
    tags = cli("tag", "--input", "rows.jsonl", "--json", *options).json
    return [(tag["document"], tag["start"], tag["sense"], tag["confidence"], tag["reason"]) for tag in tags]


def tagged_alone(rows):
    tags = ((number, tag) for number, row in enumerate(rows) for tag in alone("built-in", row))
    return [(f"r{number}", tag.start, tag.sense, tag.confidence, tag.reason) for number, tag in tags]


@few
@given(tables)
def test_in_a_file(cli, rows):
    rows = [*rows, ROWS[0]]
    assert tagged_file(cli, rows) == tagged_alone(rows)


def test_on_several_workers(cli, monkeypatch):
    monkeypatch.setattr("vsd.api.tagged_files.TOO_SMALL_FOR_WORKERS", 0)
    monkeypatch.setattr("vsd.taggers.texts.CHARACTERS_A_BATCH", 200)
    assert tagged_file(cli, ROWS[::-1], "--workers", 2) == tagged_alone(ROWS[::-1])


@few
@given(tables)
def test_over_http(rows):
    answer = TestClient(make_app(vsd.Index()), base_url="http://localhost").post("/api/tag", json={"texts": rows})
    assert answer.json() == [list(map(asdict, alone("built-in", row))) for row in rows]


@pytest.fixture(scope="module")
def nlp():
    nlp = spacy.load(pipeline_folder("en_core_web_sm"), exclude=["ner"])
    nlp.add_pipe("vsd")
    return nlp


@few
@given(tables, st.integers(1, 8))
def test_in_a_spacy_pipeline(nlp, rows, batch_size):
    def answers(doc):
        return [(token._.sense, token._.sense_confidence, token._.sense_reason) for token in doc]

    assert list(map(answers, nlp.pipe(rows, batch_size=batch_size))) == [answers(nlp(row)) for row in rows]
    assert set(answers(nlp(GERMAN))) == {("", 0, ""), ("", 0, "the text is in German, not English")}
