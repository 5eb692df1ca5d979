"""The one process that may change an index: it saves chunks, edits the catalog, and commits."""

import shutil
from collections.abc import Collection, Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from pathlib import Path

from filelock import FileLock, Timeout

from vsd_indexer.store.catalog import Catalog, Corpus
from vsd_indexer.store.chunkstore import ChunkStore, volume_names
from vsd_indexer.store.counts.segments import Segment, write_contents
from vsd_indexer.store.counts.tables import RecordTable
from vsd_indexer.store.derivation import Derived
from vsd_indexer.store.disk.files import seal_of
from vsd_indexer.store.legacy.chunkfiles import CHUNKS, as_volumes, chunk_files
from vsd_indexer.store.manifest import (
    CACHE,
    FORMAT,
    GENERATED,
    MANIFEST,
    VOLUMES,
    CorpusState,
    Kind,
    Manifest,
    Shelf,
    is_index,
)
from vsd_indexer.store.snapshot import Snapshot, StoredCorpus, read_manifest
from vsd_indexer.support.atomic import new_file, sync_file, sync_folder
from vsd_indexer.support.errors import VsdError
from vsd_indexer.support.reporting import log
from vsd_indexer.support.workers import local_pool, worker_count

# Starting workers takes longer than storing this many words.
TOO_FEW_FOR_WORKERS = 1_000_000


class Writer:
    """Save chunks, edit `catalog`, then `commit`. Until that succeeds, readers and later writers see none of it.

    With `is_stale`, the next commit makes the order files and the counts again, as a repair or an old format needs.
    Uncommitted chunks stay, so that a stopped run can resume. With `drops_unfinished`, `finish` deletes them.
    """

    def __init__(self, folder: Path, manifest: Manifest, catalog: Catalog, workers: int = 1) -> None:
        self.folder = folder
        self.workers = workers
        self.manifest = manifest
        self.catalog = catalog
        self.chunks = ChunkStore(folder, manifest.volumes)
        self.is_stale = catalog.format < FORMAT
        self.drops_unfinished = False
        self._note_commit(catalog.chunks())
        old_files = [path for chunk, path in chunk_files(folder, catalog).items() if not self.chunks.has(chunk)]
        self.converted = list(map(self.save, as_volumes(old_files)))

    def save(self, volume: bytes) -> str:
        self._begin()
        return self.chunks.save(volume)

    def snapshot(self) -> Snapshot:
        """The last commit."""
        return Snapshot(self.folder, self.manifest)

    def commit(self, extra: RecordTable | None = None) -> None:
        """`extra` are counts that are in no chunk. They are for an index of one corpus that will never be changed."""
        self._begin()
        if self.catalog.format < FORMAT:
            advice = "Earlier releases cannot open it after that."
            log.info("Converting %s to format %d, once. %s", self.folder, FORMAT, advice)
        before = Snapshot(self.folder, self._spared() if self.is_stale else self.manifest)
        committed = {} if self.is_stale else self._committed
        corpora = self.catalog.corpora
        words = sum(_new_words(corpus, committed.get(name, Corpus())) for name, corpus in corpora.items())
        with local_pool(worker_count(self.workers) if words > TOO_FEW_FOR_WORKERS else 1) as pool:
            derived = {
                name: Derived(self.chunks, corpus, StoredCorpus(name, before), committed.get(name), extra, pool)
                for name, corpus in corpora.items()
            }
            segments = [segment for it in derived.values() for segment in it.segments()]
        chunks = self.catalog.chunks()
        # An unfinished addition may hold the same text as one that is removed.
        self.drops_unfinished |= self.is_stale or not chunks >= self._committed_chunks
        self._publish({name: it.state for name, it in derived.items()}, segments)
        self.catalog.format = FORMAT
        self._note_commit(chunks)
        self.is_stale = False
        # What was discarded stays for now: a file that was being read during the commit may have reused a chunk of it.
        self.sweep(())

    def finish(self) -> None:
        is_restored = any(self.chunks.has(chunk) for corpus in self.catalog.corpora.values() for chunk in corpus.lost)
        if self.is_stale or is_restored:
            self.commit()
        if self.drops_unfinished:
            self.sweep(volume_names(self.folder))

    def sweep(self, discarded: Collection[str]) -> None:
        """Delete whatever earlier commits have left, and the `discarded` volumes unless they are committed."""
        if (volume_names(self.folder) - self.manifest.volumes).intersection(discarded):
            _delete(self.folder / CACHE)  # First, so that the next writer does it again after a kill.
        self.chunks.sweep(self.manifest.volumes, discarded)
        if self.catalog.format == FORMAT:
            _delete(self.folder / CHUNKS)
        _delete_unlisted(self.folder, self.manifest)

    def _note_commit(self, chunks: set[str]) -> None:
        self._committed = {name: corpus.as_committed() for name, corpus in self.catalog.corpora.items()}
        self._committed_chunks = chunks

    def _spared(self) -> Manifest:
        """What a fresh start keeps of the last commit: the volumes, and the only sums that have any lost counts."""
        spared = Manifest(self.manifest.generation, self.manifest.language)
        for name, state in self.manifest.corpora.items():
            spared.corpora[name] = bare = CorpusState({}, volumes=state.volumes, count_volumes=state.count_volumes)
            if name in self.catalog.corpora and self.catalog.corpora[name].lost:
                shelves = {"": Shelf(0, 0, {"records": state.segments("records")})}
                totals: dict[Kind, dict[str, int]] = {"records": state.totals["records"]}
                spared.corpora[name] = replace(bare, shelves=shelves, totals=totals, records=state.records)
                spared.files.update({file: self.manifest.files[file] for file in self.manifest.files_of_records(name)})
        return spared

    def _begin(self) -> None:
        """Mark the folder as an index, before anything else goes into it."""
        if not (self.folder / VOLUMES).is_dir():
            if not is_index(self.folder):
                Manifest().write(self.folder)
            (self.folder / VOLUMES).mkdir()

    def _publish(self, corpora: dict[str, CorpusState], segments: list[Segment]) -> None:
        """Everything that the new manifest names is on disk before the manifest is."""
        generation = self.manifest.generation + 1
        manifest = Manifest(generation, self.catalog.language, corpora, {it.path.name: it.file.seal for it in segments})
        write_contents(self.folder, generation, segments)
        sync_file(self.folder / manifest.contents_file)

        self.catalog.discarded = sorted(volume_names(self.folder) - manifest.volumes) if self.drops_unfinished else []
        packed = self.catalog.pack(self.folder)
        for name in manifest.catalog_files:
            with new_file(self.folder / name) as file:
                file.write(packed)

        orders = [state.order for state in corpora.values() if state.order]
        for name in (manifest.contents_file, *manifest.catalog_files, *orders):
            manifest.files[name] = self.manifest.files.get(name) or seal_of(self.folder / name)
        sync_folder(self.folder / VOLUMES)
        sync_folder(self.folder)
        manifest.write(self.folder)
        self.manifest = manifest


