"""The parses of many paragraphs in arrays, which is how they go from the parser through the rules to a volume."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import chain, count, pairwise
from typing import Any

import numpy as np

from vsd_indexer.parsing.parse import Parse
from vsd_indexer.support.arrays import bounds_of, numbered, ranges, sizes_of

ATTRIBUTES = ("word", "lemma", "tag", "pos", "morph")


@dataclass(frozen=True)
class Tokens:
    """A type is a combination of the `ATTRIBUTES`, and `attributes` has each one's string for each type.

    `sizes` has each paragraph's number of tokens. The other arrays have a row for each token: its type, its place in
    `label_names`, the distance to its head, and whether a space follows it.
    """

    attributes: dict[str, list[str]]
    label_names: list[str]
    sizes: np.ndarray
    types: np.ndarray
    labels: np.ndarray
    to_heads: np.ndarray
    has_space: np.ndarray

    @classmethod
    def of(cls, parses: Sequence[Parse]) -> "Tokens":
        sizes = sizes_of([parse.words for parse in parses])
        type_numbers: dict[tuple[str, ...], int] = defaultdict(count().__next__)
        rows = (zip(it.words, it.lemmas, it.tags, it.pos, it.morphs, strict=True) for it in parses)
        types = np.fromiter(map(type_numbers.__getitem__, chain.from_iterable(rows)), np.intp)
        attributes = {name: [row[place] for row in type_numbers] for place, name in enumerate(ATTRIBUTES)}
        label_numbers: dict[str, int] = defaultdict(count().__next__)
        labels = numbered([label for parse in parses for label in parse.labels], label_numbers)
        heads = np.fromiter(chain.from_iterable(parse.heads for parse in parses), np.intp)
        starts = np.fromiter(chain.from_iterable(parse.starts for parse in parses), np.intp)
        has_space = np.roll(starts, -1) > starts + sizes_of(attributes["word"])[types]
        has_space[sizes[sizes > 0].cumsum() - 1] = False
        to_heads = heads - ranges(np.zeros_like(sizes), sizes)
        return cls(attributes, list(label_numbers), sizes, types, labels, to_heads, has_space)

    def selected(self, paragraphs: np.ndarray) -> "Tokens":
        """Some paragraphs, in the order given, with only the types that they have."""
        sizes = self.sizes[paragraphs]
        rows = ranges(bounds_of(self.sizes)[paragraphs], sizes)
        is_used = np.bincount(self.types[rows]) > 0
        used = np.flatnonzero(is_used).tolist()
        return replace(
            self,
            attributes={name: list(map(strings.__getitem__, used)) for name, strings in self.attributes.items()},
            sizes=sizes,
            types=(is_used.cumsum() - 1)[self.types[rows]],
            labels=self.labels[rows],
            to_heads=self.to_heads[rows],
            has_space=self.has_space[rows],
        )

    def parses(self) -> list[Parse]:
        words, lemmas, tags, pos, morphs = (_taken(self.attributes[name], self.types) for name in ATTRIBUTES)
        spelt = self.attributes["word"] + [f"{word} " for word in self.attributes["word"]]
        spellings = self.types + self.has_space * len(self.attributes["word"])
        text = "".join(_taken(spelt, spellings))
        offsets = bounds_of(sizes_of(spelt)[spellings])

        bounds = bounds_of(self.sizes)
        firsts = bounds[:-1].repeat(self.sizes)
        starts = (offsets[:-1] - offsets[firsts]).tolist()
        heads = (np.arange(len(firsts)) - firsts + self.to_heads).tolist()
        columns: list[Any] = [words, starts, lemmas, pos, tags, morphs, heads, _taken(self.label_names, self.labels)]
        if len(self.sizes) == 1:
            return [Parse(text, *columns)]
        texts = (text[start:end] for start, end in pairwise(offsets[bounds].tolist()))
        spans = (slice(first, end) for first, end in pairwise(bounds.tolist()))
        return [Parse(own, *[column[span] for column in columns]) for own, span in zip(texts, spans, strict=True)]


def _taken(strings: list[str], numbers: np.ndarray) -> list[str]:
    return np.fromiter(strings, object, len(strings)).take(numbers).tolist()
