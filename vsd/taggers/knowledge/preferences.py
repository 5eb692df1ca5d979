"""What a verb's slots prefer, learnt from the index: WordNet classes (Resnik 1997), and like nouns (Erk 2007).

A sparse vector here is a SciPy array of one row. Its columns are WordNet's noun synsets, or else the counts' contexts,
each a verb and a relation. Both are numbered in a fixed order, so no answer depends on what was asked before it.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache, cached_property, lru_cache
from math import log
from typing import NamedTuple

import numpy as np
from scipy import sparse

from vsd.inventories import wordnet
from vsd.taggers.knowledge.names import Meanings, meanings
from vsd_indexer.records.record import ALL_RELATIONS, PRONOUNS
from vsd_search.collocations.lookup import Match
from vsd_search.collocations.matrix import positive_pmi
from vsd_search.collocations.measures import Ranking
from vsd_search.collocations.ranking import partners
from vsd_search.corpora.counts import Counts

NOUNS_A_SLOT = 400
NOUNS_A_RELATION = 4_000
TYPICAL_NOUNS = 40
CONTEXTS_A_PROFILE = 300
# A pair seen once counts half in a profile. The methods' weights were fitted with this.
DAMPING = 1
# Class associations are about a third the size of cosines.
CLASS_WEIGHT = 3
# So wide that to prefer one says nothing: WordNet has wood, for one, under `abstraction`.
TOO_GENERAL = frozenset(
    "entity.n.01 abstraction.n.06 physical_entity.n.01 object.n.01 whole.n.02 psychological_feature.n.01".split()
)


@dataclass(frozen=True)
class Slot:
    """One relation of one verb, with its commonest nouns.

    `strength` is how choosy it is, in bits. A class's association is its share of that.
    """

    strength: float
    associations: sparse.csr_array
    nouns: list[tuple[str, int]]

    def classes(self) -> dict[str, float]:
        """The association of each class that any of its nouns falls under."""
        names = map(wordnet.numbered_noun, self.associations.indices.tolist())
        return dict(zip(names, self.associations.data.tolist(), strict=True))

    def best_classes(self, synsets: Iterable[str]) -> list[tuple[float, str]]:
        """For each synset, the class at or above it that the slot prefers most, after its association."""
        associations = self.associations.toarray()[0]
        best = []
        for synset in synsets:
            names, columns = _above(synset)
            best.append(max(zip(associations[columns].round(12).tolist(), names, strict=True)))
        return best

    def class_fit(self, senses: Meanings) -> float:
        """The mean association of a noun's senses, each by its best class."""
        best = self.best_classes(name for name, _ in senses) if senses else []
        return sum(share * max(association, 0) for (_, share), (association, _) in zip(senses, best, strict=True))


class Typical(NamedTuple):
    """A slot's typical nouns, and the mean of their profiles without the slot itself."""

    nouns: list[str]
    profile: sparse.csr_array


class _Contexts(NamedTuple):
    """The column of each relation's verbs, and each column's share of all occurrences."""

    columns: dict[str, dict[str, int]]
    shares: np.ndarray


