"""Association measures, and ranking by one. Each is a function of four counts, all taken within one relation.

`both` is how often the two words occur together, `first` and `second` are each word's total, and `everything` is the
relation's total. The worked numbers are for `both=8, first=16, second=48, everything=768`.
"""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from math import log2
from typing import TypeVar

from vsd_indexer.support.errors import UsageError

Measure = Callable[[int, int, int, int], float]
Partner = TypeVar("Partner", str, int)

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
    """The measure of that name."""
    if rank not in MEASURES:
        raise UsageError(f"There is no ranking {rank!r}. Use one of: {', '.join(MEASURES)}.")
    return MEASURES[rank]


def least_count(rank: str, min_count: int | None) -> int:
    """The lowest frequency that is ranked: `min_count`, or else the measure's own."""
    return DEFAULT_MIN_COUNTS.get(rank, 1) if min_count is None else min_count


@dataclass(frozen=True)
class Ranking:
    """A measure, and how much of a list to keep. `top=0` keeps everything."""

    rank: str = "frequency"
    top: int = 50
    min_count: int | None = None

    def __post_init__(self) -> None:
        measure(self.rank)
        if self.top < 0 or self.least < 1:
            raise UsageError("The number to show cannot be negative, and the minimum count starts at 1.")

    @property
    def least(self) -> int:
        """The lowest frequency that is ranked."""
        return least_count(self.rank, self.min_count)

    def best(
        self, pairs: Iterable[tuple[Partner, int]], total: int, partner_totals: Mapping[Partner, int], everything: int
    ) -> list[tuple[Partner, int, float]]:
        """One word's partners in one relation, each with its frequency and score: best first, ties by partner.

        `pairs` are the partners with their frequencies, `total` is the word's, and `everything` the relation's.
        Ranking by frequency reads no totals.
        """
        score = measure(self.rank)
        least = self.least
        scored: list[tuple[float, Partner, int]]
        if score is frequency:
            scored = [(-both, partner, both) for partner, both in pairs if both >= least]
        else:
            scored = [
                (-score(both, total, partner_totals[partner], everything), partner, both)
                for partner, both in pairs
                if both >= least
            ]
        scored.sort()
        return [(partner, both, -negated) for negated, partner, both in scored[: self.top or None]]
