"""Ten times the text, as one file and as many. The 25-million-word index stays in WORK/large, for other benchmarks."""

import json
import shutil
from collections.abc import Iterator
from pathlib import Path

from benchmarks.common import VSD, arguments, run, texts


def sample(data: Path, words: int) -> Iterator[str]:
    for file in sorted((data / "text").glob("allsides-*")):
        for text in texts(file):
            yield text
            if (words := words - len(text.split())) < 0:
                return


def timed(source: Path, index: Path, label: str) -> float:
    shutil.rmtree(index, ignore_errors=True)
    done = run(VSD, "index", "add", source, "--index", index, "--workers", 2, "--quiet")
    print(f"{label}: {done.seconds:.1f} s, at most {done.megabytes} MB a process", flush=True)
    return done.seconds


def main() -> None:
    given = arguments(__doc__, "data", "work")
    given.work.mkdir(parents=True, exist_ok=True)
    file, seconds = given.work / "sample.jsonl", []
    for words in (250_000, 2_500_000):
        folder = given.work / f"files-{words}"
        folder.mkdir(exist_ok=True)
        for number, text in enumerate(sample(given.data, words)):
            (folder / f"{number}.txt").write_text(text, encoding="utf-8")
        seconds.append(timed(folder, given.work / "many", f"{words:,} words in {number + 1:,} files"))
    for words in (2_500_000, 25_000_000):
        with file.open("w", encoding="utf-8") as lines:
            lines.writelines(json.dumps({"text": text}) + "\n" for text in sample(given.data, words))
        seconds.append(timed(file, given.work / "large", f"{words:,} words in one file"))
    print(f"Times as long: {seconds[1] / seconds[0]:.1f} in many files, {seconds[3] / seconds[2]:.1f} in one")

    # With every chunk already stored, all that is left is the work that a cluster cannot share.
    alone = run(
        VSD, "index", "add", file, "--index", given.work / "large", "--corpus", "again", "--workers", 1, "--quiet"
    )
    run(VSD, "index", "remove", "again", "--index", given.work / "large")
    print(f"Reading and storing alone: {words / alone.seconds:,.0f} words a second")


if __name__ == "__main__":
    main()
