"""A parse as the rules that look at one token see it: each word's dependents by kind, whatever the parser's labels."""

from functools import cached_property

import numpy as np

from vsd_indexer.languages.table import Language
from vsd_indexer.parsing import Parse
from vsd_indexer.records.labels import link_of
from vsd_indexer.support.arrays import bounds_of

NOUNS = ("NOUN", "PROPN")
_MARGIN = ("",) * 4


class Tree:
    """Tokens are given by their places in the parse.

    `lower` has the words in small letters, and then empty ones, so that a rule may look a little past either end.
    `names` remembers the names that have been found, by token.
    """

    def __init__(
        self, parse: Parse, language: Language, lower: list[str] | None = None, links: list[str] | None = None
    ) -> None:
        self.language = language
        self.parse = parse
        self.words, self.lemmas = parse.words, parse.lemmas
        self.pos, self.tags, self.morphs = parse.pos, parse.tags, parse.morphs
        self.heads, self.labels = parse.heads, parse.labels
        self.links = links or list(map(link_of, parse.labels))
        self.lower = lower or [*map(str.lower, parse.words), *_MARGIN]
        self.names: dict[int, range] = {}

    def children(self, token: int) -> list[int]:
        children, bounds = self._by_head
        return children[bounds[token] : bounds[token + 1]].tolist()

    def dependents(self, token: int, *links: str) -> list[int]:
        """A token's children of some kinds."""
        return [child for child in self.children(token) if self.links[child] in links]

    @cached_property
    def extents(self) -> list[tuple[int, int]]:
        """The first and the last token of all that hangs on each."""
        downwards = [token for token, head in enumerate(self.heads) if head == token]
        for token in downwards:
            downwards += self.children(token)
        firsts = list(range(len(self.heads)))
        lasts = list(firsts)
        for token in reversed(downwards):
            head = self.heads[token]
            if firsts[token] < firsts[head]:
                firsts[head] = firsts[token]
            if lasts[token] > lasts[head]:
                lasts[head] = lasts[token]
        return list(zip(firsts, lasts, strict=True))

    @cached_property
    def _by_head(self) -> tuple[memoryview, memoryview]:
        """Views are as quick to read as lists, and far quicker to make."""
        heads = np.fromiter(self.heads, np.intp, len(self.heads))
        children = np.flatnonzero(heads != np.arange(len(heads)))
        bounds = bounds_of(np.bincount(heads[children], minlength=len(heads)))
        return children[heads[children].argsort(kind="stable")].data, bounds.data
