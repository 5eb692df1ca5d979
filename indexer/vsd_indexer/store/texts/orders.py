"""Putting a corpus's files in reading order, and marking the copies among the paragraphs that a change touches."""

from collections.abc import Callable, Collection
from itertools import count
from pathlib import Path

import numpy as np

from vsd_indexer.store.catalog import Corpus
from vsd_indexer.store.disk.columnfiles import Table
from vsd_indexer.store.disk.columns import Coded
from vsd_indexer.store.texts.corpus import CorpusText, are_firsts
from vsd_indexer.store.texts.volumes import Columns, Volume
from vsd_indexer.support.arrays import numbered, run_of, sizes_of


class Reordering:
    """A corpus's `new` text, from its `old` one, which shares the contents `kept` with it.

    `removed` and `added` are the paragraphs of each whose counts must be subtracted and added. Besides whole files,
    they are of the documents whose copies have changed, as when adding a.txt takes a repeated paragraph from b.txt.
    `repeats` is by how many words the copies have grown.
    """

    def __init__(
        self,
        corpus: Corpus,
        folder: Path,
        volumes: list[str],
        volume: Callable[[str], Volume],
        old: CorpusText | None = None,
        kept: Collection[str] = (),
    ) -> None:
        columns = _layout(corpus, folder, list(map(volume, volumes)))
        is_copy = columns["paragraph.is_copy"] = np.zeros(columns["chunk.paragraph"].sum(), bool)
        has_copies = columns["corpus.has_repeats"] = np.zeros(1, bool)
        self.new = CorpusText(Table(columns), folder, volumes, volume)
        self.old = old = old or self.new
        numbers = {key: number for number, key in enumerate(old.file_keys) if key in kept}
        # Each file's number in the old text, or -1.
        self._sources = np.array([numbers.get(key, -1) for key in self.new.file_keys], int)
        gone = np.setdiff1d(np.arange(len(old.files) * (old is not self.new)), self._sources)
        lost = old.of_files(gone)
        brought = self.new.of_files(np.flatnonzero(self._sources < 0))

        self._keep_marks(is_copy)
        touched = self._touched(corpus, lost)
        is_counted = are_firsts(self.new.column("key", touched)) | corpus.keeps_repeats
        changed = touched[is_counted == is_copy[touched]]
        is_copy[changed] ^= True
        has_copies[0] = is_copy.any()

        was_copy = old.order.numbers("paragraph.is_copy", lost)
        growth = self.new.column("words", changed) @ np.where(is_copy[changed], 1, -1)
        self.repeats = int(growth - old.column("words", lost[was_copy]).sum())
        documents = np.unique(self.new.documents(changed[self._sources[self._files(changed)] >= 0]))
        recounted, _ = self.new.of_documents(documents)
        self.removed = np.sort(np.concatenate([lost, self._as_old(recounted)]))
        self.added = np.sort(np.concatenate([brought, recounted]))

    def _keep_marks(self, marks: np.ndarray) -> None:
        """Mark the paragraphs that were copies in the old text."""
        ours, theirs = (text.file_bounds("paragraph").tolist() for text in (self.new, self.old))
        for file, source in enumerate(self._sources.tolist()):
            if source >= 0:
                rows = slice(theirs[source], theirs[source + 1])
                marks[ours[file] : ours[file + 1]] = self.old.order.numbers("paragraph.is_copy", rows)

    def _touched(self, corpus: Corpus, lost: np.ndarray) -> np.ndarray:
        """The paragraphs that may have become copies or ceased to be: the kin of any that has come, gone or moved."""
        if self.old.order.numbers("corpus.keeps_repeats")[0] != corpus.keeps_repeats:
            return np.arange(self.new.size("paragraph"))
        old_names, names = (np.array(it.order.strings("file.name").tolist(), object) for it in (self.old, self.new))
        moved = self.new.of_files(np.flatnonzero((self._sources < 0) | (old_names[self._sources] != names)))
        return self.new.with_keys(np.concatenate([self.old.column("key", lost), self.new.column("key", moved)]))

    def _files(self, paragraphs: np.ndarray) -> np.ndarray:
        return run_of(self.new.file_bounds("paragraph"), paragraphs)

    def _as_old(self, paragraphs: np.ndarray) -> np.ndarray:
        files = self._files(paragraphs)
        within_file = paragraphs - self.new.file_bounds("paragraph")[files]
        return self.old.file_bounds("paragraph")[self._sources[files]] + within_file


def _layout(corpus: Corpus, folder: Path, volumes: list[Volume]) -> Columns:
    """Each content that has paragraphs is listed once, under the first of its names."""
    names: dict[str, str] = {}
    for name, version in corpus.versions():
        if corpus.contents[version.content].stored != "counts":
            names.setdefault(version.content, name)
    contents = [corpus.contents[key] for key in names]
    stored = dict(zip((chunk for it in volumes for chunk in it.strings("chunk.name").tolist()), count()))
    chunks = numbered([chunk for content in contents for chunk in content.chunks], stored)

    def of_chunks(column: Callable[[int, Volume], np.ndarray]) -> np.ndarray:
        return np.concatenate([np.empty(0, int), *map(column, count(), volumes)])[chunks]

    return {
        "index.home": Coded.of([str(folder)]),
        "corpus.keeps_repeats": np.array([corpus.keeps_repeats]),
        "field.name": Coded.of([name for volume in volumes for name in volume.lexicon("metadata.name").values]),
        "file.name": Coded.of(list(names.values())),
        "file.key": Coded.of(list(names)),
        "file.has_text": np.array([content.stored == "text" for content in contents], bool),
        "file.chunk": sizes_of([content.chunks for content in contents]),
        "chunk.volume": of_chunks(lambda number, volume: np.full(volume.rows("chunk.name"), number)),
        "chunk.row": of_chunks(lambda _, volume: volume.bounds("paragraph")[:-1]),
        "chunk.paragraph": of_chunks(lambda _, volume: volume.numbers("chunk.paragraph")),
        "chunk.document": of_chunks(lambda _, volume: volume.numbers("sum.document")),
        "chunk.sentence": of_chunks(lambda _, volume: volume.numbers("sum.sentence")),
    }
