"""How much commoner something is in one text than in another.

Each measure takes its frequency on both sides and the sides' sizes. The worked numbers are for 30 in 1,000 words
against 10 in 1,000.
"""

from math import log, log2


def log_likelihood(first: int, second: int, first_size: float, second_size: float) -> float:
    """Rayson and Garside's G², how sure the difference is: 2 × (30 ln(30 / 20) + 10 ln(10 / 20)) = 10.46."""
    rate = (first + second) / (first_size + second_size)
    sides = (first, rate * first_size), (second, rate * second_size)
    return max(2 * sum(observed * log(observed / expected) for observed, expected in sides if observed), 0.0)


def log_ratio(first: int, second: int, first_size: float, second_size: float) -> float:
    """Hardie's log ratio, how large it is: log2 of the ratio of the rates, taking 0 as 0.5. Here log2(3) = 1.58."""
    return log2(((first or 0.5) / first_size) / ((second or 0.5) / second_size))
