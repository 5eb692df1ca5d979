"""What the rules find in a paragraph, for those that ask about one word at a time, as the classifier does."""

from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np

from vsd_indexer.languages.table import language_of_tags
from vsd_indexer.parsing import Parse
from vsd_indexer.parsing.tokens import Tokens
from vsd_indexer.records import nouns, verbs
from vsd_indexer.records.columns import Strings
from vsd_indexer.records.forest import Forest, forests
from vsd_indexer.records.grammar import Grammar, Triples, triples_of
from vsd_indexer.records.hyphens import with_whole_verbs
from vsd_indexer.records.labels import Link
from vsd_indexer.records.tree import Tree
from vsd_indexer.support.arrays import bounds_of

# The rules take a few milliseconds however little they are given, and their arrays grow with what they are given.
PARAGRAPHS_AT_ONCE = 500
_PREDICATES = ("acomp", "attr", "oprd", "pd", "xcomp")


class Argument(NamedTuple):
    """The token that heads an argument, and its relation to the verb. Of a name, the token is its last word."""

    relation: str
    token: int


class Clause(NamedTuple):
    """A verb's token, its lemma as records spell it, its arguments, one of `PATTERNS`, and its `FLAGS`."""

    verb: int
    lemma: str
    arguments: list[Argument]
    pattern: str
    is_passive: bool
    negated: bool
    modality: str


class Occurrence(NamedTuple):
    """One count towards a record, and the tokens that gave it."""

    record: tuple[str, str, str]
    verb: int
    noun: int


class _Findings:
    """All that the rules say of any token of a forest, without the many arrays that they needed to say it."""

    def __init__(self, forest: Forest) -> None:
        is_token = forest.tags.is_given | forest.words.is_given
        grammar = Grammar(forest, is_token)
        words = grammar.arguments.words
        heads = words.to_heads(forest.arcs(is_token, forest.places, "", forest.places))
        arcs = {
            "arguments": grammar.arcs,
            "particles": forest.arcs(words.particles > 0, forest.places, "", words.particles),
            "heads": heads.only(heads.firsts != heads.seconds),
            "phrases": grammar.arguments.phrases.nouns,
            "said_of": grammar.said_of(_PREDICATES),
        }
        self.arcs = {kind: own.only(own.firsts.argsort(kind="stable")) for kind, own in arcs.items()}
        self.is_verb, self.is_use = grammar.is_verb, grammar.is_use
        self.is_participle, self.is_infinitive = forest.is_participle, forest.is_infinitive
        self.is_passive, self.is_negated = grammar.arguments.subjects.is_passive, grammar.stances.is_negated
        self.patterns, self.modalities = grammar.patterns, grammar.stances.modalities


class _Batch:
    """Paragraphs that the rules read together, once any of them is asked about."""

    def __init__(self, parses: Sequence[Parse]) -> None:
        self._parses = parses

    @cached_property
    def findings(self) -> dict[int, tuple[_Findings, int]]:
        """Each paragraph's, and the place of its first token in them."""
        found: dict[int, tuple[_Findings, int]] = {}
        for paragraphs, forest in forests(Tokens.of(self._parses), Strings()):
            own = _Findings(forest)
            found |= {number: (own, first) for number, first in zip(paragraphs, forest.firsts.tolist(), strict=True)}
        return found

    @cached_property
    def triples(self) -> dict[str, tuple[Triples, np.ndarray]]:
        """Each kind's, with where each paragraph's begin. Most who ask about a paragraph need none."""
        return {kind: (own, bounds_of(sizes)) for kind, (own, sizes) in triples_of(Tokens.of(self._parses)).items()}


