"""Association measures. Each is a function of four counts, all taken within one relation.

`both` is how often the two words occur together, `first` and `second` are each word's total, and `everything` is the
relation's total. The worked numbers are for `both=8, first=16, second=48, everything=768`.
"""

from collections.abc import Callable
from math import log2

from vsd_indexer.support.errors import UsageError

Measure = Callable[[int, int, int, int], float]

# Mutual information is highest for pairs seen once, which are mostly parser errors.
DEFAULT_MIN_COUNTS = {"mi": 3}


def frequency(both: int, first: int, second: int, everything: int) -> float:
    """The count itself: 8."""
    return both


def mi(both: int, first: int, second: int, everything: int) -> float:
    """Pointwise mutual information, log2(observed / expected): log2(8 / 1) = 3."""
    return log2(both * everything / (first * second))


def lmi(both: int, first: int, second: int, everything: int) -> float:
    """Local mutual information, the count times `mi`: 8 × 3 = 24."""
    return both * log2(both * everything / (first * second))


def logdice(both: int, first: int, second: int, everything: int) -> float:
    """14 + log2(2 × both / (first + second)): 14 + log2(16 / 64) = 12."""
    return 14 + log2(2 * both / (first + second))


MEASURES: dict[str, Measure] = {each.__name__: each for each in (frequency, mi, lmi, logdice)}


def measure(rank: str) -> Measure:
    if rank not in MEASURES:
        raise UsageError(f"There is no ranking {rank!r}. Use one of: {', '.join(MEASURES)}.")
    return MEASURES[rank]


def least_count(rank: str, min_count: int | None) -> int:
    return DEFAULT_MIN_COUNTS.get(rank, 1) if min_count is None else min_count
