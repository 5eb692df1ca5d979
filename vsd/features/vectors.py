"""A target's features as numbers."""

import zlib
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

import numpy as np

# Among `points_of`, the other features count for little beside the encoder's vector, but without it they are all.
OTHER_WEIGHT = 0.3
HASHED = 256


@dataclass(frozen=True)
class Vector:
    """One target's features, by block: the keys of those present, or a dense vector of unit length.

    `is_tuned` says that the block `encoder` is from an encoder that was tuned on senses.
    """

    sparse: dict[str, np.ndarray] = field(default_factory=dict)
    dense: dict[str, np.ndarray] = field(default_factory=dict)
    is_tuned: bool = False

    def __or__(self, other: "Vector") -> "Vector":
        return Vector(self.sparse | other.sparse, self.dense | other.dense, self.is_tuned or other.is_tuned)


def key_of(feature: str) -> int:
    """A feature's hash. A model stores features by it, and so holds no word of its training text."""
    return zlib.crc32(feature.encode(errors="replace"))


def keys_of(features: Iterable[str]) -> np.ndarray:
    """The distinct keys of some features, in order."""
    return np.array(sorted(set(map(key_of, features))), np.uint32)


def dense_rows(vectors: Sequence[Vector], block: str, width: int) -> np.ndarray:
    """One dense block of each vector, as a row. It is all zeros where a vector lacks the block."""
    absent = np.zeros(width, np.float32)
    return np.array([vector.dense.get(block, absent) for vector in vectors], np.float32)


def points_of(vectors: Sequence[Vector]) -> np.ndarray:
    """The vectors as rows of unit length, centred, so that a high product means two uses are alike."""
    hashed = np.zeros((len(vectors), HASHED), np.float32)
    for row, vector in zip(hashed, vectors, strict=True):
        for keys in vector.sparse.values():
            np.add.at(row, keys % HASHED, np.where(keys & HASHED, 1, -1) / np.sqrt(len(keys) or 1))
    widths = {block: len(values) for vector in vectors for block, values in vector.dense.items()}
    blocks = {block: dense_rows(vectors, block, width) for block, width in sorted(widths.items())}
    encoded = blocks.pop("encoder", np.empty((len(vectors), 0), np.float32))
    others = np.hstack([_scaled(hashed), *map(_scaled, blocks.values())])
    points = np.hstack([_scaled(encoded), OTHER_WEIGHT * _scaled(others)])
    return points / (np.linalg.norm(points, axis=1, keepdims=True) + 1e-9)


def _scaled(block: np.ndarray) -> np.ndarray:
    """Centred, with a mean squared length of 1."""
    centred = block - block.mean(axis=0)
    return centred / (np.sqrt(np.square(centred).sum(axis=1).mean()) + 1e-9)
