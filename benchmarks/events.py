"""`vsd events` beside indexing and tagging the same text. It needs WORK/sample.jsonl from `benchmarks.scaling`."""

from itertools import islice
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.common import VSD, Run, arguments, run

# Tagging is slower, so it is timed on this many documents.
TAGGED = 600


def compared(name: str, ours: Run, baseline: str, theirs: Run) -> None:
    print(
        f"{name}: {ours.seconds:.1f} s and {ours.megabytes} MB a process; {baseline}: {theirs.seconds:.1f} s, "
        f"{theirs.seconds / ours.seconds:.2f} times as long",
        flush=True,
    )


def main(work: Path) -> None:
    with TemporaryDirectory(dir=work) as scratch:
        part, output = Path(scratch) / "part.jsonl", Path(scratch) / "events.csv"
        small, large = (("--index", Path(scratch) / name, "--workers", 2, "--quiet") for name in ("small", "large"))
        with (work / "sample.jsonl").open(encoding="utf-8") as lines:
            part.write_text("".join(islice(lines, TAGGED)), encoding="utf-8")
        run(VSD, "index", "add", part, *small)
        tagging = run(VSD, "tag", "--input", part, "--inventory", "propbank", *small[2:])
        compared("Events with roles", run(VSD, "events", "--output", output, *small), "tagging", tagging)
        indexing = run(VSD, "index", "add", work / "sample.jsonl", *large)
        events = run(VSD, "events", "--no-senses", "--output", output, *large)
        compared("Events without senses", events, "indexing", indexing)


if __name__ == "__main__":
    main(arguments(__doc__, "work").work)
