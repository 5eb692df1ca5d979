"""The interval of a share."""

from math import sqrt

# 95% of a normal distribution lies within this many standard deviations.
Z = 1.959964


def wilson_interval(count: float, size: float, z: float = Z) -> tuple[float, float]:
    """The 95% interval of a share, which holds for small samples too: 29 of 30 gives 0.83 to 0.99."""
    if not size:
        return 0.0, 1.0
    centre = (count + z**2 / 2) / (size + z**2)
    reach = z * sqrt(max(count * (size - count), 0) / size + z**2 / 4) / (size + z**2)
    share = count / size
    return max(min(centre - reach, share), 0.0), min(max(centre + reach, share), 1.0)
