"""`stored/study-1` is a project folder as vsd 1.0.0 left it, somewhere else."""

import shutil
from collections import Counter
from pathlib import Path

import pytest

import vsd
from tests.helpers import ROOT, objects, write
from tests.indexer.store.disk import words_on_disk
from vsd_indexer.jobs import chunks, pipeline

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
    assert old.add("texts", changed="sync").added == 0 and not old.check()
    (counts,) = old.reader.snapshot().volumes(old.counts().corpora[0].state.count_volumes)
    assert counts.rows("chunk.name") == 2


def test_counts_of_format_1_outlast_damage_until_their_files_are_added_again(old, monkeypatch):
    old.remove(file="gone.txt")
    (volume,) = old.path.glob("volumes/*")
    volume.write_bytes(b"junk")
    expected = objects(old)
    assert len(old.repair()) == old.upgrade().skipped == 4 and objects(old) == expected
    assert not old.examples("eat", "cake").sentences
    monkeypatch.setattr(pipeline, "SECONDS_BETWEEN_COMMITS", 0)
    monkeypatch.setattr(chunks, "CHUNK_CHARACTERS", 1)
    old.add([it.file for it in old.files()], changed="replace", text_field="summary")
    assert objects(old).keys() == expected.keys() and old.find("cake").total == 1 and not old.check()


def test_a_file_that_has_changed_is_not_swapped_in(old):
    for name in ("a", "copy"):
        write(f"texts/{name}.txt", "The boy ate the pie.")
    assert old.upgrade(text_field="summary").failed == 2 and objects(old) == BEFORE


def test_a_sync_does_not_guess_the_column_that_format_1_forgot(old):
    write("texts/b.csv", "summary,text\nThe girl sold the bike.,The farmer fed the goats and the hens at dawn.\n")
    (note,) = (note for note in old.add("texts", changed="sync").notes if note.status == "failed")
    assert note.file.endswith("b.csv") and "did not remember" in note.reason and objects(old) == BEFORE
    assert old.add("texts", changed="sync", text_field="auto").added == 1 and "sell bike" not in objects(old)


@pytest.fixture
def misread(index, monkeypatch):
    """An index whose release took "pie" for "pig". The second name of a.txt has other line ends."""
    write("t/a.txt", "The boy ate the pie.\n")
    write("t/copy.txt", "The boy ate the pie.\r\n")
    write("t/gone.txt", "The boy ate the pie.\n")
    write("t/b.csv", "summary,text\nThe cook cut the pie at the café.,They fed the cat.\n")
    write("right.txt", "The girl sold the bike.")
    with monkeypatch.context() as patch:
        patch.setattr(chunks, "READING", 3)
        patch.setattr(chunks, "clean", lambda text: text.strip().replace("pie", "pig"))
        index.add("t", text_field="summary", encoding="utf-8")
        index.add("right.txt")
        index.add_texts(["They baked the pie."])
    Path("t/gone.txt").unlink()
    return index


def test_files_that_older_rules_read_count_once_until_they_are_upgraded(misread):
    before = objects(misread)
    assert misread.add(["t", "right.txt"]).added == 0 and objects(misread) == before
    misread.add(write("right.txt", "The girl sold the bike.\n\nWe ate the pie."), changed="replace")
    assert objects(misread) == before + Counter(["eat pie"])


def test_an_upgrade_reads_them_again_as_they_were_read(misread):
    summary = misread.upgrade(text_field="text")
    assert objects(misread) == {"eat pie": 1, "cut pie": 1, "sell bike": 1, "bake pig": 1}
    assert (summary.added, summary.failed, summary.words_parsed) == (3, 0, 13) and len(misread.files()) == 6
    assert misread.upgrade().added == misread.add("t", changed="sync").added == 0 and not misread.check()


def test_chosen_fields_whose_names_have_changed_are_kept(index, monkeypatch, caplog):
    write("a.csv", "text,C++,भाषा,Größe\nThe cook cut the pie.,yes,हिंदी,big\n")
    with monkeypatch.context() as patch:
        patch.setattr(chunks, "READING", 3)
        index.add("a.csv", text_field="text", fields="c_,भ_ष_")  # As vsd 2 remembered "C++,भाषा".
    assert index.upgrade().fields == ["c++", "भाषा"] and "No field" not in caplog.text
