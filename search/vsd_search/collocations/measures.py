"""Measures of association and of keyness, and ranking by one.

An association measure takes four counts from one relation: how often two words occur together, each word's total, and
the relation's. The worked numbers are for `both=8, first=16, second=48, everything=768`. A measure of keyness takes a
frequency in two texts, and their sizes. Its worked number is for 30 in 1,000 words against 10 in 1,000.
"""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from math import log, log2
from typing import TypeVar

from vsd_indexer.support.errors import UsageError

Measure = Callable[[int, int, int, float], float]
Partner = TypeVar("Partner", str, int)

# Mutual information is highest for pairs seen once, which are mostly parser errors.
DEFAULT_MIN_COUNTS = {"mi": 3}
# What a list of the text's words may count, and how many in a row.
ITEMS = ("words", "lemmas", "verbs", "nouns", "adjectives", "adverbs")
LONGEST_RUN = 6


def frequency(both: int, first: int, second: int, everything: float) -> float:
    """The count itself: 8."""
    return both


def mi(both: int, first: int, second: int, everything: float) -> float:
    """Pointwise mutual information, log2(observed / expected): log2(8 / 1) = 3."""
    return log2(both * everything / (first * second))


def lmi(both: int, first: int, second: int, everything: float) -> float:
    """Local mutual information, the count times `mi`: 8 × 3 = 24."""
    return both * log2(both * everything / (first * second))


def logdice(both: int, first: int, second: int, everything: float) -> float:
    """14 + log2(2 × both / (first + second)): 14 + log2(16 / 64) = 12."""
    return 14 + log2(2 * both / (first + second))


def log_likelihood(first: float, second: float, first_size: float, second_size: float) -> float:
    """Rayson and Garside's G², how sure the difference is: 2 × (30 ln(30 / 20) + 10 ln(10 / 20)) = 10.46."""
    rate = (first + second) / (first_size + second_size)
    sides = (first, rate * first_size), (second, rate * second_size)
    return max(2 * sum(observed * log(observed / expected) for observed, expected in sides if observed), 0.0)


def log_ratio(first: float, second: float, first_size: float, second_size: float) -> float:
    """Hardie's log ratio, how large it is: log2 of the ratio of the rates, taking 0 as 0.5. Here log2(3) = 1.58."""
    return log2(((first or 0.5) / first_size) / ((second or 0.5) / second_size))


MEASURES: dict[str, Measure] = {each.__name__: each for each in (frequency, mi, lmi, logdice)}


def measure(rank: str) -> Measure:
    """The measure of that name."""
    if rank not in MEASURES:
        raise UsageError(f"There is no ranking {rank!r}. Use one of: {', '.join(MEASURES)}.")
    return MEASURES[rank]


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
        """The lowest frequency that is ranked: `min_count`, or else the measure's own."""
        return DEFAULT_MIN_COUNTS.get(self.rank, 1) if self.min_count is None else self.min_count

    def best(
        self, pairs: Iterable[tuple[Partner, int]], total: int, partner_totals: Mapping[Partner, int], everything: float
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
