"""The parser's files: its network, and the tables on either side of it."""

import json
from dataclasses import dataclass
from itertools import count
from pathlib import Path

import numpy as np

from vsd_indexer.support.atomic import new_file

FOLDER = Path(__file__).parent / "data"
NETWORK = "network.onnx"
TABLES = "tables.npz"
_ARRAYS = ("embeddings", "spaces", "label_weights", "label_bias")


@dataclass(frozen=True)
class Weights:
    """`features` numbers the rows of `embeddings`. An analysis is a Penn tag, a word class and a morphology."""

    features: dict[str, int]
    analyses: list[tuple[str, str, str]]
    labels: list[str]
    embeddings: np.ndarray
    spaces: np.ndarray
    label_weights: np.ndarray
    label_bias: np.ndarray

    @classmethod
    def read(cls, folder: Path) -> "Weights":
        with np.load(folder / TABLES) as tables:
            features, analyses, labels = json.loads(tables["names"].tobytes())
            return cls(dict(zip(features, count())), analyses, labels, *(tables[name] for name in _ARRAYS))

    def write(self, folder: Path) -> None:
        names = json.dumps([list(self.features), self.analyses, self.labels], separators=(",", ":")).encode()
        arrays = {name: getattr(self, name) for name in _ARRAYS}
        with new_file(folder / TABLES) as output:
            np.savez_compressed(output, names=np.frombuffer(names, np.uint8), **arrays)
