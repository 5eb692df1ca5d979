"""A target's features as numbers."""

import zlib
from collections.abc import Iterable
from dataclasses import dataclass, field

import numpy as np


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
