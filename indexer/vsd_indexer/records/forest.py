"""Many paragraphs as the rules see them, so that a rule decides its construction for all of them at once.

A rule's test is a *mask*, with a truth value for each token. What it finds is a *pointer*, with the place of another
token for each token, or 0 for none. So `is_participle[heads]` says of each token whether its head is a participle, and
`first_child(of(Link.OBJECT))` points from each verb to its object. Empty tokens part the paragraphs, and one is at 0.

A rule that is rare or that spells a word is a plain function of a `Tree` and one token, which `walk` and `spelt` call.
"""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from functools import cached_property
from typing import NamedTuple, TypeVar

import numpy as np

from vsd_indexer.languages.table import ANY_LANGUAGE, TAGGED_LANGUAGES, Language
from vsd_indexer.parsing.tokens import Tokens
from vsd_indexer.records.columns import Column, Strings
from vsd_indexer.records.hyphens import with_whole_verbs
from vsd_indexer.records.labels import AUXILIARIES, Link, link_of
from vsd_indexer.records.tree import Tree
from vsd_indexer.support.arrays import bounds_of, distinct, grouped, ranges

# How many empty tokens are before each paragraph, and after the last.
GAP = 3
# No real chain of conjuncts or of clauses is 2 to this power long, and a file's heads may run in a circle.
DOUBLINGS = 8
Links = str | tuple[str, ...]
T = TypeVar("T")


class Arcs(NamedTuple):
    """Some pairs of tokens, each with a name, such as a verb, "object" and a noun."""

    firsts: np.ndarray
    names: Column
    seconds: np.ndarray

    @classmethod
    def joined(cls, *parts: "Arcs") -> "Arcs":
        firsts, names, seconds = zip(*parts, strict=True)
        return cls(np.concatenate(firsts), Column.joined(names), np.concatenate(seconds))

    def only(self, rows: np.ndarray | slice) -> "Arcs":
        return Arcs(self.firsts[rows], self.names[rows], self.seconds[rows])

    def spread(self, owners: np.ndarray) -> "Arcs":
        """An arc to a token that some `owners` point to becomes an arc to each token that does."""
        members = np.flatnonzero(owners)
        members = members[owners[members].argsort(kind="stable")]
        starts, ends = (owners[members].searchsorted(self.seconds, side) for side in ("left", "right"))
        sizes = np.maximum(ends - starts, 1)
        spread = self.only(np.arange(len(sizes)).repeat(sizes))
        spread.seconds[(ends > starts).repeat(sizes)] = members[ranges(starts, ends - starts)]
        return spread


