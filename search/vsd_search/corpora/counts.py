"""The counts of some corpora, added together."""

import hashlib
import heapq
import threading
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from itertools import groupby
from operator import itemgetter
from typing import Any, TypeVar

from vsd_indexer.records.record import Role
from vsd_indexer.store.lists import Entry, merged
from vsd_indexer.store.snapshot import StoredCorpus

T = TypeVar("T")


class Counts:
    """A view of one commit, so whatever is derived from it can be kept."""

    def __init__(self, corpora: Sequence[StoredCorpus]) -> None:
        self.corpora = corpora
        self.relations = sum((Counter(corpus.state.totals) for corpus in corpora), Counter[str]())
        self._cache: dict[object, Any] = {}
        self._locks: dict[object, threading.Lock] = {}

    @property
    def names(self) -> list[str]:
        return [corpus.name for corpus in self.corpora]

    @property
    def language(self) -> str | None:
        return next(filter(None, (corpus.snapshot.manifest.language for corpus in self.corpora)), None)

    @property
    def words(self) -> int:
        """The size of the text behind the counts: 0 if unknown, as when a corpus holds imported records."""
        states = [corpus.state for corpus in self.corpora]
        return 0 if any(state.has_imports for state in states) else sum(state.words for state in states)

    @property
    def fingerprint(self) -> str:
        return hashlib.sha256(" ".join(sorted(c.state.fingerprint for c in self.corpora)).encode()).hexdigest()[:16]

    def entry(self, role: Role, word: str) -> Entry:
        return merged([corpus.entry(role, word) for corpus in self.corpora])

    def entries(self, role: Role) -> Iterator[tuple[str, Entry]]:
        """In alphabetical order."""
        everything = heapq.merge(*(corpus.entries(role) for corpus in self.corpora), key=itemgetter(0))
        for word, group in groupby(everything, itemgetter(0)):
            yield word, merged([entry for _, entry in group])

    def totals(self, role: Role, relation: str) -> dict[str, int]:
        """Every verb's or every noun's total in one relation."""

        def add_up() -> dict[str, int]:
            totals = Counter[str]()
            for corpus in self.corpora:
                totals.update(corpus.totals(role, relation))
            return totals

        return self.cached(("totals", role, relation), add_up) if relation in self.relations else {}

    def lexicon(self, role: Role, prefix: str = "") -> set[str]:
        return set().union(*(corpus.words(role, prefix) for corpus in self.corpora))

    def cached(self, key: object, compute: Callable[[], T]) -> T:
        """Computed once, however many threads ask at the same time."""
        if key not in self._cache:
            with self._locks.setdefault(key, threading.Lock()):
                if key not in self._cache:
                    self._cache[key] = compute()
        return self._cache[key]