class Clauses(Tree):
    """The verbs of a parse, and their arguments. For several paragraphs, `clauses_of` is many times as fast."""

    noun_lemma = nouns.noun_lemma
    noun_tokens = nouns.noun_tokens
    verb_tokens = verbs.verb_tokens

    def __init__(self, parse: Parse, batch: _Batch | None = None, number: int = 0) -> None:
        language = language_of_tags(parse.tags)
        super().__init__(with_whole_verbs(parse, language), language)
        self._batch = batch or _Batch([parse])
        self._number = number
        self._arcs: dict[str, dict[int, list[Argument]]] = {}

    @cached_property
    def verbs(self) -> list[int]:
        """Every verb that is not an auxiliary, a preposition or part of a modifier."""
        return self._tokens_of(self._found.is_verb)

    def uses(self) -> list[Clause]:
        """Every verb that can give records."""
        return list(map(self.use_of, self._tokens_of(self._found.is_use)))

    def use_of(self, verb: int) -> Clause:
        """Any token's, whether or not it can give records."""
        found, place = self._found, self._first + verb
        return Clause(
            verb,
            self.verb_lemma(verb),
            self.arguments(verb),
            found.patterns.at(place),
            found.is_passive.item(place),
            found.is_negated.item(place),
            found.modalities.at(place),
        )

    def verb_lemma(self, verb: int) -> str:
        return verbs.verb_lemma(self, verb, self.particle(verb))

    def particle(self, verb: int) -> int | None:
        # For most verbs, there is no need to run the rules.
        found = self._from("particles", verb) if self.dependents(verb, Link.PARTICLE, Link.ADVERB) else ()
        return next((it.token for it in found), None)

    def arguments(self, verb: int) -> list[Argument]:
        """The heads of a verb's arguments, with passives undone and what is understood filled in."""
        return list(self._from("arguments", verb))

    def heads_of(self, token: int) -> list[int]:
        """The words that say what a noun phrase is about: "women" in "thousands of women", and a name's last word."""
        return [it.token for it in self._from("heads", token)] or [token]

    def phrases(self, head: int) -> Sequence[Argument]:
        """The preposition and the noun of a phrase and of those coordinated with it."""
        return self._from("phrases", head)

    def said_of(self, adjective: int) -> list[int]:
        """The "trade" of "trade is free"."""
        return [it.token for it in self._from("said_of", adjective)]

    def is_participle(self, verb: int) -> bool:
        return self._found.is_participle.item(self._first + verb)

    def is_infinitive(self, verb: int) -> bool:
        return self._found.is_infinitive.item(self._first + verb)

    def occurrences(self, kind: str = "records") -> list[Occurrence]:
        """Its `records`, or its `grammar`."""
        triples, bounds = self._batch.triples[kind]
        firsts, arcs, seconds = triples.only(slice(bounds[self._number], bounds[self._number + 1]))
        records = zip(firsts.tolist(), arcs.names.tolist(), seconds.tolist(), strict=True)
        return list(map(Occurrence, records, arcs.firsts.tolist(), arcs.seconds.tolist()))

    @property
    def _found(self) -> _Findings:
        return self._batch.findings[self._number][0]

    @property
    def _first(self) -> int:
        return self._batch.findings[self._number][1]

    def _tokens_of(self, mask: np.ndarray) -> list[int]:
        return mask[self._first : self._first + len(self.words)].nonzero()[0].tolist()

    def _from(self, kind: str, token: int) -> Sequence[Argument]:
        if kind not in self._arcs:
            arcs = self._found.arcs[kind]
            start, end = arcs.firsts.searchsorted([self._first, self._first + len(self.words)])
            firsts, names, seconds = arcs.only(slice(start, end))
            by_token: dict[int, list[Argument]] = {}
            targets = map(Argument, names.tolist(), (seconds - self._first).tolist())
            for first, target in zip((firsts - self._first).tolist(), targets, strict=True):
                by_token.setdefault(first, []).append(target)
            self._arcs[kind] = by_token
        return self._arcs[kind].get(token, ())


def clauses_of(parses: Sequence[Parse]) -> list[Clauses]:
    found = []
    for first in range(0, len(parses), PARAGRAPHS_AT_ONCE):
        own = parses[first : first + PARAGRAPHS_AT_ONCE]
        batch = _Batch(own)
        found += [Clauses(parse, batch, number) for number, parse in enumerate(own)]
    return found
