"""From the network's vectors to a tree for each sentence.

Each word takes its best head. In the few sentences where that leaves a circle or a second root, the cheapest changes
are made until it is a tree.
"""

from functools import lru_cache
from typing import NamedTuple

import numpy as np

# A word scores each head's distance by which of the ranges between these it falls in. At 0 the word is the root.
DISTANCE_EDGES = (-24, -14, -8, -5, -3, -2, -1, 0, 1, 2, 3, 4, 6, 9, 15, 25)
# Choosing heads takes the square of a sentence's length, so a longer one is cut. No path to a root is longer.
LONGEST_SENTENCE = 256
_DOUBLINGS = (LONGEST_SENTENCE - 1).bit_length()


class Arcs(NamedTuple):
    """A row for each token. An arc's score is the product of its two ends' vectors, plus that of its distance."""

    as_child: np.ndarray
    as_head: np.ndarray
    distance: np.ndarray

    def scores(self, tokens: np.ndarray) -> np.ndarray:
        """For some sentences of one length, given as (sentence, token): scores as (sentence, child, head)."""
        length = tokens.shape[1]
        # These are whole numbers, and small enough for a float to hold every sum exactly, in whatever order.
        children = self.as_child[tokens].astype(np.float32)
        heads = self.as_head[tokens].astype(np.float32)
        by_distance = self.distance[tokens].reshape(len(tokens), -1).take(_distance_places(length), axis=1)
        return children @ heads.transpose(0, 2, 1) + by_distance


def heads_of(arcs: Arcs, starts_sentence: np.ndarray) -> np.ndarray:
    """Each token's head, as a place among all the tokens. A root is its own head."""
    firsts = _sentence_firsts(starts_sentence)
    lengths = np.diff(firsts, append=len(starts_sentence))
    heads = np.empty(len(starts_sentence), np.intp)
    for length in np.flatnonzero(np.bincount(lengths)).tolist():
        own = firsts[lengths == length, None]
        tokens = own + np.arange(length)
        heads[tokens] = own + arcs.scores(tokens).argmax(axis=2)

    tops = _far_ancestors(heads)
    is_astray = (heads[tops] != tops) | (tops != tops[firsts].repeat(lengths))
    for sentence in np.flatnonzero(np.logical_or.reduceat(is_astray, firsts)).tolist():
        tokens = firsts[sentence] + np.arange(lengths[sentence])
        heads[tokens] = tokens[tree_of(arcs.scores(tokens[None])[0])]
    return heads


def tree_of(scores: np.ndarray) -> np.ndarray:
    """The heads of one sentence, given its scores as (child, head)."""
    heads = scores.argmax(axis=1)
    while True:
        looped, parts = _loops(heads)
        losses = scores[looped, heads[looped], None] - scores[looped]
        if parts.min() == parts.max():
            root = looped[losses[np.arange(len(looped)), looped].argmin()]
            heads[root] = root
            return heads
        losses[parts[looped, None] == parts] = np.inf
        child, head = divmod(losses.argmin(), len(heads))
        heads[looped[child]] = head


def distance_ranges(length: int) -> np.ndarray:
    """For each word of a sentence and each possible head, the number of the range that their distance is in."""
    places = np.arange(length)
    return np.searchsorted(DISTANCE_EDGES, places[None, :] - places[:, None], side="right")


@lru_cache(maxsize=100)
def _distance_places(length: int) -> np.ndarray:
    """Where each arc's score is among all of a sentence's scores of distances."""
    return distance_ranges(length) + (len(DISTANCE_EDGES) + 1) * np.arange(length)[:, None]


def _sentence_firsts(starts_sentence: np.ndarray) -> np.ndarray:
    places = np.arange(len(starts_sentence))
    since_start = places - np.maximum.accumulate(places * starts_sentence)
    return np.flatnonzero(since_start % LONGEST_SENTENCE == 0)


def _far_ancestors(heads: np.ndarray) -> np.ndarray:
    """Where each token's path upwards ends: at a root, or somewhere on a circle."""
    for _ in range(_DOUBLINGS):
        heads = heads[heads]
    return heads


def _loops(heads: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The tokens that are roots or on circles, and for every token the first of those that it hangs from."""
    first = np.arange(len(heads))
    for _ in range(len(heads).bit_length()):
        first = np.minimum(first, first[heads])
        heads = heads[heads]
    return np.flatnonzero(np.bincount(heads)), first[heads]
