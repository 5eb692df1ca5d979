import weakref

import pytest
from fastapi.testclient import TestClient

from tests.helpers import conllu, write
from vsd.web.routes import make_app


@pytest.fixture
def client(index):
    index.add(write("a.conllu", conllu("eat pie", "eat pie", "eat =cmd", "bake pie")))
    return TestClient(make_app(index), base_url="http://localhost:8000")


def test_the_api_answers_and_sees_new_text_without_a_restart(client, index):
    assert client.get("/api/sketch?word=eat").json()["rows"][0]["noun"] == "pie"
    assert client.get("/api/complete?prefix=P").json() == ["pie"]
    assert client.get("/api/neighbors?noun=soup").status_code == 404
    index.add(write("b.conllu", conllu("cook soup")))
    assert client.get("/api/neighbors?noun=soup").json()[0]["verb"] == "cook"
    assert client.get("/api/examples?verb=eat&noun=pie").json()["total"] == 2
    assert "/api/compare" in client.get("/openapi.json").json()["paths"]


def test_the_server_frees_an_old_commit_as_it_takes_up_the_next(client, index):
    assert client.get("/api/frames?word=eat").status_code == 200
    old = weakref.ref(index.counts().corpora[0].snapshot)
    index.add(write("b.conllu", conllu("cook soup")))
    assert client.get("/api/neighbors?noun=soup").status_code == 200
    assert old() is None


def test_csv_holds_no_formula(client):
    assert "eat,object,'=cmd,1" in client.get("/api/arguments?verb=eat&format=csv").text


@pytest.mark.parametrize(
    ("method", "url", "options", "status"),
    [
        ("GET", "/api/corpora", {"headers": {"Host": "evil.example"}}, 400),
        ("POST", "/api/tag", {"headers": {"Origin": "http://evil.example"}, "json": {"text": "x"}}, 403),
        ("POST", "/api/tag", {"json": {"text": "x" * 60_000}}, 422),
        ("POST", "/api/tag", {"json": {"text": "x" * 500_000}}, 413),
        ("POST", "/api/tag", {"content": iter([b"{}"])}, 411),
        ("GET", f"/api/sketch?word={'x' * 9_000}", {}, 414),
        ("GET", "/api/sketch?word=eat&top=99999", {}, 422),
        ("GET", "/api/sketch?word=eat&relation=x", {}, 400),
        ("GET", "/api/sketch?word=eat&corpus=../index_store", {}, 404),
        ("GET", "/%2e%2e/api.py", {}, 404),
    ],
    ids=lambda value: str(value)[:30],
)
def test_a_bad_request_is_refused_with_a_reason(client, method, url, options, status):
    response = client.request(method, url, **options)
    assert response.status_code == status and isinstance(response.json()["detail"], str)


def test_an_emptied_index_still_offers_the_builtin_counts(client, index):
    index.remove("default")
    assert client.get("/api/corpora").json()["default"] == []
    assert client.get("/api/scope?corpus=builtin:news").json()["words"] > 60_000_000


def test_near_spellings_are_listed(client):
    assert client.get("/api/sketch?word=bakke").json()["near"] == ["bake"]


@pytest.mark.parametrize(
    ("method", "url", "body", "said"),
    [
        ("GET", "neighbors?noun=pie&mincount=2", None, "Try: min_count"),
        ("GET", "corpora?top=1", None, "no parameter 'top'"),
        ("GET", "neighbors?noun=pie&top=1&top=2", None, "only once"),
        ("POST", "tag?explain=false", {"text": "We ate."}, "no parameter 'explain'"),
        ("POST", "tag", {"text": "We ate.", "model": "own.vsd"}, "model"),
        ("POST", "train", {"rows": [], "output": "own.vsd"}, "output"),
    ],
)
def test_a_parameter_is_never_passed_over(client, method, url, body, said):
    answer = client.request(method, f"/api/{url}", json=body)
    assert answer.status_code == 422 and said in answer.json()["detail"]


def test_a_list_may_be_repeated(client, index):
    index.add(write("b.conllu", conllu("eat pie", "cook soup")), "more")
    assert client.get("/api/neighbors?noun=pie&corpus=default&corpus=more").json()[0]["frequency"] == 3


def test_the_version_is_the_commands(client, cli):
    assert f"vsd {client.get('/api/version').json()['version']}\n" == cli("--version").out


def test_csv_holds_no_control_character(client, index):
    index.add(write("b.conllu", conllu("cook soup").replace("\tsoup\tsoup", "\tso\x1bup\tso\x1bup")))
    rows = {"rows": [{"text": "We [[ate]]\x1b[2J.", "sense": "a\x07\u202e"}]}
    for answer in (client.get("/api/find?query=cook&format=csv"), client.post("/api/rows", json=rows)):
        assert "\\x1b" in answer.text and not {"\x1b", "\x07", "\u202e"} & set(answer.text)


@pytest.mark.parametrize(
    ("numbers", "status"),
    [([1e308, 1], 422), ([10**400, 1], 422), ([0, 5e-324], 200), ([1, 1 + 1e-15], 200), ([1e15, 1e15 - 0.125], 200)],
)
def test_a_chart_of_extreme_numbers_is_drawn_or_refused(client, numbers, status):
    for labels, values in ((numbers, [1, 2]), ([1, 2], numbers)):
        body = {"kind": "lines", "title": "", "labels": labels, "series": [{"name": "a", "values": values}]}
        assert client.post("/api/chart", json=body).status_code == status
