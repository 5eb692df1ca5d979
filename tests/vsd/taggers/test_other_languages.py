import json

import pytest
from starlette.testclient import TestClient

import vsd
from tests.helpers import conllu, write
from vsd.web.routes import make_app

GERMAN = "Die Kinder spielen im Garten und die Eltern trinken Kaffee."
ENGLISH = "The chef prepared the dinner while we were waiting for it."
REFUSAL = "the text is in German, not English"
ROWS = [{"text": GERMAN.replace("spielen", "[[spielen]]"), "sense": sense} for sense in "ab"]


def test_tagging_refuses_another_language_unless_the_parser_is_named():
    with pytest.raises(vsd.VsdError, match=f"{REFUSAL}.*--parser builtin:en"):
        vsd.tag(GERMAN)
    assert any(tag.sense for tag in vsd.load(parser="builtin:en").tag(GERMAN))


def test_a_tag_in_a_language_with_no_senses_has_its_arguments(cli):
    _, tag = cli("tag", GERMAN, "--parser", "de_core_news_sm", "--json").json
    assert (tag["lemma"], tag["sense"]) == ("trinken", None) and "is for English" in tag["reason"]
    assert [(each["relation"], each["text"]) for each in tag["arguments"]] == [
        ("subject", "Eltern"),
        ("object", "Kaffee"),
    ]
    assert "Use another" in cli("tag", GERMAN, "--parser", "de_core_news_sm", "--inventory", "propbank", status=2).err


def test_a_foreign_row_among_english_ones_gets_no_senses():
    first, foreign, last = vsd.load().pipe([ENGLISH, GERMAN, ENGLISH])
    assert first == last == vsd.tag(ENGLISH)
    assert {(tag.sense, tag.reason) for tag in foreign} == {(None, REFUSAL)}


def test_english_paragraphs_save_a_text_that_is_mostly_foreign():
    tags = vsd.tag(f"She left.\n\n{GERMAN} {GERMAN}\n\nDogs bark.")
    assert [tag.lemma for tag in tags if tag.sense] == ["leave", "bark"]
    with pytest.raises(vsd.VsdError, match=REFUSAL):
        vsd.tag(f"Die Kinder in Berlin\n\n{GERMAN} {GERMAN}")


def test_a_table_says_how_many_rows_are_foreign_and_fails_if_all_are(cli):
    write("some.csv", f"text\n{GERMAN}\n{GERMAN}\nShe left.\n")
    write("all.csv", f"text\n{GERMAN}\n{GERMAN}\n")
    assert f"no senses for 2 of 3 documents, since {REFUSAL}" in cli("tag", "--input", "some.csv").err
    assert f"all.csv: {REFUSAL}" in cli("tag", "--input", "all.csv", status=1).err


def test_a_foreign_file_is_refused_and_the_others_are_tagged(cli):
    write("texts/a.txt", GERMAN)
    write("texts/b.jsonl", "\n".join(json.dumps({"text": text}) for text in (GERMAN, ENGLISH, ENGLISH)))
    result = cli("tag", "--input", "texts", status=1)
    assert f"a.txt: {REFUSAL}" in result.err
    rows = [json.loads(line) for line in result.out.splitlines()]
    assert [row["lemma"] for row in rows if row["sense"]] == ["prepare", "wait"] * 2


def test_the_server_refuses_another_language(index):
    index.add(write("a.conllu", conllu("eat soup")))
    answer = TestClient(make_app(index), base_url="http://localhost").post("/api/tag", json={"text": GERMAN})
    assert answer.status_code == 400
    assert REFUSAL in answer.json()["detail"]


@pytest.mark.parametrize("learn", [vsd.train, vsd.cross_validate])
def test_training_rows_in_another_language_need_their_parser(learn):
    with pytest.raises(vsd.VsdError, match=f"{REFUSAL}; give --parser de_core_news_sm"):
        learn(ROWS, features="lexical")
    assert learn(ROWS, features="lexical", parser="de_core_news_sm")
