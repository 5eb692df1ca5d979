import csv
import io
import json
from pathlib import Path
from xml.etree import ElementTree

import pytest
from fastapi.testclient import TestClient

import vsd
from tests.helpers import PREPARE, write
from vsd.web.routes import make_app

DICTIONARY = [
    {"lemma": "raise", "sense": "child", "gloss": "bring up a child"},
    {"lemma": "raise", "sense": "money", "gloss": "collect money"},
]


def client_of(index, **options):
    return TestClient(make_app(index, **options), base_url="http://localhost/api")


def rows_of(answer):
    return list(csv.DictReader(io.StringIO(answer.content.decode("utf-8-sig"))))


def test_tag_takes_a_batch_and_the_commands_options():
    client = client_of(vsd.Index())
    body = {"texts": ["We raised cash and ate.", None, "She raised twins."], "word": ["raise"], "inventory": DICTIONARY}
    assert [[tag["sense"] for tag in tags] for tags in client.post("tag", json=body).json()] == [
        ["money"],
        [],
        ["child"],
    ]
    first, last = rows_of(client.post("tag?format=csv", json=body | {"inventory": "propbank"}))
    assert (first["document"], first["sense"], last["document"]) == ("1", "raise.02", "3")
    assert json.loads(first["arguments"])[1]["lemma"] == "cash"


def test_a_request_cannot_name_a_file(raising):
    write("own.json", json.dumps(DICTIONARY))
    client = client_of(raising)
    assert client.post("tag", json={"text": "We raised cash.", "inventory": "own.json"}).status_code == 422
    assert client.get("sketch?word=raise&senses=true&inventory=own.json").status_code == 422
    assert client.post("suggest", json={"verb": "raise", "labelled": "own.json"}).status_code == 422
    assert client.post("train", json={"rows": "semcor"}).status_code == 422


def test_the_servers_own_senses_are_the_default_and_others_can_be_named(raising):
    client = client_of(raising, inventory=str(write("own.json", json.dumps(DICTIONARY))))
    assert client.get("corpora").json()["own_senses"] == "own.json"
    assert [it["sense"] for it in client.get("sketch?word=raise&senses=true").json()["senses"]] == ["money", "child"]
    assert client.get("find?query=raise&sense=child").json()["total"] == 6
    assert client.get("find?query=raise&sense=raise.02&inventory=propbank").json()["total"] == 18
    lines = rows_of(client.get("sketch?word=raise&senses=true&by=party&format=csv"))
    assert [(it["sense"], it["value"], round(float(it["share"]), 1)) for it in lines][-2:] == [
        ("child", "Blue", 0.5),
        ("child", "Green", 0),
    ]


def test_a_model_is_trained_from_rows_and_the_index_is_untouched(kitchen):
    before = {path: path.stat().st_mtime_ns for path in kitchen.path.rglob("*")}
    client = client_of(vsd.Index(kitchen.path, vsd.Settings().updated(features="object")))
    body = {"rows": [*PREPARE, {"text": "=We [[prepared]] it.", "sense": "=make"}, {"text": "I [[prepared]]."}]}
    model = vsd.load(write("model.vsd", client.post("train", json=body).content))
    assert model.tag("We prepared soup.")[0].sense == "make"
    assert client.post("evaluate", json=body).json()["instances"] == 31
    saved = client.post("rows", json=body)
    assert rows_of(saved)[-1]["sense"] == "'=make"
    assert vsd.evaluate(write("rows.csv", saved.content), model).accuracy == 100
    after = {path: path.stat().st_mtime_ns for path in kitchen.path.rglob("*") if "cache" not in path.parts}
    assert after == before and not Path(".vsd_cache").exists()


@pytest.mark.parametrize(
    ("kind", "labels"), [("lines", [1990, 2000.5]), ("lines", ["1990-01", "b"]), ("bars", ["a", 1])]
)
def test_a_chart_is_an_svg_file_whose_text_stays_text(kind, labels):
    name = "<script>&\x1b"
    series = [{"name": name, "values": [1, None]}, {"name": "b", "values": [0, 2]}]
    svg = (
        client_of(vsd.Index())
        .post("chart", json={"kind": kind, "title": name, "labels": labels, "series": series})
        .content
    )
    assert "<script>& " in ElementTree.fromstring(svg).itertext()
    assert b"<script" not in svg and b"href" not in svg


def test_an_afternoons_labels_can_be_downloaded_and_loaded_back():
    client = client_of(vsd.Index())
    rows = [{"text": f"We [[ate]] {at} {'pies ' * 50}.", "sense": "dine", "lemma": "eat"} for at in range(3_000)]
    saved = client.post("rows", json={"rows": [row | {"pos": "verb"} for row in rows]})
    loaded = client.post("page/labels", json={"csv": saved.content.decode("utf-8-sig"), "senses": ["Dine"]}).json()
    assert loaded == [row | {"pos": "verb", "sense": "Dine"} for row in rows]
