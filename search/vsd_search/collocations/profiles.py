"""Words' profiles, made one at a time or from the matrix of all the counts, and the words whose profiles are alike.

A profile is a word's positive PMI with each of its contexts, at unit length, as a row of a SciPy array. A noun's
context is a verb and a relation.
"""

from array import array
from collections import defaultdict
from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from itertools import count, pairwise
from math import log
from typing import NamedTuple

import numpy as np
from scipy import sparse

from vsd_indexer.records.record import (
    ADVERBIAL,
    ALL_RELATIONS,
    MODIFIER,
    OBJECT,
    PREDICATE,
    PRONOUNS,
    Group,
    Role,
    members,
)
from vsd_indexer.support.reporting import progress
from vsd_search.collocations.lookup import Match, may_be_adjective
from vsd_search.collocations.measures import Ranking
from vsd_search.collocations.ranking import check_relation
from vsd_search.corpora.counts import Counts

# Raising contexts' counts to this power keeps rare ones from dominating PMI (Levy, Goldberg & Dagan 2015).
SMOOTHING = 0.75
# This floor lets nouns be compared in an index so small that nothing is above chance.
LEAST_PMI = 0.01
# The weights of attachment and of the knowledge-based methods were fitted with these two.
CONTEXTS_A_PROFILE = 300
DAMPING = 1

# A word seen with two or three others looks just like anything that shares them, so only the most varied are offered.
CANDIDATES = {"noun": 20_000, "verb": 4_000}
PARTNERS_SHOWN = 5


def smoothed_shares(context_totals: np.ndarray) -> np.ndarray:
    """Each context's share of all occurrences, with rare ones lifted: totals of 1 and 16 give 1/9 and 8/9."""
    weights = context_totals**SMOOTHING
    return weights / max(weights.sum(), 1)


def positive_pmi(
    both: np.ndarray, noun_totals: np.ndarray | int, context_shares: np.ndarray, damping: float = 0.5
) -> np.ndarray:
    """ln(observed / expected) for pairs of a noun and a context, never negative, and damped for rare pairs.

    A pair that has 2 of a noun's 8 occurrences, in a context whose share is 1/8, gets ln(2 / 1) × 2 / 2.5 = 0.55.
    """
    pmi = np.log(both / (noun_totals * context_shares))
    return np.maximum(pmi, LEAST_PMI) * (both / (both + damping))


def unit_profiles(
    frequencies: sparse.csr_array, totals: np.ndarray, shares: np.ndarray, damping: float = 0.5, most: int | None = None
) -> sparse.csr_array:
    """The profile of each row, given the rows' totals and the columns' shares. It keeps the `most` best attested."""
    rows = np.repeat(np.arange(len(totals)), np.diff(frequencies.indptr))
    values = positive_pmi(frequencies.data, totals[rows], shares[frequencies.indices], damping)
    if most:
        best_first = np.lexsort((-values * (frequencies.data + damping), rows))
        values[best_first[np.arange(len(rows)) - frequencies.indptr[rows] >= most]] = 0
    values = (values / np.sqrt(np.bincount(rows, values**2))[rows]).astype(np.float32)
    profiles = sparse.csr_array((values, frequencies.indices.copy(), frequencies.indptr.copy()), frequencies.shape)
    profiles.eliminate_zeros()
    return profiles


class Contexts(NamedTuple):
    """The column of each relation's verbs, and each column's share of all occurrences."""

    columns: dict[str, dict[str, int]]
    shares: np.ndarray


