"""What a verb's slots prefer, learnt from the index: WordNet classes (Resnik 1997), and like nouns (Erk 2007)."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable
from dataclasses import dataclass
from functools import cache, lru_cache
from itertools import count as numbering
from math import log
from typing import NamedTuple

import numpy as np

from vsd.inventories import wordnet
from vsd.taggers.knowledge.names import Meanings, meanings
from vsd_indexer.records.record import PRONOUNS
from vsd_search.collocations.lookup import Match
from vsd_search.collocations.ranking import Ranking, partners
from vsd_search.corpora.counts import Counts

NOUNS_A_SLOT, NOUNS_A_RELATION = 400, 4_000
TYPICAL_NOUNS = 40
CONTEXTS_A_PROFILE = 300
# Class associations are about a third the size of cosines.
CLASS_WEIGHT = 3
# So wide that to prefer one says nothing: WordNet has wood, for one, under `abstraction`.
TOO_GENERAL = frozenset(
    "entity.n.01 abstraction.n.06 physical_entity.n.01 object.n.01 whole.n.02 psychological_feature.n.01".split()
)

_numbers: dict[Hashable, int] = defaultdict(numbering().__next__)


class Weights(NamedTuple):
    """A sparse vector, whose dimensions are numbered contexts or classes, in order."""

    numbers: np.ndarray
    values: np.ndarray

    @classmethod
    def summed(cls, parts: Iterable[tuple["Weights", float]]) -> "Weights":
        listed = [(cls(np.empty(0, np.int32), np.empty(0)), 0.0), *parts]
        numbers, places = np.unique(np.concatenate([part.numbers for part, _ in listed]), return_inverse=True)
        times = np.repeat([times for _, times in listed], [len(part.numbers) for part, _ in listed])
        return cls(numbers, np.bincount(places, np.concatenate([part.values for part, _ in listed]) * times))

    def at(self, numbers: np.ndarray) -> np.ndarray:
        if not len(self.numbers):
            return np.zeros(len(numbers))
        places = self.numbers.searchsorted(numbers) % len(self.numbers)
        return self.values[places] * (self.numbers[places] == numbers)

    def dot(self, other: "Weights") -> float:
        return float(self.values @ other.at(self.numbers))

    def unit(self) -> "Weights":
        return Weights(self.numbers, (self.values / (np.linalg.norm(self.values) or 1)).astype(np.float32))


@dataclass(frozen=True)
class Slot:
    """`strength` is how choosy it is, in bits; a class's association is its share of that."""

    strength: float
    associations: Weights
    nouns: list[tuple[str, int]]

    def classes(self) -> dict[str, float]:
        names = list(_numbers)
        return {str(names[number]): float(value) for number, value in zip(*self.associations, strict=True)}

    def best_class(self, synset: str) -> tuple[float, str]:
        """The class at or above a synset that the slot prefers most."""
        names, numbers = _above(synset)
        return max(zip(self.associations.at(numbers).round(12).tolist(), names, strict=True))

    def class_fit(self, senses: Meanings) -> float:
        return sum(share * max(self.best_class(name)[0], 0) for name, share in senses)