class Forest:
    """`firsts` has the place of each paragraph's first token."""

    def __init__(self, tokens: Tokens, language: Language, strings: Strings) -> None:
        self.language = language
        self.strings = strings
        self.firsts = bounds_of(tokens.sizes + GAP)[:-1] + GAP
        self._tokens = tokens = _with_gaps(tokens, self.firsts)
        self.types = tokens.types
        self.places = np.arange(len(tokens.types))
        self.heads = self.places + tokens.to_heads
        self.has_space = tokens.has_space
        self.is_root = tokens.to_heads == 0
        self.is_after_head = tokens.to_heads < 0

        attributes = tokens.attributes
        self.lower = strings.column(list(map(str.lower, attributes["word"])))[self.types]
        self.lower_lemmas = strings.column(list(map(str.lower, attributes["lemma"])))[self.types]
        self.words, self.lemmas, self.tags, self.pos, self.morphs = (
            strings.column(attributes[name])[self.types] for name in ("word", "lemma", "tag", "pos", "morph")
        )
        self.labels = strings.column(tokens.label_names)[tokens.labels]
        self.links = strings.column(list(map(link_of, tokens.label_names)))[tokens.labels]
        self._parents: dict[Links, np.ndarray] = {}
        self._spellings: dict[str, np.ndarray] = {}

    @cached_property
    def tree(self) -> Tree:
        (whole,) = replace(self._tokens, sizes=np.array([len(self.places)])).parses()
        return Tree(whole, self.language, self.lower.tolist(), self.links.tolist())

    def of(self, links: Links) -> np.ndarray:
        """Whether each token is such a dependent of another."""
        return self.links.among(links) & ~self.is_root

    def has(self, links: Links) -> np.ndarray:
        """Whether each token has such a dependent."""
        if links not in self._parents:
            self._parents[links] = self.has_child(self.links.among(links))
        return self._parents[links]

    def has_child(self, mask: np.ndarray) -> np.ndarray:
        return self.mask(self.heads[np.flatnonzero(mask & ~self.is_root)])

    def mask(self, tokens: np.ndarray | list[int]) -> np.ndarray:
        mask = np.zeros(len(self.places), bool)
        mask[tokens] = True
        return mask

    def first_child(self, mask: np.ndarray) -> np.ndarray:
        children = np.flatnonzero(mask & ~self.is_root)
        return self.pointer(self.heads[children], children)

    def last_child(self, mask: np.ndarray) -> np.ndarray:
        children = np.flatnonzero(mask & ~self.is_root)[::-1]
        return self.pointer(self.heads[children], children)

    def pointer(self, origins: np.ndarray, targets: np.ndarray) -> np.ndarray:
        """From some tokens to others. Of several from one token, the first holds."""
        pointer = np.zeros(len(self.places), np.intp)
        pointer[origins[::-1]] = targets[::-1]  # NumPy assigns the last of several values.
        return pointer

    def follow(self, goes_on: np.ndarray, pointer: np.ndarray) -> np.ndarray:
        """Where each token leads if it takes the pointer for as long as it `goes_on`."""
        moving = np.flatnonzero(goes_on)
        ends = self.places.copy()
        ends[moving] = pointer[moving]
        for _ in range(DOUBLINGS):
            if not len(moving := moving[goes_on[ends[moving]]]):
                break
            ends[moving] = ends[ends[moving]]
        return ends

    def next_such(self, mask: np.ndarray, tokens: np.ndarray) -> np.ndarray:
        """The first token of the mask that is at or after each of some tokens, or else the last of all."""
        found = np.append(np.flatnonzero(mask), len(mask) - 1)
        return found[found.searchsorted(tokens)]

    def opens_pair(self, pairs: Iterable[Iterable[str]]) -> np.ndarray:
        """Whether each word and the next are one of some pairs."""
        numbers = self.strings.numbers
        known = [[numbers.get(word, -1) for word in pair] for pair in pairs]
        lower = self.lower.numbers
        opens = np.zeros(len(lower), bool)
        for first, second in (pair for pair in known if min(pair, default=-1) > 0):
            tokens = np.flatnonzero(lower == first)
            opens[tokens[lower[tokens + 1] == second]] = True
        return opens

    def arcs(self, mask: np.ndarray, firsts: np.ndarray, names: Column | str, seconds: np.ndarray) -> Arcs:
        """One for each token of the mask."""
        rows = np.flatnonzero(mask)
        names = Column(self.strings, np.broadcast_to(self.strings.numbers_of(names), mask.shape)[rows])
        return Arcs(firsts[rows], names, seconds[rows])

    def walk(self, rule: Callable[["Forest", int], bool], mask: np.ndarray) -> np.ndarray:
        """Those tokens of the mask that a rule holds of."""
        return self.mask([token for token in np.flatnonzero(mask).tolist() if rule(self, token)])

    def spelt(self, rule: Callable[[Tree, int], str | None], tokens: np.ndarray, is_plain: np.ndarray) -> Column:
        """What a rule makes of some tokens. Of those whose neighbours do not matter to it, it sees one of each type."""
        type_count = len(self._tokens.attributes["word"])
        name = rule.__qualname__  # A method as the key would keep its object, and so this forest, in a cycle.
        if name not in self._spellings:
            self._spellings[name] = np.full(type_count + len(self.places), -1)
        known = self._spellings[name]
        keys = np.where(is_plain[tokens], self.types[tokens], type_count + tokens)
        examples = np.empty_like(known)
        examples[keys] = tokens
        new = distinct(keys[known[keys] < 0])
        known[new] = self.strings.column([rule(self.tree, token) or "" for token in examples[new].tolist()]).numbers
        return Column(self.strings, known[keys])

    @cached_property
    def first_conjuncts(self) -> np.ndarray:
        """The first of the words that each token is coordinated with, or else the token itself."""
        return self.follow(self.of((Link.CONJUNCT, Link.CONJUNCTION)), self.heads)

    @cached_property
    def coordinations(self) -> np.ndarray:
        """From each conjunct to the first, and from that to itself. An arc to the first is `spread` by this."""
        is_conjunct = self.of(Link.CONJUNCT)
        is_conjunct[self.first_conjuncts[is_conjunct]] = True
        return self.first_conjuncts * is_conjunct

    @cached_property
    def earlier_conjuncts(self) -> np.ndarray:
        """Each token's head. In German a conjunct hangs on its conjunction, which is passed over."""
        return np.where(self.links.among(Link.CONJUNCTION)[self.heads], self.heads[self.heads], self.heads)

    @cached_property
    def is_by_hyphen(self) -> np.ndarray:
        return before(self.lower.among("-")) | after(self.lower.among("-"))

    @cached_property
    def is_auxiliary(self) -> np.ndarray:
        is_by_tag = self.tags.among(self.language.modal_tags) | (self.pos.among("AUX") & self.has(Link.GOVERNED_VERB))
        return self.links.among(AUXILIARIES) | is_by_tag

    @cached_property
    def is_participle(self) -> np.ndarray:
        """Whether a verb has the form that a passive takes."""
        feature = self.language.participle_feature
        is_by_features = self.morphs.where(lambda morph: feature and feature in morph and "Tense=Pres" not in morph)
        return is_by_features | self.tags.among(self.language.participle_tags)

    @cached_property
    def is_gerund(self) -> np.ndarray:
        """Whether a verb is a gerund or a present participle."""
        is_present_participle = self.morphs.where(lambda morph: "VerbForm=Part" in morph and "Tense=Pres" in morph)
        return is_present_participle | self.morphs.having("VerbForm=Ger") | self.tags.among(self.language.gerund_tags)

    @cached_property
    def is_finite(self) -> np.ndarray:
        """Whether a verb, or an auxiliary of it, has a tense."""
        has_tense = self.tags.among(self.language.finite_tags) | self.morphs.having("VerbForm=Fin")
        return has_tense | self.has_child(has_tense & self.links.among(AUXILIARIES))

    @cached_property
    def is_infinitive(self) -> np.ndarray:
        """Whether a verb has the infinitive's marker, such as "to"."""
        is_marker = self.lower.among(self.language.infinitive_markers)
        return self.has_child(is_marker & self.links.among((*AUXILIARIES, Link.MARKER)))


