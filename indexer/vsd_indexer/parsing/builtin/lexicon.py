"""Tokens and their embeddings, worked out once for each distinct run of characters without a space."""

from collections.abc import Sequence
from itertools import chain

import numpy as np

from vsd_indexer.parsing.builtin import spelling
from vsd_indexer.parsing.builtin.network import ZERO
from vsd_indexer.parsing.builtin.tokenizer import RunTokenizer
from vsd_indexer.parsing.builtin.weights import Weights

MOST_RUNS = 400_000
# The network's inputs have a root mean square of 1, and are stored in steps of one part in this many.
INPUT_STEPS = 32


class Lexicon:
    """Numbers words. A token's row is twice its word's number, plus 1 before a space, since the network sees spaces."""

    def __init__(self, weights: Weights) -> None:
        self._weights = weights
        self._tokenizer = RunTokenizer()
        self._forget()

    def rows(self, paragraphs: Sequence[str]) -> tuple[np.ndarray, np.ndarray]:
        """The rows of all tokens, and the number of tokens in each paragraph."""
        if len(self._runs) > MOST_RUNS:
            self._forget()
        runs = [paragraph.split(" ") for paragraph in paragraphs]
        if unknown := set(chain.from_iterable(runs)).difference(self._runs):
            self._learn(list(unknown))
        rows = [b"".join(map(self._runs.__getitem__, paragraph)) for paragraph in runs]
        lengths = np.array([len(paragraph) // 4 for paragraph in rows])
        flat = np.frombuffer(b"".join(rows), np.int32).astype(np.intp)
        flat[lengths.cumsum() - 1] -= 1  # No space follows a paragraph's last token.
        return flat, lengths

    def _forget(self) -> None:
        self._runs: dict[str, bytes] = {}
        self._numbers: dict[str, int] = {}
        self.embeddings = np.empty((0, self._weights.embeddings.shape[1]), np.uint8)
        self.words = np.empty(0, object)
        self.sizes = np.empty(0, np.intp)

    def _learn(self, runs: list[str]) -> None:
        tokenised = self._tokenizer.tokens(runs)
        words = list(chain.from_iterable(tokenised))
        if new := list(set(words).difference(self._numbers)):
            self._add(new)
        rows = 2 * np.fromiter(map(self._numbers.__getitem__, words), np.int32, len(words))
        ends = np.cumsum(list(map(len, tokenised)))
        rows[ends - 1] += 1
        packed = rows.tobytes()
        offsets = [0, *(4 * ends).tolist()]
        self._runs.update(zip(runs, map(packed.__getitem__, map(slice, offsets, offsets[1:])), strict=True))

    def _add(self, words: list[str]) -> None:
        first = len(self._numbers)
        last = first + len(words)
        if last > len(self.words):
            self.embeddings = np.resize(self.embeddings, (4 * last, self.embeddings.shape[1]))
            self.words = np.resize(self.words, 2 * last)
            self.sizes = np.resize(self.sizes, 2 * last)
        self.embeddings[2 * first : 2 * last] = self._embedded(words)
        self.words[first:last] = words
        self.sizes[first:last] = list(map(len, words))
        self._numbers.update(zip(words, range(first, last), strict=True))

    def _embedded(self, words: list[str]) -> np.ndarray:
        """Two rows for each word: the sum of its features' embeddings without a space and with one, brought to size."""
        weights = self._weights
        known = weights.features
        features = [known.get(feature) or known[feature[0]] for word in words for feature in spelling.features(word)]
        sums = weights.embeddings[features].reshape(len(words), len(spelling.KINDS), -1).sum(axis=1, dtype=np.int32)
        rows = (sums[:, None] + weights.spaces).reshape(2 * len(words), -1)
        sizes = np.sqrt(np.einsum("ij,ij->i", rows, rows) / rows.shape[1])
        scaled = rows.astype(np.float32) * (INPUT_STEPS / sizes).astype(np.float32)[:, None]
        return np.rint(scaled + ZERO).clip(0, 255).astype(np.uint8)
