"""The counts that answer a question, of some corpora or a part of them, and the reader of an index that gives them."""

import hashlib
import threading
from collections import Counter
from collections.abc import Callable, Hashable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

from cachetools import LRUCache

from vsd_indexer.records.record import Group, Role, members
from vsd_indexer.store.counts.entries import Entry, added_up, merged, merged_by_word
from vsd_indexer.store.disk.files import Memo
from vsd_indexer.store.manifest import MANIFEST, Kind, is_index
from vsd_indexer.store.snapshot import Snapshot, StoredCorpus, StoredCounts
from vsd_indexer.support.errors import DamagedError, NotFoundError, VsdError
from vsd_indexer.support.reporting import counted, log
from vsd_search.corpora.builtin import BUILTIN, builtin_corpus

if TYPE_CHECKING:
    from vsd_search.corpora.scope import Scope, Selection
    from vsd_search.corpora.selected import SelectedCounts

MOST_VIEWS = 8
T = TypeVar("T")

Corpora = str | Sequence[str] | None


@dataclass(eq=False)
class Counts:
    """A view of one commit, so whatever is derived from it can be cached.

    With `where`, only the documents of its `selections` count.
    """

    corpora: Sequence[StoredCorpus]
    where: str | None = None
    _kind: Kind = "records"
    _scope: "Scope | None" = None
    _memo: Memo = field(default_factory=Memo, init=False)

    @property
    def scope(self) -> "Scope":
        """The stored text behind the counts."""
        from vsd_search.corpora.scope import Scope

        return self._scope or self.cached("scope", lambda: Scope.of(self.corpora, self.where))

    @property
    def selections(self) -> Sequence["Selection"]:
        return self.scope.selections

    @property
    def names(self) -> list[str]:
        return [corpus.name for corpus in self.corpora]

    @property
    def label(self) -> str:
        """For messages."""
        return f"{', '.join(self.names)} where {self.where}" if self.where else ", ".join(self.names)

    @property
    def language(self) -> str | None:
        return next(filter(None, (corpus.snapshot.manifest.language for corpus in self.corpora)), None)

    @cached_property
    def words(self) -> int:
        """The size of the text behind the counts: 0 if unknown, as when a corpus holds imported records."""
        if self.where:
            return sum(selection.words for selection in self.selections)
        states = [corpus.state for corpus in self.corpora]
        return 0 if any(state.has_imports for state in states) else sum(state.words for state in states)

    @cached_property
    def has_text(self) -> bool:
        """Whether all the counts come from stored text, so that their documents and `grammar` are known."""
        return bool(self.where) or all(corpus.state.has_text for corpus in self.corpora)

    @cached_property
    def has_frames(self) -> bool:
        """Whether `grammar` has all the frames and the verbs joined by "and", as the built-in counts do too."""
        return bool(self.where) or all(corpus.has_frames for corpus in self.corpora)

    @cached_property
    def has_flags(self) -> bool:
        """Whether `grammar` has negation, modality and voice."""
        return self.has_text and all(corpus.has_flags for corpus in self.corpora)

    @property
    def fingerprint(self) -> str:
        parts = [*sorted(corpus.state.fingerprint for corpus in self.corpora), *filter(None, [self.where])]
        return hashlib.sha256(" ".join(parts).encode()).hexdigest()[:16]

    @cached_property
    def grammar(self) -> "Counts":
        """The counts of patterns, modifiers, frames and the like in the same text."""
        return Counts(self.corpora, self.where, "grammar", self.scope if self.where else None)

    @cached_property
    def relations(self) -> Counter[str]:
        """The sum of all frequencies in each relation."""
        return sum((Counter(source.relations) for source in self._sources), Counter[str]())

    def entry(self, role: Role, word: str) -> Entry:
        if isinstance(word, Group) and self.has_text:  # Only the text tells which documents have two of its words.
            return merged([selection.counts(self._kind).entry(role, word) for selection in self.selections])
        return merged([source.entry(role, each) for source in self._sources for each in members(word)])

    def entries(self, role: Role) -> Iterator[tuple[str, Entry]]:
        """In alphabetical order."""
        return merged_by_word(source.entries(role) for source in self._sources)

    def totals(self, role: Role, relation: str) -> Mapping[str, int]:
        """Every verb's or every noun's total in one relation."""

        def add_up() -> Mapping[str, int]:
            return added_up([source.totals(role, relation) for source in self._sources])

        return self.cached(("totals", role, relation), add_up) if relation in self.relations else {}

    def lexicon(self, role: Role, prefix: str = "") -> set[str]:
        return set().union(*(source.words(role, prefix) for source in self._sources))

    def cached(self, key: Hashable, compute: Callable[[], T]) -> T:
        """Computed once, however many threads ask at the same time."""
        return self._memo.get(key, compute)

    @cached_property
    def _sources(self) -> Sequence["StoredCounts | SelectedCounts"]:
        return [part.counts(self._kind) for part in (self.selections if self.where else self.corpora)]


