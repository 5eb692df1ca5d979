import errno
import gc
import gzip
import os
import random
import shutil
import signal
import subprocess
import sys
import threading
import time
import weakref
from contextlib import suppress
from functools import partial
from pathlib import Path

import psutil
import pytest

import vsd
from tests.helpers import ROOT, VSD, conllu, objects, write
from tests.indexer.store.disk import found_on_disk, records_on_disk, words_on_disk
from vsd_indexer.store.manifest import FORMAT
from vsd_indexer.store.snapshot import Snapshot
from vsd_indexer.store.writer import writing

PAIRS = [f"verb{number % 70} noun{number}" for number in range(24_000)]
posix_only = pytest.mark.skipif(os.name == "nt", reason="uses POSIX signals")


@pytest.fixture
def pie(index):
    index.add(write("pie.conllu", conllu("eat pie", "cook pie")))
    return index


def wait_for(condition):
    deadline = time.monotonic() + 90
    while not (found := condition()):
        assert time.monotonic() < deadline
        time.sleep(0.01)
    return found


def test_a_truncated_gzip_among_three_files_on_two_workers(cli, index):
    write("in/a.conllu", conllu(*PAIRS[:8000]))
    write("in/b.conllu.gz", gzip.compress(conllu(*PAIRS[8000:16000]).encode())[:-500])
    write("in/c.conllu", conllu(*PAIRS[16000:]))
    result = cli("index", "add", "in", "--workers", 2, "--json", status=1)
    assert "b.conllu.gz" in result.err and (result.json["added"], result.json["failed"]) == (2, 1)
    assert objects(index) == dict.fromkeys(PAIRS[:8000] + PAIRS[16000:], 1)


def test_two_writers_at_once_lose_nothing(index):
    files = [write(f"{part}.conllu", conllu(*PAIRS[part:6000:2])) for part in (0, 1)]
    writers = [subprocess.Popen([*VSD, "index", "add", file, "--workers", "1", "-q"]) for file in files]
    assert [writer.wait(120) for writer in writers] == [0, 0]
    assert objects(index) == dict.fromkeys(PAIRS[:6000], 1)


@posix_only
@pytest.mark.parametrize("fault", ["kill", "ctrl-c", "dead worker"])
def test_the_same_command_resumes_inside_a_file(pie, fault):
    write("big.conllu", conllu(*PAIRS * 2))
    command = [*VSD, "index", "add", "big.conllu", "--workers", "2"]
    # A shell's background job, and so its children, would ignore Ctrl-C.
    heed = partial(signal.signal, signal.SIGINT, signal.SIG_DFL)
    process = psutil.Popen(command, stderr=subprocess.PIPE, text=True, start_new_session=True, preexec_fn=heed)
    wait_for(lambda: len(list(pie.path.glob("volumes/[!.]*"))) > 2)
    workers = [child for child in process.children() if "LokyProcess" in " ".join(child.cmdline())]
    if fault == "ctrl-c":
        os.killpg(process.pid, signal.SIGINT)
    else:
        (process if fault == "kill" else workers[0]).kill()
    _, messages = process.communicate(timeout=60)  # It returns only when no worker holds the pipe.
    assert "Traceback" not in messages and ("worker process died" in messages) == (fault == "dead worker")
    assert set(objects(pie)) == {"eat pie", "cook pie"}
    summary = pie.add("big.conllu")
    assert summary.words_parsed < summary.words
    assert objects(pie) == {"eat pie": 1, "cook pie": 1} | dict.fromkeys(PAIRS, 2)


# Forking after the imports makes it quick to try every step. Each child works on a copy of its own.
DIE_AT_EVERY_STEP = """
import itertools, os, shutil, sys, vsd
import vsd_indexer.jobs.additions
import vsd_indexer.jobs.damage
import vsd_indexer.jobs.removals
from vsd_indexer.jobs import chunks, pipeline
from vsd_indexer.parsing import conll
pipeline.SECONDS_BETWEEN_COMMITS = chunks.CHUNK_CHARACTERS = 0
pipeline.Pipeline._commit = lambda self, commit=pipeline.Pipeline._commit: commit(self) and 0
def is_step(event, given):  # Removing a file that is not there changes nothing. A folder's files go by their own names.
    return event == "os.rename" or event == "os.remove" and (os.path.exists(given[0]) or not os.path.isabs(given[0]))
for last in itertools.count():
    index = vsd.Index(shutil.copytree("index_store", os.path.abspath(f"died-{last}")))
    if os.fork() == 0:
        steps = itertools.count()
        sys.addaudithook(lambda event, given: is_step(event, given) and next(steps) == last and os._exit(9))
        exec(sys.argv[1])
        os._exit(0)
    if os.wait()[1] == 0:
        break
"""


@posix_only
@pytest.mark.parametrize(
    ("action", "states"),
    [
        ("index.add('pie.conllu', changed='replace')", ["cook pie, eat pie", "eat cake"]),
        ("index.remove(file='pie.conllu')", ["cook pie, eat pie", ""]),
        (
            "index.add(['soup.conllu', 'tea.conllu'])",
            ["cook pie, eat pie", "cook pie, eat pie, eat soup", "cook pie, drink tea, eat pie, eat soup"],
        ),
    ],
    ids=["replace", "remove", "a commit after each file"],
)
def test_dying_at_any_step_leaves_the_counts_of_some_commit(pie, action, states):
    for name, pair in (("pie", "eat cake"), ("soup", "eat soup"), ("tea", "drink tea")):
        write(f"{name}.conllu", conllu(pair))
    subprocess.run([sys.executable, "-c", DIE_AT_EVERY_STEP, action], check=True, timeout=120)
    seen = set()
    for folder in Path().glob("died-*"):
        index = vsd.Index(folder)
        seen.add(", ".join(sorted(objects(index))))
        assert not index.check()
        with suppress(vsd.NotFoundError):  # The file was removed before the kill.
            exec(action)
        assert ", ".join(sorted(objects(index))) == states[-1] and not index.check()
        assert words_on_disk(index) == set(states[-1].replace(",", "").split())
        assert records_on_disk(folder) == objects(index)
        manifest = index.reader.snapshot().manifest
        left = {path.name for path in folder.rglob("*") if path.is_file()}
        assert left == {".lock", "index.json", *manifest.files, *manifest.volumes}
    assert seen == set(states)