class Preferences:
    """The slots and the nouns' profiles of some counts, each worked out when it is first asked for."""

    def __init__(self, counts: Counts) -> None:
        self.counts = counts
        self.slot = lru_cache(5_000)(self._slot)
        self.profile = lru_cache(30_000)(self._profile)
        self.typical = lru_cache(5_000)(self._typical)
        self._entry = lru_cache(500)(counts.entry)
        # One noun is compared with many, and SciPy multiplies a sparse vector by a dense one far faster.
        self._dense_profile = lru_cache(16)(lambda noun: self.profile(noun).toarray()[0])

    @classmethod
    def of(cls, counts: Counts) -> "Preferences":
        """The one that is kept with the counts."""
        return counts.cached("preferences", lambda: cls(counts))

    def fit(self, verb: str, relation: str, noun: str, senses: Meanings | None = None) -> float:
        """A noun's likeness to the slot's typical ones, plus its classes' association. The pair may be unseen."""
        by_neighbours = self._cosine(noun, self.typical(verb, relation).profile)
        by_class = self.slot(verb, relation).class_fit(meanings(noun) if senses is None else senses)
        return by_neighbours + CLASS_WEIGHT * by_class

    def likeness(self, noun: str, other: str) -> float:
        """The cosine of two nouns' neighbours: this is how a region is like a sector."""
        return self._cosine(noun, self.profile(other))

    def verbs_of(self, noun: str, top: int = 5) -> list[str]:
        """The verbs that go most with a noun, in any relation."""
        match = Match(noun, "noun", self._entry("noun", noun))
        return [hit.verb for hit in partners(self.counts, match, ALL_RELATIONS, Ranking("lmi", top))]

    @cached_property
    def _contexts(self) -> _Contexts:
        columns = {}
        totals: list[int] = []
        for relation in sorted(self.counts.relations):
            by_verb = self.counts.totals("verb", relation)
            verbs = sorted(verb for verb, total in by_verb.items() if total > 0)
            columns[relation] = {verb: column for column, verb in enumerate(verbs, len(totals))}
            totals += map(by_verb.__getitem__, verbs)
        # Smoothed shares would make all common nouns alike, and a rare noun would then fit worse than any of them.
        return _Contexts(columns, np.array(totals) / max(self.counts.relations.total(), 1))

    def _cosine(self, noun: str, profile: sparse.csr_array) -> float:
        return float((profile @ self._dense_profile(noun))[0])

    def _slot(self, verb: str, relation: str) -> Slot:
        """Strength is the divergence of the slot's classes from those of the relation as a whole."""
        listed = self._entry("verb", verb).get(relation)
        nouns = _without_pronouns(listed.pairs(NOUNS_A_SLOT) if listed else [])
        shares = _class_shares(nouns)
        if not shares.nnz:
            return Slot(0, shares, nouns)
        usual = self.counts.cached(("classes", relation), lambda: self._usual_shares(relation))[shares.indices]
        # A class too rare to be in the relation's sample has at least the share that this verb alone gives it.
        verb_share = sum(count for _, count in nouns) / self.counts.relations[relation]
        usual = np.maximum(usual, np.maximum(shares.data * verb_share, 1e-5))
        terms = shares.data * np.log2(shares.data / usual)
        strength = max(float(terms.sum()), 1e-9)
        return Slot(strength, _row(shares.indices, terms / strength, shares.shape[1]), nouns)

    def _usual_shares(self, relation: str) -> np.ndarray:
        commonest = Counter(self.counts.totals("noun", relation)).most_common(NOUNS_A_RELATION)
        return _class_shares(_without_pronouns(commonest)).toarray()[0]

    def _profile(self, noun: str) -> sparse.csr_array:
        """A noun's positive PMI with the contexts that are best attested, at unit length."""
        entry = self._entry("noun", noun)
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
        return _row(columns[best], _unit(values[best]), len(self._contexts.shares))

    def _typical(self, verb: str, relation: str) -> Typical:
        match = Match(verb, "verb", self._entry("verb", verb))
        hits = partners(self.counts, match, relation, Ranking("lmi", TYPICAL_NOUNS))
        width = len(self._contexts.shares)
        total = _weighted_sum([(self.profile(hit.noun), log(1 + hit.frequency)) for hit in hits], width)
        # All of them share the slot itself, which therefore says nothing.
        others = total.indices != self._contexts.columns.get(relation, {}).get(verb)
        return Typical([hit.noun for hit in hits], _row(total.indices[others], _unit(total.data[others]), width))


def _without_pronouns(nouns: Iterable[tuple[str, int]]) -> list[tuple[str, int]]:
    return [(noun, count) for noun, count in nouns if noun not in PRONOUNS]


def _class_shares(nouns: list[tuple[str, int]]) -> sparse.csr_array:
    """Each class's share of some nouns' occurrences."""
    shares = _weighted_sum([(_classes(noun), count) for noun, count in nouns], wordnet.noun_synset_count())
    shares.data /= shares.data.sum() or 1
    return shares


@cache
def _classes(noun: str) -> sparse.csr_array:
    """A noun is shared among its senses, and each sense among the classes above it."""
    shares: dict[int, float] = defaultdict(float)
    for synset, share in meanings(noun):
        above = wordnet.hypernyms(synset)
        for name in sorted(above):
            shares[wordnet.noun_number(name)] += share / len(above)
    return _row(np.fromiter(shares, int), np.fromiter(shares.values(), float), wordnet.noun_synset_count())


@cache
def _above(synset: str) -> tuple[list[str], np.ndarray]:
    """The names and columns of the classes that a synset may be judged by."""
    names = sorted(wordnet.hypernyms(synset) - TOO_GENERAL) or [synset]
    return names, np.array(list(map(wordnet.noun_number, names)))


def _row(columns: np.ndarray, values: np.ndarray, width: int) -> sparse.csr_array:
    return sparse.csr_array((values, columns.astype(np.int32), np.array([0, len(columns)], np.int32)), (1, width))


def _weighted_sum(parts: list[tuple[sparse.csr_array, float]], width: int) -> sparse.csr_array:
    if not parts:
        return sparse.csr_array((1, width))
    rows, weights = zip(*parts, strict=True)
    # `sparse.vstack` would take several times as long, checking each row.
    values = np.concatenate([row.data for row in rows])
    indices = np.concatenate([row.indices for row in rows])
    starts = np.cumsum([0, *(len(row.data) for row in rows)], dtype=np.int32)
    total = sparse.csc_array((values, indices, starts), (width, len(rows))) @ np.array(weights, float)
    columns = np.flatnonzero(total != 0)
    return _row(columns, total[columns], width)


def _unit(values: np.ndarray) -> np.ndarray:
    return (values / (np.linalg.norm(values) or 1)).astype(np.float32)
