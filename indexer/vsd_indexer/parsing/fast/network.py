"""Runs batches of paragraphs through the network, and makes parses of what comes out."""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
import scipy.linalg  # noqa: F401  The kernels' BLAS, which must be loaded before its threads can be limited.
from threadpoolctl import ThreadpoolController

from vsd_indexer.parsing.fast import kernels
from vsd_indexer.parsing.fast.kernels import BLOCK, HIDDEN, WIDTH
from vsd_indexer.parsing.fast.lexicon import Lexicon
from vsd_indexer.parsing.fast.weights import Weights
from vsd_indexer.parsing.lemmas import Lemmatizer
from vsd_indexer.parsing.parse import Parse

# Zero rows between paragraphs: as far as four layers with a window of three can see.
GAP = 4
# A batch's scores, 4 KB a row, should stay in the processor's cache.
ROWS_AT_ONCE = 256
LIFTED = "||"


class FastParser:
    """Parses as a loaded `en_core_web_sm` does. It keeps caches, so it is for one thread at a time."""

    def __init__(self, nlp: Any, lemmatizer: Lemmatizer) -> None:
        self._lemmatizer = lemmatizer
        self._lexicon = Lexicon(nlp, lemmatizer.opens_pair)
        self._threads = ThreadpoolController()
        self._weights = Weights.of(nlp)
        self._tags = np.array(nlp.get_pipe("tagger").labels, object)
        # An action's name is like "L-nsubj". A token that no action attached, -1, is a root.
        labels = [*(name[2:] for name in nlp.get_pipe("parser").move_names), "ROOT"]
        self._labels = np.array(labels, object)
        self._is_lifted = np.array([LIFTED in label for label in labels])
        self._is_expletive = self._labels == "expl"

    def parse(self, paragraphs: Sequence[str]) -> list[Parse]:
        """Parse paragraphs, none empty, whose words are separated by single spaces."""
        if not paragraphs:
            return []
        lexicon = self._lexicon
        # Until the last step, each array and list has an entry for every token of all the paragraphs.
        with self._threads.limit(limits=1, user_api="blas"):
            rows, lengths = lexicon.rows(paragraphs)
            bounds = np.concatenate([[0], lengths.cumsum()])
            tag_ids, head_ids, actions = np.empty((3, len(rows)), np.int32)
            for first, last in _batches(lengths.tolist()):
                batch = slice(bounds[first], bounds[last])
                tag_ids[batch] = self._run(rows[batch], lengths[first:last], head_ids[batch], actions[batch])

        types, spaces_after = np.divmod(rows, 2)
        paragraph_of = np.arange(len(lengths)).repeat(lengths)
        sizes = lexicon.sizes[types] + spaces_after
        offsets = sizes.cumsum() - sizes
        starts = (offsets - offsets[bounds[paragraph_of]]).tolist()
        words = lexicon.words[types].tolist()
        tags = self._tags[tag_ids].tolist()
        labels = self._labels[actions].tolist()
        heads = head_ids.tolist()
        for paragraph in np.unique(paragraph_of[self._is_lifted[actions]]):
            span = slice(bounds[paragraph], bounds[paragraph + 1])
            heads[span], labels[span] = _lower_arcs(heads[span], labels[span])

        tokens = list(zip(words, tags, labels, strict=True))
        analyses = list(map(self._lemmatizer.__getitem__, tokens))
        may_open_pair = lexicon.marked[types] | self._is_expletive[actions]
        has_next = np.diff(paragraph_of) == 0
        for first in np.flatnonzero(may_open_pair[:-1] & has_next).tolist():
            self._lemmatizer.apply_pair_rules(tokens, analyses, first)
        lemmas = [analysis.lemma for analysis in analyses]
        pos = [analysis.pos for analysis in analyses]
        morphs = [analysis.morph for analysis in analyses]

        spans = map(slice, bounds[:-1].tolist(), bounds[1:].tolist())
        return [
            Parse(text, words[at], starts[at], lemmas[at], pos[at], tags[at], morphs[at], heads[at], labels[at])
            for text, at in zip(paragraphs, spans, strict=True)
        ]

    def _run(self, rows: np.ndarray, lengths: np.ndarray, heads: np.ndarray, actions: np.ndarray) -> np.ndarray:
        """Fill in one batch's heads and actions, and return its tags."""
        weights = self._weights
        first_tokens = lengths.cumsum() - lengths
        vectors = self._encoded(rows, lengths, first_tokens)  # (token, WIDTH)
        outputs = kernels.multiply(vectors, weights.outputs)[0] + weights.output_bias  # (token, HIDDEN + tag)
        for_parser = np.ascontiguousarray(outputs[:, :HIDDEN])
        slot_scores = kernels.multiply(for_parser, weights.slots)  # (slot, token, piece × HIDDEN)
        kernels.attach(slot_scores, first_tokens, lengths, *weights.transitions, heads, actions)
        return outputs[: len(rows), HIDDEN:].argmax(axis=1)

    def _encoded(self, rows: np.ndarray, lengths: np.ndarray, first_tokens: np.ndarray) -> np.ndarray:
        """Each token's vector in its context, and then zero rows up to a whole number of blocks."""
        # Each paragraph starts at an even row, since Winograd's method rounds odd and even rows differently.
        room = lengths + lengths % 2 + GAP
        first_places = room.cumsum() - room + GAP
        # The convolution reads, and does not write, one more row at either end.
        places = 1 + np.arange(len(rows)) + (first_places - first_tokens).repeat(lengths)
        padded = np.zeros((_whole_blocks(room.sum() + GAP) + 2, WIDTH), np.float32)
        padded[places] = self._lexicon.embeddings[rows]
        for layer in self._weights.layers:
            kernels.convolve(padded, *layer)
        vectors = np.zeros((_whole_blocks(len(rows)), WIDTH), np.float32)
        vectors[: len(rows)] = padded[places]
        return vectors


def _whole_blocks(rows: int) -> int:
    return rows + -rows % BLOCK


def _batches(lengths: list[int]) -> Iterator[tuple[int, int]]:
    """The first paragraph of each batch, and the one after its last."""
    first = rows = 0
    for last, length in enumerate(lengths, 1):
        rows += length
        if rows >= ROWS_AT_ONCE or last == len(lengths):
            yield first, last
            first = last
            rows = 0


def _lower_arcs(heads: list[int], labels: list[str]) -> tuple[list[int], list[str]]:
    """Restore crossing arcs: a token labelled `x||y` belongs to the nearest `y` below its head."""
    for token, lifted in enumerate(labels):
        if LIFTED in lifted:
            label, wanted = lifted.split(LIFTED)
            heads[token] = _nearest_below(token, wanted, heads, labels)
            labels[token] = label
    return heads, labels


def _nearest_below(token: int, label: str, heads: list[int], labels: list[str]) -> int:
    """The first word with a label, level by level below a token's head but not below the token; else that head."""
    level = [heads[token]]
    while level:
        level = [
            child
            for parent in level
            for child, head in enumerate(heads)
            if head == parent and child not in (parent, token)
        ]
        for child in level:
            if labels[child] == label:
                return child
    return heads[token]
