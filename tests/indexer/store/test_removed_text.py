"""Nothing of what was removed can be read or decoded from any file of an index."""

import os
import shutil
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest

import vsd
from tests.helpers import ROOT, conllu, objects, records_table, write
from tests.indexer.store.disk import found_on_disk, records_on_disk
from tests.indexer.store.test_faults import DIE_AT_EVERY_STEP
from vsd_indexer.jobs import pipeline
from vsd_indexer.store import merging

SECRET = (
    "id,ward,remark\ncase-7731,Oncology,Marigold Zorblatt embezzled the pension despite it. The nurse ate the soup.\n"
)
SECRETS = {"case-7731", "ward", "Oncology", "Zorblatt", "embezzle", "pension", "despite", "Patients"}


@pytest.fixture(autouse=True)
def no_merging(monkeypatch):
    """As in a large index, a small change stays in a segment of its own."""
    monkeypatch.setattr(merging, "SMALL", 0)
    monkeypatch.setattr(merging, "GROWTH", 0)


def add_around(index, secret, **options):
    """What stays has the secret's common words, before it and after it, so its entries are rewritten in between."""
    filler = [f"verb{number} noun{number}" for number in range(60)]
    index.add(write("in/before.conllu", conllu("eat pie", "cook soup", *filler)))
    index.add(secret, text_field="remark", **options)
    index.add(write("in/after.conllu", conllu("eat cake", "stir soup", *filler[:40])))
    assert found_on_disk(index.path, *SECRETS) == SECRETS


def assert_gone(index):
    assert found_on_disk(index.path, *SECRETS) == set()
    assert records_on_disk(index.path) == objects(index) and "eat soup" not in objects(index)
    assert objects(index)["eat pie"] == 1 and not index.check()


@pytest.mark.parametrize("way", ["file", "folder", "archive", "corpus", "sync", "emptied"])
def test_every_way_of_removing(index, way):
    file = write("in/Patients/a.csv", SECRET)
    if way == "archive":
        with zipfile.ZipFile("Patients.zip", "w") as archive:
            archive.write(file)
    secret = "Patients.zip" if way == "archive" else file.parent
    add_around(index, secret, corpus="Patients" if way == "corpus" else "default")
    if way == "corpus":
        index.remove("Patients")
    elif way == "sync":
        shutil.rmtree(secret)
        index.add("in", changed="sync")
    elif way == "emptied":
        index.add(write(file, ""), changed="replace")
    else:
        index.remove(file=file if way == "file" else secret)
    assert_gone(index)


def test_a_replaced_file_leaves_only_its_new_text(index):
    add_around(index, write("Patients.csv", SECRET))
    index.add(write("Patients.csv", "remark\nThe nurse left.\n"), changed="replace")
    assert found_on_disk(index.path, *SECRETS) == {"Patients"}
    assert records_on_disk(index.path) == objects(index)


def test_imported_counts_and_text_that_was_not_stored(index):
    add_around(index, write("Patients.csv", SECRET))
    index.import_records(
        [write("a.tsv", records_table("2 eat soup\n1 embezzle pension")), write("b.tsv", records_table("1 eat tea"))]
    )
    private = vsd.Index(index.path, vsd.Settings().updated(examples=0))
    private.add(write("c.txt", "Zorblatt ate the soup."))
    for file in ("a.tsv", "Patients.csv", "c.txt"):
        index.remove(file=file)
    assert_gone(index)


def test_what_a_stopped_run_saved_goes_with_a_sync(index, monkeypatch):
    write("in/a.txt", "Marigold Zorblatt embezzled the pension.")
    with monkeypatch.context() as patch, pytest.raises(ZeroDivisionError):
        patch.setattr(pipeline.Pipeline, "_finish", lambda *_: 1 / 0)
        index.add("in")
    index.add(write("other.conllu", conllu("eat pie")))
    assert found_on_disk(index.path, "Zorblatt")
    write("in/a.txt", "Somebody took it.")
    index.add("in", changed="sync")
    assert_gone(index)


@pytest.mark.skipif(os.name == "nt", reason="forks")
def test_the_next_write_finishes_a_removal_that_was_killed(index):
    index.add(
        [write("pie.conllu", conllu("eat pie")), write("Patients.conllu", conllu("embezzle pension", "eat soup"))]
    )
    write(index.path / "cache" / "vectors", "embezzle")
    subprocess.run([sys.executable, "-c", DIE_AT_EVERY_STEP, "index.remove(file='Patients.conllu')"], check=True)
    removed = [it for it in map(vsd.Index, Path().glob("died-*")) if len(it.files()) == 1]
    assert sum(bool(found_on_disk(it.path, "embezzle")) for it in removed) > 2
    for killed in removed:
        killed.add("pie.conllu")
        assert_gone(killed)


def test_the_cache_is_let_be_until_text_is_removed(index):
    index.add(write("in/a.conllu", conllu("eat pie")))
    cached = write(index.path / "cache" / "vectors", "junk")
    index.add(write("in/b.conllu", conllu("eat soup")).parent, changed="sync")
    assert index.check() == index.repair() == [] and cached.exists()
    index.add(write("in/b.conllu", conllu("eat cake")), changed="replace")
    assert not cached.parent.exists()


def test_samples_of_format_1(tmp_path):
    shutil.copytree(ROOT / "tests" / "stored" / "study-1", tmp_path, dirs_exist_ok=True)
    index = vsd.Index()
    assert found_on_disk(index.path, "stamp", "gone.txt") == {"stamp", "gone.txt"}
    index.remove(file="gone.txt")
    assert not found_on_disk(index.path, "stamp", "gone.txt") and not list(index.path.glob("chunks"))
    assert records_on_disk(index.path) == objects(index) and index.examples("eat", "cake").total == 1


def test_the_first_write_clears_what_vsd_2_left_behind():
    """`stored/removed-2` had the file Patients/a.csv, which vsd 2.0.0 removed."""
    index = vsd.Index(shutil.copytree(ROOT / "tests" / "stored" / "removed-2", "stored"))
    assert {"Zorblatt", "Patients"} <= found_on_disk(index.path, *SECRETS)
    index.add(write("empty.txt", ""))
    assert_gone(index)
