"""The one process that may change an index: it saves chunks, edits the catalog, and commits."""

import hashlib
import shutil
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path

from filelock import FileLock, Timeout

from vsd_indexer.store.catalog import Catalog, Content, catalog_files
from vsd_indexer.store.chunkfiles import chunk_path, read_table
from vsd_indexer.store.manifest import (
    CHUNKS,
    GENERATED,
    MANIFEST,
    CorpusState,
    Extent,
    Manifest,
    is_index,
    measure,
    read_manifest,
    write_manifest,
)
from vsd_indexer.store.segments import Segment, contents_file, write_contents
from vsd_indexer.store.snapshot import Snapshot
from vsd_indexer.store.table import Table, summed
from vsd_indexer.store.updating import updated
from vsd_indexer.support.atomic import PARTIAL, new_file, sync_file, sync_folder
from vsd_indexer.support.errors import DamagedError, VsdError
from vsd_indexer.support.reporting import log, tracked


class Writer:
    """Edit `catalog`, then `commit`. Until a commit succeeds, readers and later writers see none of it."""

    def __init__(self, folder: Path, manifest: Manifest, catalog: Catalog) -> None:
        self.folder, self.catalog = folder, catalog
        self._manifest = manifest
        self._counted = {name: catalog.corpora[name].live_contents() for name in manifest.corpora}

    def has_chunk(self, chunk: str) -> bool:
        return chunk_path(self.folder, chunk).exists()

    def has_records(self, chunk: str) -> bool:
        return len(read_table(chunk_path(self.folder, chunk)).keys) > 0

    def save_chunk(self, chunk: str, packed: bytes) -> None:
        path = chunk_path(self.folder, chunk)
        if not path.parent.is_dir():
            self._begin()
            path.parent.mkdir(parents=True)
        with new_file(path) as file:
            file.write(packed)

    def commit(self) -> None:
        self._begin()
        counted = {name: corpus.live_contents() for name, corpus in self.catalog.corpora.items()}
        corpora, segments = {}, list[Segment]()
        with closing(Snapshot(self.folder, self._manifest)) as before:
            for name, contents in counted.items():
                totals, extents = self._counts(name, contents, before)
                segments += extents
                parsed = sorted(f"{key} {content.parser}" for key, content in contents.items())
                corpora[name] = CorpusState(
                    files=sum(map(len, self.catalog.corpora[name].files.values())),
                    words=sum(content.words for content in contents.values()),
                    has_imports=not all(content.words for content in contents.values()),
                    parsers=sorted({content.parser for content in contents.values()} - {""}),
                    fingerprint=hashlib.sha256(repr(parsed).encode()).hexdigest()[:16],
                    totals=totals,
                    segments=list(extents.values()),
                )
            self.catalog.discarded |= _chunks(self._counted.values()) - _chunks(counted.values())
            self._publish(corpora, segments)
        for segment in segments:
            segment.close()
        self._counted = counted
        remove_leftovers(self.folder)

    def remove_chunks(self, chunks: Iterable[str]) -> None:
        """Delete those of some chunks that no committed file needs."""
        for chunk in set(chunks) - _chunks(self._counted.values()):
            chunk_path(self.folder, chunk).unlink(missing_ok=True)

    def all_chunks(self) -> list[str]:
        return [path.name for path in (self.folder / CHUNKS).glob("?/[!.]*")]

    def _begin(self) -> None:
        """Mark the folder as ours before anything else goes into it."""
        if not is_index(self.folder):
            write_manifest(self.folder, Manifest())
        (self.folder / CHUNKS).mkdir(exist_ok=True)

    def _counts(
        self, name: str, contents: dict[str, Content], before: Snapshot
    ) -> tuple[dict[str, int], dict[Segment, Extent]]:
        old = before.corpora.get(name)
        totals = Counter(old.state.totals if old else {})
        segments = dict(zip(old.segments, old.state.segments, strict=True)) if old else {}
        try:
            change = self._difference(self._counted.get(name, {}), contents)
        except DamagedError:
            # What was removed can no longer be subtracted, so count what remains.
            totals, segments, change = Counter(), {}, self._difference({}, contents)
        if len(change.keys):
            totals.update(change.relation_totals())
            segments = updated(self.folder, segments, change)
        return dict(sorted((+totals).items())), segments

    def _difference(self, old: dict[str, Content], new: dict[str, Content]) -> Table:
        times = Counter(chunk for content in new.values() for chunk in content.chunks)
        times.subtract(chunk for content in old.values() for chunk in content.chunks)
        changed = [chunk for chunk in times if times[chunk]]
        return summed(
            (read_table(chunk_path(self.folder, chunk)), times[chunk]) for chunk in tracked(changed, "Storing")
        )

    def _publish(self, corpora: dict[str, CorpusState], segments: list[Segment]) -> None:
        """Everything that the new manifest names is on disk before the manifest is."""
        generation, packed = self._manifest.generation + 1, self.catalog.pack()
        write_contents(self.folder, generation, segments)
        for name in catalog_files(generation):
            with new_file(self.folder / name) as file:
                file.write(packed)
        files = {}
        for name in (
            *(segment.path.name for segment in segments),
            contents_file(generation),
            *catalog_files(generation),
        ):
            if name not in self._manifest.files:
                sync_file(self.folder / name)
            files[name] = self._manifest.files.get(name) or measure(self.folder / name)
        for folder in (*(self.folder / CHUNKS).glob("?"), self.folder / CHUNKS, self.folder):
            sync_folder(folder)
        manifest = Manifest(generation, self.catalog.language, corpora, files)
        write_manifest(self.folder, manifest)
        self._manifest = manifest


