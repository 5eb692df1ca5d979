"""What the rules are written in: a string for each of many tokens, and choosing between cases for all at once."""

from collections import defaultdict
from collections.abc import Callable, Collection, Mapping, Sequence
from itertools import count, islice
from typing import Any

import numpy as np

from vsd_indexer.support.arrays import numbered


class Strings:
    """Numbers strings as they come. The empty one is 0, and stands for none."""

    def __init__(self) -> None:
        self.numbers: dict[str, int] = defaultdict(count(1).__next__, {"": 0})
        self._values = np.empty(0, object)

    @property
    def values(self) -> np.ndarray:
        if len(self._values) < len(self.numbers):
            self._values = np.append(self._values, np.fromiter(islice(self.numbers, len(self._values), None), object))
        return self._values

    def column(self, strings: Sequence[str]) -> "Column":
        return Column(self, numbered(strings, self.numbers).astype(np.intp))

    def repeated(self, string: str, rows: int) -> "Column":
        return Column(self, np.full(rows, self.numbers[string]))

    def choose(self, *cases: tuple[np.ndarray, "Column | str"], otherwise: "Column | str" = "") -> "Column":
        """For each row, the string of the first case that holds."""
        numbers = [(holds, self.numbers_of(value)) for holds, value in cases]
        return Column(self, choose(*numbers, otherwise=self.numbers_of(otherwise)))

    def numbers_of(self, value: "Column | str") -> Any:
        return self.numbers[value] if isinstance(value, str) else value.numbers


class Column:
    """A string for each row. A test gives a truth value for each row, and is worked out once for each string."""

    def __init__(self, strings: Strings, numbers: np.ndarray) -> None:
        self.strings = strings
        self.numbers = numbers
        self._masks: dict[object, np.ndarray] = {}

    @classmethod
    def joined(cls, parts: Sequence["Column"]) -> "Column":
        return cls(parts[0].strings, np.concatenate([part.numbers for part in parts]))

    def __getitem__(self, rows: np.ndarray | slice) -> "Column":
        return Column(self.strings, self.numbers[rows])

    @property
    def is_given(self) -> np.ndarray:
        return self.numbers > 0

    def among(self, wanted: str | tuple[str, ...] | frozenset[str]) -> np.ndarray:
        if wanted not in self._masks:
            self._masks[wanted] = mask = self._among(wanted)
            mask.flags.writeable = False
        return self._masks[wanted]

    def where(self, test: Callable[[str], object]) -> np.ndarray:
        return self._among(list(filter(test, self._distinct())))

    def having(self, part: str) -> np.ndarray:
        return self._among([value for value in self._distinct() if part in value])

    def map(self, function: Callable[[str], str | None]) -> "Column":
        return self.looked_up({value: function(value) or "" for value in self._distinct()})

    def map_with(self, other: "Column", function: Callable[[str, str], str | None]) -> "Column":
        size = len(self.strings.numbers)
        pairs, rows = np.unique(self.numbers * size + other.numbers, return_inverse=True)
        firsts, seconds = (Column(self.strings, numbers).tolist() for numbers in np.divmod(pairs, size))
        return self.strings.column([value or "" for value in map(function, firsts, seconds)])[rows]

    def looked_up(self, table: Mapping[str, str]) -> "Column":
        """A string that the table lacks gives none."""
        numbers = self.strings.numbers
        keys = [key for key in table if key in numbers]
        values = numbered([table[key] for key in keys], numbers)
        renumbered = np.zeros(len(numbers), np.intp)
        renumbered[numbered(keys, numbers)] = values
        return Column(self.strings, renumbered.take(self.numbers))

    def or_else(self, other: "Column | str") -> "Column":
        return self.strings.choose((self.is_given, self), otherwise=other)

    def at(self, row: int) -> str:
        return self.strings.values[self.numbers.item(row)]

    def tolist(self) -> list[str]:
        return self.strings.values.take(self.numbers).tolist()

    def _among(self, wanted: Collection[str]) -> np.ndarray:
        numbers = self.strings.numbers
        if isinstance(wanted, str):
            return self.numbers == numbers.get(wanted, -1)
        is_wanted = np.zeros(len(numbers), bool)
        is_wanted[[numbers[value] for value in wanted if value in numbers]] = True
        return is_wanted.take(self.numbers)

    def _distinct(self) -> list[str]:
        return Column(self.strings, np.flatnonzero(np.bincount(self.numbers))).tolist()


def choose(*cases: tuple[np.ndarray, Any], otherwise: Any = 0) -> np.ndarray:
    """For each row, the value of the first case that holds."""
    for holds, value in reversed(cases):
        otherwise = np.where(holds, value, otherwise)
    return otherwise
