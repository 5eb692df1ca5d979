"""Intervals and paired tests, on arrays that mark each instance right (1) or wrong (0)."""

from typing import Any

import numpy as np
from scipy.stats import binomtest

from vsd_search.collocations.intervals import Z, wilson_interval

SIGNIFICANCE = 0.05


def accuracy(right: np.ndarray) -> dict[str, Any]:
    """The share that is right, in percent, with Wilson's 95% interval: 80 of 100 gives 71.1 to 86.7."""
    low, high = wilson_interval(int(right.sum()), len(right))
    share = float(right.mean())
    return {
        "instances": len(right),
        "accuracy": 100 * share,
        "low": 100 * low,
        "high": 100 * high,
        "error": 100 - 100 * share,
    }


def comparison(ours: np.ndarray, theirs: np.ndarray) -> dict[str, Any]:
    """The gain in points with its 95% interval, the share of errors removed, and McNemar's exact two-sided test.

    With 10 wins and 2 losses, p is 0.039.
    """
    differences = ours.astype(int) - theirs
    wins = int((differences > 0).sum())
    losses = int((differences < 0).sum())
    errors = int((theirs == 0).sum())
    gain = 100 * float(differences.mean())
    margin = 100 * Z * float(differences.std()) / len(differences) ** 0.5
    return {
        "gain": gain,
        "gain_low": gain - margin,
        "gain_high": gain + margin,
        "error_reduction": 100 * (wins - losses) / errors if errors else None,
        "p": float(binomtest(wins, wins + losses).pvalue) if wins + losses else 1.0,
    }


def verdict(tested: dict[str, Any]) -> str:
    """What a `comparison` says of the claim that there is a gain, as in "holds (+2.10 points, p = 0.012)"."""
    word = "is not shown"
    if tested["p"] < SIGNIFICANCE:
        word = "holds" if tested["gain"] > 0 else "is contradicted"
    equals = "= " if tested["p"] >= 0.001 else ""
    return f"{word} ({tested['gain']:+.2f} points, p {equals}{p_value(tested['p'])})"


def p_value(p: float) -> str:
    """A p-value to three places, or "< 0.001"."""
    return "< 0.001" if p < 0.001 else f"{p:.3f}"
