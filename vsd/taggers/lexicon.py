"""An inventory's verbs as a built-in model holds them, and the signals by which it scores their senses."""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from vsd.taggers.expressions import EXPRESSION_SIGNALS, Expressions, Reading

FREQUENCY_SIGNALS = ("unseen", "count", "order")
SIGNALS = ("nearness", *FREQUENCY_SIGNALS, *EXPRESSION_SIGNALS)


class Senses(NamedTuple):
    """One lemma's senses: their keys, their vectors at unit length, and their `FREQUENCY_SIGNALS`."""

    keys: list[str]
    vectors: np.ndarray
    frequencies: np.ndarray


class Lexicon:
    """`lemmas` has each sense's key, its row among the `meanings`, and its count in the training text."""

    def __init__(self, lemmas: Mapping[str, list[tuple[str, int, int]]], meanings: np.ndarray) -> None:
        self.lemmas = lemmas
        self.expressions = Expressions(lemmas)
        self._meanings = meanings
        self._senses: dict[str, Senses] = {}

    def senses(self, lemma: str) -> Senses:
        """Those of a lemma that it has, commonest first."""
        if lemma not in self._senses:
            keys, rows, listed_counts = zip(*self.lemmas[lemma], strict=True)
            vectors = self._meanings[list(rows)].astype(np.float32)
            vectors /= np.linalg.norm(vectors, axis=1, keepdims=True)
            counts = np.array(listed_counts)
            frequencies = np.column_stack([counts == 0, np.log(counts + 0.5), -np.log1p(range(len(keys)))])
            self._senses[lemma] = Senses(list(keys), vectors, frequencies)
        return self._senses[lemma]

    def signals(self, readings: list[Reading], vector: np.ndarray) -> np.ndarray:
        """A row for each sense of each reading in turn, and a column for each of `SIGNALS`."""
        blocks = []
        for reading in readings:
            senses = self.senses(reading.lemma)
            block = np.empty((len(senses.keys), len(SIGNALS)))
            block[:, 0] = senses.vectors @ vector
            block[:, 1 : -len(EXPRESSION_SIGNALS)] = senses.frequencies
            block[:, -len(EXPRESSION_SIGNALS) :] = reading.signals
            blocks.append(block)
        return np.concatenate(blocks)
