"""The scorer on the peers' answers, and the classifier on Senseval-2 and Senseval-3 with the built-in counts."""

import os
import shutil
from pathlib import Path
from tempfile import TemporaryDirectory

import vsd
from benchmarks.common import VSD, arguments, run
from vsd_indexer.resources.cache import cache_folder
from vsd_indexer.resources.table import ENCODER
from vsd_search.corpora.builtin import BUILTIN

TRIALS = (
    {"features": "lexical,syntactic"},
    {"features": "lexical,syntactic,ddn", "ddn_form": "paper"},
    {"features": "lexical,syntactic,ddn"},
    {"features": "lexical,syntactic,encoder"},
    {},
    {"encoder": ENCODER},
)


def accuracy(senses: Path) -> None:
    for peer in sorted((senses / "all-words" / "peers").iterdir()):
        scored = vsd.score(senses / "all-words" / "ALL.data.xml", peer, key=senses / "all-words" / "ALL.gold.key.txt")
        print(f"ALL, {peer.stem}: {scored.accuracy:.1f}")
    for name in ("senseval2", "senseval3"):
        train, test = senses / name / "train.xml.gz", senses / name / "test.xml.gz"
        train_key, test_key = senses / name / "train.key" if name == "senseval2" else None, senses / name / "test.key"
        for pos in ("verb", "all"):
            scored = vsd.score(test, senses / name / "ims.answers", key=test_key, pos=pos)
            print(f"{name}, IMS, {pos}: {scored.accuracy:.1f}")
        for options in TRIALS:
            model = vsd.train(train, key=train_key, corpus=BUILTIN, **options)
            for pos in ("verb", "all"):
                result = vsd.evaluate(test, model.with_options(threads=0), key=test_key, pos=pos)
                print(f"{name}, {options or 'default'}, {pos}: {result.accuracy:.1f} (baseline {result.baseline:.1f})")


def training_time(train: Path) -> None:
    with TemporaryDirectory() as scratch:
        cache, model = Path(scratch) / "cache", Path(scratch) / "model.vsd"
        shutil.copytree(cache_folder(), cache, ignore=shutil.ignore_patterns("training-*", "nltk_data"))
        os.environ["VSD_CACHE_DIR"] = str(cache)
        first, again = (run(VSD, "train", train, "-o", model, "--corpus", BUILTIN, "-q").seconds for _ in range(2))
        print(f"Training on Senseval-3: {first:.0f} s, then {again:.0f} s; {model.stat().st_size / 1e6:.1f} MB")


if __name__ == "__main__":
    folder = arguments(__doc__, "data").data / "senses"
    accuracy(folder)
    training_time(folder / "senseval3" / "train.xml.gz")
