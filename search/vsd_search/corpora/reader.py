"""Which counts answer a question: the user's corpora, or the built-in ones."""

import threading
from collections.abc import Sequence
from pathlib import Path

from vsd_indexer.store.manifest import MANIFEST, is_index
from vsd_indexer.store.snapshot import Snapshot
from vsd_indexer.support.errors import NotFoundError, VsdError
from vsd_indexer.support.reporting import log
from vsd_search.corpora.builtin import BUILTIN, builtin_corpus
from vsd_search.corpora.counts import Counts

MOST_VIEWS = 8


class IndexReader:
    """An index folder, followed from commit to commit. Only a folder that was not named may be missing."""

    def __init__(self, folder: Path, is_named: bool) -> None:
        self.folder, self._is_named = folder, is_named
        self._manifest = folder / MANIFEST
        self._snapshot: Snapshot | None = None
        self._stamp: object = None
        self._views: dict[tuple[str, ...], Counts] = {}
        self._lock = threading.RLock()

    def snapshot(self) -> Snapshot | None:
        """The latest commit, or None if the user has no index. An old one closes when its last user lets go."""
        with self._lock:
            try:
                status = self._manifest.stat()
                stamp: object = status.st_ino, status.st_mtime_ns, status.st_size
            except (FileNotFoundError, NotADirectoryError):
                stamp = None
            if stamp is None or stamp != self._stamp:
                snapshot = Snapshot.open(self.folder) if self._is_named or is_index(self.folder) else None
                if snapshot or self._snapshot:
                    self._views = {}
                self._snapshot, self._stamp = snapshot, stamp
            return self._snapshot

    def counts(self, corpus: str | Sequence[str] | None = None) -> Counts:
        names = tuple(dict.fromkeys([corpus] if isinstance(corpus, str) else corpus or ()))
        with self._lock:
            snapshot = self.snapshot() if names != (BUILTIN,) or self._is_named else None
            if names not in self._views:
                if len(self._views) == MOST_VIEWS:
                    del self._views[next(iter(self._views))]
                self._views[names] = self._choose(snapshot, names)
            return self._views[names]

    def _choose(self, snapshot: Snapshot | None, names: tuple[str, ...]) -> Counts:
        if not snapshot and not names:
            log.info("Using %s, since there is no index in %s.", BUILTIN, self.folder)
            names = (BUILTIN,)
        own = snapshot.corpora if snapshot else {}
        if not own and not names:
            raise NotFoundError(f"The index in {self.folder} is empty. Use `vsd index add`, or --corpus {BUILTIN}.")
        for name in names:
            if name not in own and name != BUILTIN:
                raise NotFoundError(f"There is no corpus {name!r} in {self.folder}. Use: {', '.join([*own, BUILTIN])}.")
        counts = Counts([builtin_corpus() if name == BUILTIN else own[name] for name in names or own])
        if len({corpus.snapshot.manifest.language for corpus in counts.corpora} - {None}) > 1:
            raise VsdError(
                f"{BUILTIN} is English and the index is not, so they cannot be added. Name one or the other."
            )
        return counts
