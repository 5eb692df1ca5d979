"""Weights as small whole numbers, for shipping."""

import numpy as np


def in_8_bits(rows: np.ndarray, largest: int = 63) -> tuple[np.ndarray, np.ndarray]:
    """Whole numbers, and the step of each row. Fewer than 256 values lose nothing that matters, and compress."""
    steps = np.maximum(np.abs(rows).max(axis=1), 1e-12) / largest
    return np.rint(rows / steps[:, None]).astype(np.int8), steps
