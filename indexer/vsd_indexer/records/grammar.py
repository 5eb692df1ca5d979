"""All that is counted of some paragraphs: their records, and as `grammar`, what a sketch shows besides.

Both are triples. Those of `grammar` are:

- (verb, "pattern", name), for each use of a verb, and (verb, "and", next verb);
- (verb, "modality", "future") and the like, for its `FLAGS`, and (verb, "not_object", noun) for a negated record;
- (word, "modifier", noun) and (noun, "possessor", noun);
- (adverb, "verb_adverb", verb) and the like, (adjective, "predicate", noun), and (noun, "noun_and", noun) and the like;
- (noun, "noun_prep_in", noun) and (adjective, "adjective_prep_of", noun), for any preposition.
"""

from functools import cached_property
from typing import NamedTuple

import numpy as np

from vsd_indexer.parsing.tokens import Tokens
from vsd_indexer.records.arguments import Arguments
from vsd_indexer.records.columns import Column, Strings
from vsd_indexer.records.forest import Arcs, Forest, after, forests
from vsd_indexer.records.labels import SUBJECTS, Link
from vsd_indexer.records.patterns import patterns_of
from vsd_indexer.records.phrases import is_spelt_out
from vsd_indexer.records.record import (
    ADVERBIAL,
    AND,
    FRAME_PREFIXES,
    JOINED,
    MODIFIER,
    NOT,
    PATTERN,
    POSSESSOR,
    PREDICATE,
)
from vsd_indexer.records.stances import ASSERTED, Stances
from vsd_indexer.records.tree import NOUNS
from vsd_indexer.records.verbs import are_verbs
from vsd_indexer.support.arrays import run_of

_PREFIXES = {"NOUN": FRAME_PREFIXES["noun"], "ADJ": FRAME_PREFIXES["adjective"]}
_NOUN_DEPENDENTS = {
    **dict.fromkeys(("amod", "compound", "nn", "nk"), MODIFIER),
    **dict.fromkeys(("poss", "nmod:poss", "ag"), POSSESSOR),
}
_CLASSES = {"NOUN": "noun", "PROPN": "noun", "ADJ": "adjective", "ADV": "adverb"}


class Triples(NamedTuple):
    """Some `arcs`, with the words at their two ends."""

    verbs: Column
    arcs: Arcs
    nouns: Column

    @classmethod
    def joined(cls, *parts: "Triples") -> "Triples":
        """Without any that lacks a word."""
        verbs, arcs, nouns = zip(*parts, strict=True)
        whole = cls(Column.joined(verbs), Arcs.joined(*arcs), Column.joined(nouns))
        return whole.only(whole.verbs.is_given & whole.nouns.is_given)

    def only(self, rows: np.ndarray | slice) -> "Triples":
        return Triples(self.verbs[rows], self.arcs.only(rows), self.nouns[rows])


