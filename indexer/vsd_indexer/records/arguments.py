"""Reads verbs and their arguments from a parse. The index and the classifier both use it.

The rules here and in the modules beside it name no word or tag of any language: those are in the tables of
`vsd_indexer.languages`.
"""

from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple

from vsd_indexer.records import nouns, subjects, verbs
from vsd_indexer.records.labels import Link
from vsd_indexer.records.phrases import as_conjunction, is_spelt_out, opens_limit, phrases, phrases_below
from vsd_indexer.records.record import INDIRECT_OBJECT, OBJECT, PREPOSITIONAL, SUBJECT, is_word
from vsd_indexer.records.tree import Tree

_PHRASES = frozenset({Link.PREPOSITION, Link.OBLIQUE, Link.AGENT, Link.INDIRECT_OBJECT})
# What may stand between two verbs that share an object: "designs, builds and then sells ships".
_BETWEEN_VERBS = ("CCONJ", "PUNCT", "ADV", "SYM")


class Argument(NamedTuple):
    """The token that heads an argument, and its relation to the verb. Of a name, the token is its last word."""

    relation: str
    token: int


class Clause(NamedTuple):
    """A verb's token, its lemma as records spell it, its arguments and its voice."""

    verb: int
    lemma: str
    arguments: list[Argument]
    is_passive: bool


class Occurrence(NamedTuple):
    """One count towards a record, and the tokens that gave it."""

    record: tuple[str, str, str]
    verb: int
    noun: int