class Profiles:
    """Nouns' profiles, one at a time: for a caller that needs too few to be worth reading the whole `CountMatrix`.

    The columns are numbered in a fixed order, so no answer depends on what was asked before it.
    """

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
        total = np.zeros(len(self.contexts.shares))
        for noun, frequency in nouns:
            profile = self.profile(noun)
            total[profile.indices] += profile.data * np.float64(log(1 + frequency))
        verb, relation = without
        if verb in self.contexts.columns.get(relation, {}):
            total[self.contexts.columns[relation][verb]] = 0
        columns = np.flatnonzero(total != 0)
        values = total[columns]
        return _sparse_row(columns, (values / (np.linalg.norm(values) or 1)).astype(np.float32), len(total))

    @cached_property
    def contexts(self) -> Contexts:
        columns = {}
        totals: list[int] = []
        for relation in sorted(self._counts.relations):
            by_verb = self._counts.totals("verb", relation)
            verbs = sorted(verb for verb, total in by_verb.items() if total > 0)
            columns[relation] = {verb: column for column, verb in enumerate(verbs, len(totals))}
            totals += map(by_verb.__getitem__, verbs)
        # Smoothed shares would make all common nouns alike, and a rare noun would then fit worse than any of them.
        return Contexts(columns, np.array(totals) / max(self._counts.relations.total(), 1))

    def _profile(self, noun: str) -> sparse.csr_array:
        entry = self._counts.entry("noun", noun)
        cells = [
            (self.contexts.columns[relation][verb], count)
            for relation, listed in entry.items()
            for verb, count in listed.pairs(CONTEXTS_A_PROFILE)
        ]
        columns, counts = np.array(sorted(cells), int).reshape(-1, 2).T
        shares = self.contexts.shares
        total = np.array([sum(listed.total for listed in entry.values())])
        return unit_profiles(_sparse_row(columns, counts, len(shares)), total, shares, DAMPING, CONTEXTS_A_PROFILE)


def _sparse_row(columns: np.ndarray, values: np.ndarray, width: int) -> sparse.csr_array:
    return sparse.csr_array((values, columns.astype(np.int32), np.array([0, len(columns)], np.int32)), (1, width))


@dataclass(frozen=True)
class CountMatrix:
    """The `frequencies` of some counts, with a row for each noun and a column for each context, in alphabetical order.

    Pruned counts have totals above their sums, so those are kept apart: each context's, each noun's as an object,
    and that of `all_objects`.
    """

    nouns: list[str]
    contexts: list[tuple[str, str]]
    frequencies: sparse.csr_array
    context_totals: np.ndarray
    object_totals: np.ndarray
    all_objects: int

    @classmethod
    def of(cls, counts: Counts) -> "CountMatrix":
        """The one that is kept with the counts."""
        return counts.cached("matrix", lambda: _read(counts))

    def columns(self, relation: str) -> np.ndarray:
        """The columns of one relation, or of all."""
        return np.flatnonzero([relation in (name, ALL_RELATIONS) for _, name in self.contexts])

    def commonest(self, most: int) -> "CountMatrix":
        """Only the nouns above a minimum count: the lowest that leaves no more than `most`."""
        sizes = self.frequencies.sum(axis=1)
        threshold = np.sort(sizes)[-most - 1] if len(sizes) > most else 0
        rows = np.flatnonzero(sizes > threshold)
        if not len(rows):  # All are equally common.
            rows = np.flatnonzero(sizes)[:most]
        nouns = [self.nouns[row] for row in rows]
        return replace(self, nouns=nouns, frequencies=self.frequencies[rows], object_totals=self.object_totals[rows])

    def thinned(self, share: float, seed: int) -> "CountMatrix":
        """The counts of a random share of the text, with each occurrence kept or dropped alone."""
        if share >= 1:
            return self
        frequencies = self.frequencies.copy()
        frequencies.data = np.random.default_rng(seed).binomial(frequencies.data, share)
        frequencies.eliminate_zeros()
        as_objects = frequencies[:, self.columns(OBJECT)].sum(axis=1)
        totals = frequencies.sum(axis=0)
        return CountMatrix(self.nouns, self.contexts, frequencies, totals, as_objects, int(as_objects.sum()))

    def neighbours(self, ranking: Ranking) -> list[list[int]]:
        """The columns of the verbs that take each noun as their object, as `vsd neighbors` ranks them."""
        context_totals = dict(enumerate(self.context_totals.tolist()))
        columns = self.columns(OBJECT)
        cells = self.frequencies[:, columns]
        contexts = columns[cells.indices].tolist()
        frequencies = cells.data.tolist()
        lists = []
        for total, (start, end) in zip(self.object_totals.tolist(), pairwise(cells.indptr.tolist()), strict=True):
            pairs = zip(contexts[start:end], frequencies[start:end], strict=True)
            lists.append([context for context, _, _ in ranking.best(pairs, total, context_totals, self.all_objects)])
        return lists

    def profiles(self) -> sparse.csr_array:
        """A row for each noun."""
        return unit_profiles(self.frequencies, self.frequencies.sum(axis=1), smoothed_shares(self.context_totals))


