"""Prepositional phrases, whether the preposition or the noun is their head."""

import unicodedata
from functools import cached_property

import numpy as np

from vsd_indexer.records.columns import Column
from vsd_indexer.records.forest import Arcs, Forest, after, before
from vsd_indexer.records.labels import Link, collapsed_preposition
from vsd_indexer.records.tree import Tree

PHRASES = (Link.PREPOSITION, Link.OBLIQUE)
# In a collapsed tree, an agent is the noun and not its "by".
_NOMINALS = ("NOUN", "PROPN", "PRON")
_MAY_BE_PREPOSITION = (Link.CASE, Link.MARKER)


class Phrases:
    """`nouns` goes from the head of each phrase to its nouns, named by their prepositions, if they have any.

    In "to cats and dogs and to birds", all three nouns are of the first "to". `collapsed` has the preposition in each
    token's label, and `prepositions` the one that each token is or is part of, such as "instead_of".
    """

    def __init__(self, forest: Forest) -> None:
        self._forest = forest
        is_agent = forest.labels.among("agent") & ~forest.pos.among(_NOMINALS)
        self._heads_phrase = forest.labels.among("prep") | forest.pos.among("ADP") | is_agent
        self.opens_long = forest.opens_pair(forest.language.long_prepositions)
        self.collapsed = forest.labels.map(collapsed_preposition)

        is_by_link = forest.links.among(_MAY_BE_PREPOSITION) | forest.has(Link.PREPOSITIONAL_CLAUSE)
        tokens = np.flatnonzero(self._heads_phrase | is_by_link | forest.labels.among("cc"))
        spelt = forest.spelt(_preposition_at, tokens, is_plain=~self.opens_long & ~before(self.opens_long))
        self.prepositions = Column(forest.strings, forest.pointer(tokens, spelt.numbers))

        self._openers = forest.places.copy()
        for token in np.flatnonzero(self.opens_long).tolist():
            self._openers[token : token + len(_long_preposition(forest.tree, token))] = token
        nouns = Arcs.joined(self._below_prepositions(), self._with_cases())
        self.nouns = nouns.only(nouns.seconds.argsort(kind="stable"))

    @cached_property
    def following(self) -> Arcs:
        """From each word to the nouns of the phrases that follow it and hang on it."""
        forest = self._forest
        nouns = self.nouns.only((forest.links.among(PHRASES) & forest.is_after_head)[self.nouns.firsts])
        return nouns._replace(firsts=forest.heads[nouns.firsts])

    def of_gerunds(self, gerunds: np.ndarray) -> tuple[np.ndarray, Column]:
        """The "won" and the "by" of "won by cheating"."""
        heads = self._forest.heads
        collapsed = self.collapsed[gerunds]
        governors = np.where(collapsed.is_given, heads[gerunds], heads[heads[gerunds]])
        return governors, collapsed.or_else(self.prepositions[heads[gerunds]])

    def as_conjunctions(self, conjuncts: np.ndarray) -> Column:
        """The preposition that joins each, if the parser took one for a conjunction: "tea instead of coffee"."""
        forest = self._forest
        found = np.flatnonzero(forest.labels.among("cc") | (forest.places == 0))
        joiners = found[found.searchsorted(conjuncts) - 1]
        earlier = forest.heads[conjuncts]
        is_theirs = (joiners > earlier) & ((forest.heads[joiners] == conjuncts) | (forest.heads[joiners] == earlier))
        prepositions = self.prepositions[joiners]
        is_joined = forest.links.among(Link.CONJUNCT)[conjuncts] & is_theirs & prepositions.having("_")
        return forest.strings.choose((is_joined, prepositions))

    def _below_prepositions(self) -> Arcs:
        """A noun may hang on any word of its preposition. The first word of "from behind" takes the second's nouns."""
        forest = self._forest
        is_first_word = self._heads_phrase & ~forest.links.among((Link.PARTICLE, Link.ADVERB))
        is_later_word = (self._openers != forest.places) & is_first_word[self._openers]
        is_nested = forest.of(Link.PREPOSITION) & (forest.heads == forest.places - 1) & before(self._heads_phrase)
        owners = forest.follow(is_later_word | is_nested, np.where(is_later_word, self._openers, forest.heads))
        prepositions = owners[forest.heads[forest.first_conjuncts]]
        is_noun = forest.of(Link.PREPOSITIONAL_OBJECT)[forest.first_conjuncts] & ~forest.of(Link.CONJUNCTION)
        is_noun &= self._heads_phrase[prepositions] & ~is_later_word
        tops = forest.first_conjuncts[prepositions]
        return forest.arcs(is_noun, tops, self.prepositions[prepositions], forest.places)

    def _with_cases(self) -> Arcs:
        """The nouns that head their phrases, as in UD."""
        forest = self._forest
        is_in_phrase = forest.of((*PHRASES, Link.AGENT, Link.INDIRECT_OBJECT))[forest.first_conjuncts]
        nouns = np.flatnonzero(is_in_phrase & ~self._heads_phrase & ~forest.of(Link.CONJUNCTION))
        nouns = nouns[forest.first_conjuncts[nouns].argsort(kind="stable")]
        tops = forest.first_conjuncts[nouns]
        cases = forest.first_child(forest.links.among(Link.CASE))[nouns]
        own = self.prepositions[cases].or_else(self.collapsed[nouns])
        # A conjunct with no preposition has that of the one before it.
        rows = np.arange(len(nouns))
        lenders = np.maximum.accumulate(rows * (own.is_given | (tops != before(tops))))
        # The "front" of "in front of the house" is part of the preposition, and hands it on.
        is_inside = (self._openers[nouns] == cases) & (self._openers[nouns + 1] == cases) & (cases > 0)
        fronts = forest.pointer(nouns[is_inside], rows[is_inside] + 1)[forest.heads[tops]]
        sources = np.where(fronts > 0, fronts - 1, rows)
        return Arcs(tops[sources], own[lenders[sources]], nouns).only(~is_inside)