class Clauses(Tree):
    """The verbs of a parse, and their arguments."""

    noun_lemma = nouns.noun_lemma
    noun_tokens = nouns.noun_tokens
    particle = verbs.particle_of
    subjects = subjects.subjects
    verb_lemma = verbs.verb_lemma
    verb_tokens = verbs.verb_tokens
    verbs = cached_property(verbs.verbs)

    def uses(self) -> list[Clause]:
        """Every verb of the parse that can give records. Copulas give none."""
        found = [self.use_of(verb) for verb in self.verbs if self.lemmas[verb].lower() not in self.language.copulas]
        return [use for use in found if is_word(use.lemma)]

    def use_of(self, verb: int) -> Clause:
        """One verb's use, whether or not it can give records."""
        particle = self.particle(verb)
        return Clause(verb, verbs.phrasal_lemma(self, verb, particle), *self._arguments(verb, particle))

    def occurrences(self, uses: list[Clause] | None = None) -> Iterator[Occurrence]:
        """Every (verb, relation, noun) of the parse, in the order of the verbs, whose `uses` may be known already."""
        for verb, lemma, arguments, _ in self.uses() if uses is None else uses:
            for relation, token in arguments:
                if noun := self.noun_lemma(token):
                    yield Occurrence((lemma, relation, noun), verb, token)

    def arguments(self, verb: int) -> list[Argument]:
        """The heads of a verb's arguments, with passives undone and what is understood filled in."""
        return self._arguments(verb, self.particle(verb))[0]

    def heads_of(self, token: int) -> list[int]:
        """The words that say what a noun phrase is about: "women" in "thousands of women", and a name's last word."""
        pos = self.pos[token]
        if pos == "PROPN":
            return [nouns.name_tokens(self, token)[-1]]
        if pos == "NUM" and (months := self._months_of(token)):
            return months
        if (pos == "NUM" or self.lower[token] in self.language.quantities) and self._counts(token):
            partitive = self.language.partitive
            if counted := [noun for preposition, noun in phrases_below(self, token) if preposition == partitive]:
                return [head for noun in counted if noun > token for head in self.heads_of(noun)]
        return [token]

    def _arguments(self, verb: int, particle: int | None) -> tuple[list[Argument], bool]:
        own_subjects, is_passive = self.subjects(verb)
        found = self._complements(verb, particle, is_passive)
        has_object = OBJECT in [relation for relation, _ in found]
        of_subject = SUBJECT
        if is_passive:
            gifts = self._gifts(verb)
            of_subject = INDIRECT_OBJECT if gifts else OBJECT
            found += [] if has_object else [(OBJECT, noun) for noun in gifts]
        elif not has_object:
            found = self._with_object_from_elsewhere(verb, found)
            if self.lemmas[verb] in self.language.impersonal_verbs and self.has(verb, Link.CLAUSE):
                own_subjects = [it for it in own_subjects if self.lower[it] not in self.language.dummy_subjects]

        arguments = []
        for relation, token in [(of_subject, subject) for subject in own_subjects] + found:
            if self.links[token] == Link.CONJUNCT and (preposition := as_conjunction(self, token)):
                relation = PREPOSITIONAL + preposition
            for head in self.heads_of(token):
                if head < verb and (noun := subjects.antecedent(self, head, verb)) != head:
                    arguments += [Argument(relation, it) for it in self.heads_of(noun)]
                else:
                    arguments.append(Argument(relation, head))
        # A parser may take "Smith & Co" for two conjuncts.
        return list(dict.fromkeys(arguments)), is_passive

    def _complements(self, verb: int, particle: int | None, is_passive: bool) -> list[tuple[str, int]]:
        """The relation and the token of each of a verb's own arguments, other than its subject."""
        found = []
        for child in self.children.get(verb, ()):
            link = self.links[child]
            if link == Link.OBJECT:
                found += [(OBJECT, noun) for noun in self.conjuncts(child)]
            elif link in _PHRASES:
                found += self._phrase_arguments(child, verb, is_passive)
            elif link == Link.CLAUSE and self.labels[child] == "ccomp":
                found += [(OBJECT, noun) for noun in self._raised(child, verb)]
            elif child == particle or (link == Link.ADVERB and self._opens_preposition(child)):
                # Parsers hang the phrase of "go back to work" on its particle, and that of "ahead of" on the adverb.
                for phrase in self.children.get(child, ()):
                    if self.links[phrase] in _PHRASES:
                        found += self._phrase_arguments(phrase, verb, is_passive)
        return found

    def _phrase_arguments(self, phrase: int, verb: int, is_passive: bool) -> Iterator[tuple[str, int]]:
        """The relation and the noun of each part of a prepositional phrase, an agent or an indirect object."""
        link = self.links[phrase]
        # A parser may take the "to" of "raise up to five million dollars" for a preposition.
        is_limit = opens_limit(self, verb + 1, verb) and phrase in (verb + 1, verb + 2, self.heads[verb + 2])
        for preposition, noun in phrases(self, phrase):
            if link == Link.AGENT or (is_passive and preposition in self.language.agent_prepositions):
                yield SUBJECT, noun
            elif is_limit:
                yield OBJECT, noun
            elif is_spelt_out(preposition):
                yield PREPOSITIONAL + preposition, noun
            elif link == Link.INDIRECT_OBJECT:
                yield INDIRECT_OBJECT, noun

    def _with_object_from_elsewhere(self, verb: int, found: list[tuple[str, int]]) -> list[tuple[str, int]]:
        """For a verb with no object: one that it shares, the noun of its relative clause, or its indirect object."""
        is_coordinated = self.links[verb] == Link.CONJUNCT or self.has(verb, Link.CONJUNCT)
        if is_coordinated and (shared := self._shared_objects(verb)):
            return found + [(OBJECT, noun) for noun in shared]
        if gap := subjects.gap(self, verb):
            return [*found, gap]
        if found and self.language.lone_object_is_direct:
            return [(OBJECT if relation == INDIRECT_OBJECT else relation, token) for relation, token in found]
        return found

    def _shared_objects(self, verb: int) -> list[int]:
        """The objects that follow a run of coordinated verbs. Parsers hang them on the first verb or on the last."""
        if not self.language.intransitive_verbs or self.lemmas[verb] in self.language.intransitive_verbs:
            return []
        run: list[int] = []
        for other in sorted(self.conjuncts(self.first_conjunct(verb))):
            between = range(run[-1] + 1, other) if run else ()
            if any(self.pos[token] not in _BETWEEN_VERBS for token in between):
                if verb in run:
                    break
                run = []
            run.append(other)
        if verb not in run or self.particle(verb) is not None:
            return []
        heads = [head for other in run for head in self.dependents(other, Link.OBJECT) if head > run[-1]]
        return [noun for head in heads[:1] for noun in self.conjuncts(head)]

    def _raised(self, clause: int, verb: int) -> list[int]:
        """The subjects of a verb's clause that are also its objects: the "me" of "let me know" and "makes me happy"."""
        if not self.language.raises_subjects or self.lemmas[verb] in self.language.reporting_verbs:
            return []
        if self.tags[clause] in self.language.finite_tags:
            return []
        own = self.dependents(clause, Link.SUBJECT) + self.dependents(clause, Link.PASSIVE_SUBJECT)
        if not own or not verb < own[0] < clause:
            return []
        between = [token for token in range(verb + 1, clause) if self.heads[token] == clause]
        if any(self.tags[token] in self.language.finite_tags or self.labels[token] == "mark" for token in between):
            return []
        return self.conjuncts(own[0])

    def _gifts(self, verb: int) -> list[int]:
        """The objects that a passive keeps, so that its subject is the recipient: "was given a medal"."""
        heads = [noun for noun in self.dependents(verb, Link.OBJECT) if noun > verb]
        if not heads and self.lemmas[verb] in self.language.giving_verbs:
            heads = [noun for noun in self.dependents(verb, Link.PREDICATE) if self.pos[noun] == "NOUN"]
        return self.conjuncts(heads[0]) if heads and self.lemmas[verb] not in self.language.naming_verbs else []

    def _opens_preposition(self, adverb: int) -> bool:
        return (self.lower[adverb], self.lower[adverb + 1]) in self.language.long_prepositions

    def _months_of(self, day: int) -> list[int]:
        beside = (day - 1, day + 1)
        return [it for it in beside if self.lower[it] in self.language.months and self.heads[it] == day]

    def _counts(self, quantity: int) -> bool:
        """Whether a quantity only counts, as in "a number of women", and not as in "the number of women"."""
        language = self.language
        if self.lower[quantity] not in language.indefinite_quantities:
            return True
        return all(self.lower[it] in language.indefinite_articles for it in self.dependents(quantity, Link.DETERMINER))
