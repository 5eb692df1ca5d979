"""A corpus's text: which chunks of which volumes it has, in reading order, and which of its paragraphs are copies.

Reading order is by file name, then by place in the file. Paragraphs, documents and sentences are numbered in that
order, so no answer depends on how the text happens to lie in volumes. A number is worked out from its chunk's when it
is needed, and a volume is opened only once something in it is wanted.
"""

from collections.abc import Callable, Iterator
from functools import cached_property
from pathlib import Path

import numpy as np

from vsd_indexer.store.catalog import relocation
from vsd_indexer.store.disk.columnfiles import Table
from vsd_indexer.store.disk.columns import Coded
from vsd_indexer.store.disk.files import Memo
from vsd_indexer.store.texts.excerpts import Excerpt
from vsd_indexer.store.texts.postings import key_prefixes
from vsd_indexer.store.texts.volumes import Volume
from vsd_indexer.support.arrays import bounds_of, distinct, grouped, ranges, run_of, run_starts


class CorpusText:
    """`order` has the columns of an order file, whose `chunk.volume` is a place in `volume_names`."""

    def __init__(self, order: Table, folder: Path, volume_names: list[str], volume: Callable[[str], Volume]) -> None:
        self.order = order
        self.volume_names = volume_names
        self.volume = volume
        self.memo = Memo()
        self._folder = folder

    @property
    def volumes(self) -> list[Volume]:
        return list(map(self.volume, self.volume_names))

    @cached_property
    def files(self) -> Coded:
        """Each file's name, as it is now if the index has been moved with it."""
        names = self.order.strings("file.name")
        (home,) = self.order.strings("index.home").tolist()
        move = relocation(names.values, home, self._folder)
        return Coded.of(list(map(move, names.tolist()))) if move else names

    @property
    def file_keys(self) -> list[str]:
        """Each file's content, as the catalog names it."""
        return self.order.strings("file.key").tolist()

    @cached_property
    def has_text(self) -> np.ndarray:
        """Whether each file's text is stored."""
        return self.order.numbers("file.has_text")

    def bounds(self, level: str) -> np.ndarray:
        """Where each chunk's paragraphs, documents or sentences start; or with "chunk", each file's chunks."""
        name = "file.chunk" if level == "chunk" else f"chunk.{level}"
        return self.memo.get(name, lambda: bounds_of(self.order.numbers(name)))

    def size(self, level: str) -> int:
        return self.bounds(level).item(-1)

    def file_bounds(self, level: str) -> np.ndarray:
        """Where each file's paragraphs or documents start."""
        return self.memo.get(("files", level), lambda: self.bounds(level)[self.bounds("chunk")])

    def of_files(self, files: np.ndarray) -> np.ndarray:
        """All the paragraphs of some files."""
        bounds = self.file_bounds("paragraph")
        return ranges(bounds[files], bounds[files + 1] - bounds[files])

    def of_documents(self, documents: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """All the paragraphs of some documents, and how many each has."""
        firsts, ends = self.document_spans(documents)
        return ranges(firsts, ends - firsts), ends - firsts

    def document_spans(self, documents: np.ndarray) -> np.ndarray:
        """Two rows: each document's first paragraph, and the one after its last."""
        edges = np.concatenate([documents, documents + 1])
        is_there = edges < self.size("document")
        paragraphs = np.full(len(edges), self.size("paragraph"))
        paragraphs[is_there] = self._converted(edges[is_there], "document", "paragraph", _owning_paragraph)
        return paragraphs.reshape(2, -1)

    def documents(self, paragraphs: np.ndarray) -> np.ndarray:
        """Each paragraph's document."""
        return self.numbers_after("document", paragraphs) - 1

    def numbers_after(self, level: str, paragraphs: np.ndarray) -> np.ndarray:
        """How many documents or sentences have begun by the end of each paragraph."""
        return self._converted(paragraphs, "paragraph", level, lambda volume, rows: volume.starts(level)[rows + 1])

    def by_volume(
        self, numbers: np.ndarray, level: str = "paragraph"
    ) -> Iterator[tuple[Volume, np.ndarray, np.ndarray]]:
        """Each volume that holds some of the numbers, with their positions in `numbers` and their rows in it."""
        return (found[:3] for found in self._located(numbers, level))

    def column(self, name: str, paragraphs: np.ndarray) -> np.ndarray:
        """Some paragraphs' `words`, `key`, or number of `sentence`s."""
        values = np.empty(len(paragraphs), np.uint64 if name == "key" else np.int64)
        for volume, among, rows in self.by_volume(paragraphs):
            values[among] = volume.numbers(f"paragraph.{name}", rows)
        return values

    def excerpts(self, paragraphs: np.ndarray) -> list[Excerpt]:
        """Some paragraphs, in the order given."""
        return [
            Excerpt.of(volume, paragraphs[among], among, rows) for volume, among, rows in self.by_volume(paragraphs)
        ]

    def excerpt(self, volume: str, with_copies: bool) -> Excerpt:
        """All of the corpus that is in one volume."""

        def made() -> Excerpt:
            chunks = np.flatnonzero(self.order.numbers("chunk.volume") == self.volume_names.index(volume))
            rows, sizes = (self.order.numbers(name, chunks).astype(int) for name in ("chunk.row", "chunk.paragraph"))
            firsts = self.bounds("paragraph")[chunks]
            whole = Excerpt(self.volume(volume), firsts, firsts, rows, sizes)
            if with_copies or not self._has_copies:
                return whole
            paragraphs = ranges(firsts, sizes)
            counts = ~self.order.numbers("paragraph.is_copy", paragraphs)
            return Excerpt.of(whole.volume, paragraphs[counts], paragraphs[counts], ranges(rows, sizes)[counts])

        return self.memo.get((volume, with_copies), made)

    def is_counted(self, paragraphs: np.ndarray, parts: np.ndarray | None = None) -> np.ndarray:
        """Of three copies among some paragraphs, which are in reading order, only the first counts.

        `parts` gives each paragraph a number, such as its year. Every part then counts its own first copy.
        """
        if not self._has_copies:
            return np.ones(len(paragraphs), bool)
        keys = self.column("key", paragraphs)
        return are_firsts(keys if parts is None else np.where(keys, keys + parts.astype(np.uint64), 0))

    def with_keys(self, keys: np.ndarray) -> np.ndarray:
        """In order, all the paragraphs that have any of some keys, and perhaps others."""
        if 4 * len(keys) > self.size("paragraph"):
            return np.arange(self.size("paragraph"))
        prefixes = distinct(key_prefixes(keys[keys != 0]))
        found = [np.empty(0, int)]
        for name in self.volume_names if len(prefixes) else ():
            volume = self.volume(name)
            ordered = volume.numbers("key.prefix")
            starts, ends = ordered.searchsorted(prefixes), ordered.searchsorted(prefixes, side="right")
            rows = np.sort(volume.numbers("key.paragraph", ranges(starts, ends - starts))).astype(int)
            if len(rows):
                found.append(self.excerpt(name, with_copies=True).find("paragraph", rows).paragraphs)
            volume.forget()
        return np.sort(np.concatenate(found))

    def repeated(self) -> np.ndarray:
        """In order, all the paragraphs that have a copy or are one, and perhaps others."""
        copies = np.flatnonzero(self.order.numbers("paragraph.is_copy") if self._has_copies else [])
        return self.with_keys(self.column("key", copies))

    def repeats_brought(self, file_keys: set[str]) -> int:
        """How many of some files' words are repeats: if they have 100 and the corpus grew by 70, then 30."""
        if not self._has_copies:
            return 0
        brought = self.of_files(np.flatnonzero([key in file_keys for key in self.file_keys]))
        kin = self.with_keys(self.column("key", brought))
        now, before = (it[~self.is_counted(it)] for it in (kin, kin[~np.isin(kin, brought)]))
        return int(self.column("words", now).sum() - self.column("words", before).sum())

    def sentences(self, numbers: np.ndarray) -> list[str]:
        texts = np.empty(len(numbers), object)
        for volume, among, rows in self.by_volume(numbers, "sentence"):
            texts[among] = volume.texts(volume.bounds("token")[rows], volume.bounds("token")[rows + 1])
        return [text.rstrip() for text in texts.tolist()]

    def ids(self, documents: np.ndarray) -> list[str]:
        ids = np.empty(len(documents), object)
        for volume, among, rows in self.by_volume(documents, "document"):
            ids[among] = volume.strings("document.id", rows).tolist()
        return ids.tolist()

    def file_of(self, documents: np.ndarray) -> np.ndarray:
        return run_of(self.file_bounds("document"), documents)

    @cached_property
    def _has_copies(self) -> bool:
        return bool(self.order.numbers("corpus.has_repeats")[0])

    def _located(self, numbers: np.ndarray, level: str) -> Iterator[tuple[Volume, np.ndarray, np.ndarray, np.ndarray]]:
        """As `by_volume`, and each number's chunk."""
        chunks = run_of(self.bounds(level), numbers)
        within_chunk = numbers - self.bounds(level)[chunks]
        for number, among in grouped(self.order.numbers("chunk.volume", chunks)):
            volume = self.volume(self.volume_names[number])
            yield volume, among, self._first_rows(volume, level, chunks[among]) + within_chunk[among], chunks[among]

    def _first_rows(self, volume: Volume, level: str, chunks: np.ndarray) -> np.ndarray:
        paragraphs = self.order.numbers("chunk.row", chunks)
        return paragraphs if level == "paragraph" else volume.starts(level)[paragraphs]

    def _converted(
        self, numbers: np.ndarray, level: str, other: str, convert: Callable[[Volume, np.ndarray], np.ndarray]
    ) -> np.ndarray:
        """From numbers in one level to numbers in the `other`. `convert` does the same for a volume's rows."""
        converted = np.empty(len(numbers), int)
        for volume, among, rows, chunks in self._located(numbers, level):
            within_chunk = convert(volume, rows) - self._first_rows(volume, other, chunks)
            converted[among] = self.bounds(other)[chunks] + within_chunk
        return converted


def _owning_paragraph(volume: Volume, documents: np.ndarray) -> np.ndarray:
    return volume.paragraph_of("document", documents)


def are_firsts(keys: np.ndarray) -> np.ndarray:
    """Whether no earlier key is the same. A 0 is like no other: 8, 0, 8, 0 give yes, yes, no, yes."""
    order = keys.argsort()
    is_first = keys == 0
    is_first[np.minimum.reduceat(order, run_starts(keys[order]))] = True
    return is_first
