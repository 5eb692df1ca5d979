import shutil
from pathlib import Path

import pytest

import vsd
from tests.helpers import PREPARE, conllu, records_table, write
from tests.vsd.helpers import senses
from vsd.features.counts import counts_for_senses


def test_ddn_with_nothing_to_draw_on_is_an_error(cli, index):
    index.import_records(write("counts.tsv", records_table("1 eat cat subject")))
    for options, cause in ((("--corpus", "default"), "needs object records"), (("--index", "missing"), "no index in")):
        assert cause in cli("train", "rows.jsonl", "-o", "model.vsd", *options, status=1).err
    assert not Path("model.vsd").exists()


def test_a_job_in_the_wrong_folder_does_not_spoil_a_model(cli, kitchen):
    command = ("train", "rows.jsonl", "-o", "model.vsd", "--features", "ddn", "--ddn-form", "paper")
    cli(*command)
    before = Path("model.vsd").read_bytes()
    shutil.rmtree(kitchen.path)
    assert "--corpus builtin:news" in cli(*command, status=1).err
    assert Path("model.vsd").read_bytes() == before
    cli(*command, "--corpus", "builtin:news")
    assert senses(vsd.load("model.vsd"), "She prepared the pizza. She prepared the teenager.") == ["make", "ready"]


def test_english_draws_on_the_users_counts_and_the_built_in_ones(kitchen):
    assert counts_for_senses(kitchen.reader, None).names == ["default", "builtin:news"]
    assert counts_for_senses(kitchen.reader, "default").names == ["default"]
    assert counts_for_senses(vsd.Index().reader, "builtin:news").names == ["builtin:news"]


def test_a_small_index_loses_no_noun_that_the_built_in_counts_have(kitchen):
    kitchen.import_records(write("new.tsv", records_table("9 eat zorble\n9 cook zorble\n9 serve zorble")), "new")
    model = vsd.train(PREPARE, features="ddn", ddn_form="paper")
    text = "She prepared the pizza. She prepared the teenager. She prepared the zorble."
    assert senses(model, text) == ["make", "ready", "make"]
    assert model.about["counts"]["corpora"] == ["default", "new", "builtin:news"]
    assert not model.about["counts"]["fell_back"]


def test_frames_and_the_methods_draw_on_both(index):
    index.import_records(write("a.tsv", records_table("900 drink zorble")))
    assert vsd.fit("drink", "zorble").frequency == 900 > vsd.fit("drink", "beer").frequency > 0
    assert vsd.fit("drink", "beer", corpus="default").frequency == 0
    tagger = vsd.load(method="selectional")
    tagger.tag("They drank beer.")
    assert tagger.about["counts"]["corpora"] == ["default", "builtin:news"]


def test_an_empty_index_gives_the_built_in_counts_and_a_missing_one_an_error(kitchen):
    kitchen.remove("default")
    assert counts_for_senses(kitchen.reader, None).names == ["builtin:news"]
    for call in (vsd.senses, vsd.frames, lambda _, index: vsd.load(method="lesk", index=index)):
        with pytest.raises(vsd.VsdError, match="no index in"):
            call("drink", index="missing")


def test_counts_in_another_language_are_never_mixed_in(index):
    index.add(write("de.conllu", conllu("hören rede")), language="de")
    assert counts_for_senses(index.reader, None, "de").names == ["default"]
    with pytest.raises(vsd.VsdError, match=r"are for 'de', not 'en'\. Use --corpus builtin:news"):
        counts_for_senses(index.reader, None)
