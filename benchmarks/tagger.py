"""The built-in model: accuracy and calibration on all-words/ALL, and speed beside spaCy and NLTK's Lesk."""

import json
import sys
import time
from collections import Counter
from itertools import islice
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from nltk.wsd import lesk

import vsd
from benchmarks.common import VSD, arguments, median_seconds, run, texts
from vsd.datasets import load_dataset
from vsd.features.contexts import contexts_of
from vsd_indexer.parsing import DEFAULT_PARSER
from vsd_indexer.resources.downloads import nltk_corpus, pipeline_folder

SPACY = """
import json, os, sys
os.environ["OMP_NUM_THREADS"] = os.environ["OPENBLAS_NUM_THREADS"] = "1"
import spacy
texts = [" ".join(json.loads(line)["text"].split()) for line in open(sys.argv[2], encoding="utf-8")]
print(sum(map(len, spacy.load(sys.argv[1]).pipe(texts, batch_size=64, n_process=2))))
"""


def accuracy(data: Path) -> None:
    folder, tagger = data / "senses" / "all-words", vsd.load()
    instances = load_dataset(folder / "ALL.data.xml", folder / "ALL.gold.key.txt", DEFAULT_PARSER).instances
    decisions = tagger.decide(contexts_of(instances, tagger.parser, 0))
    right = np.array([decision.sense in it.senses for decision, it in zip(decisions, instances, strict=True)])
    confidence = np.array([decision.ranked[0][1] if decision.ranked else 0 for decision in decisions])
    seen = Counter(sense for it in load_dataset("semcor", None, DEFAULT_PARSER).instances for sense in it.senses)
    is_first = np.array([tagger.baseline(it.lemma, "verb") in it.senses for it in instances])
    for name, chosen in {
        "all": np.ones(len(right), bool),
        "first senses": is_first,
        "other senses": ~is_first,
        "senses that SemCor lacks": np.array([not seen.keys() & set(it.senses) for it in instances]),
        "the most confident half": confidence.argsort(kind="stable").argsort() >= len(right) / 2,
    }.items():
        print(f"{name}: {100 * right[chosen].mean():.1f} of {chosen.sum()}")
    bins = np.minimum(confidence * 10, 9).astype(int)
    print(
        f"Expected calibration error, 10 bins: {np.abs(np.bincount(bins, right - confidence)).sum() / len(right):.3f}"
    )


def speed(data: Path) -> None:
    pipeline, news = (
        str(pipeline_folder("en_core_web_sm")),
        list(islice(texts(data / "text" / "reuters-c50.jsonl.xz"), 512)),
    )
    with TemporaryDirectory() as scratch:
        file = Path(scratch) / "news.jsonl"
        file.write_text("".join(json.dumps({"text": text}) + "\n" for text in news), encoding="utf-8")
        theirs, ours = (
            run(sys.executable, "-c", SPACY, pipeline, file),
            run(VSD, "tag", "-i", file, "--workers", 2, "-q"),
        )
    tags = list(map(json.loads, ours.output.splitlines()))
    print(
        f"{len(tags):,} verbs in {ours.seconds:.1f} s: {len(tags) / ours.seconds:,.0f} a second, "
        f"{ours.seconds / theirs.seconds:.2f} times spaCy's time, {ours.megabytes} MB a process"
    )
    nltk_corpus("wordnet").ensure_loaded()
    started = time.perf_counter()
    for tag in tags:
        lesk(news[int(tag["document"]) - 1][max(tag["start"] - 100, 0) : tag["end"] + 100].split(), tag["lemma"], "v")
    print(f"NLTK's Lesk, on one core and given the verbs: {len(tags) / (time.perf_counter() - started):,.0f} a second")
    command = [VSD, "tag", "She prepared dinner for six."]
    seconds = median_seconds(
        {"ours": command, "load": [sys.executable, "-c", f"import spacy; spacy.load({pipeline!r})"]}, 7
    )
    print(
        f"One sentence: {seconds['ours']:.2f} s, {seconds['ours'] / seconds['load']:.2f} times loading spaCy, "
        f"{run(*command).megabytes} MB"
    )


if __name__ == "__main__":
    given = arguments(__doc__, "data")
    accuracy(given.data)
    speed(given.data)