def _read(counts: Counts, is_wanted: Callable[[str, str], bool] = lambda verb, relation: True) -> CountMatrix:
    """The store lists each verb's nouns, so the matrix is read column by column."""
    numbers: dict[str, int] = defaultdict(count().__next__)
    contexts = []
    context_totals = []
    rows = array("q")
    frequencies = array("q")
    column_starts = [0]
    with progress("Reading the counts", counts.relations.total()) as advance:
        for verb, entry in counts.entries("verb"):
            for relation, listed in sorted(entry.items()):
                if listed.frequencies and is_wanted(verb, relation):
                    contexts.append((verb, relation))
                    context_totals.append(listed.total)
                    rows.extend(map(numbers.__getitem__, listed.names.split("\t")))
                    frequencies.extend(listed.frequencies)
                    column_starts.append(len(rows))
            advance(sum(listed.total for listed in entry.values()))
    shape = len(numbers), len(contexts)
    as_objects = counts.totals("noun", OBJECT)
    return CountMatrix(
        nouns=list(numbers),
        contexts=contexts,
        frequencies=sparse.csc_array((np.array(frequencies), np.array(rows), column_starts), shape).tocsr(),
        context_totals=np.array(context_totals),
        object_totals=np.array([as_objects.get(noun, 0) for noun in numbers], int),
        all_objects=counts.relations[OBJECT],
    )


@dataclass(frozen=True)
class Similar:
    """A noun that is like another. `score` is the cosine of their neighbours, and `verbs` add most to it."""

    noun: str
    score: float
    verbs: list[str]


@dataclass(frozen=True)
class SimilarWord:
    """An adjective or an adverb like another. `score` is the cosine of what they describe, and `words` add most."""

    word: str
    score: float
    words: list[str]


