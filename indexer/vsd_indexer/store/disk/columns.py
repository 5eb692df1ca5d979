"""Columns of numbers and of strings, and the few operations on them that everything else is made of."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterator, Sequence, Sized
from dataclasses import dataclass
from itertools import count, pairwise

import numpy as np

from vsd_indexer.store.disk.blocks import StoredColumn

# Sorts after any character of a word.
LAST_CHARACTER = "\U0010ffff"


@dataclass(frozen=True)
class Coded:
    """A column of strings: its distinct `values`, in alphabetical order whatever their case, and each row's number."""

    values: list[str] | StoredColumn
    numbers: np.ndarray

    @classmethod
    def of(cls, strings: Sequence[str]) -> "Coded":
        numbering: dict[str, int] = defaultdict(count().__next__)
        numbers = numbered(strings, numbering)
        return cls.ordered(numbering, numbers)

    @classmethod
    def ordered(cls, numbering: dict[str, int], numbers: np.ndarray) -> "Coded":
        """From distinct strings that are numbered in any order."""
        values = sorted(sorted(numbering), key=str.lower)
        return cls(values, numbered(values, numbering).argsort().astype(np.int32)[numbers])

    @classmethod
    def joined(cls, parts: Sequence["Coded"]) -> "Coded":
        """One column after another. Values that no row has are dropped."""
        if len(parts) == 1:
            return parts[0].pruned()
        # Values are numbered as they come, and only the distinct ones are sorted.
        numbering: dict[str, int] = defaultdict(count().__next__)
        columns = [numbered(list(part.values), numbering)[part.numbers] for part in map(cls.pruned, parts)]
        return cls.ordered(numbering, np.concatenate([np.empty(0, np.int32), *columns]))

    def pruned(self) -> "Coded":
        """Without the values that no row has."""
        renumbered = np.zeros(len(self.values), np.int32)
        renumbered[self.numbers] = 1
        used = np.flatnonzero(renumbered)
        renumbered[used] = np.arange(len(used))
        return Coded(self.values_at(used), renumbered.take(self.numbers))

    def __len__(self) -> int:
        return len(self.numbers)

    def __getitem__(self, rows: np.ndarray | slice) -> "Coded":
        return Coded(self.values, self.numbers[rows])

    def tolist(self) -> list[str]:
        return self.values_at(self.numbers)

    def values_at(self, numbers: np.ndarray) -> list[str]:
        if isinstance(self.values, StoredColumn):
            return self.values[numbers].tolist()
        return list(map(self.values.__getitem__, numbers.tolist()))

    def starting_with(self, prefix: str) -> range:
        """The numbers of the values that begin with a prefix, in any case."""
        first = bisect_left(self.values, prefix.lower(), key=str.lower)
        return range(first, bisect_left(self.values, prefix.lower() + LAST_CHARACTER, first, key=str.lower))

    def spelt(self, value: str) -> range:
        """The numbers of the values that equal a string, in any case."""
        lower = value.lower()
        first = end = bisect_left(self.values, lower, key=str.lower)
        while end < len(self.values) and self.values[end].lower() == lower:
            end += 1
        return range(first, end)

    def number(self, value: str) -> int | None:
        return next((number for number in self.spelt(value) if self.values[number] == value), None)

    def rows_of(self, value: str) -> np.ndarray:
        number = self.number(value)
        return np.empty(0, int) if number is None else np.flatnonzero(self.numbers == number)


Column = np.ndarray | Coded


def numbered(strings: Sequence[str], numbering: dict[str, int]) -> np.ndarray:
    return np.fromiter(map(numbering.__getitem__, strings), np.int32, len(strings))


def sizes_of(collections: Sequence[Sized]) -> np.ndarray:
    return np.fromiter(map(len, collections), np.int64, len(collections))


def bounds_of(sizes: np.ndarray | Sequence[int]) -> np.ndarray:
    """Where each of some runs starts, and where the last ends: sizes 2, 0, 3 give 0, 2, 2, 5."""
    bounds = np.zeros(len(sizes) + 1, np.int64)
    bounds[1:] = sizes
    return bounds.cumsum(out=bounds)


def ranges(starts: np.ndarray, sizes: np.ndarray) -> np.ndarray:
    """Runs of whole numbers, one after another: starts 5, 9 and sizes 2, 3 give 5, 6, 9, 10, 11."""
    bounds = bounds_of(sizes)
    numbers = np.arange(bounds[-1])
    numbers += (starts - bounds[:-1]).repeat(sizes)
    return numbers


def run_of(bounds: np.ndarray, positions: np.ndarray) -> np.ndarray:
    """The number of the run that holds each position, given the runs' bounds."""
    return bounds.searchsorted(positions, side="right") - 1


def run_starts(ordered: np.ndarray) -> np.ndarray:
    """Where each run of equal values starts: 4, 4, 7 gives 0, 2."""
    is_new = np.empty(len(ordered), bool)
    is_new[:1] = True
    is_new[1:] = ordered[1:] != ordered[:-1]
    return is_new.nonzero()[0]


def distinct(numbers: np.ndarray) -> np.ndarray:
    """In order. NumPy's `unique` hashes first, which is many times slower."""
    ordered = np.sort(numbers)
    return ordered[run_starts(ordered)]


def matches(ordered: np.ndarray, wanted: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Each pair of equal numbers, as a place in `wanted` and one in `ordered`."""
    starts = ordered.searchsorted(wanted)
    sizes = ordered.searchsorted(wanted, side="right") - starts
    return np.arange(len(wanted)).repeat(sizes), ranges(starts, sizes)


def is_among(numbers: np.ndarray, ordered: np.ndarray) -> np.ndarray:
    """As NumPy's `isin`, without sorting or copying either."""
    if not len(ordered):
        return np.zeros(len(numbers), bool)
    return ordered.take(ordered.searchsorted(numbers), mode="clip") == numbers


def grouped(groups: np.ndarray) -> Iterator[tuple[int, np.ndarray]]:
    """Each distinct number, lowest first, with the places where it stands."""
    order = groups.argsort(kind="stable")
    for start, end in pairwise([*run_starts(groups[order]).tolist(), len(order)]):
        yield groups.item(order[start]), order[start:end]
