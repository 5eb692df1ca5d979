"""Reads the weights out of the loaded pipeline, and runs batches of paragraphs through them."""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
import scipy.linalg  # noqa: F401  The kernels' BLAS, which must be loaded before its threads can be limited.
from threadpoolctl import ThreadpoolController

from vsd_indexer.parsing.fast import kernels
from vsd_indexer.parsing.fast.kernels import BLOCK, HIDDEN, SLOTS, WIDTH
from vsd_indexer.parsing.fast.lexicon import Lexicon
from vsd_indexer.parsing.lemmas import Lemmatizer
from vsd_indexer.parsing.parse import Parse

# Zero rows between paragraphs: as far as four layers with a window of three can see.
GAP = 4
# A batch's scores, 4 KB a row, should stay in the processor's cache.
ROWS_AT_ONCE = 256
LIFTED = "||"


class FastParser:
    def __init__(self, nlp: Any, lemmatizer: Lemmatizer) -> None:
        self._lemmatizer = lemmatizer
        self._lexicon = Lexicon(nlp, lemmatizer.opens_pair)
        self._threads = ThreadpoolController()
        self._layers = [_layer(block) for block in nlp.get_pipe("tok2vec").model.get_ref("encode").layers[0].layers]

        tagger, parser = nlp.get_pipe("tagger"), nlp.get_pipe("parser")
        self._tags = np.array(tagger.labels, object)
        softmax, projection = tagger.model.get_ref("softmax"), parser.model.layers[0].layers[-1]
        self._outputs = _floats(np.vstack([projection.get_param("W"), softmax.get_param("W")]).T[None])
        self._output_bias = np.concatenate([projection.get_param("b"), softmax.get_param("b")])

        lower, upper = parser.model.get_ref("lower"), parser.model.get_ref("upper")
        self._slot_weights = _floats(lower.get_param("W").transpose(0, 3, 2, 1).reshape(SLOTS, HIDDEN, -1))
        spare = -len(parser.move_names) % 32
        self._transitions = (
            _floats(lower.get_param("pad")[0].transpose(0, 2, 1).reshape(SLOTS, -1)),
            _floats(lower.get_param("b").T.ravel()),
            _floats(np.pad(upper.get_param("W").T, ((0, 0), (0, spare)))),
            _floats(np.pad(upper.get_param("b"), (0, spare))),
            np.array(["SDLRB".index(name[0]) for name in parser.move_names], np.int32),
        )
        # A token that no action attached, -1, is a root.
        labels = [*(name[2:] for name in parser.move_names), "ROOT"]
        self._labels = np.array(labels, object)
        self._is_lifted = np.array([LIFTED in label for label in labels])
        self._is_expletive = self._labels == "expl"

    def parse(self, paragraphs: Sequence[str]) -> list[Parse]:
        """Parse paragraphs, none empty, whose words are separated by single spaces."""
        if not paragraphs:
            return []
        lexicon = self._lexicon
        with self._threads.limit(limits=1, user_api="blas"):
            rows, lengths = lexicon.rows(paragraphs)
            bounds = np.concatenate([[0], lengths.cumsum()])
            tag_ids, head_ids, actions = np.empty((3, len(rows)), np.int32)
            for first, last in _batches(lengths.tolist()):
                batch = slice(bounds[first], bounds[last])
                tag_ids[batch] = self._run(rows[batch], lengths[first:last], head_ids[batch], actions[batch])

        types, owners = rows >> 1, np.arange(len(lengths)).repeat(lengths)
        sizes = lexicon.sizes[types] + (rows & 1)
        offsets = sizes.cumsum() - sizes
        starts = (offsets - offsets[bounds[owners]]).tolist()
        words, tags, labels = (
            lexicon.words[types].tolist(),
            self._tags[tag_ids].tolist(),
            self._labels[actions].tolist(),
        )
        heads = head_ids.tolist()
        for owner in np.unique(owners[self._is_lifted[actions]]):
            span = slice(bounds[owner], bounds[owner + 1])
            heads[span], labels[span] = _lower_arcs(heads[span], labels[span])

        tokens = list(zip(words, tags, labels, strict=True))
        readings = list(map(self._lemmatizer.__getitem__, tokens))
        may_open_pair = (lexicon.marked[types] | self._is_expletive[actions])[:-1] & (np.diff(owners) == 0)
        for first in np.flatnonzero(may_open_pair).tolist():
            self._lemmatizer.correct(tokens, readings, first)
        lemmas, pos, morphs = ([reading[field] for reading in readings] for field in range(3))
        spans = map(slice, bounds[:-1].tolist(), bounds[1:].tolist())
        return [
            Parse(text, words[at], starts[at], lemmas[at], pos[at], tags[at], morphs[at], heads[at], labels[at])
            for text, at in zip(paragraphs, spans, strict=True)
        ]

    def _run(self, rows: np.ndarray, lengths: np.ndarray, heads: np.ndarray, actions: np.ndarray) -> np.ndarray:
        """Fill in one batch's heads and actions, and return its tags."""
        # Each paragraph starts at an even row, since Winograd's method rounds odd and even rows differently.
        room = lengths + lengths % 2 + GAP
        first_tokens = lengths.cumsum() - lengths
        places = np.arange(len(rows)) + (room.cumsum() - room + GAP - first_tokens).repeat(lengths)
        padded = np.zeros((_whole_blocks(room.sum() + GAP) + 2, WIDTH), np.float32)
        padded[places + 1] = self._lexicon.embeddings[rows]
        for layer in self._layers:
            kernels.convolve(padded, *layer)
        vectors = np.zeros((_whole_blocks(len(rows)), WIDTH), np.float32)
        vectors[: len(rows)] = padded[places + 1]
        outputs = kernels.multiply(vectors, self._outputs)[0] + self._output_bias
        slot_scores = kernels.multiply(_floats(outputs[:, :HIDDEN]), self._slot_weights)
        kernels.attach(slot_scores, first_tokens, lengths, *self._transitions, heads, actions)
        return outputs[: len(rows), HIDDEN:].argmax(axis=1)


