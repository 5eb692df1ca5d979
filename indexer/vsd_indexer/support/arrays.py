"""The few operations on arrays of whole numbers that the parser, the rules and the store are made of."""

from collections.abc import Iterator, Sequence, Sized
from itertools import pairwise

import numpy as np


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
