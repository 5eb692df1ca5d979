"""An index as one commit left it. Reading takes no lock and writes nothing."""

import heapq
from collections.abc import Iterator
from functools import cached_property
from operator import itemgetter
from pathlib import Path

from vsd_indexer.records.record import Role
from vsd_indexer.store.catalog import Catalog, catalog_files
from vsd_indexer.store.lists import Entry
from vsd_indexer.store.manifest import Manifest, is_index, measure, read_manifest
from vsd_indexer.store.segments import Segment, contents_file, read_contents, segment_file
from vsd_indexer.support.errors import DamagedError, VsdError

# A file up to this size is checked whenever it is opened. Larger ones would slow a look-up, and wait for `index check`.
ALWAYS_VERIFIED = 2**22


class StoredCorpus:
    """One corpus's counts. A word's entry is live in at most one segment."""

    def __init__(self, name: str, snapshot: "Snapshot", segments: list[Segment]) -> None:
        self.name, self.snapshot, self.segments = name, snapshot, segments
        self.state = snapshot.manifest.corpora[name]

    def entry(self, role: Role, word: str) -> Entry:
        for segment in reversed(self.segments):
            if found := segment.find(role, word):
                return found[1]
        return {}

    def entries(self, role: Role) -> Iterator[tuple[str, Entry]]:
        return heapq.merge(*(segment.entries(role) for segment in self.segments), key=itemgetter(0))

    def totals(self, role: Role, relation: str) -> dict[str, int]:
        totals: dict[str, int] = {}
        for segment in self.segments:
            totals |= segment.totals(role, relation)
        return totals

    def words(self, role: Role, prefix: str = "") -> set[str]:
        """May include words whose last record has been removed."""
        return {word for segment in self.segments for word in segment.words(role, prefix)}


class Snapshot:
    def __init__(self, folder: Path, manifest: Manifest) -> None:
        self.folder, self.manifest = folder, manifest
        self._segments: dict[str, list[Segment]] = {}
        self._catalog = b""
        if not manifest.files:
            return
        # Read now, since the next commit deletes it; unpacked only if wanted, since it can be large.
        self._catalog = self._checked(catalog_files(manifest.generation)[0]).read_bytes()
        contents = self._checked(contents_file(manifest.generation))
        listed = read_contents(folder, manifest.generation)
        for name, state in sorted(manifest.corpora.items()):
            for extent in state.segments:
                self._checked(segment_file(extent.id))
                if extent.id not in listed:
                    raise DamagedError(contents, "it lacks a segment")
            self._segments[name] = [Segment(folder, extent.id, *listed[extent.id]) for extent in state.segments]

    @classmethod
    def open(cls, folder: Path) -> "Snapshot":
        require_index(folder)
        manifest = read_manifest(folder)
        while True:
            try:
                return cls(folder, manifest)
            except FileNotFoundError as error:
                # A commit may have replaced the files since the manifest was read.
                stale, manifest = manifest, read_manifest(folder)
                if manifest == stale:
                    raise DamagedError(error.filename, "it is missing") from None

    @property
    def corpora(self) -> dict[str, StoredCorpus]:
        """Not kept, since a cycle would hold an old commit's files open after its last user had let go."""
        return {name: StoredCorpus(name, self, segments) for name, segments in self._segments.items()}

    @cached_property
    def catalog(self) -> Catalog:
        path = self.folder / catalog_files(self.manifest.generation)[0]
        return Catalog.unpack(self._catalog, path) if self.manifest.files else Catalog()

    def close(self) -> None:
        for segments in self._segments.values():
            for segment in segments:
                segment.close()

    def _checked(self, name: str) -> Path:
        path = self.folder / name
        size, digest = self.manifest.files.get(name, (-1, ""))
        if path.stat().st_size != size:
            raise DamagedError(path, "its size has changed")
        if size <= ALWAYS_VERIFIED and measure(path)[1] != digest:
            raise DamagedError(path, "its checksum is wrong")
        return path


def require_index(folder: Path) -> None:
    if not is_index(folder):
        raise VsdError(f"There is no index in {folder}. Make one with `vsd index add`, or name one with --index.")
