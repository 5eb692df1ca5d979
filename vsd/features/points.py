"""Feature vectors as points in one space, where near ones are alike."""

from collections.abc import Sequence

import numpy as np

from vsd.features.vectors import Vector

# The other features count for little beside the encoder's vector, but they are all there is without it.
OTHER_WEIGHT = 0.3
HASHED = 256


def points_of(vectors: Sequence[Vector]) -> np.ndarray:
    """A row of unit length for each vector. What all of them have in common is taken away."""
    hashed = np.zeros((len(vectors), HASHED), np.float32)
    for row, vector in zip(hashed, vectors, strict=True):
        for keys in vector.sparse.values():
            np.add.at(row, keys % HASHED, np.where(keys & HASHED, 1, -1) / np.sqrt(len(keys) or 1))
    widths = {block: len(values) for vector in vectors for block, values in vector.dense.items()}
    blocks = {
        block: np.array([vector.dense.get(block, np.zeros(width)) for vector in vectors], np.float32)
        for block, width in sorted(widths.items())
    }
    encoded = blocks.pop("encoder", np.empty((len(vectors), 0), np.float32))
    others = np.hstack([_scaled(hashed), *map(_scaled, blocks.values())])
    points = np.hstack([_scaled(encoded), OTHER_WEIGHT * _scaled(others)])
    return points / (np.linalg.norm(points, axis=1, keepdims=True) + 1e-9)


def _scaled(block: np.ndarray) -> np.ndarray:
    """Centred, with a mean squared length of 1."""
    centred = block - block.mean(axis=0)
    return centred / (np.sqrt(np.square(centred).sum(axis=1).mean()) + 1e-9)
