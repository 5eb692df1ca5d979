"""Tokens and their embeddings, computed once for each distinct run of non-space characters."""

from collections.abc import Callable, Sequence
from itertools import chain
from typing import Any

import numpy as np
from spacy.attrs import IS_SPACE, LANG, LOWER, NORM, PREFIX, SHAPE, SUFFIX
from spacy.tokenizer import Tokenizer
from spacy.vocab import Vocab

from vsd_indexer.parsing.fast.kernels import WIDTH

MOST_TYPES = 200_000
EMBEDDED_AT_ONCE = 128
SPACE_COLUMN = 4


class Lexicon:
    """Numbers token types. A type's row is `2 * type`, plus 1 before a space, since the network sees spaces."""

    def __init__(self, nlp: Any, is_marked: Callable[[str], bool]) -> None:
        self._tokenizer = _lean_tokenizer(nlp)
        self._is_marked = is_marked
        features, _, self._hash_embed, self._mix, _ = nlp.get_pipe("tok2vec").model.get_ref("embed").layers
        self._columns = features.attrs["columns"]
        self._forget()

    def rows(self, paragraphs: Sequence[str]) -> tuple[np.ndarray, np.ndarray]:
        """The rows of all tokens, and the number of tokens in each paragraph."""
        if len(self._types) > MOST_TYPES:
            self._forget()
        runs = [paragraph.split(" ") for paragraph in paragraphs]
        if unknown := set(chain.from_iterable(runs)).difference(self._runs):
            self._learn(list(unknown))
        rows = [b"".join(map(self._runs.__getitem__, paragraph)) for paragraph in runs]
        lengths = np.array([len(paragraph) // 4 for paragraph in rows])
        flat = np.frombuffer(b"".join(rows), np.int32).copy()
        flat[lengths.cumsum() - 1] -= 1  # No space follows a paragraph's last token.
        return flat, lengths

    def _forget(self) -> None:
        self._runs: dict[str, bytes] = {}
        self._types: dict[tuple[str, int], int] = {}
        self.embeddings = np.empty((0, WIDTH), np.float32)
        self.words = np.empty(0, object)
        self.sizes = np.empty(0, np.int32)
        self.marked = np.empty(0, bool)

    def _learn(self, runs: list[str]) -> None:
        known = len(self._types)
        # Line breaks between the runs keep spaCy's special cases from matching across two of them.
        with self._tokenizer.vocab.memory_zone():
            doc = self._tokenizer("\n".join(runs) + "\n")
            features = doc.to_array(self._columns)
            words = [token.text for token in doc]
        fresh = []
        rows: list[int] = []
        remaining = iter(runs)
        for position, key in enumerate(zip(words, features[:, 0].tolist(), strict=True)):
            if key[0] == "\n":
                rows[-1] += 1
                self._runs[next(remaining)] = np.array(rows, np.int32).tobytes()
                rows = []
                continue
            if key not in self._types:
                self._types[key] = len(self._types)
                fresh.append(position)
            rows.append(2 * self._types[key])
        self._reserve(len(self._types))
        added = slice(known, len(self._types))
        self.words[added] = [words[position] for position in fresh]
        self.sizes[added] = [len(words[position]) for position in fresh]
        self.marked[added] = [self._is_marked(words[position]) for position in fresh]
        self._embed(features[fresh].repeat(2, axis=0), 2 * known)

    def _reserve(self, types: int) -> None:
        if types > len(self.words):
            room = max(types, min(2 * types, MOST_TYPES))
            self.embeddings = np.resize(self.embeddings, (2 * room, WIDTH))
            self.words = np.resize(self.words, room)
            self.sizes = np.resize(self.sizes, room)
            self.marked = np.resize(self.marked, room)

    def _embed(self, features: np.ndarray, first_row: int) -> None:
        features[1::2, SPACE_COLUMN] = 1
        for start in range(0, len(features), EMBEDDED_AT_ONCE):
            block = features[start : start + EMBEDDED_AT_ONCE]
            # BLAS may round differently for another shape, so every product has the same one.
            padded = np.resize(block, (EMBEDDED_AT_ONCE, block.shape[1]))
            embedded = self._mix.layers[0].predict(self._hash_embed.layers[0].predict(padded))
            self.embeddings[first_row + start : first_row + start + len(block)] = embedded[: len(block)]


def _lean_tokenizer(nlp: Any) -> Tokenizer:
    """The pipeline's tokenizer, over a vocabulary that works out only the attributes which the network reads."""
    needed = (IS_SPACE, LANG, LOWER, NORM, PREFIX, SHAPE, SUFFIX)
    vocab = Vocab(lex_attr_getters={name: nlp.vocab.lex_attr_getters[name] for name in needed})
    vocab.lookups = nlp.vocab.lookups
    original = nlp.tokenizer
    return Tokenizer(
        vocab,
        original.rules,
        original.prefix_search,
        original.suffix_search,
        original.infix_finditer,
        original.token_match,
        original.url_match,
    )