class IndexReader:
    """An index folder, followed from commit to commit. Only a folder that was not named may be missing.

    Text that older rules have counted is counted again, by so many `workers`, if the index can be written to.
    `on_commit` is called whenever it has let go of one commit for the next.
    """

    def __init__(self, folder: Path, is_named: bool, workers: int = 1) -> None:
        self.workers = workers
        self.folder = folder
        self.is_named = is_named
        self.on_commit: Callable[[], object] = lambda: None
        self._manifest = folder / MANIFEST
        self._snapshot: Snapshot | None = None
        self._stamp: object = None
        self._views: LRUCache[tuple[Any, ...], Counts] = LRUCache(MOST_VIEWS)
        self._lock = threading.RLock()

    def __reduce__(self) -> tuple[Any, ...]:
        return IndexReader, (self.folder, self.is_named, self.workers)

    def snapshot(self) -> Snapshot | None:
        """The latest commit, or None if the user has no index. An old one closes when its last user lets go."""
        with self._lock:
            stamp = self._current_stamp()
            if stamp is None or stamp != self._stamp:
                snapshot = Snapshot.open(self.folder) if self.is_named or is_index(self.folder) else None
                if snapshot and snapshot.manifest.is_outdated:
                    from vsd_indexer.jobs.recounts import recount_if_possible

                    recount_if_possible(self.folder, self.workers)
                    stamp = self._current_stamp()
                    snapshot = Snapshot.open(self.folder)
                self._stamp = stamp
                if snapshot or self._snapshot:
                    self._snapshot = snapshot
                    self._views.clear()
                    self.on_commit()
            return self._snapshot

    def retrying(self, look_up: Callable[[], T]) -> T:
        """A commit deletes files that a look-up may be about to open. The look-up then starts again, on that commit."""
        while True:
            stamp = self._current_stamp()
            try:
                return look_up()
            except DamagedError:
                if self._current_stamp() == stamp:
                    raise

    def counts(self, corpus: Corpora = None, where: str | None = None) -> Counts:
        """The counts of some corpora, or of those of their documents that match a filter."""
        whole = self._whole(corpus)
        if where is None:
            return whole
        with self._lock:
            part = self._views.get((whole, where)) or Counts(whole.corpora, where)
        _report_gaps(part.scope)  # Not under the lock, since other threads should not wait for a filter.
        with self._lock:
            self._views[whole, where] = part
        return part

    def scope(self, counts: Counts) -> "Scope":
        """The stored text behind some counts. Files that have none are reported as an error that stops nothing."""
        if not counts.where:  # Else they were reported when the counts were chosen.
            _report_gaps(counts.scope)
        return counts.scope

    def _whole(self, corpus: Corpora) -> Counts:
        names = tuple(corpus_names(corpus))
        with self._lock:
            snapshot = self.snapshot() if names != (BUILTIN,) or self.is_named else None
            if names not in self._views:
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

    def _current_stamp(self) -> object:
        """It changes with every commit."""
        try:
            status = self._manifest.stat()
        except (FileNotFoundError, NotADirectoryError):
            return None
        return status.st_ino, status.st_mtime_ns, status.st_size


def corpus_names(corpus: Corpora) -> list[str]:
    """The names in a `corpus` argument, each once."""
    return [corpus] if isinstance(corpus, str) else list(dict.fromkeys(corpus or ()))


def _report_gaps(scope: "Scope") -> None:
    if scope.unsearched:
        log.error("The answer leaves out %s. %s", counted(len(scope.unsearched), "file"), scope.gaps)
