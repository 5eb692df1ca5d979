"""Paragraphs to parses, with the tokens of many paragraphs kept together in arrays."""

from collections.abc import Sequence
from itertools import pairwise
from pathlib import Path

import numpy as np

from vsd_indexer.languages.lemmas import english_lemma
from vsd_indexer.parsing.builtin.lexicon import Lexicon
from vsd_indexer.parsing.builtin.network import FOLDER, NETWORK, Network, Reading, Weights
from vsd_indexer.parsing.builtin.trees import heads_of
from vsd_indexer.parsing.tokens import Tokens
from vsd_indexer.support.arrays import bounds_of

TOKENS_AT_ONCE = 25_000
ROOT = "ROOT"


class BuiltinParser:
    """It keeps caches, so it is for one thread at a time."""

    def __init__(self, folder: Path = FOLDER) -> None:
        self._weights = Weights.read(folder)
        self._lexicon = Lexicon(self._weights)
        self._network = Network(folder / NETWORK)
        self._analyses = np.array(self._weights.analyses, object)
        self._root = self._weights.labels.index(ROOT)

    def tokens(self, paragraphs: Sequence[str]) -> Tokens:
        """Parse paragraphs, none empty, whose words are separated by single spaces."""
        if not paragraphs:
            return Tokens.of([])
        rows, sizes = self._lexicon.rows(paragraphs)
        bounds = bounds_of(sizes)
        batches = [self._read(rows[bounds[first] : bounds[end]], sizes[first:end]) for first, end in _batches(bounds)]
        analyses, labels, to_heads = map(np.concatenate, zip(*batches, strict=True))
        word_numbers, spaces = np.divmod(rows, 2)
        pairs, types = np.unique(word_numbers * len(self._analyses) + analyses, return_inverse=True)
        return Tokens(self._attributes(pairs), self._weights.labels, sizes, types, labels, to_heads, spaces > 0)

    def _read(self, rows: np.ndarray, sizes: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """Each token's analysis, its label, and the distance to its head."""
        reading = self._network.read(self._lexicon.embeddings.take(rows, axis=0), sizes)
        heads = heads_of(reading.arcs, reading.starts_sentence)
        return reading.analyses, self._label_numbers(reading, heads), heads - np.arange(len(heads))

    def _attributes(self, pairs: np.ndarray) -> dict[str, list[str]]:
        word_numbers, analyses = np.divmod(pairs, len(self._analyses))
        words = self._lexicon.words[word_numbers].tolist()
        tags, pos, morphs = self._analyses[analyses].T.tolist()
        return {"word": words, "lemma": list(map(english_lemma, words, tags)), "tag": tags, "pos": pos, "morph": morphs}

    def _label_numbers(self, reading: Reading, heads: np.ndarray) -> np.ndarray:
        hidden = np.add(reading.label_as_child, reading.label_as_head.take(heads, axis=0), dtype=np.int16)
        scores = np.maximum(hidden, 0, out=hidden).astype(np.float32) @ self._weights.label_weights
        scores += self._weights.label_bias
        scores[:, self._root] = np.where(heads == np.arange(len(heads)), np.inf, -np.inf)
        return scores.argmax(axis=1)


def _batches(bounds: np.ndarray) -> list[tuple[int, int]]:
    """Each one's first paragraph and the one after its last. They are alike in size, since a small one wastes time."""
    count = -(-bounds[-1] // TOKENS_AT_ONCE)
    cuts = bounds.searchsorted(np.linspace(0, bounds[-1], count + 1))
    return list(pairwise(sorted(set(cuts.tolist()))))
