"""How far a share may be from the one that a sample shows."""

from math import sqrt

# 95% of a normal distribution lies within this many standard deviations.
Z = 1.959964


def wilson_interval(count: float, size: int) -> tuple[float, float]:
    """The 95% interval of a share, which holds for small samples too: 29 of 30 gives 0.83 to 0.99."""
    if not size:
        return 0.0, 1.0
    centre = (count + Z**2 / 2) / (size + Z**2)
    reach = Z * sqrt(count * (size - count) / size + Z**2 / 4) / (size + Z**2)
    share = count / size
    return max(min(centre - reach, share), 0.0), min(max(centre + reach, share), 1.0)
