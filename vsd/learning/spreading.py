"""Learning from untagged uses too: labels spread from each use to those most like it, and the SVM learns from all."""

from collections.abc import Sequence

import numpy as np

from vsd.features.points import points_of
from vsd.features.vectors import Vector
from vsd.taggers import svm
from vsd.taggers.svm import Classifier
from vsd.taggers.tags import softmax

NEIGHBOURS = 10
STEPS = 20
# The share of a use's senses that comes from its neighbours at each step. The rest is the first SVM's guess.
FROM_NEIGHBOURS = 0.5
# That guess is made softer than a tag's confidence, so that neighbours can overrule it.
SHARPNESS = 1.5


def fit_with_pool(
    labelled: Sequence[Vector], senses: Sequence[tuple[str, ...]], pool: Sequence[Vector], cost: float, seed: int
) -> Classifier:
    """One verb's SVM, from its labelled rows and from the senses that spread to a pool of its other uses."""
    first = svm.fit(labelled, senses, cost, seed)
    if not pool or len(first.senses) < 2:
        return first
    known = np.array([[sense in right for sense in first.senses] for right in senses], float)
    shares = _spread(points_of([*pool, *labelled]), softmax(SHARPNESS * first.scores(pool)), known)
    ranked = np.sort(shares, axis=1)
    best = shares.argmax(axis=1)
    # Each sense's guesses weigh alike, or the commonest would swallow the rest. Together they weigh as the labels do.
    trust = (ranked[:, -1] - ranked[:, -2] + 1e-6) / np.bincount(best)[best]
    trust *= min(len(labelled), len(pool)) / trust.sum()
    guesses = [(first.senses[number],) for number in best]
    return svm.fit([*labelled, *pool], [*senses, *guesses], cost, seed, np.concatenate([np.ones(len(labelled)), trust]))


def _spread(points: np.ndarray, guesses: np.ndarray, known: np.ndarray) -> np.ndarray:
    """Each use's shares of the senses, once they have settled. `points` are the pool's, and then the labelled rows'."""
    likeness = points[: len(guesses)] @ points.T
    np.fill_diagonal(likeness, -1)
    nearest = np.argsort(-likeness, axis=1)[:, :NEIGHBOURS]
    weights = np.maximum(np.take_along_axis(likeness, nearest, axis=1), 1e-3) ** 2
    weights /= weights.sum(axis=1, keepdims=True)
    shares = guesses
    for _ in range(STEPS):
        around = np.einsum("un,uns->us", weights, np.vstack([shares, known])[nearest])
        shares = FROM_NEIGHBOURS * around + (1 - FROM_NEIGHBOURS) * guesses
    return shares