def _layer(block: Any) -> tuple[np.ndarray, ...]:
    maxout, norm = (next(node for node in block.walk() if node.name == name) for name in ("maxout", "layernorm"))
    before, own, after = maxout.get_param("W").transpose(2, 1, 0).reshape(3, WIDTH, -1).astype(np.float64)
    filters = np.stack([before, (before + own + after) / 2, (before - own + after) / 2, after])
    return tuple(map(_floats, (filters, maxout.get_param("b").T.ravel(), norm.get_param("G"), norm.get_param("b"))))


def _floats(array: np.ndarray) -> np.ndarray:
    return np.array(array, np.float32, order="C")


def _whole_blocks(rows: int) -> int:
    return rows + -rows % BLOCK


def _batches(lengths: list[int]) -> Iterator[tuple[int, int]]:
    first = rows = 0
    for last, length in enumerate(lengths, 1):
        rows += length
        if rows >= ROWS_AT_ONCE or last == len(lengths):
            yield first, last
            first, rows = last, 0


def _lower_arcs(heads: list[int], labels: list[str]) -> tuple[list[int], list[str]]:
    """Restore crossing arcs: a token labelled `x||y` belongs to the nearest `y` below its head."""
    for token, lifted in enumerate(labels):
        if LIFTED in lifted:
            label, wanted = lifted.split(LIFTED)
            level = [heads[token]]
            while level:
                level = [
                    child
                    for parent in level
                    for child, head in enumerate(heads)
                    if head == parent and child not in (parent, token)
                ]
                if found := [child for child in level if labels[child] == wanted]:
                    heads[token] = found[0]
                    break
            labels[token] = label
    return heads, labels
