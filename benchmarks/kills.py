"""Kill add, replace, sync and remove at 1,000 random moments, run each again, and compare with an unbroken run.

A job runs in a fork of this process, with small chunks and frequent commits, so that a kill falls in the work and not
in Python's start.
"""

import json
import multiprocessing
import random
import shutil
import time
from collections.abc import Callable
from contextlib import suppress
from itertools import islice
from pathlib import Path
from tempfile import TemporaryDirectory

import vsd
from benchmarks.common import arguments, texts
from vsd_indexer.jobs import chunks, pipeline
from vsd_indexer.store import chunkstore

KILLS_OF_EACH_JOB = 250


def write_files(folder: Path, stories: list[str]) -> None:
    """Four files of dated stories. Each repeats a story of the next."""
    folder.mkdir(exist_ok=True)
    for part in range(4):
        rows = ({"text": text, "year": 2000 + len(text) % 3} for text in stories[2 * part : 2 * part + 3])
        (folder / f"{part}.jsonl").write_text("\n".join(map(json.dumps, rows)), encoding="utf-8")


def answers(path: Path) -> tuple[object, ...]:
    index = vsd.Index(path)
    by_year = index.find("the", by="year")
    return index.check(), list(index.records()), index.find('[pos="VERB"]', top=0), by_year, index.fields()


def equal_runs(job: Callable[[], object], before: Path, index: Path, shuffler: random.Random) -> int:
    def start() -> multiprocessing.process.BaseProcess:
        shutil.rmtree(index, ignore_errors=True)
        shutil.copytree(before, index)
        process = multiprocessing.get_context("fork").Process(target=job)
        process.start()
        return process

    unbroken = start()
    started = time.perf_counter()
    unbroken.join()
    seconds = time.perf_counter() - started
    expected = answers(index)
    outcomes = []
    while len(outcomes) < KILLS_OF_EACH_JOB:
        process = start()
        process.join(shuffler.random() * seconds)
        process.kill()
        process.join()
        if process.exitcode:  # Else it had already finished, which is no kill.
            is_sound = not vsd.Index(index).check()
            with suppress(vsd.NotFoundError):  # The file to remove was gone before the kill.
                job()
            outcomes.append(is_sound and answers(index) == expected)
    return sum(outcomes)


def main() -> None:
    stories = list(islice(texts(arguments(__doc__, "data").data / "text" / "reuters-c50.jsonl.xz"), 12))
    shuffler = random.Random(0)
    chunks.CHUNK_CHARACTERS = 2_000
    chunkstore.VOLUME_WORDS = 1_500
    pipeline.SECONDS_BETWEEN_COMMITS = 0
    with TemporaryDirectory() as scratch:
        folder, index, before = (Path(scratch) / name for name in ("files", "index", "before"))

        def report(name: str, job: Callable[[], object]) -> None:
            equal = equal_runs(job, before, index, shuffler)
            print(f"{name}: {equal} of {KILLS_OF_EACH_JOB} end equal to an unbroken run", flush=True)

        write_files(folder, stories)
        vsd.Index(before).add(folder / "1.jsonl")
        report("add", lambda: vsd.Index(index).add(folder))
        vsd.Index(before).add(folder)
        report("remove", lambda: vsd.Index(index).remove(file=folder / "1.jsonl"))
        write_files(folder, stories[:4] + stories[7:])
        report("replace", lambda: vsd.Index(index).add(folder, changed="replace"))
        (folder / "0.jsonl").unlink()
        report("sync", lambda: vsd.Index(index).add(folder, changed="sync"))


if __name__ == "__main__":
    main()
