"""Look-ups in the built-in counts, in synthetic indexes of 2 and 20 million records, and after 1,000 small adds."""

import os
import random
import sys
import time
from collections import Counter
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import psutil

import vsd
from benchmarks.common import VSD, median_seconds, run
from vsd_search.collocations.measures import MEASURES
from vsd_search.corpora.builtin import BUILTIN

RELATIONS = ("object", "subject", "prep_in", "prep_to", "prep_with", "indirect_object")


def milliseconds(index: vsd.Index, nouns: list[str], **options: object) -> np.ndarray:
    index.neighbors(nouns[0], **options)
    taken = []
    for noun in nouns:
        started = time.perf_counter()
        index.neighbors(noun, **options)
        taken.append(1000 * (time.perf_counter() - started))
    return np.array(taken)


def common_nouns(index: vsd.Index, corpus: str | None = None) -> list[str]:
    """The commonest object noun, then 1,000 of the next 5,000."""
    nouns = [noun for noun, _ in Counter(index.counts(corpus).totals("noun", "object")).most_common(5_001)]
    return [nouns[0], *random.Random(0).choices(nouns[1:], k=1_000)]


def write_zipf(path: Path, records: int) -> None:
    """Distinct records whose verbs (of 20,000), nouns (of 500,000) and relations each follow Zipf's law."""
    generator, keys = np.random.default_rng(0), np.empty(0, np.int64)
    while len(keys) < records:
        verb, relation, noun = (
            ((n + 1) ** generator.random(records)).astype(np.int64) - 1 for n in (20_000, 6, 500_000)
        )
        keys = np.concatenate([keys, (verb * 6 + relation) * 500_000 + noun])
        keys.sort()
        keys = keys[np.diff(keys, prepend=-1) > 0]
    keys, frequencies = generator.permutation(keys)[:records], generator.zipf(2.0, records).clip(max=10**6)
    with path.open("w") as file:
        file.write("frequency\tverb\trelation\tnoun\n")
        for part in (slice(start, start + 10**6) for start in range(0, records, 10**6)):
            rows = zip(frequencies[part].tolist(), keys[part].tolist(), strict=True)
            file.writelines(
                f"{n}\tv{key // 3_000_000}\t{RELATIONS[key // 500_000 % 6]}\tn{key % 500_000}\n" for n, key in rows
            )


def built_in() -> None:
    index = vsd.Index()
    nouns = common_nouns(index, BUILTIN)
    for rank in MEASURES:
        taken = milliseconds(index, nouns, rank=rank, corpus=BUILTIN)
        median, slow = np.percentile(taken, (50, 99))
        print(f"{rank}: median {median:.2f} ms, 99th percentile {slow:.2f}, {nouns[0]!r} {taken[0]:.2f}")
    imports = [sys.executable, "-c", "import typer, yaml, rich.table, whoosh.index"]
    seconds = median_seconds({"ours": [VSD, "neighbors", "dinner"], "imports": imports}, 15)
    print(
        f"vsd neighbors dinner: {seconds['ours']:.3f} s, {seconds['ours'] / seconds['imports']:.2f} times the imports"
    )


def synthetic() -> None:
    for records in (2_000_000, 20_000_000):
        write_zipf(Path("zipf.tsv"), records)
        done = run(VSD, "index", "import", "zipf.tsv", "--index", f"zipf-{records}", "--quiet")
        print(f"Importing {records:,} records: {done.seconds:.0f} s, {done.megabytes} MB", flush=True)
    indexes = [vsd.Index(f"zipf-{records}") for records in (2_000_000, 20_000_000)]
    for rank in ("frequency", "logdice"):
        small, large = (np.median(milliseconds(index, common_nouns(indexes[0]), rank=rank)) for index in indexes)
        print(f"{rank}: median {small:.2f} ms, then {large:.2f} ms: {large / small:.1f} times")
    Path("small.txt").write_text("The cook peeled the onions.")
    print(f"Adding a small file: {run(VSD, 'index', 'add', 'small.txt', '--index', indexes[1].path).seconds:.1f} s")


def many_adds() -> None:
    shuffler, grown, whole = random.Random(0), vsd.Index("grown"), vsd.Index("whole")
    Path("adds").mkdir()
    for number in range(1_000):
        rows = (f"1\tv{int(500 ** shuffler.random())}\tobject\tn{int(3000 ** shuffler.random())}\n" for _ in range(30))
        Path(f"adds/{number}.tsv").write_text("frequency\tverb\trelation\tnoun\n" + "".join(rows))
        grown.import_records(f"adds/{number}.tsv")
        grown.corpora()
    whole.import_records("adds")
    one, many = (np.median(milliseconds(index, common_nouns(whole))) for index in (whole, grown))
    print(f"After 1,000 adds: {many / one:.2f} times as slow; {len(psutil.Process().open_files())} open files")


if __name__ == "__main__":
    with TemporaryDirectory() as scratch:
        os.chdir(scratch)
        for part in (built_in, synthetic, many_adds):
            if sys.argv[1:] in ([], [part.__name__]):
                part()
