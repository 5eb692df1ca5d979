"""A volume: some chunks of parsed text, or else of counts with no text, as columns in one immutable file.

A column is named `level.name`. Each row of a level owns the next few rows of the levels below it, and a column such as
`paragraph.sentence` says how many. So a volume is cut and joined by its chunks, whatever columns the levels have.
"""

from collections.abc import Sequence
from itertools import pairwise
from typing import Any

import numpy as np

from vsd_indexer.parsing import Parse
from vsd_indexer.parsing.tokens import ATTRIBUTES, Tokens
from vsd_indexer.store.disk.columnfiles import ColumnFile, Table
from vsd_indexer.store.disk.columns import Coded
from vsd_indexer.store.texts.postings import DERIVED, STORED
from vsd_indexer.support.arrays import bounds_of, ranges, run_of, sizes_of

# Each level, and the level whose rows own its rows. A paragraph owns a document if it is the document's first.
OWNERS = {
    "paragraph": "chunk",
    "document": "paragraph",
    "metadata": "document",
    "records": "paragraph",
    "grammar": "paragraph",
    "sentence": "paragraph",
    "token": "sentence",
    "count": "chunk",
    "sample": "count",
}
# Types are sorted by these, so the types of one word are neighbours.
TYPE_COLUMNS = tuple(f"type.{name}" for name in ATTRIBUTES)
_SPACES = np.array(["", " "], object)

Columns = dict[str, Any]


