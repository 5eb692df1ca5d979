"""What a verb's slots prefer, learnt from the index: WordNet classes (Resnik 1997), and like nouns (Erk 2007)."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from functools import lru_cache
from math import log, log2

from indexer.records import PRONOUNS
from search.counts import Counts
from search.lookup import Match
from search.ranking import Ranking, partners
from vsd import wordnet
from vsd.knowledge.names import Meanings, meanings

NOUNS_A_SLOT, NOUNS_A_RELATION = 400, 4_000
TYPICAL_NOUNS = 40
CONTEXTS_A_PROFILE = 300
# Class associations are about a third the size of cosines.
CLASS_WEIGHT = 3

Profile = dict[tuple[str, str], float]


@dataclass(frozen=True)
class Slot:
    """`strength` is how choosy it is, in bits; a class's `association` is its share of that."""

    strength: float
    association: dict[str, float]
    nouns: list[tuple[str, int]]

    def best_class(self, synset: str) -> tuple[float, str]:
        """The class at or above a synset that the slot prefers most."""
        return max((self.association.get(name, 0), name) for name in wordnet.hypernyms(synset))

    def class_fit(self, senses: Meanings) -> float:
        return sum(share * max(self.best_class(name)[0], 0) for name, share in senses)


class Preferences:
    def __init__(self, counts: Counts) -> None:
        self.counts = counts
        self.slot = lru_cache(5_000)(self._slot)
        self.profile = lru_cache(10_000)(self._profile)
        self.typical = lru_cache(1_000)(self._typical)
        self._entry = lru_cache(500)(counts.entry)

    @classmethod
    def of(cls, counts: Counts) -> "Preferences":
        return counts.kept("preferences", lambda: cls(counts))

    def fit(self, verb: str, relation: str, noun: str, senses: Meanings | None = None) -> float:
        """A noun's likeness to the slot's typical ones, plus its classes' association. The pair may be unseen."""
        by_class = self.slot(verb, relation).class_fit(meanings(noun) if senses is None else senses)
        return _dot(self.profile(noun), self.typical(verb, relation)[1]) + CLASS_WEIGHT * by_class

    def likeness(self, first: str, second: str) -> float:
        """The cosine of two nouns' neighbours: this is how a region is like a sector."""
        return _dot(self.profile(first), self.profile(second))

    def verbs_of(self, noun: str, top: int = 5) -> list[str]:
        match = Match(noun, "noun", self._entry("noun", noun))
        return [hit.verb for hit in partners(self.counts, match, "all", Ranking("lmi", top))]

    def _slot(self, verb: str, relation: str) -> Slot:
        """Strength is the divergence of the slot's classes from those of the relation as a whole."""
        listed = self._entry("verb", verb).get(relation)
        nouns = [pair for pair in listed.pairs(NOUNS_A_SLOT) if pair[0] not in PRONOUNS] if listed else []
        if not (own := _class_shares(nouns)):
            return Slot(0, {}, nouns)
        usual = self.counts.kept(("classes", relation), lambda: self._usual(relation))
        # A class too rare to be in the relation's sample has at least the share that this verb alone gives it.
        weight = sum(count for _, count in nouns) / self.counts.relations[relation]
        terms = {
            name: share * log2(share / max(usual.get(name, 0), share * weight, 1e-5)) for name, share in own.items()
        }
        strength = max(sum(terms.values()), 1e-9)
        return Slot(strength, {name: term / strength for name, term in terms.items()}, nouns)

    def _usual(self, relation: str) -> dict[str, float]:
        commonest = Counter(self.counts.totals("noun", relation)).most_common(NOUNS_A_RELATION)
        return _class_shares(pair for pair in commonest if pair[0] not in PRONOUNS)

    def _profile(self, noun: str) -> Profile:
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
        return _unit({context: weight for _, weight, context in sorted(scored, reverse=True)[:CONTEXTS_A_PROFILE]})

    def _typical(self, verb: str, relation: str) -> tuple[list[str], Profile]:
        """A slot's typical nouns, and the mean of their profiles without the slot itself."""
        hits = partners(
            self.counts, Match(verb, "verb", self._entry("verb", verb)), relation, Ranking("lmi", TYPICAL_NOUNS)
        )
        mean: Profile = defaultdict(float)
        for hit in hits:
            for context, weight in self.profile(hit.noun).items():
                mean[context] += weight * log(1 + hit.frequency)
        mean.pop((verb, relation), None)
        return [hit.noun for hit in hits], _unit(mean)


def _class_shares(nouns: Iterable[tuple[str, int]]) -> dict[str, float]:
    """A noun's count is shared among its senses, and each sense's among the classes above it. The shares sum to 1."""
    counts: dict[str, float] = defaultdict(float)
    for noun, count in nouns:
        for synset, share in meanings(noun):
            above = sorted(wordnet.hypernyms(synset))
            for name in above:
                counts[name] += count * share / len(above)
    total = sum(counts.values())
    return {name: count / total for name, count in counts.items()}


def _unit(profile: Profile) -> Profile:
    length = sum(weight**2 for weight in profile.values()) ** 0.5
    return {context: weight / length for context, weight in profile.items()}


def _dot(small: Profile, large: Profile) -> float:
    return sum(weight * large[context] for context, weight in small.items() if context in large)
