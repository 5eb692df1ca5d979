import os
import threading
import time

import psutil
import pytest
from distributed import Client, LocalCluster

import vsd
from tests.helpers import conllu, write
from vsd_indexer.jobs import chunks
from vsd_indexer.parsing import ParserInfo
from vsd_indexer.parsing import parser as parsers


@pytest.fixture(scope="module")
def scheduler(tmp_path_factory):
    folder = str(tmp_path_factory.mktemp("workers"))
    options = {"n_workers": 2, "threads_per_worker": 1, "dashboard_address": "127.0.0.1:0", "local_directory": folder}
    with LocalCluster(host="127.0.0.1", scheduler_port=0, **options) as started:
        yield started


def test_losing_a_worker_gives_the_export_of_a_local_run(scheduler, index, monkeypatch):
    monkeypatch.setattr(chunks, "CHUNK_CHARACTERS", 10_000)
    write("in/a.conllu", conllu(*(f"verb{number % 70} noun{number}" for number in range(5_000))))
    write("in/b.txt", "The cook peeled the onions.")
    with Client(scheduler) as client:
        victim = psutil.Process(next(iter(client.run(os.getpid).values())))
    chunks_when_killed = []

    def kill_once_work_has_begun():
        while not (done := list(index.path.glob("volumes/[!.]*"))):
            time.sleep(0.01)
        victim.kill()
        chunks_when_killed.append(len(done))

    threading.Thread(target=kill_once_work_has_begun, daemon=True).start()
    index.add("in", cluster=scheduler.scheduler_address)
    assert chunks_when_killed[0] < len(index.reader.snapshot().catalog.chunks()) - 5
    local = vsd.Index("local")
    local.add("in")
    assert list(index.records()) == list(local.records())


def test_a_worker_with_another_version_is_refused(scheduler, index, monkeypatch):
    monkeypatch.setattr(chunks, "READING", 99)
    with pytest.raises(vsd.VsdError, match="Install the same versions"):
        index.add(write("a.conllu", conllu("eat pie")), cluster=scheduler.scheduler_address)


def test_a_worker_with_another_parser_is_refused(scheduler, index, monkeypatch):
    monkeypatch.setattr(parsers, "describe_parser", lambda name: ParserInfo(name, "3.9.9", "en"))
    with pytest.raises(vsd.VsdError, match=r"A worker has the parser builtin:en 1"):
        index.add(write("a.txt", "He left."), cluster=scheduler.scheduler_address)