@posix_only
@pytest.mark.parametrize(("version", "action"), [(1, "index.repair()"), (2, "index.repair()"), (2, "index.corpora()")])
def test_dying_at_any_step_of_a_conversion_loses_nothing(version, action):
    shutil.copytree(ROOT / "tests" / "stored" / f"index-{version}", "index_store")
    subprocess.run([sys.executable, "-c", DIE_AT_EVERY_STEP, action], check=True, timeout=120)
    formats = set()
    for index in map(vsd.Index, Path().glob("died-*")):
        formats.add(Snapshot.open(index.path).catalog.format)
        assert not index.check() and objects(index) == {"peel onion": 2, "visit café": 1, "eat pie": 7}
        index.remove("imported")
        assert index.examples("visit").total == 2 and not found_on_disk(index.path, "pie")
    assert formats == {version, FORMAT}


@posix_only
def test_all_that_a_commit_names_is_synced_before_it(pie, monkeypatch):
    synced, real = [], os.fsync
    before = {path.stat().st_ino for path in pie.path.rglob("*") if path.is_file()}
    held = [path.open("rb") for path in pie.path.rglob("*") if path.is_file()]  # So that no inode is used again.
    monkeypatch.setattr(os, "fsync", lambda descriptor: synced.append(os.fstat(descriptor).st_ino) or real(descriptor))
    pie.add(write("cake.conllu", conllu("eat cake")))
    for file in held:
        file.close()
    commit = len(synced) - 1 - synced[::-1].index((pie.path / "index.json").stat().st_ino)
    new = [path for path in pie.path.rglob("*") if path.stat().st_ino not in before and path.name != "index.json"]
    assert {path.suffix for path in new} == {".seg", ".toc", ".gz", ""}
    assert [path for path in new if path.stat().st_ino not in synced[:commit]] == []
    assert pie.path.stat().st_ino in synced[:commit] and pie.path.stat().st_ino in synced[commit:]


def test_a_script_that_seeds_the_global_generator_can_add_again(pie):
    for noun in ("cake", "soup"):
        random.seed(0)
        pie.add(write(f"{noun}.conllu", conllu(f"eat {noun}")))
    assert set(objects(pie)) == {"eat pie", "cook pie", "eat cake", "eat soup"}


FEW_DESCRIPTORS = """
import resource, vsd
resource.setrlimit(resource.RLIMIT_NOFILE, (70, 70))
index = vsd.Index()
print(index.neighbors("pie")[0].frequency, index.find("eat pie").total, end=" ")
print(index.remove("c7"), index.sketch("eat").frequency)
"""


@posix_only
def test_more_corpora_than_open_files(index):
    index.add(write("pie.conllu", conllu("eat pie")), "c0")
    with writing(index.path) as writer:
        writer.catalog.corpora |= {f"c{number}": writer.catalog.corpora["c0"] for number in range(100)}
        writer.commit()
    assert subprocess.check_output([sys.executable, "-c", FEW_DESCRIPTORS], text=True) == "100 100 1 99\n"


@pytest.mark.parametrize("successes", range(11))
def test_a_full_disk_loses_nothing(pie, monkeypatch, successes):
    real, calls = os.fsync, iter(range(1000))

    def fsync(descriptor):
        if next(calls) >= successes:
            raise OSError(errno.ENOSPC, "No space left on device")
        real(descriptor)

    with monkeypatch.context() as patch, pytest.raises(vsd.VsdError, match="No space left"):
        patch.setattr(os, "fsync", fsync)
        pie.add(write("cake.conllu", conllu("eat cake")))
    assert set(objects(pie)) == {"eat pie", "cook pie"}
    assert pie.add("cake.conllu").added == 1


def test_a_search_sees_one_commit_never_a_mix(pie):
    def grow():
        for number in range(25):
            pie.add(write(f"{number}.conllu", conllu("eat pie", f"fill{number} tin", "cook pie")))

    writer, reader, seen = threading.Thread(target=grow), vsd.Index(pie.path), set()
    writer.start()
    while writer.is_alive():
        seen.add(tuple(hit.frequency for hit in reader.neighbors("pie")))
        seen.add(tuple(share.frequency for share in reader.find("* pie", by="word")))
        time.sleep(0.001)  # Else this loop keeps the interpreter's lock from the writer.
    assert len(seen) > 1 and all(cook == eat for cook, eat in seen)


def test_a_reader_lets_go_of_an_old_commit_without_the_garbage_collector(pie):
    gc.disable()
    try:
        assert pie.sketch("eat").rows and pie.examples("eat").total
        old = weakref.ref(pie.counts().corpora[0].counts("records").segments[0])
        pie.add(write("more.conllu", conllu("cook pie")))
        assert pie.sketch("cook").rows and old() is None
    finally:
        gc.enable()