class Preferences:
    def __init__(self, counts: Counts) -> None:
        self.counts = counts
        self.slot = lru_cache(5_000)(self._slot)
        self.profile = lru_cache(30_000)(self._profile)
        self.typical = lru_cache(5_000)(self._typical)
        self._entry = lru_cache(500)(counts.entry)

    @classmethod
    def of(cls, counts: Counts) -> "Preferences":
        return counts.cached("preferences", lambda: cls(counts))

    def fit(self, verb: str, relation: str, noun: str, senses: Meanings | None = None) -> float:
        """A noun's likeness to the slot's typical ones, plus its classes' association. The pair may be unseen."""
        by_class = self.slot(verb, relation).class_fit(meanings(noun) if senses is None else senses)
        return self.profile(noun).dot(self.typical(verb, relation)[1]) + CLASS_WEIGHT * by_class

    def likeness(self, first: str, second: str) -> float:
        """The cosine of two nouns' neighbours: this is how a region is like a sector."""
        return self.profile(first).dot(self.profile(second))

    def verbs_of(self, noun: str, top: int = 5) -> list[str]:
        match = Match(noun, "noun", self._entry("noun", noun))
        return [hit.verb for hit in partners(self.counts, match, "all", Ranking("lmi", top))]

    def _slot(self, verb: str, relation: str) -> Slot:
        """Strength is the divergence of the slot's classes from those of the relation as a whole."""
        listed = self._entry("verb", verb).get(relation)
        nouns = [pair for pair in listed.pairs(NOUNS_A_SLOT) if pair[0] not in PRONOUNS] if listed else []
        own = _class_shares(nouns)
        if not len(own.numbers):
            return Slot(0, own, nouns)
        usual = self.counts.cached(("classes", relation), lambda: self._usual(relation)).at(own.numbers)
        # A class too rare to be in the relation's sample has at least the share that this verb alone gives it.
        weight = sum(count for _, count in nouns) / self.counts.relations[relation]
        terms = own.values * np.log2(own.values / np.maximum(usual, np.maximum(own.values * weight, 1e-5)))
        strength = max(float(terms.sum()), 1e-9)
        return Slot(strength, Weights(own.numbers, terms / strength), nouns)

    def _usual(self, relation: str) -> Weights:
        commonest = Counter(self.counts.totals("noun", relation)).most_common(NOUNS_A_RELATION)
        return _class_shares(pair for pair in commonest if pair[0] not in PRONOUNS)

    def _profile(self, noun: str) -> Weights:
        """Positive PMI with the contexts that are best attested, at unit length."""
        entry = self._entry("noun", noun)
        size, everything = sum(listed.total for listed in entry.values()), self.counts.relations.total()
        scored = []
        for relation, listed in entry.items():
            totals = self.counts.totals("verb", relation)
            for verb, count in listed.pairs(CONTEXTS_A_PROFILE):
                # The floor lets nouns be compared in an index so small that nothing is above chance.
                pmi = max(log(count * everything / (size * totals[verb])), 0.01)
                scored.append((pmi * count, pmi * count / (count + 1), (verb, relation)))
        best = sorted(scored, reverse=True)[:CONTEXTS_A_PROFILE]
        return _weights({context: weight for _, weight, context in best}).unit()

    def _typical(self, verb: str, relation: str) -> tuple[list[str], Weights]:
        """A slot's typical nouns, and the mean of their profiles without the slot itself."""
        hits = partners(
            self.counts, Match(verb, "verb", self._entry("verb", verb)), relation, Ranking("lmi", TYPICAL_NOUNS)
        )
        mean = Weights.summed((self.profile(hit.noun), log(1 + hit.frequency)) for hit in hits)
        mean.values[mean.numbers == _numbers[verb, relation]] = 0
        return [hit.noun for hit in hits], mean.unit()


def _class_shares(nouns: Iterable[tuple[str, int]]) -> Weights:
    numbers, counts = Weights.summed((_classes(noun), count) for noun, count in nouns)
    return Weights(numbers, counts / (counts.sum() or 1))


@cache
def _classes(noun: str) -> Weights:
    """A noun is shared among its senses, and each sense among the classes above it."""
    shares: dict[Hashable, float] = defaultdict(float)
    for synset, share in meanings(noun):
        for name in (above := wordnet.hypernyms(synset)):
            shares[name] += share / len(above)
    return _weights(shares)


@cache
def _above(synset: str) -> tuple[list[str], np.ndarray]:
    names = sorted(wordnet.hypernyms(synset) - TOO_GENERAL) or [synset]
    return names, np.array([_numbers[name] for name in names], np.int32)


def _weights(values: dict[Hashable, float]) -> Weights:
    pairs = sorted((_numbers[name], values[name]) for name in sorted(values, key=str))
    return Weights(np.array([number for number, _ in pairs], np.int32), np.array([value for _, value in pairs]))
