import shutil
from pathlib import Path

import vsd
from tests.helpers import records_table, write
from tests.vsd.helpers import senses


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
