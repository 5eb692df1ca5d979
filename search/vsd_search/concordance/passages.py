"""Spans of the stored text with the parses of their paragraphs."""

from typing import NamedTuple

import numpy as np

from vsd_indexer.parsing import Parse
from vsd_indexer.store.text import CorpusText


class Passage(NamedTuple):
    """Some tokens of a paragraph, and the `faults` of their sentence as an example.

    `before` and `after` have the paragraph on that side in the document, if there is one and it was asked for.
    """

    parse: Parse
    tokens: range
    faults: int
    before: tuple[Parse, ...] = ()
    after: tuple[Parse, ...] = ()


def parses_of(text: CorpusText, paragraphs: np.ndarray) -> dict[int, Parse]:
    """By paragraph."""
    distinct = np.unique(paragraphs)
    parses: dict[int, Parse] = {}
    for volume, among, own in text.by_volume(distinct):
        parses |= zip(distinct[among].tolist(), volume.parses(own), strict=True)
    return parses


def beside(text: CorpusText, paragraphs: np.ndarray, step: int) -> list[tuple[Parse, ...]]:
    """The paragraph that is a step from each, if it is in the same document."""
    others = np.clip(paragraphs + step, 0, len(text.documents) - 1)
    is_there = (others != paragraphs) & (text.documents[others] == text.documents[paragraphs])
    parses = parses_of(text, others[is_there])
    return [(parses[other],) if there else () for other, there in zip(others.tolist(), is_there.tolist(), strict=True)]
