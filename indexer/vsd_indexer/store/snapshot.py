"""An index as one commit left it. Reading takes no lock and writes nothing.

Whoosh and NumPy are imported only once counts or text are wanted, since a short command needs just one of them.
"""

import gzip
import json
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache, cached_property, partial
from pathlib import Path
from typing import TYPE_CHECKING

from msgspec import DecodeError

from vsd_indexer.records.record import Role
from vsd_indexer.store.catalog import Catalog
from vsd_indexer.store.counts.entries import Entry, added_up, merged, merged_by_word
from vsd_indexer.store.disk.files import Memo, SealedFile
from vsd_indexer.store.legacy.listings import convert_catalog, convert_manifest
from vsd_indexer.store.manifest import (
    FORMAT,
    MANIFEST,
    VOLUMES,
    CorpusState,
    Kind,
    Manifest,
    checksum,
    require_index,
    segment_file,
)
from vsd_indexer.support.errors import DamagedError, VsdError

if TYPE_CHECKING:
    from vsd_indexer.store.counts.segments import Segment
    from vsd_indexer.store.counts.textless import Key, Sample
    from vsd_indexer.store.texts.corpus import CorpusText
    from vsd_indexer.store.texts.volumes import Volume

_UNDECODABLE = gzip.BadGzipFile, zlib.error, EOFError, DecodeError, ValueError, KeyError, TypeError, AttributeError


class Snapshot:
    """Its files are opened at once, since the next commit deletes them, and close when its last user lets go."""

    def __init__(self, folder: Path, manifest: Manifest) -> None:
        self.folder = folder
        self.manifest = manifest
        spare = manifest.catalog_files[1]
        self.files = {name: SealedFile(folder / name, seal) for name, seal in manifest.files.items() if name != spare}
        self._memo = Memo()

    @classmethod
    def open(cls, folder: Path) -> "Snapshot":
        require_index(folder)
        manifest = read_manifest(folder)
        while True:
            try:
                return cls(folder, manifest)
            except DamagedError:
                # A commit may have replaced the files since the manifest was read.
                latest = read_manifest(folder)
                if latest == manifest:
                    raise
                manifest = latest

    @property
    def corpora(self) -> dict[str, "StoredCorpus"]:
        """Not cached, since a cycle would hold an old commit's files open after its last user had let go."""
        return {name: StoredCorpus(name, self) for name in sorted(self.manifest.corpora)}

    @cached_property
    def catalog(self) -> Catalog:
        if not self.files:
            return Catalog()
        file = self._file(self.manifest.catalog_files[0])
        return read_catalog(file.stream().read(), file.path)

    def verify(self) -> None:
        for file in self.files.values():
            file.verify()

    def segment(self, id: str) -> "Segment":
        from vsd_indexer.store.counts.segments import Segment

        if id not in self._contents:
            raise DamagedError(self.folder / self.manifest.contents_file, "it lacks a segment")
        return self._memo.get(id, lambda: Segment(id, self._file(segment_file(id)), *self._contents[id]))

    def text(self, corpus: str) -> "CorpusText | None":
        """None if the corpus has only counts."""
        state = self.manifest.corpora.get(corpus)
        return self._memo.get(("text", corpus), lambda: self._text(corpus, state)) if state and state.volumes else None

    def volumes(self, names: list[str]) -> list["Volume"]:
        return list(map(partial(_open_volume, self.folder), names))

    def _text(self, corpus: str, state: CorpusState) -> "CorpusText":
        from vsd_indexer.store.disk.columnfiles import ColumnFile
        from vsd_indexer.store.texts.corpus import CorpusText

        volume = cache(partial(_open_volume, self.folder))
        if state.order:
            return CorpusText(ColumnFile(self._file(state.order).path), self.folder, state.volumes, volume)
        from vsd_indexer.store.texts.orders import Reordering  # An old format, which is read in place.

        return Reordering(self.catalog.corpora[corpus], self.folder.resolve(), state.volumes, volume).new

    @cached_property
    def _contents(self) -> dict[str, tuple[int, set[int]]]:
        from vsd_indexer.store.counts.segments import read_contents

        return read_contents(self._file(self.manifest.contents_file), self.manifest.generation)

    def _file(self, name: str) -> SealedFile:
        if name not in self.files:
            raise DamagedError(self.folder / name, "the index does not list it")
        return self.files[name]


