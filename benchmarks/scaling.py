"""Ten times the text, as one file and as many. The 25-million-word index stays in WORK/large, for other benchmarks."""

import json
import shutil
from collections.abc import Iterator
from itertools import islice
from pathlib import Path

from benchmarks.common import VSD, arguments, megabytes, run, texts


def sample(data: Path, words: int) -> Iterator[str]:
    for file in sorted((data / "text").glob("allsides-*")):
        for text in texts(file):
            yield text
            if (words := words - len(text.split())) < 0:
                return


def timed(source: Path, index: Path, words: int, label: str) -> float:
    shutil.rmtree(index, ignore_errors=True)
    done = run(VSD, "index", "add", source, "--index", index, "--workers", 2, "--quiet")
    size = megabytes(index) * 2**20 / words
    print(f"{label}: {done.seconds:.1f} s, at most {done.megabytes} MB a process, {size:.1f} bytes a word")
    fed = done.workers / done.own
    print(f"  Reading and storing: {words / done.own:,.0f} words a second, for {fed:.0f} workers", flush=True)
    return done.seconds


def small_files(data: Path, work: Path) -> None:
    """2,000 files of one paragraph each, and the same paragraphs in one file."""
    paragraphs = (line for text in sample(data, 1_000_000) for line in text.splitlines() if len(line) > 200)
    chosen = list(islice(paragraphs, 2_000))
    words = sum(len(paragraph.split()) for paragraph in chosen)
    (work / "small").mkdir(exist_ok=True)
    for number, paragraph in enumerate(chosen):
        (work / "small" / f"{number}.txt").write_text(paragraph, encoding="utf-8")
    (work / "one.txt").write_text("\n\n".join(chosen), encoding="utf-8")
    many = timed(work / "small", work / "many", words, f"{words:,} words in 2,000 files")
    one = timed(work / "one.txt", work / "many", words, f"{words:,} words in one file")
    print(f"Small files take {many / one:.2f} times as long")


def main() -> None:
    given = arguments(__doc__, "data", "work")
    given.work.mkdir(parents=True, exist_ok=True)
    small_files(given.data, given.work)
    file = given.work / "sample.jsonl"
    seconds = []
    for words in (250_000, 2_500_000):
        folder = given.work / f"files-{words}"
        folder.mkdir(exist_ok=True)
        for number, text in enumerate(sample(given.data, words)):
            (folder / f"{number}.txt").write_text(text, encoding="utf-8")
        seconds.append(timed(folder, given.work / "many", words, f"{words:,} words in {number + 1:,} files"))
    for words in (2_500_000, 25_000_000):
        with file.open("w", encoding="utf-8") as lines:
            for number, text in enumerate(sample(given.data, words)):
                print(json.dumps({"text": text, "half": "ab"[number % 2]}), file=lines)
        seconds.append(timed(file, given.work / "large", words, f"{words:,} words in one file"))
    print(f"Times as long: {seconds[1] / seconds[0]:.1f} in many files, {seconds[3] / seconds[2]:.1f} in one")
    print(f"The same text in many files takes {seconds[1] / seconds[2]:.2f} times as long as in one")


if __name__ == "__main__":
    main()
