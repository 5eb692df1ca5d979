import json
from pathlib import Path

import pytest

import vsd
from tests.helpers import PREPARE, write


def test_a_users_own_senses_are_not_scored_against_wordnets(cli):
    assert "--folds" in cli("evaluate", write("own.csv", "text,sense\nWe [[ate]].,food\n"), status=1).err


def test_evaluation_counts_every_instance_and_writes_a_key(cli, kitchen):
    rows = [*PREPARE, {"text": "We [[ate]].", "sense": "a", "id": "lone"}]
    write("rows.jsonl", "\n".join(map(json.dumps, rows)))
    options = ("--folds", 5, "--features", "ddn", "--corpus", "default", "--answers", "ours.key")
    result = cli("evaluate", "rows.jsonl", *options, "--json").json
    assert (result["instances"], result["unanswered"], result["accuracy"], result["baseline"]) == (31, 1, 96.77, 48.39)
    assert [(it["verb"], it["accuracy"]) for it in result["verbs"]] == [("eat", 0), ("prepare", 100)]
    assert Path("ours.key").read_text().startswith("prepare 1 make\n")
    assert cli("evaluate", "rows.jsonl", "--score", "ours.key", "--json").json["accuracy"] == 96.77


def test_confusions():
    model = vsd.train(PREPARE[:3], features="lexical")
    (confusion,) = vsd.evaluate(PREPARE, model).confusions
    assert (confusion.right, confusion.answered, confusion.count) == ("ready", "make", 15)


def test_scoring_a_models_file_on_its_training_data_says_so(caplog):
    vsd.train(PREPARE, features="object", output="model.vsd")
    with caplog.at_level("INFO", "vsd"):
        assert vsd.evaluate(PREPARE, "model.vsd").accuracy == 100
    assert "flatters" in caplog.text


def test_a_sense_that_the_test_data_spells_another_way_is_not_counted_wrong():
    model = vsd.train(PREPARE, features="object")
    with pytest.raises(vsd.VsdError, match=r"has the sense 'Make\.', and the tagger has 'make'"):
        vsd.evaluate([row | {"sense": "Make."} for row in PREPARE[:2]], model)


def test_the_verbs_option_may_be_repeated(cli):
    write("rows.csv", "text,sense\nWe [[ate]].,a\nWe [[ran]].,a\nWe [[sat]].,a\n")
    result = cli("train", "rows.csv", "-o", "m", "--features", "object", "--verbs", "eat", "--verbs", "sit", "--json")
    assert result.json["verbs"] == 2
