import pytest
from fastapi.testclient import TestClient

from tests.helpers import records_table, write
from vsd.web.routes import make_app


@pytest.fixture
def get(index):
    index.add_texts(
        [
            {"year": 1990, "party": "Green", "text": "We raised taxes. We raised wages."},
            {"year": 2001, "party": "Blue", "text": "They cut taxes."},
        ]
    )
    client = TestClient(make_app(index), base_url="http://localhost:8000")
    return lambda route, **parameters: client.get(f"/api/{route}", params=parameters)


def test_find_gives_lines_and_distributions(get):
    found = get("find", query="taxes", top=1).json()
    assert (found["total"], [hit["left"] for hit in found["hits"]]) == (2, ["We raised "])
    assert found["hits"][0]["metadata"] == {"year": 1990, "party": "Green"}
    shares = get("find", query='[lemma="raise"]', by="year", bin="10").json()
    assert [(it["value"], it["frequency"], it["words"]) for it in shares] == [(1990, 2, 6), (2000, 0, 3)]
    assert len(get("find", query="taxes", format="csv").text.splitlines()) == 3


def test_look_ups_take_a_filter(get):
    assert [hit["verb"] for hit in get("neighbors", noun="tax", where="year:>2000").json()] == ["cut"]
    assert get("keywords", where="party:green").json()[0]["key"] == "raise"
    assert {"party", "year"} <= {it["field"] for it in get("fields").json()}


@pytest.mark.parametrize(
    ("parameters", "said"), [({"query": '[lemma="a"'}, "]"), ({"query": "a", "where": "side:x"}, "party")]
)
def test_a_bad_pattern_or_filter_is_explained(get, parameters, said):
    answer = get("find", **parameters)
    assert answer.status_code == 400 and said in answer.json()["detail"]


def test_an_answer_never_hides_that_files_have_no_text(get, index):
    index.import_records(write("counts.tsv", records_table("5 eat pie")))
    assert len(get("find", query="taxes").json()["unsearched"]) == 1
    assert get("neighbors", noun="tax", where="year:>2000").status_code == 409
    assert get("words").status_code == get("collocates", query="taxes").status_code == 409
    assert get("neighbors", noun="tax").status_code == 200


def test_a_scope_has_its_size_and_the_fields_that_divide_it(get):
    extent = get("scope", where="party:Green").json()
    assert extent["words"] == 6
    assert [(it["name"], it["lowest"], it["highest"]) for it in extent["fields"]] == [
        ("party", None, None),
        ("year", 1990, 2001),
    ]
    assert get("values", field="party").json() == [{"value": "Blue", "words": 3}, {"value": "Green", "words": 6}]


def test_lines_come_in_pages_and_may_be_of_a_record(get):
    assert [hit["right"] for hit in get("find", query="raised", skip=1).json()["hits"]] == [" wages."]
    assert [hit["match"] for hit in get("find", query='[object="tax" & subject!="we"]').json()["hits"]] == ["cut"]


def test_all_the_users_text_is_compared_with_another_corpus(get):
    made = get("compare", word="taxes", against_corpus="builtin:news", where="party:Green").json()
    assert (made["first"], made["second"], made["shared"]) == ("default where party:Green", "builtin:news", ["raise"])


@pytest.mark.parametrize(
    ("route", "asked", "rows"), [("words", {}, 6), ("find", {"query": "*"}, 12), ("events", {}, 3)]
)
def test_only_a_download_has_all_the_rows(get, monkeypatch, route, asked, rows):
    monkeypatch.setattr("vsd.web.answers.ROWS_AT_ONCE", 2)
    monkeypatch.setattr("vsd.web.overview.MOST_EVENTS", 2)
    asked = {"senses": False} if route == "events" else asked | {"top": 0}
    refusal = get(route, **asked)
    assert refusal.is_client_error and "format=csv" in refusal.json()["detail"]
    assert len(get(route, **asked, format="csv").text.splitlines()) == 1 + rows


@pytest.mark.parametrize(
    ("route", "asked"),
    [
        ("page/lines", {"query": "tax", "by": "year", "part": "{"}),
        ("page/lines", {"query": "tax", "near": "we", "left": 99}),
        ("page/lines", {"kind": "item", "query": "tax", "of": "files"}),
        ("page/lines", {"kind": "uses", "query": "raise", "inventory": "own.csv"}),
        ("page/lines", {"kind": "uses"}),
        ("page/shares", {"query": "tax", "by": "side"}),
        ("page/events", {"query": "[verb=", "format": "csv"}),
        ("page/grammar", {"word": "raise", "part": "frequency"}),
    ],
)
def test_the_pages_own_routes_refuse_what_is_wrong(get, route, asked):
    answer = get(route, **asked)
    assert answer.is_client_error and answer.json()["detail"]