def _chunks(corpora: Iterable[dict[str, Content]]) -> set[str]:
    return {chunk for contents in corpora for content in contents.values() for chunk in content.chunks}


@contextmanager
def locked(folder: Path) -> Iterator[None]:
    """Take the folder for writing, waiting for any other writer. The system frees the lock of one that dies."""
    try:
        if not is_index(folder) and folder.exists():
            strangers = sorted(entry.name for entry in folder.iterdir() if not entry.name.startswith("."))
            if strangers and not is_index(folder):
                raise VsdError(
                    f"{folder} holds {strangers[0]} and is not an index. Give --index a new or empty folder."
                )
        folder.mkdir(parents=True, exist_ok=True)
        lock = FileLock(folder / ".lock")
        try:
            lock.acquire(blocking=False)
        except Timeout:
            log.info("Another process is writing to %s; waiting for it to finish.", folder)
            lock.acquire()
        try:
            yield
        finally:
            lock.release()
    except OSError as error:
        raise VsdError(
            f"Cannot write the index in {folder}: {error.strerror or error}. "
            "Nothing stored is lost; mend that and run the same command again."
        ) from error


@contextmanager
def writing(folder: Path) -> Iterator[Writer]:
    with locked(folder):
        manifest, catalog = Manifest(), Catalog()
        if is_index(folder):
            with closing(Snapshot.open(folder)) as snapshot:
                manifest, catalog = snapshot.manifest, snapshot.catalog
        writer = Writer(folder, manifest, catalog)
        writer.remove_chunks(catalog.discarded)
        catalog.discarded = set()
        try:
            remove_leftovers(folder)
            yield writer
            # Not sooner: a file that was being read during a commit may have reused a chunk that the commit dropped.
            writer.remove_chunks(catalog.discarded)
        finally:
            remove_leftovers(folder)
            for partial in (folder / CHUNKS).glob(f"?/.*{PARTIAL}"):
                partial.unlink()


def remove_leftovers(folder: Path) -> None:
    """Delete the files of earlier commits and of unfinished ones."""
    if (folder / MANIFEST).exists():
        needed = read_manifest(folder).files
        for path in folder.iterdir():
            if GENERATED.fullmatch(path.name) and path.name not in needed:
                with suppress(OSError):  # Windows keeps a file that a reader has open; the next writer tries again.
                    shutil.rmtree(path) if path.is_dir() else path.unlink()
