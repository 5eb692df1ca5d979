"""`stored/study-1` is a project folder as vsd 1.0.0 left it, somewhere else."""

import shutil
from pathlib import Path

import pytest

import vsd
from tests.helpers import ROOT, objects, words_on_disk, write

BEFORE = {"peel onion": 2, "eat cake": 1, "sell bike": 1, "stamp form": 1, "hide secret": 1}


@pytest.fixture
def old(tmp_path):
    shutil.copytree(ROOT / "tests" / "stored" / "study-1", tmp_path, dirs_exist_ok=True)
    return vsd.Index()


def test_it_answers_as_before_and_can_be_added_to(old):
    assert objects(old) == BEFORE and len(old.examples("peel", "onion", top=0).sentences) == 2
    assert old.add("texts", changed="sync", text_field="summary").added == 0
    old.add(write("new.txt", "The guest ate the cake."))
    assert {it.text for it in old.examples("eat", "cake").sentences} == {
        "The boy ate the cake.",
        "The guest ate the cake.",
    }
    found = old.find("the cake")
    assert found.total == 1 and len(found.unsearched) == 5 and old.sketch("eat").patterns is None


def test_a_moved_project_of_format_1_syncs_as_before(old):
    write("texts/a.txt", "The boy ate the pie.")
    Path("texts/copy.txt").unlink()
    old.add("texts", changed="sync", text_field="summary")
    assert objects(old) == {"eat pie": 1, "peel onion": 1, "sell bike": 1, "stamp form": 1, "hide secret": 1}


def test_one_command_upgrades_the_files_that_still_exist(cli, old):
    refusal = cli("find", "cake", status=1).err
    assert "a.txt" in refusal and "vsd index upgrade" in refusal
    first = cli("index", "upgrade", "--json", status=1).json
    statuses = {Path(note["file"]).name: note["status"] for note in first["notes"]}
    assert statuses == {"gone.txt": "skipped", "private.txt": "skipped", "b.csv": "failed"}
    assert objects(old) == BEFORE
    cli("index", "upgrade", "--text-field", "summary")
    assert objects(old) == BEFORE | {"peel onion": 1} and not old.check()
    assert [Path(name).name for name in old.find("cake").unsearched] == ["gone.txt", "private.txt"]
    assert old.find("bike", where="year:1990").total == 1 and "secret" not in words_on_disk(old)
    assert old.add("texts", changed="sync").added == 0 and len(list(old.path.glob("chunks/*/*"))) == 2


def test_a_file_that_has_changed_is_not_swapped_in(old):
    for name in ("a", "copy"):
        write(f"texts/{name}.txt", "The boy ate the pie.")
    assert old.upgrade(text_field="summary").failed == 2 and objects(old) == BEFORE


def test_a_sync_does_not_guess_the_column_that_format_1_forgot(old):
    write("texts/b.csv", "summary,text\nThe girl sold the bike.,The farmer fed the goats and the hens at dawn.\n")
    (note,) = (note for note in old.add("texts", changed="sync").notes if note.status == "failed")
    assert note.file.endswith("b.csv") and "did not remember" in note.reason and objects(old) == BEFORE
    assert old.add("texts", changed="sync", text_field="auto").added == 1 and "sell bike" not in objects(old)
