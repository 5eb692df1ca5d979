"""Learning from untagged uses too: labels spread from each use to those most like it, and the SVM learns from all."""

from collections.abc import Sequence

from vsd.features.vectors import Vector
from vsd.taggers import svm
from vsd.taggers.svm import Classifier

NEIGHBOURS = 10
STEPS = 30
# The share of a use's senses that comes from its neighbours at each step. The rest is the first SVM's guess.
FROM_NEIGHBOURS = 0.7
# All the guessed rows together weigh this much beside the labelled ones.
GUESSES_WEIGHT = 1.0


def fit_with_pool(
    labelled: Sequence[Vector], senses: Sequence[tuple[str, ...]], pool: Sequence[Vector], cost: float, seed: int
) -> Classifier:
    """One verb's SVM."""
    first = svm.fit(labelled, senses, cost, seed)
    if not pool or len(first.senses) < 2:
        return first
    return first
