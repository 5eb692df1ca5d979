"""A user's model, with a built-in one behind it."""

from collections.abc import Sequence

from vsd.features.contexts import Context
from vsd.inventories import Links
from vsd.taggers.tagger import Tagger
from vsd.taggers.tags import Decision
from vsd_indexer.records.arguments import Clauses


class WithFallback(Tagger):
    """The `other` tagger gets the verbs that the `own` one lacks, and the uses on which it abstains."""

    def __init__(self, own: Tagger, other: Tagger) -> None:
        self._own = own
        self._other = other
        self.about = own.about | {"fallback": other.about}
        self.parser_name = own.parser_name
        self.is_tuned = True

    def with_options(self, **options: object) -> "WithFallback":
        copy = super().with_options(**options)
        copy._own = self._own.with_options(**options)
        copy._other = self._other.with_options(**options)
        return copy

    def knows(self, verb: str) -> bool:
        return self._own.knows(verb) or self._other.knows(verb)

    def senses_of(self, lemma: str) -> list[str]:
        return self._own.senses_of(lemma) + self._other.senses_of(lemma)

    def lemma_of(self, clauses: Clauses, verb: int) -> str:
        own = self._own.lemma_of(clauses, verb)
        other = self._other.lemma_of(clauses, verb)
        is_same_verb = own.replace("_", " ").partition(" ")[0] == other or not self._other.knows(other)
        return own if self._own.knows(own) and is_same_verb else other

    def decide(self, contexts: Sequence[Context], explain: bool = False) -> list[Decision]:
        decisions = self._own.decide(contexts, explain)
        left = [number for number, decision in enumerate(decisions) if decision.sense is None]
        for number, decision in zip(left, self._other.decide([contexts[at] for at in left], explain), strict=True):
            was_known = self._own.knows(contexts[number].lemma)
            decisions[number] = decision._replace(reason=decisions[number].reason) if was_known else decision
        return decisions

    def describe(self, sense: str, lemma: str = "") -> tuple[str | None, str | None]:
        return self._owner(sense, lemma).describe(sense, lemma)

    def links(self, sense: str, lemma: str) -> Links:
        return self._owner(sense, lemma).links(sense, lemma)

    def baseline(self, lemma: str, pos: str) -> str | None:
        return self._own.baseline(lemma, pos) or self._other.baseline(lemma, pos)

    def _owner(self, sense: str, lemma: str) -> Tagger:
        return self._own if sense in self._own.senses_of(lemma) else self._other