class WordSpace:
    """The profiles of all nouns or all verbs. A column is a partner in a relation, and `partners` has its word."""

    def __init__(
        self, role: Role, words: list[str], frequencies: sparse.csr_array, partners: list[str], totals: np.ndarray
    ) -> None:
        self._numbers = {word: number for number, word in enumerate(words)}
        self._words = words
        self._partners = partners
        self._totals = totals
        self._profiles = unit_profiles(frequencies, frequencies.sum(axis=1), smoothed_shares(totals))
        most_varied = np.argsort(-np.diff(frequencies.indptr), kind="stable")[: CANDIDATES[role]]
        self._candidates = np.array([row for row in most_varied if words[row] not in PRONOUNS], int)
        self._candidate_profiles = self._profiles[self._candidates]

    @classmethod
    def of(cls, counts: Counts, role: Role, relation: str) -> "WordSpace":
        """The one that is kept with the counts."""
        check_relation(relation)
        space_of = _noun_space if role == "noun" else _verb_space
        return counts.cached(("space", role, relation), lambda: space_of(CountMatrix.of(counts), relation))

    def cosine(self, word: str, other: str) -> float:
        """0 if either is unknown."""
        return float(self._profile(word) @ self._profile(other))

    def nearest(self, word: str, top: int) -> list[tuple[str, float, list[str]]]:
        """The most alike words, best first, each with its cosine and the partners that add most to that."""
        own = self._profile(word)
        scores = (self._candidate_profiles @ own).astype(float).round(6)
        scores[np.isin(self._candidates, self._rows(word))] = 0
        best = np.argsort(-scores, kind="stable")[: min(top or len(scores), np.count_nonzero(scores))]
        found = [(self._words[self._candidates[at]], float(scores[at]), self._shared(own, at)) for at in best]
        return sorted(found, key=lambda each: (-each[1], each[0]))

    def _profile(self, word: str) -> np.ndarray:
        """A group's is the mean of its words'."""
        total = self._profiles[self._rows(word)].sum(axis=0)
        return total / (np.linalg.norm(total) or 1) if isinstance(word, Group) else total

    def _rows(self, word: str) -> list[int]:
        return [self._numbers[each] for each in members(word) if each in self._numbers]

    def _shared(self, own: np.ndarray, candidate: int) -> list[str]:
        """PMI favours rare partners, which make poor explanations, so commoner ones are lifted."""
        profiles = self._candidate_profiles
        cells = slice(profiles.indptr[candidate], profiles.indptr[candidate + 1])
        columns = profiles.indices[cells]
        weights = profiles.data[cells] * own[columns] * np.log1p(self._totals[columns])
        best = np.argsort(-weights, kind="stable")[: 4 * PARTNERS_SHOWN]
        partners = dict.fromkeys(self._partners[columns[at]] for at in best if weights[at] > 0)
        return [partner for partner in partners if partner not in PRONOUNS][:PARTNERS_SHOWN]


def similar(counts: Counts, noun: Match, relation: str, top: int) -> list[Similar]:
    """The nouns whose neighbours in a relation are most like one noun's, best first."""
    return [Similar(*each) for each in WordSpace.of(counts, "noun", relation).nearest(noun.lemma, top)]


def similar_modifiers(counts: Counts, word: Match, top: int) -> list[SimilarWord]:
    """The adjectives or the adverbs that describe much the same words as one, best first."""

    def is_wanted(other: str, relation: str) -> bool:
        if word.pos == "adverb":
            return relation in ADVERBIAL.values()
        return relation == PREDICATE or (relation == MODIFIER and may_be_adjective(counts, other))

    space = counts.cached(("space", word.pos), lambda: _verb_space(_read(counts.grammar, is_wanted), ALL_RELATIONS))
    return [SimilarWord(*each) for each in space.nearest(word.lemma, top)]


def _noun_space(matrix: CountMatrix, relation: str) -> WordSpace:
    columns = matrix.columns(relation)
    verbs = [matrix.contexts[column][0] for column in columns]
    return WordSpace("noun", matrix.nouns, matrix.frequencies[:, columns], verbs, matrix.context_totals[columns])


def _verb_space(matrix: CountMatrix, relation: str) -> WordSpace:
    """The matrix's cells, with the relation moved from the verb to the noun."""
    cells = matrix.frequencies.tocoo()
    is_wanted = np.isin(cells.col, matrix.columns(relation))
    contexts = cells.col[is_wanted]
    verbs, rows = np.unique(np.array([verb for verb, _ in matrix.contexts], object), return_inverse=True)
    names, relations = np.unique(np.array([name for _, name in matrix.contexts], object), return_inverse=True)
    keys = cells.row[is_wanted].astype(np.int64) * len(names) + relations[contexts]
    arguments, columns = np.unique(keys, return_inverse=True)
    frequencies = sparse.csr_array((cells.data[is_wanted], (rows[contexts], columns)), (len(verbs), len(arguments)))
    nouns = np.array(matrix.nouns, object)[arguments // len(names)].tolist()
    return WordSpace("verb", verbs.tolist(), frequencies, nouns, frequencies.sum(axis=0))
