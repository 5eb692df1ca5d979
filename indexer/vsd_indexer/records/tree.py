"""A parse as the rules see it: each word's dependents by kind, whatever the parser's labels."""

from functools import cached_property
from itertools import compress, count

from vsd_indexer.languages.table import language_of_tags
from vsd_indexer.parsing import Parse
from vsd_indexer.records.hyphens import with_whole_verbs
from vsd_indexer.records.labels import AUXILIARIES, Link, link_of

NOUNS = ("NOUN", "PROPN")
_COORDINATED = frozenset({Link.CONJUNCT, Link.CONJUNCTION})
_MARGIN = ("",) * 4


class Tree:
    """Tokens are given by their places in the parse. `children` has only those whose link is not `Link.OTHER`.

    `lower` has the words in small letters, and then empty ones, so that a rule may look a little past either end.
    `names` remembers the names that have been found, by token.
    """

    def __init__(self, parse: Parse) -> None:
        self.language = language_of_tags(parse.tags)
        self.parse = parse = with_whole_verbs(parse, self.language)
        self.words, self.lemmas = parse.words, parse.lemmas
        self.pos, self.tags, self.morphs = parse.pos, parse.tags, parse.morphs
        self.heads, self.labels = parse.heads, parse.labels
        self.links = list(map(link_of, parse.labels))
        self.lower = [*map(str.lower, parse.words), *_MARGIN]
        self.names: dict[int, range] = {}
        self.children: dict[int, list[int]] = {}
        for token in compress(count(), self.links):
            if (head := parse.heads[token]) != token:
                self.children.setdefault(head, []).append(token)

    @cached_property
    def all_children(self) -> list[list[int]]:
        """Each token's, whatever their links."""
        children: list[list[int]] = [[] for _ in self.heads]
        for token, head in enumerate(self.heads):
            if head != token:
                children[head].append(token)
        return children

    @cached_property
    def extents(self) -> list[tuple[int, int]]:
        """The first and the last token of all that hangs on each."""
        downwards = [token for token, head in enumerate(self.heads) if head == token]
        for token in downwards:
            downwards += self.all_children[token]
        firsts = list(range(len(self.heads)))
        lasts = list(firsts)
        for token in reversed(downwards):
            head = self.heads[token]
            if firsts[token] < firsts[head]:
                firsts[head] = firsts[token]
            if lasts[token] > lasts[head]:
                lasts[head] = lasts[token]
        return list(zip(firsts, lasts, strict=True))

    def dependents(self, token: int, link: str) -> list[int]:
        """A token's children of one kind."""
        return [child for child in self.children.get(token, ()) if self.links[child] == link]

    def has(self, token: int, link: str) -> bool:
        """Whether a token has a child of some kind."""
        for child in self.children.get(token, ()):  # noqa: SIM110  `any` takes three times as long.
            if self.links[child] == link:
                return True
        return False

    def conjuncts(self, first: int) -> list[int]:
        """A token, and those coordinated with it."""
        found = [first]
        if first not in self.children:
            return found
        links = self.links
        for token in found:
            for child in self.children.get(token, ()):
                if links[child] in _COORDINATED and child != first:
                    found.append(child)
        return found if len(found) == 1 else [token for token in found if links[token] != Link.CONJUNCTION]

    def first_conjunct(self, token: int) -> int:
        """The first of the words that a token is coordinated with, or else the token itself."""
        while self.links[token] == Link.CONJUNCT and self.heads[token] < token:
            token = self.heads[token]
        return token

    def is_auxiliary(self, token: int) -> bool:
        if self.links[token] in AUXILIARIES or self.tags[token] in self.language.modal_tags:
            return True
        return self.pos[token] == "AUX" and self.has(token, Link.GOVERNED_VERB)

    def is_participle(self, token: int) -> bool:
        """Whether a verb has the form that a passive takes."""
        if self.tags[token] in self.language.participle_tags:
            return True
        feature = self.language.participle_feature
        morph = self.morphs[token]
        return feature != "" and feature in morph and "Tense=Pres" not in morph

    def is_gerund(self, token: int) -> bool:
        """Whether a verb is a gerund or a present participle."""
        morph = self.morphs[token]
        is_by_features = "VerbForm=Ger" in morph or ("VerbForm=Part" in morph and "Tense=Pres" in morph)
        return is_by_features or self.tags[token] in self.language.gerund_tags

    def is_finite(self, verb: int) -> bool:
        """Whether a verb, or an auxiliary of it, has a tense."""
        for token in (verb, *self.children.get(verb, ())):
            is_own = token == verb or self.links[token] in AUXILIARIES
            if is_own and (self.tags[token] in self.language.finite_tags or "VerbForm=Fin" in self.morphs[token]):
                return True
        return False

    def is_infinitive(self, verb: int) -> bool:
        """Whether a verb has the infinitive's marker, such as "to"."""
        markers = self.dependents(verb, Link.AUXILIARY) + self.dependents(verb, Link.MARKER)
        return any(self.lower[marker] in self.language.infinitive_markers for marker in markers)

    def is_relative_pronoun(self, token: int) -> bool:
        return self.lower[token] in self.language.relative_pronouns or "Rel" in self.morphs[token]
