"""One verb's linear SVM: fitting it, and applying it with NumPy alone."""

import threading
import warnings
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

import numpy as np

from vsd.features.vectors import Vector, dense_rows

# Each block is scaled to unit length, then by its weight here or by 1. They were chosen by cross-validation on half
# of the noad-verbs verbs and the Senseval training sets. `fit` folds them into the weights that it returns.
BLOCK_WEIGHTS = {
    "nearby": 1.5,
    "window": 0.8,
    "structure": 0.8,
    **dict.fromkeys(("ddn object", "ddn subject", "ddn oblique"), 1.2),
    **dict.fromkeys(("ddn blended object", "ddn dense subject", "ddn dense oblique"), 0.7),
    "ddn dense object": 1.1,
    "ddn dense context": 1.2,
    "encoder": 1.5,
}
TUNED_ENCODER_WEIGHT = 3.0
# Margins times this, through a softmax, are confidences. Stored models rely on it, so new ones are `softened` instead.
SHARPNESS = 3.1

# Up to this many rows, solving for the weights directly takes a hundredth of the time of importing scikit-learn.
FEW_ROWS = 100
NEWTON_STEPS = 20

# LIBLINEAR has one random generator for the whole process, so two fits at once would spoil each other's seed.
_fitting = threading.Lock()


@dataclass(frozen=True)
class Classifier:
    """One verb's fitted SVM. Senses are commonest first. Weights have a column for each, and a row for each key.

    A dense block's weights have a row for each dimension, and a last one that undoes its centring. `centres` are
    each sense's mean encoder vector, by which a model abstains.
    """

    senses: list[str]
    keys: np.ndarray
    weights: np.ndarray
    dense: dict[str, np.ndarray]
    bias: np.ndarray
    centres: np.ndarray | None = None

    def scores(self, vectors: Sequence[Vector]) -> np.ndarray:
        """The margins: a row for each vector, and a column for each sense."""
        scores = np.tile(self.bias.astype(np.float32), (len(vectors), 1))
        cells = _sparse_cells(vectors)
        np.add.at(scores, cells.rows, self.weights_of(cells.keys) * cells.values[:, None])
        for block in self.dense:
            scores += self.dense_scores(block, vectors)
        return scores

    def dense_scores(self, block: str, vectors: Sequence[Vector]) -> np.ndarray:
        """What one dense block adds to `scores`."""
        weights = self.dense[block].astype(np.float32)
        return dense_rows(vectors, block, len(weights) - 1) @ weights[:-1] + weights[-1]

    def weights_of(self, keys: np.ndarray) -> np.ndarray:
        """A row of weights for each key, of zeros for one that training never saw."""
        if not len(self.keys):
            return np.zeros((len(keys), len(self.senses)), np.float32)
        places = np.minimum(self.keys.searchsorted(keys), len(self.keys) - 1)
        is_known = self.keys[places] == keys
        return self.weights[places].astype(np.float32) * is_known[:, None]

    def predict(self, vectors: Sequence[Vector]) -> list[str]:
        """The best sense for each vector."""
        return [self.senses[best] for best in self.scores(vectors).argmax(axis=1)]

    def softened(self, factor: float) -> "Classifier":
        """With its margins times a factor. Its answers are the same, and their confidences lower."""
        dense = {block: weights * factor for block, weights in self.dense.items()}
        return replace(self, weights=self.weights * factor, dense=dense, bias=self.bias * factor)


class _Cells(NamedTuple):
    """For every sparse feature of some vectors: its vector's number, its key, its value, and its block's weight."""

    rows: np.ndarray
    keys: np.ndarray
    values: np.ndarray
    emphases: np.ndarray


def fit(
    vectors: Sequence[Vector],
    answers: Sequence[tuple[str, ...]],
    cost: float,
    seed: int,
    trust: np.ndarray | None = None,
) -> Classifier:
    """Fit one verb's SVM, given each instance's vector, its right senses, and if they differ, how much it counts."""
    senses, labels = _labels(answers)
    cells = _sparse_cells(vectors)
    widths = {block: len(values) for vector in vectors for block, values in vector.dense.items()}
    if len(senses) == 1 or not (len(cells.keys) or widths):
        shares = (np.bincount(labels) / len(labels)).astype(np.float16)
        return Classifier(senses, np.empty(0, np.uint32), np.empty((0, len(senses)), np.float16), {}, shares)

    keys, first_cells, columns = np.unique(cells.keys, return_index=True, return_inverse=True)
    values = cells.values * cells.emphases
    scalings = {}
    blocks = []
    for block, width in sorted(widths.items()):
        stacked = dense_rows(vectors, block, width)
        mean, scale = scalings[block] = _scaling(block, stacked, vectors[0].is_tuned)
        blocks.append((stacked - mean) * scale)
    if trust is None and len(vectors) <= FEW_ROWS:
        matrix = np.zeros((len(vectors), len(keys)))
        np.add.at(matrix, (cells.rows, columns), values)
        weights, bias = _by_newton(np.hstack([matrix, *blocks]), labels, cost)
    else:
        from scipy import sparse

        places = cells.rows.astype(np.int32), columns.astype(np.int32)
        parts = [sparse.csr_array((values, places), (len(vectors), len(keys))), *map(sparse.csr_array, blocks)]
        weights, bias = _by_liblinear(sparse.hstack(parts, "csr"), labels, trust, cost, seed)

    # Fold the scalings into the weights, so that they apply to vectors as they come.
    sizes = [len(keys), *(block.shape[1] for block in blocks)]
    sparse_weights, *dense_weights = np.split(weights, np.cumsum(sizes[:-1]))
    sparse_weights = sparse_weights * cells.emphases[first_cells, None]
    dense = {}
    for (block, (mean, scale)), own in zip(scalings.items(), dense_weights, strict=True):
        scaled = own * scale
        dense[block] = np.vstack([scaled, -mean @ scaled]).astype(np.float16)
    is_used = sparse_weights.any(axis=1)
    return Classifier(senses, keys[is_used], sparse_weights[is_used].astype(np.float16), dense, bias.astype(np.float16))


