"""Nouns' profiles, one at a time: for a caller that needs too few to be worth reading the whole `CountMatrix`.

A profile is a SciPy array of one row. Its columns are the counts' contexts, each a verb and a relation. They are
numbered in a fixed order, so no answer depends on what was asked before it.
"""

from collections.abc import Iterable
from functools import cached_property, lru_cache
from math import log
from typing import NamedTuple

import numpy as np
from scipy import sparse

from vsd_search.collocations.matrix import positive_pmi
from vsd_search.corpora.counts import Counts

CONTEXTS_A_PROFILE = 300
# A pair seen once counts half in a profile. The weights of the knowledge-based methods were fitted with this.
DAMPING = 1


class _Contexts(NamedTuple):
    """The column of each relation's verbs, and each column's share of all occurrences."""

    columns: dict[str, dict[str, int]]
    shares: np.ndarray


class Profiles:
    """Each profile is worked out when it is first asked for."""

    def __init__(self, counts: Counts) -> None:
        self._counts = counts
        self.profile = lru_cache(30_000)(self._profile)
        # One noun is compared with many, and SciPy multiplies a sparse vector by a dense one far faster.
        self._dense_profile = lru_cache(16)(lambda noun: self.profile(noun).toarray()[0])

    @classmethod
    def of(cls, counts: Counts) -> "Profiles":
        """The one that is kept with the counts."""
        return counts.cached("noun profiles", lambda: cls(counts))

    def cosine(self, noun: str, profile: sparse.csr_array) -> float:
        return float((profile @ self._dense_profile(noun))[0])

    def likeness(self, noun: str, other: str) -> float:
        """The cosine of two nouns' neighbours: this is how a region is like a sector."""
        return self.cosine(noun, self.profile(other))

    def mean(self, nouns: Iterable[tuple[str, int]], without: tuple[str, str] = ("", "")) -> sparse.csr_array:
        """Of some nouns with their frequencies. A verb and a relation that they all share say nothing of them."""
        width = len(self._contexts.shares)
        total = weighted_sum([(self.profile(noun), log(1 + frequency)) for noun, frequency in nouns], width)
        verb, relation = without
        others = total.indices != self._contexts.columns.get(relation, {}).get(verb)
        return sparse_row(total.indices[others], _unit(total.data[others]), width)

    @cached_property
    def _contexts(self) -> _Contexts:
        columns = {}
        totals: list[int] = []
        for relation in sorted(self._counts.relations):
            by_verb = self._counts.totals("verb", relation)
            verbs = sorted(verb for verb, total in by_verb.items() if total > 0)
            columns[relation] = {verb: column for column, verb in enumerate(verbs, len(totals))}
            totals += map(by_verb.__getitem__, verbs)
        # Smoothed shares would make all common nouns alike, and a rare noun would then fit worse than any of them.
        return _Contexts(columns, np.array(totals) / max(self._counts.relations.total(), 1))

    def _profile(self, noun: str) -> sparse.csr_array:
        """A noun's positive PMI with the contexts that are best attested, at unit length."""
        entry = self._counts.entry("noun", noun)
        cells = [
            (self._contexts.columns[relation][verb], count)
            for relation, listed in entry.items()
            for verb, count in listed.pairs(CONTEXTS_A_PROFILE)
        ]
        columns, counts = np.array(sorted(cells), int).reshape(-1, 2).T
        total = sum(listed.total for listed in entry.values())
        values = positive_pmi(counts, total, self._contexts.shares[columns], DAMPING)
        local_mi = values * (counts + DAMPING)
        best = np.argsort(-local_mi, kind="stable")[:CONTEXTS_A_PROFILE]
        return sparse_row(columns[best], _unit(values[best]), len(self._contexts.shares))


def sparse_row(columns: np.ndarray, values: np.ndarray, width: int) -> sparse.csr_array:
    return sparse.csr_array((values, columns.astype(np.int32), np.array([0, len(columns)], np.int32)), (1, width))


def weighted_sum(parts: list[tuple[sparse.csr_array, float]], width: int) -> sparse.csr_array:
    if not parts:
        return sparse.csr_array((1, width))
    rows, weights = zip(*parts, strict=True)
    # `sparse.vstack` would take several times as long, checking each row.
    values = np.concatenate([row.data for row in rows])
    indices = np.concatenate([row.indices for row in rows])
    starts = np.cumsum([0, *(len(row.data) for row in rows)], dtype=np.int32)
    total = sparse.csc_array((values, indices, starts), (width, len(rows))) @ np.array(weights, float)
    columns = np.flatnonzero(total != 0)
    return sparse_row(columns, total[columns], width)


def _unit(values: np.ndarray) -> np.ndarray:
    return (values / (np.linalg.norm(values) or 1)).astype(np.float32)
