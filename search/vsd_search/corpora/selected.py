"""The counts of a part of a corpus, which are made from its occurrences when they are asked for."""

import threading
from collections.abc import Iterator
from dataclasses import replace
from functools import cached_property, partial
from operator import attrgetter
from typing import Any

import numpy as np
from cachetools import LRUCache, cachedmethod

from vsd_indexer.records.record import Role
from vsd_indexer.store.counts.entries import Entry, added_up
from vsd_indexer.store.counts.occurrences import Occurrences, tables_of
from vsd_indexer.store.counts.tables import summed
from vsd_indexer.store.disk.columns import Coded
from vsd_indexer.store.disk.files import Memo
from vsd_indexer.store.manifest import Kind
from vsd_indexer.store.texts.corpus import CorpusText
from vsd_indexer.store.texts.excerpts import Excerpt
from vsd_indexer.support.arrays import run_starts

ENTRIES_KEPT = 32


class SelectedCounts:
    """One kind of counts of some excerpts. It has the methods of `StoredCounts`."""

    def __init__(self, text: CorpusText, kind: Kind, excerpts: list[Excerpt]) -> None:
        self._text = text
        self._kind = kind
        self._excerpts = excerpts
        self._memo = Memo()
        self._entries: LRUCache[tuple[Role, str], Entry] = LRUCache(ENTRIES_KEPT)
        self._lock = threading.Lock()

    @cached_property
    def relations(self) -> dict[str, int]:
        tallies = []
        for excerpt in self._excerpts:
            column = excerpt.volume.strings(f"{self._kind}.relation", excerpt.owned(self._kind))
            tallies.append(dict(zip(column.values, np.bincount(column.numbers).tolist(), strict=False)))
        return {relation: total for relation, total in added_up(tallies).items() if total}

    @cachedmethod(attrgetter("_entries"), lock=attrgetter("_lock"))
    def entry(self, role: Role, word: str) -> Entry:
        found = Occurrences.of(self._excerpts, self._kind, (role, word))
        as_one: Any = {role: Coded([word], np.zeros(len(found.rows), np.int32))}  # A group has several words.
        return dict(replace(found, **as_one).table(self._text).entries(role))[word] if len(found.rows) else {}

    def entries(self, role: Role) -> Iterator[tuple[str, Entry]]:
        numbers = [np.empty(0, int), *(excerpt.find("paragraph").paragraphs for excerpt in self._excerpts)]
        paragraphs = np.sort(np.concatenate(numbers))
        return summed((table, 1) for table in tables_of(self._text, self._kind, paragraphs)).entries(role)

    def totals(self, role: Role, relation: str) -> dict[str, int]:
        totals: dict[str, int] = {}
        for excerpt in self._excerpts:
            number = excerpt.volume.lexicon(f"{self._kind}.relation").number(relation)
            if number is not None:
                relations, words, frequencies = self._memo.get((excerpt, role), partial(self._summary, excerpt, role))
                own = slice(*relations.searchsorted(np.array([number, number + 1], np.int32)))
                names = excerpt.volume.lexicon(f"{self._kind}.{role}").values_at(words[own])
                totals = added_up([totals, dict(zip(names, frequencies[own].tolist(), strict=True))])
        return totals

    def words(self, role: Role, prefix: str = "") -> set[str]:
        """May include words that only the text around it has."""
        lexicons = (excerpt.volume.lexicon(f"{self._kind}.{role}") for excerpt in self._excerpts)
        words = (lexicon.values[number] for lexicon in lexicons for number in lexicon.starting_with(prefix))
        return {word for word in words if word.startswith(prefix)}

    def _summary(self, excerpt: Excerpt, role: Role) -> np.ndarray:
        """Three rows, of each distinct relation and word with its frequency, so that the excerpt is read only once."""
        rows = excerpt.owned(self._kind)
        pairs = excerpt.volume.numbers(f"{self._kind}.relation", rows).astype(np.int64) << 32
        pairs |= excerpt.volume.numbers(f"{self._kind}.{role}", rows)
        pairs.sort()
        starts = run_starts(pairs)
        return np.array([pairs[starts] >> 32, pairs[starts] & 2**32 - 1, np.diff(starts, append=len(pairs))], np.int32)