def _labels(answers: Sequence[tuple[str, ...]]) -> tuple[list[str], np.ndarray]:
    """The senses that are taught, commonest first, and each instance's by its number there.

    An instance with several right senses is taught as the commonest of them.
    """
    counts = Counter(sense for senses in answers for sense in senses)
    ranked = sorted(counts, key=lambda sense: (-counts[sense], sense))
    ranks, labels = np.unique([min(map(ranked.index, senses)) for senses in answers], return_inverse=True)
    return [ranked[rank] for rank in ranks], labels


def _scaling(block: str, stacked: np.ndarray, is_tuned: bool) -> tuple[np.ndarray, float]:
    """A dense block is given to the SVM as `(block - mean) * scale`. This gives that mean and scale."""
    emphasis = BLOCK_WEIGHTS.get(block, 1)
    if block != "encoder":
        return np.zeros(stacked.shape[1], np.float32), emphasis
    # One verb's encoder vectors are much alike, so it is their differences that are brought to unit length.
    mean = stacked.mean(axis=0)
    spread = np.sqrt(np.square(stacked - mean).sum(axis=1).mean())
    return mean, (TUNED_ENCODER_WEIGHT if is_tuned else emphasis) / max(spread, 0.1)


def _by_newton(features: np.ndarray, labels: np.ndarray, cost: float) -> tuple[np.ndarray, np.ndarray]:
    """The weights and biases that `_by_liblinear` approaches, by the method of Chapelle (2007).

    An SVM with a squared hinge loss is a ridge regression on the rows inside its margin. Each step solves that
    regression, and then finds which rows are inside.
    """
    products = features @ features.T + 1  # The bias is the weight of a feature that is always 1.
    with_ridge = products + np.eye(len(labels)) / (2 * cost)
    row_weights = np.zeros((labels.max() + 1, len(labels)))
    for label, own in enumerate(row_weights):
        signs = np.where(labels == label, 1, -1)
        inside = np.ones(len(labels), bool)
        for _ in range(NEWTON_STEPS):
            own[:] = 0
            own[inside] = np.linalg.solve(with_ridge[inside][:, inside], signs[inside])
            was_inside, inside = inside, signs * (products @ own) < 1
            if (inside == was_inside).all():
                break
    return features.T @ row_weights.T, row_weights.sum(axis=1)


def _by_liblinear(
    features: Any, labels: np.ndarray, trust: np.ndarray | None, cost: float, seed: int
) -> tuple[np.ndarray, np.ndarray]:
    """Weights with a row for each feature and a column for each label, and a bias for each label."""
    from sklearn.svm import LinearSVC

    with _fitting, warnings.catch_warnings(action="ignore", category=UserWarning):  # "Many classes for so few rows."
        machine = LinearSVC(C=cost, dual=True, tol=0.05, random_state=seed).fit(features, labels, trust)
    weights = machine.coef_.T
    bias = machine.intercept_
    if len(machine.classes_) == 2:  # Then scikit-learn gives only the second label's.
        return np.hstack([-weights, weights]), np.concatenate([-bias, bias])
    return weights, bias


def _sparse_cells(vectors: Sequence[Vector]) -> _Cells:
    """Each block's values give it unit length."""
    blocks = [
        (row, keys, len(keys) ** -0.5, BLOCK_WEIGHTS.get(block, 1))
        for row, vector in enumerate(vectors)
        for block, keys in vector.sparse.items()
        if len(keys)
    ]
    if not blocks:
        return _Cells(np.empty(0, int), np.empty(0, np.uint32), np.empty(0), np.empty(0))
    rows, keys, values, emphases = zip(*blocks, strict=True)
    sizes = list(map(len, keys))
    return _Cells(np.repeat(rows, sizes), np.concatenate(keys), np.repeat(values, sizes), np.repeat(emphases, sizes))
