"""One verb's linear SVM: fitting it with scikit-learn, and applying it with NumPy alone."""

import warnings
import zlib
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

import numpy as np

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


def key_of(feature: str) -> int:
    """A model stores features by hash, so it holds no word of its training text."""
    return zlib.crc32(feature.encode(errors="replace"))


def keys_of(features: Iterable[str]) -> np.ndarray:
    return np.array(sorted(set(map(key_of, features))), np.uint32)


@dataclass(frozen=True)
class Vector:
    """One target's features, by block: the keys of those present, or a dense vector of unit length."""

    sparse: dict[str, np.ndarray] = field(default_factory=dict)
    dense: dict[str, np.ndarray] = field(default_factory=dict)

    def __or__(self, other: "Vector") -> "Vector":
        return Vector(self.sparse | other.sparse, self.dense | other.dense)


@dataclass(frozen=True)
class Classifier:
    """Senses are commonest first. Weights have a column for each, and a row for each key.

    A dense block's weights have a row for each dimension, and a last one that undoes its centring.
    """

    senses: list[str]
    keys: np.ndarray
    weights: np.ndarray
    dense: dict[str, np.ndarray]
    bias: np.ndarray

    def scores(self, vectors: Sequence[Vector]) -> np.ndarray:
        scores = np.tile(self.bias.astype(np.float32), (len(vectors), 1))
        rows, keys, values, _ = _cells(vectors)
        np.add.at(scores, rows, self.weights_of(keys) * values[:, None])
        for block in self.dense:
            scores += self.dense_scores(block, vectors)
        return scores

    def dense_scores(self, block: str, vectors: Sequence[Vector]) -> np.ndarray:
        weights = self.dense[block].astype(np.float32)
        return _stacked(vectors, block, len(weights) - 1) @ weights[:-1] + weights[-1]

    def weights_of(self, keys: np.ndarray) -> np.ndarray:
        if not len(self.keys):
            return np.zeros((len(keys), len(self.senses)), np.float32)
        places = np.minimum(self.keys.searchsorted(keys), len(self.keys) - 1)
        return self.weights[places].astype(np.float32) * (self.keys[places] == keys)[:, None]

    def predict(self, vectors: Sequence[Vector]) -> list[str]:
        return [self.senses[best] for best in self.scores(vectors).argmax(axis=1)]


def ranked_senses(answers: Sequence[tuple[str, ...]]) -> list[str]:
    counts = Counter(sense for senses in answers for sense in senses)
    return sorted(counts, key=lambda sense: (-counts[sense], sense))


def fit(vectors: Sequence[Vector], answers: Sequence[tuple[str, ...]], cost: float, seed: int) -> Classifier:
    """An instance with several right senses is taught as the commonest of them."""
    from scipy import sparse
    from sklearn.svm import LinearSVC

    ranked = ranked_senses(answers)
    taught, labels = np.unique([min(map(ranked.index, senses)) for senses in answers], return_inverse=True)
    senses = [ranked[number] for number in taught]
    rows, keys, values, emphases = _cells(vectors)
    widths = {block: len(values) for vector in vectors for block, values in vector.dense.items()}
    if len(senses) == 1 or not (len(keys) or widths):
        prior = np.bincount(labels) / len(labels)
        return Classifier(
            senses, np.empty(0, np.uint32), np.empty((0, len(senses)), np.float16), {}, prior.astype(np.float16)
        )

    keys, firsts, columns = np.unique(keys, return_index=True, return_inverse=True)
    cells = rows.astype(np.int32), columns.astype(np.int32)
    parts = [sparse.csr_array((values * emphases, cells), (len(vectors), len(keys)))]
    scalings = {}
    for block, width in sorted(widths.items()):
        stacked = _stacked(vectors, block, width)
        # One verb's encoder vectors are much alike, so it is their differences that are brought to unit length.
        mean = stacked.mean(axis=0) if block == "encoder" else np.zeros(width, np.float32)
        spread = np.sqrt(np.square(stacked - mean).sum(axis=1).mean()) if block == "encoder" else 1
        scalings[block] = mean, BLOCK_WEIGHTS.get(block, 1) / max(spread, 0.1)
        parts.append(sparse.csr_array((stacked - mean) * scalings[block][1]))
    with warnings.catch_warnings(action="ignore", category=UserWarning):  # "Many classes for so few instances."
        machine = LinearSVC(C=cost, dual=True, tol=0.05, random_state=seed).fit(sparse.hstack(parts, "csr"), labels)
    weights, bias = machine.coef_.T, machine.intercept_
    if len(senses) == 2:
        weights, bias = np.hstack([-weights, weights]), np.concatenate([-bias, bias])
    dense, start = {}, len(keys)
    for block, (mean, scale) in scalings.items():
        own, start = weights[start : start + len(mean)] * scale, start + len(mean)
        dense[block] = np.vstack([own, -mean @ own]).astype(np.float16)
    own = weights[: len(keys)] * emphases[firsts, None]
    used = own.any(axis=1)
    return Classifier(senses, keys[used], own[used].astype(np.float16), dense, bias.astype(np.float16))


def _cells(vectors: Sequence[Vector]) -> tuple[np.ndarray, np.ndarray, np.ndarray, np.ndarray]:
    """The row, key, value and block weight of every sparse feature."""
    blocks = [
        (row, keys, len(keys) ** -0.5, BLOCK_WEIGHTS.get(block, 1))
        for row, vector in enumerate(vectors)
        for block, keys in vector.sparse.items()
        if len(keys)
    ]
    if not blocks:
        return np.empty(0, int), np.empty(0, np.uint32), np.empty(0), np.empty(0)
    rows, keys, values, emphases = zip(*blocks, strict=True)
    sizes = list(map(len, keys))
    return np.repeat(rows, sizes), np.concatenate(keys), np.repeat(values, sizes), np.repeat(emphases, sizes)


def _stacked(vectors: Sequence[Vector], block: str, width: int) -> np.ndarray:
    absent = np.zeros(width, np.float32)
    return np.array([vector.dense.get(block, absent) for vector in vectors], np.float32)