def opens_limit(forest: Forest) -> np.ndarray:
    """Whether a word begins a limit, as the "up" of "raise up to five million" does, unless the verb is like "go"."""
    is_number = forest.pos.among("NUM")
    is_amount = is_number | after(is_number) | forest.lower.among(forest.language.quantities)
    return forest.opens_pair([forest.language.limit]) & after(is_amount, 2)


def is_spelt_out(preposition: str) -> bool:
    """Letters, with any combining marks and apostrophes, as in Hindi and in "jusqu'à"."""
    return preposition[:1].isalpha() and all(unicodedata.category(it)[0] in "LM" or it in "'_" for it in preposition)


def _preposition_at(tree: Tree, token: int) -> str:
    if words := _long_preposition(tree, token):
        return "_".join(words)
    if len(words := _long_preposition(tree, token - 1)) == 2 and not _may_be_particle(tree, token - 1):
        return "_".join(words)
    if tree.pos[token] != "ADP":
        return tree.lower[token]
    # Without any article that is joined to it: spaCy's lemma of Italian "nel" is "in il".
    lemma = tree.lemmas[token].lower().partition(" ")[0]
    return tree.language.contractions.get(lemma, lemma)


def _long_preposition(tree: Tree, token: int) -> tuple[str, ...]:
    """The words of the one that begins at a token."""
    words = tree.language.long_prepositions.get((tree.lower[token], tree.lower[token + 1]), ())
    return words if words and tree.lower[token + len(words) - 1] == words[-1] else ()


def _may_be_particle(tree: Tree, token: int) -> bool:
    """The "out" of "ran out of money" is counted with its verb."""
    link = tree.links[token]
    is_adverb = link == Link.ADVERB and tree.lower[token] in tree.language.adverbial_particles
    return link == Link.PARTICLE or (is_adverb and tree.heads[token] < token)
