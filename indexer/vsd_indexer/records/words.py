"""Tokens as records spell them, and the words that say what a noun phrase is about."""

from functools import cached_property

import numpy as np

from vsd_indexer.records.columns import Column
from vsd_indexer.records.forest import Arcs, Forest, after, before
from vsd_indexer.records.hyphens import hyphenated
from vsd_indexer.records.labels import Link
from vsd_indexer.records.nouns import name_tokens, noun_lemma
from vsd_indexer.records.phrases import Phrases
from vsd_indexer.records.record import is_word
from vsd_indexer.records.tree import Tree
from vsd_indexer.records.verbs import particles_of, verb_lemma

# As in "half of the thousands of women".
MOST_QUANTITIES = 3


class Words:
    """`particles` points from each verb to its particle."""

    def __init__(self, forest: Forest, phrases: Phrases) -> None:
        self._forest = forest
        self._phrases = phrases
        self.particles = particles_of(forest)
        self.is_particle = (self.particles[forest.heads] == forest.places) & ~forest.is_root

    def verbs(self, tokens: np.ndarray) -> Column:
        forest = self._forest
        is_unusual = forest.is_by_hyphen | forest.lower.among(tuple(forest.language.transitive_forms))
        return forest.spelt(self._verb, tokens, is_plain=~is_unusual & (self.particles == 0))

    def nouns(self, tokens: np.ndarray) -> Column:
        return self._forest.spelt(noun_lemma, tokens, self._is_plain_noun)

    def modifiers(self, tokens: np.ndarray) -> Column:
        """An adjective's lemma, or the form of an adverb or a participle."""
        return self._forest.spelt(_modifier, tokens, is_plain=~self._forest.is_by_hyphen)

    def to_heads(self, arcs: Arcs) -> Arcs:
        """An arc to "thousands" in "thousands of women" goes to "women" instead, and one to a name to its last word."""
        forest = self._forest
        is_quantity = forest.mask(self._quantities[self._quantities > 0])
        for _ in range(MOST_QUANTITIES):
            if is_quantity[arcs.seconds].any():
                arcs = arcs.spread(self._quantities)
        tokens = arcs.seconds.copy()
        rows = np.flatnonzero(self._may_go_on[tokens])
        tokens[rows] = [name_tokens(forest.tree, token)[-1] for token in tokens[rows].tolist()]
        return arcs._replace(seconds=tokens)

    def _verb(self, tree: Tree, verb: int) -> str:
        lemma = verb_lemma(tree, verb, self.particles.item(verb) or None)
        return lemma if is_word(lemma) else ""

    @cached_property
    def _is_joinable(self) -> np.ndarray:
        """Whether a token may be a word of a name, or join two."""
        forest = self._forest
        is_name = forest.pos.among("PROPN") | forest.tags.among(forest.language.name_tags)
        is_adjective = forest.pos.among("ADJ") & before(forest.lower.among(forest.language.articles))
        return is_name | is_adjective | forest.lower.among(("-", "&"))

    @cached_property
    def _may_go_on(self) -> np.ndarray:
        """Whether a token is of a name whose last word may be another."""
        forest = self._forest
        return forest.pos.among("PROPN") & (after(self._is_joinable) | self._is_suffix)

    @cached_property
    def _is_suffix(self) -> np.ndarray:
        suffixes = self._forest.language.name_suffixes
        names = np.flatnonzero(self._forest.pos.among("PROPN"))
        return self._forest.mask(names[self._forest.lower[names].where(lambda it: it.replace(".", "") in suffixes)])

    @cached_property
    def _is_plain_noun(self) -> np.ndarray:
        """Whether `noun_lemma` would look at nothing but the token: "taxes", "them", or a name that stands alone."""
        forest = self._forest
        language = forest.language
        is_small = forest.words.numbers == forest.lower.numbers
        is_common = forest.pos.among("NOUN") & (is_small | (not language.capitalises_only_names))
        is_beside_name = before(self._is_joinable) | after(self._is_joinable) | self._is_suffix
        is_determined = forest.has((Link.DETERMINER, Link.POSSESSOR)) | forest.lower.among(language.institutions)
        is_lone_name = forest.pos.among("PROPN") & ~is_beside_name & ~is_determined
        is_other = ~forest.pos.among(("NOUN", "PROPN")) & ~forest.tags.among(language.mistaken_noun_tags)
        return (is_common | is_lone_name | is_other) & ~forest.is_by_hyphen & ~forest.lower.among(language.false_nouns)

    @cached_property
    def _quantities(self) -> np.ndarray:
        """From the "women" of "a number of women" to its "number", and from the "May" of "5 May" to its day."""
        forest = self._forest
        language = forest.language
        is_number = forest.pos.among("NUM")
        is_beside_day = is_number[forest.heads] & (abs(forest.heads - forest.places) == 1)
        is_month = forest.lower.among(language.months) & is_beside_day
        # "The number of women" is about the number.
        is_indefinite = forest.lower.among(language.indefinite_articles)
        is_definite = forest.has_child(forest.links.among(Link.DETERMINER) & ~is_indefinite)
        counts = (is_number | forest.lower.among(language.quantities)) & ~forest.pos.among("PROPN")
        counts &= ~(forest.lower.among(language.indefinite_quantities) & is_definite) & ~forest.has_child(is_month)
        quantities, prepositions, nouns = self._phrases.following
        is_counted = counts[quantities] & prepositions.among(language.partitive) & (nouns > quantities)
        return np.where(is_month, forest.heads, forest.pointer(nouns[is_counted], quantities[is_counted]))


def _modifier(tree: Tree, token: int) -> str | None:
    forms = tree.lemmas if tree.pos[token] == "ADJ" else tree.words
    word = hyphenated(tree.parse, token, forms[token])
    return word.lower() if is_word(word) else None
