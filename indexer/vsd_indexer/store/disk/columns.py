"""A column of strings, as numbers into their sorted list."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import count

import numpy as np

from vsd_indexer.store.disk.blocks import StoredColumn
from vsd_indexer.support.arrays import numbered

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
    def sorted_from(cls, strings: list[str], numbers: np.ndarray) -> "Coded":
        """From each row's place among some strings, which are in any order and may not all be used."""
        used = cls(strings, numbers).pruned()
        return cls.of(list(used.values))[used.numbers]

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