class Volume(ColumnFile):
    """A derived column that the file lacks, as a worker's small volume does, is worked out when it is wanted."""

    def bounds(self, level: str) -> np.ndarray:
        """`bounds("token")` is where each sentence's tokens start, and where the last one's end."""
        return self.cached(("bounds", level), lambda: bounds_of(self.numbers(f"{OWNERS[level]}.{level}")))

    def owned(self, level: str, owners: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """`owned("token", sentences)` gives the rows of those sentences' tokens, and how many each sentence has."""
        bounds = self.bounds(level)
        sizes = bounds[owners + 1] - bounds[owners]
        return ranges(bounds[owners], sizes), sizes

    def owners(self, level: str, rows: np.ndarray) -> np.ndarray:
        """`owners("token", tokens)` gives each token's sentence."""
        return run_of(self.bounds(level), rows)

    def starts(self, level: str) -> np.ndarray:
        """Where each paragraph's rows of a level start, and where the last one's end."""
        if level == "paragraph":
            return self.cached(("starts", level), lambda: np.arange(self.rows("paragraph.words") + 1))
        if level == "token":
            return self.cached(("starts", level), lambda: self.bounds(level)[self.bounds("sentence")])
        return self.bounds(level)

    def paragraph_of(self, level: str, rows: np.ndarray) -> np.ndarray:
        return run_of(self.starts(level), rows)

    def first_tokens(self, level: str, rows: np.ndarray) -> np.ndarray:
        """The token of the first word, such as the verb, in some rows of `records` or `grammar`."""
        return self.starts("token")[self.owners(level, rows)] + self.numbers(f"{level}.token", rows)

    def rows_with(self, name: str, values: list[int]) -> np.ndarray:
        """The rows of a column that have any of some sorted numbers."""
        column = self.numbers(name)
        if values[-1] - values[0] >= len(values):
            is_wanted = np.zeros(self.rows(f"{name}.values"), bool)
            is_wanted[values] = True
            return is_wanted.take(column).nonzero()[0]
        first, last = column.dtype.type(values[0]), column.dtype.type(values[-1])
        if name == "type.word":
            return np.arange(column.searchsorted(first), column.searchsorted(last, side="right"))
        return (column == first if first == last else (column >= first) & (column <= last)).nonzero()[0]

    def tokens_of(self, types: np.ndarray) -> np.ndarray:
        """All the tokens of some types, in order, from the postings."""
        bounds = self.cached("postings", lambda: bounds_of(self.numbers("type.tokens")))
        if len(types) and types[-1] - types[0] == len(types) - 1:  # As the types of one word are.
            rows: Any = slice(bounds[types[0]], bounds[types[-1] + 1])
        else:
            rows = ranges(bounds[types], bounds[types + 1] - bounds[types])
        return np.sort(self.numbers("posting.token", rows)).astype(np.int32)

    def attribute(self, name: str, tokens: np.ndarray | slice) -> Coded:
        """Some tokens' `word`, `lemma`, `tag`, `pos` or `morph`."""
        return self.strings(f"type.{name}", self.numbers("token.type", tokens))

    def texts(self, starts: np.ndarray, ends: np.ndarray) -> list[str]:
        """The text of each span of tokens, with the space that follows it, if any."""
        return Spelling(self, starts, ends).texts()

    def lemmas(self, starts: np.ndarray, ends: np.ndarray) -> list[str]:
        """The lemmas of each span of tokens, with spaces between."""
        lemmas = self.attribute("lemma", ranges(starts, ends - starts)).tolist()
        return [" ".join(lemmas[start:end]) for start, end in pairwise(bounds_of(ends - starts).tolist())]

    def tokens(self, paragraphs: np.ndarray) -> Tokens:
        """Some paragraphs, as the parser gave them."""
        firsts = self.starts("token")[paragraphs]
        sizes = self.starts("token")[paragraphs + 1] - firsts
        rows = ranges(firsts, sizes)
        used, types = np.unique(self.numbers("token.type", rows), return_inverse=True)
        attributes = {name: self.strings(f"type.{name}", used).tolist() for name in ATTRIBUTES}
        labels = self.strings("token.dep", rows)
        to_heads, has_space = (self.numbers(f"token.{name}", rows) for name in ("head", "space"))
        return Tokens(attributes, list(labels.values), sizes, types, labels.numbers, to_heads, has_space)

    def parses(self, paragraphs: np.ndarray) -> list[Parse]:
        return self.tokens(paragraphs).parses()

    def selected(self, chunks: np.ndarray) -> Columns:
        """Some chunks, without derived columns. Their types and strings are not pruned until they are `joined`."""
        rows: dict[str, np.ndarray | slice] = {"chunk": chunks, "type": slice(None)}
        for level, owner in OWNERS.items():
            if f"{owner}.{level}" in self:
                rows[level], _ = self.owned(level, rows[owner])  # type: ignore[arg-type]
        return {name: self.read(name, rows[name.partition(".")[0]]) for name in self.names if name not in DERIVED}

    def _stored(self, name: str) -> Any:
        if name in self:
            return super()._stored(name)
        whole = name.removesuffix(".values")
        derived = self.cached(("derived", whole), lambda: DERIVED[whole](self))
        return derived if not isinstance(derived, Coded) else derived.numbers if name == whole else derived.values


class Spelling:
    """The text of some spans of a volume's tokens, one after another. `offsets` has each token's place in it."""

    def __init__(self, volume: Volume, starts: np.ndarray, ends: np.ndarray) -> None:
        self.tokens = ranges(starts, ends - starts)
        self.words = volume.attribute("word", self.tokens).tolist()
        spaces = volume.numbers("token.space", self.tokens)
        self.offsets = bounds_of(sizes_of(self.words) + spaces)
        pieces = 2 * self.words
        pieces[::2] = self.words
        pieces[1::2] = _SPACES.take(spaces).tolist()
        self._text = "".join(pieces)
        self._bounds = bounds_of(ends - starts)
        self._starts = starts

    def texts(self) -> list[str]:
        """Each span's, with the space that follows it, if any."""
        return [self._text[start:end] for start, end in pairwise(self.offsets[self._bounds].tolist())]

    def characters(self, starts: np.ndarray, ends: np.ndarray) -> list[tuple[int, int]]:
        """Given some tokens inside each span, where they start and end in its text."""
        firsts = self._bounds[:-1]
        origins = self.offsets[firsts]
        lasts = firsts + ends - 1 - self._starts
        sizes = sizes_of(list(map(self.words.__getitem__, lasts.tolist())))
        openings = self.offsets[firsts + starts - self._starts] - origins
        return list(zip(openings.tolist(), (self.offsets[lasts] + sizes - origins).tolist(), strict=True))


def pack_for_searching(columns: Columns) -> bytes:
    """A volume with its postings and the other derived columns that are worth storing."""
    table = Table(columns)
    return Table(columns | {name: DERIVED[name](table) for name in STORED if "token.type" in columns}).pack()


def joined(parts: Sequence[Columns]) -> Columns:
    """One volume after another, with no type or string that its rows lack, and none twice."""
    if "token.type" not in parts[0]:
        return _concatenated(parts)
    parts = [_without_unused_types(part) for part in parts]
    first_types = bounds_of([len(part["type.word"]) for part in parts])
    tokens = [part["token.type"] + first for part, first in zip(parts, first_types, strict=False)]
    return with_sorted_types(_concatenated(parts) | {"token.type": np.concatenate(tokens)})


def with_sorted_types(columns: Columns) -> Columns:
    """Sort the types, make equal ones one, and count their tokens."""
    attributes = np.array([columns[name].numbers for name in TYPE_COLUMNS])
    order = np.lexsort(attributes[::-1])
    is_new = np.diff(attributes[:, order], prepend=-1).any(axis=0)
    renumbered = np.empty(len(order), np.int32)
    renumbered[order] = is_new.cumsum() - 1
    tokens = renumbered[columns["token.type"]]
    types = {name: columns[name][order[is_new]] for name in TYPE_COLUMNS}
    return columns | types | {"token.type": tokens, "type.tokens": np.bincount(tokens)}


def _without_unused_types(columns: Columns) -> Columns:
    is_used = np.bincount(columns["token.type"], minlength=len(columns["type.word"])) > 0
    types = {name: columns[name][np.flatnonzero(is_used)] for name in TYPE_COLUMNS}
    return columns | types | {"token.type": (is_used.cumsum() - 1)[columns["token.type"]]}


def _concatenated(parts: Sequence[Columns]) -> Columns:
    return {
        name: (Coded.joined if isinstance(column, Coded) else np.concatenate)([part[name] for part in parts])
        for name, column in parts[0].items()
    }