class Grammar:
    """A verb that can give records `is_use`. Copulas give none.

    `arcs` and `patterns` have the arguments and the pattern of each use, and of any other token that `is_wanted`.
    """

    def __init__(self, forest: Forest, is_wanted: np.ndarray | bool = False) -> None:
        self._forest = forest
        self.arguments = Arguments(forest)
        self._words = self.arguments.words
        self.stances = Stances(forest, self.arguments.phrases)
        self.is_verb = are_verbs(forest)
        tokens = np.flatnonzero(self.is_verb & ~forest.lower_lemmas.among(forest.language.copulas))
        self._verbs = Column(forest.strings, forest.pointer(tokens, self._words.verbs(tokens).numbers))
        self.is_use = self._verbs.is_given
        self.arcs = self.arguments.of(self.is_use | is_wanted)
        self.patterns = patterns_of(forest, self.arcs, self.arguments.subjects.is_passive)

    @cached_property
    def records(self) -> Triples:
        """In the order of their verbs."""
        arcs = self.arcs.only(self.is_use[self.arcs.firsts])
        return Triples.joined(Triples(self._verbs[arcs.firsts], arcs, self._words.nouns(arcs.seconds)))

    def others(self) -> Triples:
        links = self._noun_dependents(), self._frames(), self._adverbs(), self._predicates()
        return Triples.joined(*self._of_uses(), self._joined_verbs(), *links, *self._joined_words())

    def said_of(self, labels: tuple[str, ...]) -> Arcs:
        """From the "free" of "trade is free" to "trade": an adjective's subjects, or its verb's if it has a label."""
        forest = self._forest
        firsts = forest.first_conjuncts
        is_adjective = forest.pos.among("ADJ") & ~forest.labels.among("amod")
        has_own = forest.has(SUBJECTS)[firsts]
        is_predicate = is_adjective & (has_own | forest.labels.among(labels)[firsts])
        adjectives = np.flatnonzero(is_predicate)
        return self.arguments.subjects.of(np.where(has_own, firsts, forest.heads[firsts])[adjectives], adjectives)

    def _of_uses(self) -> list[Triples]:
        forest = self._forest
        is_passive = self.arguments.subjects.is_passive
        is_negated, modalities = self.stances.is_negated, self.stances.modalities

        def flag(mask: np.ndarray, name: str, values: Column | str) -> Triples:
            verbs, column, _ = forest.arcs(mask & self.is_use, forest.places, values, forest.places)
            return Triples(self._verbs[verbs], Arcs(verbs, forest.strings.repeated(name, len(verbs)), verbs), column)

        patterns = flag(self.is_use, PATTERN, self.patterns)
        flags = (
            flag(~modalities.among(ASSERTED), "modality", modalities),
            flag(is_passive, "voice", "passive"),
            flag(is_negated, "negated", "yes"),
        )
        denied = Triples.joined(*(it.only(is_negated[it.arcs.firsts]) for it in (patterns, self.records)))
        return [patterns, *flags, denied._replace(arcs=denied.arcs._replace(names=denied.arcs.names.map(NOT.__add__)))]

    def _joined_verbs(self) -> Triples:
        """Each verb with the next, in a coordination that has "and"."""
        forest = self._forest
        groups = forest.coordinations
        conjuncts = np.flatnonzero(groups)
        conjuncts = conjuncts[groups[conjuncts].argsort(kind="stable")]
        firsts, seconds = conjuncts[:-1], conjuncts[1:]
        # In "came, saw and conquered", the comma stands for the conjunction that follows.
        keys = groups[forest.heads] * len(groups) + forest.places
        keys = np.append(np.sort(keys[forest.pos.among("CCONJ")]), len(groups) ** 2)
        owners, conjunctions = np.divmod(keys[keys.searchsorted(groups[firsts] * len(groups) + firsts)], len(groups))
        is_added = (owners == groups[firsts]) & forest.lower[conjunctions].among(forest.language.additive_conjunctions)
        is_pair = (groups[firsts] == groups[seconds]) & (self._verbs.numbers[firsts] != self._verbs.numbers[seconds])
        arcs = Arcs(firsts, forest.strings.repeated(AND, len(firsts)), seconds).only(is_pair & is_added)
        return Triples(self._verbs[arcs.firsts], arcs, self._verbs[arcs.seconds])

    def _noun_dependents(self) -> Triples:
        """Modifiers and possessors. Pronouns, and parts of a name or a hyphenated word, are neither."""
        forest = self._forest
        relations = forest.labels.looked_up(_NOUN_DEPENDENTS)
        is_noun, is_name = forest.pos.among(NOUNS), forest.pos.among("PROPN")
        is_in_name = (is_name & after(is_name)) | is_name[forest.heads]
        is_modifier = relations.among(MODIFIER) & ((is_noun & ~is_in_name) | forest.pos.among(("ADJ", "VERB")))
        is_dependent = (is_modifier | (relations.among(POSSESSOR) & is_noun)) & is_noun[forest.heads]
        arcs = forest.arcs(is_dependent, forest.places, relations, forest.heads)
        found = Triples(self._spelt(arcs.firsts), arcs, self._words.nouns(arcs.seconds))
        # The "European" of "the European Union" is in the name already.
        names = forest.strings.choose((found.nouns.having(" "), found.nouns))
        apart = found.verbs.map_with(names, lambda word, name: "" if word in name.lower().split(" ") else word)
        return found._replace(verbs=apart)

    def _frames(self) -> Triples:
        """The phrases that follow a common noun or an adjective, and hang on it."""
        forest = self._forest
        parts = []
        for pos, spelt in (("NOUN", self._words.nouns), ("ADJ", self._words.modifiers)):
            arcs = self.arguments.phrases.following
            arcs = self._words.to_heads(arcs.only(forest.pos[arcs.firsts].among(pos) & arcs.names.where(is_spelt_out)))
            arcs = arcs._replace(names=arcs.names.map(_PREFIXES[pos].__add__))
            parts.append(Triples(spelt(arcs.firsts), arcs, self._words.nouns(arcs.seconds)))
        return Triples.joined(*parts)

    def _adverbs(self) -> Triples:
        forest = self._forest
        classes = forest.strings.choose((self.is_use, "verb"), otherwise=forest.pos.looked_up(_CLASSES))
        relations = classes.looked_up(ADVERBIAL)[forest.heads]
        is_adverb = forest.pos.among("ADV") & forest.labels.among(("advmod", "mo")) & ~self._words.is_particle
        arcs = forest.arcs(is_adverb & relations.is_given, forest.places, relations, forest.heads)
        modified = self._verbs[arcs.seconds].or_else(self._spelt(arcs.seconds * ~self.is_use[arcs.seconds]))
        return Triples(self._spelt(arcs.firsts), arcs, modified)

    def _predicates(self) -> Triples:
        arcs = self._words.to_heads(self.said_of(("acomp", "pd")))
        arcs = arcs._replace(names=self._forest.strings.repeated(PREDICATE, len(arcs.firsts)))
        return Triples(self._spelt(arcs.firsts), arcs, self._words.nouns(arcs.seconds))

    def _joined_words(self) -> tuple[Triples, Triples]:
        """Both ways round."""
        forest = self._forest
        classes = forest.pos.looked_up(_CLASSES)
        is_alike = classes.is_given & (classes.numbers == classes.numbers[forest.earlier_conjuncts])
        is_joined = forest.links.among(Link.CONJUNCT) & is_alike
        arcs = forest.arcs(is_joined, forest.earlier_conjuncts, classes.looked_up(JOINED), forest.places)
        arcs = arcs.only(forest.next_such(forest.lower.among(forest.language.contrasts), arcs.firsts) >= arcs.seconds)
        found = Triples(self._spelt(arcs.firsts), arcs, self._spelt(arcs.seconds))
        firsts, arcs, seconds = found = found.only(found.verbs.numbers != found.nouns.numbers)
        return found, Triples(seconds, Arcs(arcs.seconds, arcs.names, arcs.firsts), firsts)

    def _spelt(self, tokens: np.ndarray) -> Column:
        """A noun, an adjective or an adverb as it is counted. The first part of a word with a hyphen is none."""
        forest = self._forest
        tokens = tokens * (forest.has_space[tokens] | ~forest.lower[tokens + 1].among("-"))
        is_noun = forest.pos[tokens].among(NOUNS)
        return self._words.nouns(tokens * is_noun).or_else(self._words.modifiers(tokens * ~is_noun))


def triples_of(tokens: Tokens) -> dict[str, tuple[Triples, np.ndarray]]:
    """The `records` and the `grammar`, paragraph by paragraph, and how many of them each paragraph has.

    A token is given by its place in its paragraph.
    """
    found: dict[str, list[tuple[Triples, np.ndarray]]] = {"records": [], "grammar": []}
    for paragraphs, forest in forests(tokens, Strings()):
        grammar = Grammar(forest)
        for kind, triples in (("records", grammar.records), ("grammar", grammar.others())):
            firsts, names, seconds = triples.arcs
            own = run_of(forest.firsts, firsts)
            arcs = Arcs(firsts - forest.firsts[own], names, seconds - forest.firsts[own])
            found[kind].append((triples._replace(arcs=arcs), paragraphs[own]))
    in_order = {}
    for kind, parts in found.items():
        each, owners = zip(*parts, strict=True)
        paragraphs = np.concatenate(owners)
        sizes = np.bincount(paragraphs, minlength=len(tokens.sizes))
        in_order[kind] = Triples.joined(*each).only(paragraphs.argsort(kind="stable")), sizes
    return in_order