def before(values: np.ndarray, distance: int = 1) -> np.ndarray:
    """For each token, the value of the one before it."""
    return np.concatenate([values[:distance], values[:-distance]])


def after(values: np.ndarray, distance: int = 1) -> np.ndarray:
    """For each token, the value of the one after it."""
    return np.concatenate([values[distance:], values[-distance:]])


def dispatched(is_waiting: np.ndarray, rules: Iterable[tuple[np.ndarray, T]]) -> Iterator[tuple[T, np.ndarray]]:
    """Each rule with its tokens. A token goes to the first rule whose mask has it."""
    for applies, rule in rules:
        if len(tokens := np.flatnonzero(is_waiting & applies)):
            yield rule, tokens
            is_waiting = is_waiting & ~applies


def forests(tokens: Tokens, strings: Strings) -> Iterator[tuple[np.ndarray, Forest]]:
    """The numbers of some paragraphs that have one language, and their forest, with "re-elected" made one word."""
    paragraphs = np.arange(len(tokens.sizes)).repeat(tokens.sizes)

    def has(mask: np.ndarray) -> np.ndarray:
        return np.bincount(paragraphs[mask], minlength=len(tokens.sizes)) > 0

    def among(attribute: str, wanted: Iterable[str]) -> np.ndarray:
        return np.fromiter(map(frozenset(wanted).__contains__, tokens.attributes[attribute]), bool)[tokens.types]

    languages = [*TAGGED_LANGUAGES, ANY_LANGUAGE]
    is_in = [*(has(among("tag", it.verb_tags)) for it in TAGGED_LANGUAGES), has(paragraphs >= 0)]
    is_verb = among("pos", ["VERB"])
    prefixes = {spelt(it) for it in ANY_LANGUAGE.verb_prefixes for spelt in (str.lower, str.title, str.upper)}
    may_be_one_verb = before(is_verb) | (before(among("word", prefixes)) & after(is_verb))
    needs_mending = has(among("word", ["-"]) & ~tokens.has_space & may_be_one_verb)
    for kind, own in grouped(2 * np.argmax(is_in, axis=0) + needs_mending):
        language = languages[kind // 2]
        selected = tokens if len(own) == len(tokens.sizes) else tokens.selected(own)
        if needs_mending[own[0]]:
            selected = Tokens.of([with_whole_verbs(parse, language) for parse in selected.parses()])
        yield own, Forest(selected, language, strings)


def _with_gaps(tokens: Tokens, firsts: np.ndarray) -> Tokens:
    """A gap is of a new last type and label, which are empty. A space follows it, and each paragraph."""
    places = ranges(firsts, tokens.sizes)

    def padded(values: np.ndarray, of_gap: int) -> np.ndarray:
        whole = np.full(len(places) + GAP * (len(firsts) + 1), of_gap, bool if values.dtype == bool else np.intp)
        whole[places] = values
        return whole

    has_space = padded(tokens.has_space, True)
    has_space[firsts + tokens.sizes - 1] = True
    return Tokens(
        {name: [*strings, ""] for name, strings in tokens.attributes.items()},
        [*tokens.label_names, ""],
        tokens.sizes,
        padded(tokens.types, len(tokens.attributes["word"])),
        padded(tokens.labels, len(tokens.label_names)),
        padded(tokens.to_heads, 0),
        has_space,
    )
