"""Which of a verb's untagged uses are most worth labelling."""

from collections.abc import Sequence

import numpy as np

from vsd.features.points import points_of
from vsd.features.vectors import Vector
from vsd.taggers import svm
from vsd.taggers.model import SHARPNESS
from vsd.taggers.tags import softmax

# However sure the model is of a use, it keeps this much weight, since it may have a sense that nobody has labelled.
LEAST_DOUBT = 0.02


def most_telling(
    pool: Sequence[Vector],
    labelled: Sequence[Vector],
    senses: Sequence[tuple[str, ...]],
    top: int,
    cost: float,
    seed: int,
) -> list[int]:
    """The numbers of some of the pool, best first.

    Each is the use that is like the most others that nothing labelled or chosen is yet like. Once two senses have been
    labelled, a use counts by how unsure a model of the labels is of it.
    """
    points = points_of([*pool, *labelled])
    likeness = np.maximum(points @ points[: len(pool)].T, 0)
    covered = likeness[len(pool) :].max(axis=0, initial=0)
    likeness = likeness[: len(pool)]
    doubts = np.ones(len(pool))
    if labelled and len((classifier := svm.fit(labelled, senses, cost, seed)).senses) > 1:
        confidences = np.sort(softmax(SHARPNESS * classifier.scores(pool)), axis=1)
        doubts = LEAST_DOUBT + (1 - confidences[:, -1] + confidences[:, -2]) ** 2
    chosen: list[int] = []
    for _ in range(min(top, len(pool))):
        gains = doubts**0.5 * (np.maximum(likeness - covered, 0) @ doubts)
        gains[chosen] = -1
        chosen.append(int(gains.argmax()))
        covered = np.maximum(covered, likeness[chosen[-1]])
    return chosen
