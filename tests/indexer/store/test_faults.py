import errno
import gc
import gzip
import json
import os
import pickle
import random
import shutil
import signal
import subprocess
import sys
import threading
import time
import weakref
from functools import partial
from pathlib import Path

import psutil
import pytest
import whoosh.index

import vsd
from tests.helpers import ROOT, VSD, conllu, objects, write
from vsd_indexer.store import manifest, segments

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
    wait_for(lambda: len(list(pie.path.glob("chunks/?/[!.]*"))) > 2)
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


DIE_AT_NTH_STEP = """
import os, sys, vsd
steps = iter(range(int(sys.argv[1]), -1, -1))
def step(event, _):
    if event in ("os.rename", "os.remove") and not next(steps):
        os._exit(9)
index = vsd.Index("index_store")
import vsd_indexer.jobs.adding
sys.addaudithook(step)
index.add("pie.conllu", changed="replace")
"""


def test_dying_at_any_step_of_a_commit_leaves_the_old_counts_or_the_new(pie):
    shutil.copytree(pie.path, "pristine")
    write("pie.conllu", conllu("eat cake"))
    seen = []
    for step in range(0, 100, 2):
        shutil.rmtree(pie.path)
        shutil.copytree("pristine", pie.path)
        status = subprocess.run([sys.executable, "-c", DIE_AT_NTH_STEP, str(step)]).returncode
        seen.append(sorted(objects(pie)))
        pie.add("pie.conllu", changed="replace")
        assert objects(pie) == {"eat cake": 1} and not pie.check()
        assert len([path for path in pie.path.rglob("*") if path.is_file() and path.name != ".lock"]) == 6
        if status == 0:
            break
    assert {tuple(state) for state in seen} == {("cook pie", "eat pie"), ("eat cake",)}


@pytest.mark.parametrize("successes", range(7))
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
        time.sleep(0.001)  # Else this loop keeps the interpreter's lock from the writer.
    assert len(seen) > 1 and all(cook == eat for cook, eat in seen)


def test_a_reader_lets_go_of_an_old_commit_without_the_garbage_collector(pie):
    gc.disable()
    try:
        assert pie.sketch("eat").rows and pie.examples("eat").total
        old = weakref.ref(pie.counts().corpora[0].segments[0])
        pie.add(write("more.conllu", conllu("cook pie")))
        assert pie.sketch("cook").rows and old() is None
    finally:
        gc.enable()


@pytest.mark.parametrize("pattern", ["*.seg", "*.toc", "catalog-*a.json.gz", "index.json"])
@pytest.mark.parametrize("harm", ["truncated", "deleted"])
def test_damage_is_named_and_repaired(cli, pie, pattern, harm):
    (path,) = pie.path.glob(pattern)
    path.write_bytes(path.read_bytes()[:40]) if harm == "truncated" else path.unlink()
    for command in (["neighbors", "pie"], ["index", "check"]):
        message = cli(*command, status=1).err
        assert "damaged" in message and path.name in message and "--repair" in message
    cli("index", "check", "--repair")
    assert objects(pie) == {"eat pie": 1, "cook pie": 1} and not pie.check()


def test_a_flipped_byte_in_a_segment_is_found(pie):
    (path,) = pie.path.glob("*.seg")
    whole = path.read_bytes()
    for place in random.Random(0).sample(range(len(whole)), 40):
        path.write_bytes(whole[:place] + bytes([whole[place] ^ 0xFF]) + whole[place + 1 :])
        assert [damage.file for damage in pie.check()] == [str(path)]
        with pytest.raises(vsd.VsdError, match="damaged"):
            vsd.Index(pie.path).neighbors("pie", rank="lmi")


@pytest.mark.parametrize("way_on", ["add", "remove"])
def test_a_damaged_chunk_names_its_file(pie, way_on):
    (chunk,) = pie.path.glob("chunks/*/*")
    pie.add(write("cake.conllu", conllu("eat cake")))
    chunk.write_bytes(b"junk")
    assert "pie.conllu" in pie.check()[0].remedy
    assert [Path(name).name for name in pie.repair()] == ["pie.conllu"]
    pie.add("pie.conllu") if way_on == "add" else pie.remove(file="pie.conllu")
    assert not pie.check()
    assert objects(pie) == {"eat cake": 1} | ({"eat pie": 1, "cook pie": 1} if way_on == "add" else {})


class Trap:
    def __reduce__(self):
        return os.mkdir, ("sprung",)


def test_somebody_elses_index_runs_no_code(index, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(segments, "tuple", lambda partners: Trap(), raising=False)
        index.add(write("pie.conllu", conllu("eat pie")))
    with pytest.raises(vsd.VsdError, match="asks to run code"):
        index.neighbors("pie")
    assert not Path("sprung").exists()
    pickle.loads(pickle.dumps(Trap()))  # Other code's pickles are not our business.
    assert Path("sprung").exists()


def test_a_newer_format_is_refused_by_name(pie):
    path = pie.path / manifest.MANIFEST
    path.write_text(json.dumps(json.loads(path.read_text()) | {"vsd_index_format": 99}))
    for action in (lambda: pie.neighbors("pie"), lambda: pie.add("pie.conllu"), pie.repair):
        with pytest.raises(vsd.VsdError, match="index format 99"):
            action()


@pytest.mark.parametrize("version", range(1, manifest.FORMAT + 1))
def test_a_stored_index_of_each_format_opens_whole(version):
    index = vsd.Index(shutil.copytree(ROOT / "tests" / "stored" / f"index-{version}", "stored"))
    assert not index.check()
    assert objects(index) == {"peel onion": 2, "visit café": 1, "eat pie": 7}
    assert index.examples("visit", "café").sentences[0].text == "They visited the café."
    index.add(write("more.txt", "He peeled an onion."), "kitchen")
    index.remove("imported")
    assert objects(index) == {"peel onion": 3, "visit café": 1}


def test_whoosh_itself_can_open_an_index(pie):
    with whoosh.index.open_dir(str(pie.path)).searcher() as searcher:
        assert searcher.document(noun="pie") == {"counts": {"object": (2, "cook\teat", [1, 1])}}
