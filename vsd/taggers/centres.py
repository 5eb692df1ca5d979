"""The mean encoder vector of each sense's training rows, by which a model knows a use that is unlike all of them."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from vsd.datasets import Instance
from vsd.features.vectors import Vector
from vsd.taggers.modelfile import Contents

# A cosine in the tuned encoders' space. `benchmarks/labelling.py` measures what it catches and what it costs.
LEAST_NEARNESS = 0.4


def added(contents: Contents, instances: Sequence[Instance], vectors: Sequence[Vector]) -> Contents:
    """A model's contents with a centre for each sense, and a table of where each verb's are."""
    sums: dict[str, dict[str, np.ndarray]] = defaultdict(dict)
    for instance, vector in zip(instances, vectors, strict=True):
        own = sums[instance.lemma]
        own[instance.senses[0]] = own.get(instance.senses[0], 0) + vector.dense["encoder"].astype(np.float32)
    rows: list[np.ndarray] = []
    places = {}
    for verb, own in sums.items():
        places[verb] = [len(rows), len(rows) + len(own)]
        rows += [total / np.linalg.norm(total) for total in own.values()]
    return replace(contents, extras={"centres": np.array(rows, np.float16)}, tables={"centres": places})


def are_in(contents: Contents) -> bool:
    """Only a model with a tuned encoder has them, since an untuned one's distances say little about senses."""
    return "centres" in contents.extras


def is_far(contents: Contents, verb: str, vector: Vector) -> bool:
    """Whether a use is near none of its verb's senses."""
    own = contents.extras["centres"][slice(*contents.tables["centres"][verb])]
    return bool((own.astype(np.float32) @ vector.dense["encoder"].astype(np.float32)).max() < LEAST_NEARNESS)
