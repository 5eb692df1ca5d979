"""The mean encoder vector of each sense's training rows, by which a model knows a use that is unlike all of them."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import accumulate, pairwise

import numpy as np

from vsd.features.vectors import Vector
from vsd.taggers.modelfile import Contents

# A cosine in the tuned encoders' space. `benchmarks/labelling.py` measures what it catches and what it costs.
LEAST_NEARNESS = 0.4


def of_rows(vectors: Sequence[Vector], senses: Sequence[tuple[str, ...]]) -> np.ndarray:
    """A row of unit length for each sense of one verb."""
    encoded = np.array([vector.dense["encoder"] for vector in vectors], np.float32)
    firsts = np.array([right[0] for right in senses])
    sums = np.array([encoded[firsts == sense].sum(axis=0) for sense in np.unique(firsts)])
    return (sums / np.linalg.norm(sums, axis=1, keepdims=True)).astype(np.float16)


def is_far(centres: np.ndarray, vector: Vector) -> bool:
    """Whether a use is near none of its verb's senses."""
    return bool((centres.astype(np.float32) @ vector.dense["encoder"].astype(np.float32)).max() < LEAST_NEARNESS)


def added(contents: Contents, by_verb: Mapping[str, np.ndarray]) -> Contents:
    """A model's contents with all its verbs' centres in one array, and a table of where each verb's are."""
    bounds = pairwise(accumulate(map(len, by_verb.values()), initial=0))
    places = dict(zip(by_verb, bounds, strict=True))
    return replace(contents, extras={"centres": np.concatenate(list(by_verb.values()))}, tables={"centres": places})


def are_in(contents: Contents) -> bool:
    """Only a model with a tuned encoder has them, since an untuned one's distances say little about senses."""
    return "centres" in contents.extras


def of_verb(contents: Contents, verb: str) -> np.ndarray:
    """As `of_rows` gave them."""
    return contents.extras["centres"][slice(*contents.tables["centres"][verb])]
