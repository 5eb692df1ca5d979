"""The built-in model's speed through each interface, beside spaCy's whole small pipeline."""

import json
import os
import sys
import time
from collections.abc import Callable, Iterable
from itertools import islice
from pathlib import Path
from tempfile import TemporaryDirectory

import spacy
from fastapi.testclient import TestClient

import vsd
from benchmarks.common import VSD, arguments, median_seconds, run, texts
from vsd.web.routes import make_app
from vsd_indexer.resources.downloads import pipeline_folder

SPACY = """
import json, os, sys
os.environ["OMP_NUM_THREADS"] = os.environ["OPENBLAS_NUM_THREADS"] = "1"
import spacy
texts = [" ".join(json.loads(line)["text"].split()) for line in open(sys.argv[2], encoding="utf-8")]
print(sum(map(len, spacy.load(sys.argv[1]).pipe(texts, batch_size=64, n_process=2))))
"""


def commands(news: list[str], pipeline: str) -> None:
    with TemporaryDirectory() as scratch:
        file = Path(scratch) / "news.jsonl"
        file.write_text("".join(json.dumps({"text": text}) + "\n" for text in news), encoding="utf-8")
        theirs = run(sys.executable, "-c", SPACY, pipeline, file)
        for pos in ("verb", "all"):
            ours = run(VSD, "tag", "-i", file, "--workers", 2, "--pos", pos, "-q")
            print(
                f"--pos {pos}: {len(ours.output.splitlines()) / ours.seconds:,.0f} tags a second, "
                f"{ours.seconds / theirs.seconds:.2f} times spaCy's time, {ours.megabytes} MB a process"
            )
    command = [VSD, "tag", "She prepared dinner for six."]
    loading = [sys.executable, "-c", f"import spacy; spacy.load({pipeline!r})"]
    with TemporaryDirectory() as empty:
        os.environ["VSD_CACHE_DIR"] = empty
        seconds = median_seconds({"ours": command, "load": loading}, 7)
        del os.environ["VSD_CACHE_DIR"]
    print(
        f"One sentence, with an empty cache: {seconds['ours']:.2f} s, "
        f"{seconds['ours'] / seconds['load']:.2f} times loading spaCy, {run(*command).megabytes} MB"
    )


def in_one_process(news: list[str], pipeline: str) -> None:
    alone, with_senses = spacy.load(pipeline), spacy.load(pipeline)
    with_senses.add_pipe("vsd")
    client = TestClient(make_app(vsd.Index()), base_url="http://localhost")

    def over_http(batch: list[str]) -> Iterable:
        for start in range(0, len(batch), 32):
            yield client.post("/api/tag", json={"texts": batch[start : start + 32]}).raise_for_status().json()

    def seconds(pipe: Callable[[list[str]], Iterable]) -> float:
        list(pipe(news[:8]))
        started = time.perf_counter()
        list(pipe(news[8:]))
        return time.perf_counter() - started

    theirs = seconds(alone.pipe)
    for name, pipe in {
        "pipe": vsd.load().pipe,
        "spaCy with the component": with_senses.pipe,
        "HTTP": over_http,
    }.items():
        print(f"{name}: {seconds(pipe) / theirs:.2f} times spaCy's time")


if __name__ == "__main__":
    articles = list(islice(texts(arguments(__doc__, "data").data / "text" / "reuters-c50.jsonl.xz"), 384))
    commands(articles, str(pipeline_folder("en_core_web_sm")))
    in_one_process([" ".join(text.split()) for text in articles[:72]], str(pipeline_folder("en_core_web_sm")))