class StoredCorpus:
    """One that the commit lacks is empty."""

    def __init__(self, name: str, snapshot: Snapshot) -> None:
        self.name = name
        self.snapshot = snapshot
        self.state = snapshot.manifest.corpora.get(name, CorpusState({}))

    @property
    def text(self) -> "CorpusText | None":
        return self.snapshot.text(self.name)

    @property
    def has_frames(self) -> bool:
        return self.state.has_text

    @property
    def has_flags(self) -> bool:
        """Text that an earlier release counted has no negation, modality or voice until it is counted again."""
        return bool(self.state.extraction)

    def volumes_with(self, term: str) -> set[str]:
        """Those that may have a word or a lemma, as `term_of` spells it."""
        holders = set() if self.state.terms else set(self.state.volumes)
        for id, volumes in self.state.terms.items():
            holders.update(map(volumes.__getitem__, self.snapshot.segment(id).documents("word", term)))
        return holders

    def samples(self, records: list["Key"]) -> Iterator[tuple[str, dict["Key", list["Sample"]]]]:
        """Chunk by chunk, a file's name and its sample sentences of some records, and maybe of others.

        Chunks are named by a hash, so their alphabetical order is a fixed shuffle.
        """
        from vsd_indexer.store.counts.textless import find_samples
        from vsd_indexer.store.legacy.chunkfiles import ChunkFile, chunk_files

        catalog = self.snapshot.catalog
        files: dict[str, str] = {}
        for name, content in catalog.corpora[self.name].named_contents():
            for chunk in content.chunks if content.is_sampled else ():
                files.setdefault(chunk, name)
        old_files = chunk_files(self.snapshot.folder, catalog)
        for chunk in sorted(files.keys() & old_files.keys()):
            yield files[chunk], ChunkFile(old_files[chunk]).samples(records)
        for chunk, samples in find_samples(self.snapshot.volumes(self.state.count_volumes if files else []), records):
            yield files[chunk], samples

    def counts(self, kind: Kind) -> "StoredCounts":
        return StoredCounts(
            self.state.totals.get(kind, {}), list(map(self.snapshot.segment, self.state.segments(kind)))
        )


class StoredCounts:
    """One kind of counts of one corpus, which are the sum of some segments'."""

    def __init__(self, relations: dict[str, int], segments: list["Segment"]) -> None:
        self.relations = relations
        self.segments = segments

    def entry(self, role: Role, word: str) -> Entry:
        return merged([segment.find(role, word) for segment in self.segments])

    def entries(self, role: Role) -> Iterator[tuple[str, Entry]]:
        return merged_by_word(segment.entries(role) for segment in self.segments)

    def totals(self, role: Role, relation: str) -> dict[str, int]:
        return added_up([segment.totals(role, relation) for segment in self.segments])

    def words(self, role: Role, prefix: str = "") -> set[str]:
        """May include words whose last record has been removed."""
        return {word for segment in self.segments for word in segment.words(role, prefix)}


def _open_volume(folder: Path, name: str) -> "Volume":
    from vsd_indexer.store.texts.volumes import Volume

    return Volume(folder / VOLUMES / name)


def read_manifest(folder: Path) -> Manifest:
    with _decoding(folder / MANIFEST):
        stored = json.loads((folder / MANIFEST).read_bytes())
        _check_format(stored["vsd_index_format"], folder)
        if stored["checksum"] != checksum(stored["index"]):
            raise ValueError("its checksum is wrong")
        convert_manifest(stored["index"], stored["vsd_index_format"], folder)
        return Manifest.of(stored["index"])


def read_catalog(packed: bytes, path: Path) -> Catalog:
    with _decoding(path):
        stored = json.loads(gzip.decompress(packed))
        _check_format(stored["format"], path.parent)
        convert_catalog(stored, path.parent)
        return Catalog.of(stored, path.parent)


@contextmanager
def _decoding(path: Path) -> Iterator[None]:
    try:
        yield
    except FileNotFoundError:
        raise DamagedError(path, "it is missing") from None
    except _UNDECODABLE as error:
        raise DamagedError(path, str(error)) from None


def _check_format(version: int, folder: Path) -> None:
    if version > FORMAT:
        raise VsdError(f"{folder} has index format {version}, and this vsd reads up to {FORMAT}. Upgrade vsd.")
