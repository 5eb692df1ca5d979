"""Whole commands at ten times the text. It needs WORK/large from `benchmarks.scaling`, and makes WORK/huge.

The larger index has the same parses ten times. In each copy the rarer words are altered, so that the vocabulary grows.
"""

import shutil
import statistics
from collections import Counter
from pathlib import Path

import numpy as np

import vsd
from benchmarks.common import VSD, arguments, megabytes, run
from vsd_indexer.jobs.chunks import digest_of
from vsd_indexer.store.catalog import Version
from vsd_indexer.store.disk.columnfiles import Table
from vsd_indexer.store.disk.columns import Coded
from vsd_indexer.store.texts.volumes import Columns, Volume, with_sorted_types
from vsd_indexer.store.writer import writing

COPIES = 10
# A word is altered if it is no commoner than this. That makes the vocabulary about six times as large.
RARE = 2
RUNS = 3
WORDS = ("type.word", "type.lemma", "records.verb", "records.noun", "grammar.verb", "grammar.noun")
SMALL = "The quartermaster polished the sextant before dawn. Her crew raised the anchor and said that it was time.\n"
LOOKUPS = {
    "A rare word": ["find", "marmalade"],
    "A word that every copy has": ["find", "serendipity"],
    "A sketch of one document": ["sketch", "say", "--where", "document:1234"],
    "A sketch": ["sketch", "take"],
    "A sketch of half the text": ["sketch", "take", "--where", "half:a"],
    "A sketch by a field": ["sketch", "take", "--by", "half"],
    "A common word by a field": ["find", "the", "--by", "half"],
    "A pattern in half the text": ["find", "[pos='ADJ'] [lemma='tax']", "--where", "half:a"],
    "A sketch where a phrase is": ["sketch", "raise", "--where", 'text:"the minimum wage"'],
    "Examples in half the text": ["examples", "take", "--where", "half:a"],
    "A comparison of the halves": ["compare", "take", "--where", "half:a"],
    "Keywords": ["keywords", "--where", "half:a", "--of", "nouns"],
}


def common_words(volumes: list[Volume]) -> set[str]:
    frequencies = Counter[str]()
    for volume in volumes:
        for name in WORDS[:2]:
            for word, tokens in zip(volume.strings(name).tolist(), volume.numbers("type.tokens").tolist(), strict=True):
                frequencies[word.lower()] += tokens / 2
    return {word for word, frequency in frequencies.items() if frequency > RARE}


def altered(columns: Columns, common: set[str], copy: int) -> Columns:
    """Its chunks, documents and paragraphs are new too."""

    def respelt(name: str, spell: object) -> Coded:
        return Coded.of(list(map(spell, columns[name].values)))[columns[name].numbers]

    def spelling(word: str) -> str:
        is_kept = (
            not word[-1:].isalpha()
            or word.lower().rpartition(" ")[2] in common
            or word.endswith(("-clause", "tive", "-ing"))
        )
        return word if is_kept else word + "bcdfghjklm"[copy]

    changed = {name: respelt(name, spelling) for name in WORDS}
    changed |= {
        name: respelt(name, lambda it: digest_of([f"{it} {copy}".encode()])) for name in ("chunk.name", "chunk.parse")
    }
    changed["document.id"] = respelt("document.id", lambda it: f"{copy}{it:0>7}")
    keys = columns["paragraph.key"]
    changed["paragraph.key"] = np.where(keys, keys * np.uint64(2 * copy + 1), 0)
    return with_sorted_types(columns | changed)


def grow(large: Path, huge: Path) -> None:
    shutil.copytree(large, huge)
    volumes = vsd.Index(large).counts().corpora[0].text.volumes
    common = common_words(volumes)
    with writing(huge) as writer:
        (corpus,) = writer.catalog.corpora.values()
        (content,) = corpus.contents.values()
        for copy in range(1, COPIES):
            for volume in volumes:
                writer.save(Table(altered(volume.selected(np.arange(volume.rows("chunk.name"))), common, copy)).pack())
            key = f"copy{copy}"
            corpus.contents[key] = content._replace(
                chunks=[digest_of([f"{it} {copy}".encode()]) for it in content.chunks]
            )
            corpus.files[key] = [Version(key, key, key)]
        writer.commit()


def report(name: str, commands: list[list[object]], indexes: list[Path]) -> None:
    """Several commands are run in turn, and each gets a line."""
    runs = [[[run(VSD, *it, "--index", index, "-q") for it in commands] for index in indexes] for _ in range(RUNS)]
    for place, label in enumerate(name.split("; ")):
        small, large = ([each[size][place] for each in runs] for size in (0, 1))
        seconds = [statistics.median(it.seconds for it in own) for own in (small, large)]
        peaks = [max(it.megabytes for it in own) for own in (small, large)]
        print(
            f"{label}: {seconds[0]:.2f} and {seconds[1]:.2f} s, {seconds[1] / seconds[0]:.2f} times; "
            f"{peaks[0]} and {peaks[1]} MB, {peaks[1] / peaks[0]:.2f} times",
            flush=True,
        )


def main(work: Path) -> None:
    indexes = [work / "large", work / "huge"]
    if not indexes[1].exists():
        grow(*indexes)
    for index in indexes:
        words = vsd.Index(index).corpora()[0].words
        print(f"{words:,} words, {megabytes(index) * 2**20 / words:.1f} bytes a word")
    small = work / "small.txt"
    small.write_text(SMALL, encoding="utf-8")
    report("Adding a small file; Removing it", [["index", "add", small], ["index", "remove", "--file", small]], indexes)
    for name, command in LOOKUPS.items():
        report(name, [command], indexes)


if __name__ == "__main__":
    main(arguments(__doc__, "work").work)