@contextmanager
def locked(folder: Path, waits: bool = True) -> Iterator[None]:
    """Take the folder for writing, once any other writer is done. The system frees the lock of one that dies."""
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
            if not waits:
                raise VsdError(f"Another process is writing to {folder}.") from None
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
def writing(folder: Path, workers: int = 1, waits: bool = True) -> Iterator[Writer]:
    with locked(folder, waits):
        snapshot = Snapshot.open(folder) if is_index(folder) else Snapshot(folder, Manifest())
        if snapshot.catalog.format < FORMAT:
            snapshot.verify()  # Else converting it would pass over damage in silence.
        writer = Writer(folder, snapshot.manifest, snapshot.catalog, workers)
        writer.sweep(snapshot.catalog.discarded)
        try:
            yield writer
            writer.finish()
        except BaseException:
            # A commit that failed may or may not have replaced the manifest.
            if (folder / MANIFEST).exists():
                manifest = read_manifest(folder)
                _delete_unlisted(folder, manifest)
                # An index that is still of an old format must have no volume that its own release cannot open.
                for name in set(writer.converted) - manifest.volumes:
                    _delete(folder / VOLUMES / name)
            raise


def _new_words(corpus: Corpus, committed: Corpus) -> int:
    return sum(content.words for key, content in corpus.contents.items() if content != committed.contents.get(key))


def _delete_unlisted(folder: Path, manifest: Manifest) -> None:
    """Delete the files of earlier commits and of unfinished ones."""
    for path in folder.iterdir():
        if GENERATED.fullmatch(path.name) and path.name not in manifest.files:
            _delete(path)


def _delete(path: Path) -> None:
    with suppress(OSError):  # Windows keeps a file that a reader has open; the next writer tries again.
        shutil.rmtree(path) if path.is_dir() and not path.is_symlink() else path.unlink()
