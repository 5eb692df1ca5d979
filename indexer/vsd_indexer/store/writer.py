"""The one process that may change an index: it saves chunks, edits the catalog, and commits."""

import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from filelock import FileLock, Timeout

from vsd_indexer.store.catalog import Catalog, catalog_files
from vsd_indexer.store.chunkstore import ChunkStore
from vsd_indexer.store.deriving import Before, Derivation
from vsd_indexer.store.files import seal_of
from vsd_indexer.store.manifest import (
    CHUNKS,
    GENERATED,
    MANIFEST,
    Manifest,
    contents_file,
    is_index,
    read_manifest,
    write_manifest,
)
from vsd_indexer.store.segments import write_contents
from vsd_indexer.store.snapshot import Snapshot
from vsd_indexer.support.atomic import new_file, sync_file, sync_folder
from vsd_indexer.support.errors import VsdError
from vsd_indexer.support.reporting import log


class Writer:
    """Save chunks, edit `catalog`, then `commit`. Until that succeeds, readers and later writers see none of it."""

    def __init__(self, folder: Path, manifest: Manifest, catalog: Catalog) -> None:
        self.folder = folder
        self.manifest = manifest
        self.catalog = catalog
        self.chunks = ChunkStore(folder, manifest.volumes)
        self._committed = {name: catalog.corpora[name].live_contents() for name in manifest.corpora}

    def begin(self) -> None:
        """Mark the folder as an index, before anything else goes into it."""
        if not (self.folder / CHUNKS).is_dir():
            if not is_index(self.folder):
                write_manifest(self.folder, Manifest())
            (self.folder / CHUNKS).mkdir()

    def snapshot(self) -> Snapshot:
        """The last commit."""
        return Snapshot(self.folder, self.manifest)

    def commit(self) -> None:
        self.begin()
        old = self.snapshot().corpora
        derived = {}
        for name, corpus in self.catalog.corpora.items():
            before = Before(old[name], self._committed[name]) if name in old else None
            derived[name] = Derivation(self.folder, self.chunks, corpus, before)
        self.catalog.discarded |= self._committed_chunks() - self.catalog.chunks()
        self._publish(derived)
        self._committed = {name: corpus.live_contents() for name, corpus in self.catalog.corpora.items()}
        # What was discarded stays for now: a file that was being read during the commit may have reused a chunk of it.
        self.remove_chunks(set())

    def remove_chunks(self, chunks: set[str]) -> None:
        """Delete those of some chunks that no committed file needs, and whatever earlier commits have left."""
        self.chunks.sweep(self.manifest.volumes, chunks - self._committed_chunks())
        remove_leftovers(self.folder)

    def _committed_chunks(self) -> set[str]:
        contents = (content for corpus in self._committed.values() for content in corpus.values())
        return {chunk for content in contents for chunk in content.chunks}

    def _publish(self, derived: dict[str, Derivation]) -> None:
        """Everything that the new manifest names is on disk before the manifest is."""
        generation = self.manifest.generation + 1
        segments = [segment for derivation in derived.values() for segment in derivation.segments]
        write_contents(self.folder, generation, segments)
        packed = self.catalog.pack(self.folder)
        for name in catalog_files(generation):
            with new_file(self.folder / name) as file:
                file.write(packed)

        files = {segment.path.name: segment.file.seal for segment in segments}
        for name in (files.keys() - self.manifest.files.keys()) | {contents_file(generation)}:
            sync_file(self.folder / name)
        orders = [derivation.state.order for derivation in derived.values() if derivation.state.order]
        for name in (contents_file(generation), *catalog_files(generation), *orders):
            files[name] = self.manifest.files.get(name) or seal_of(self.folder / name)
        self.chunks.sync()
        sync_folder(self.folder)

        corpora = {name: derivation.state for name, derivation in derived.items()}
        manifest = Manifest(generation, self.catalog.language, corpora, files)
        write_manifest(self.folder, manifest)
        self.manifest = manifest


@contextmanager
def locked(folder: Path) -> Iterator[None]:
    """Take the folder for writing, waiting for any other writer. The system frees the lock of one that dies."""
    try:
        if not is_index(folder) and folder.exists():
            strangers = sorted(entry.name for entry in folder.iterdir() if not entry.name.startswith("."))
            if strangers and not is_index(folder):  # Another writer may have begun it just now.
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
        snapshot = Snapshot.open(folder) if is_index(folder) else Snapshot(folder, Manifest())
        writer = Writer(folder, snapshot.manifest, snapshot.catalog)
        writer.remove_chunks(writer.catalog.discarded)
        writer.catalog.discarded = set()
        try:
            yield writer
            writer.remove_chunks(writer.catalog.discarded)
        finally:
            remove_leftovers(folder)


def remove_leftovers(folder: Path) -> None:
    """Delete the files of earlier commits and of unfinished ones."""
    if (folder / MANIFEST).exists():
        needed = read_manifest(folder).files
        for path in folder.iterdir():
            if GENERATED.fullmatch(path.name) and path.name not in needed:
                with suppress(OSError):  # Windows keeps a file that a reader has open; the next writer tries again.
                    shutil.rmtree(path) if path.is_dir() else path.unlink()
