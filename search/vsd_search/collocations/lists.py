"""Frequency lists, the keywords of one text against another, and the words near a query's hits."""

from dataclasses import dataclass

import numpy as np

from vsd_indexer.store.texts.excerpts import Excerpt
from vsd_indexer.store.texts.volumes import Volume
from vsd_indexer.support.arrays import bounds_of, ranges
from vsd_indexer.support.errors import UsageError
from vsd_indexer.support.reporting import log
from vsd_search.collocations.items import Items
from vsd_search.collocations.measures import Ranking, log_likelihood, log_ratio
from vsd_search.concordance.hits import Hits
from vsd_search.concordance.spans import covering
from vsd_search.corpora.scope import Scope
from vsd_search.corpora.spreads import TOO_FEW, Spread, p_values, whole_of
from vsd_search.patterns.matching import Matcher

WIDEST_WINDOW = 50


@dataclass(frozen=True)
class WordFrequency:
    """Its `dispersion` is Gries's DP: 0 if it is spread as the text is, and near 1 if it is all in one place."""

    key: str
    frequency: int
    per_million: float
    documents: int
    dispersion: float


@dataclass(frozen=True)
class Keyword:
    """An item, with its frequency and its `documents` in a sub-corpus and `against` another.

    `p` says how likely so large a difference is by chance, given how the documents differ. With too few, it is None.
    """

    key: str
    frequency: int
    against: int
    log_likelihood: float
    log_ratio: float
    p: float | None
    documents: int
    against_documents: int


@dataclass(frozen=True)
class NearWord:
    """A word, with how often it is in a hit's window, its score, and its `total` in the whole text."""

    word: str
    frequency: int
    score: float
    total: int


class Window:
    """So many words on the left and on the right of a hit, in its sentence. Punctuation is passed over."""

    def __init__(self, items: Items, left: int, right: int) -> None:
        if not 0 <= min(left, right) <= max(left, right) <= WIDEST_WINDOW or not left + right:
            raise UsageError(f"--left and --right are from 0 to {WIDEST_WINDOW}, and cannot both be 0.")
        self.items = items
        self._words = items if items.is_every_word else Items("words")
        self._reaches = {-1: left, 1: right}

    def around(self, volume: Volume, starts: np.ndarray, ends: np.ndarray) -> np.ndarray:
        """Two rows, with a column for each word in each span's window: the span's number, and the word's token."""
        return np.concatenate([self._side(volume, starts - 1, -1), self._side(volume, ends, 1)], axis=1)

    def spans(self, matcher: Matcher, item: str, excerpt: Excerpt) -> np.ndarray:
        """A `Finder` of an item in the windows of a pattern's hits. Each span runs from the one to the other."""
        starts, ends = matcher.spans(excerpt.volume)
        found = self.around(excerpt.volume, starts, ends)
        numbers = self.items.at(excerpt.volume, found[1])
        hits, tokens = found[:, (np.array(self.items.strings, object) == item)[numbers]]
        return covering(starts[hits], ends[hits], tokens)

    def _side(self, volume: Volume, nearest: np.ndarray, step: int) -> np.ndarray:
        reach = self._reaches[step]
        limits = volume.bounds("token")[volume.owners("token", nearest - step) + (step > 0)]
        sizes = (nearest + 1 - limits if step < 0 else limits - nearest) * (reach > 0)
        tokens = step * ranges(step * nearest, sizes)
        is_word = self._words.at(volume, tokens) > 0
        passed = bounds_of(is_word)
        is_near = passed[1:] - passed[bounds_of(sizes)[:-1]].repeat(sizes) <= reach
        return np.array([np.arange(len(sizes)).repeat(sizes), tokens]).compress(is_word & is_near, axis=1)


def word_list(scope: Scope, items: Items, ranking: Ranking) -> list[WordFrequency]:
    """The commonest first, ties in alphabetical order."""
    keys, frequencies = items.commonest(scope, ranking.least, ranking.top)
    words = max(sum(selection.words for selection in scope.selections), 1)
    documents = np.zeros(len(keys), int)
    dispersions = np.zeros(len(keys))
    for places, counts, sizes in items.in_documents(scope, keys):
        documents += np.bincount(places, minlength=len(keys))
        # DP is half the sum of all differences in shares, which is the sum of those above 0.
        dispersions += np.bincount(places, np.maximum(counts / frequencies[places] - sizes / words, 0), len(keys))
    figures = (column.tolist() for column in (frequencies, 1e6 * frequencies / words, documents, dispersions))
    rows = map(WordFrequency, items.spelt(keys, np.arange(len(keys))), *figures)
    return sorted(rows, key=lambda row: (-row.frequency, row.key))[: ranking.top or None]


def keywords(focus: Scope, reference: Scope, items: Items, ranking: Ranking) -> list[Keyword]:
    """Those that are commoner per word in `focus`, the surest first."""
    keys, _ = items.commonest(focus, ranking.least, 0)
    ours, theirs = (_spread(side, items, keys) for side in (focus, reference))
    sizes = [max(side.whole.item(1), 1) for side in (ours, theirs)]
    places = np.flatnonzero(ours.rates > theirs.rates)
    p = p_values(ours, theirs)
    if p is None:
        log.info("There is no p. %s on each side.", TOO_FEW)
    elif 0 < ranking.top < len(places):
        places = places[p[places] <= np.sort(p[places])[ranking.top - 1]]
    documents, frequencies = np.array([ours.sums[:2, places], theirs.sums[:2, places]], int).transpose(1, 2, 0).tolist()
    chances = [None] * len(places) if p is None else p[places].tolist()
    rows = [
        Keyword(
            key, first, second, log_likelihood(first, second, *sizes), log_ratio(first, second, *sizes), chance, *own
        )
        for key, (first, second), chance, own in zip(
            items.spelt(keys, places), frequencies, chances, documents, strict=True
        )
    ]
    return sorted(rows, key=lambda row: (row.p or 0, -row.log_likelihood, row.key))[: ranking.top or None]


def _spread(scope: Scope, items: Items, keys: np.ndarray) -> Spread:
    whole = sum(whole_of(selection.document_words) for selection in scope.selections)
    sums = np.zeros((4, len(keys)))
    for places, counts, sizes in items.in_documents(scope, keys):
        sums += Spread.of(places, counts, sizes, len(keys), sums).sums
    return Spread(sums, np.asarray(whole))


def collocates(scope: Scope, hits: Hits, window: Window, ranking: Ranking) -> list[NearWord]:
    """The items in the window of each hit."""
    items = window.items
    totals = items.frequencies(scope)
    frequencies = np.zeros_like(totals)
    places = 0
    for spans in hits.spans():
        _, tokens = window.around(spans.volume, spans.starts, spans.ends)
        frequencies += np.bincount(items.at(spans.volume, tokens), minlength=len(totals))
        places += len(tokens)
    numbers = np.flatnonzero(frequencies[1:] >= ranking.least) + 1
    spelt = items.spelt(numbers, np.arange(len(numbers)))
    known = dict(zip(spelt, totals[numbers].tolist(), strict=True))
    # A hit has several places beside it, so a word is expected there that many times as often.
    everything = sum(selection.words for selection in scope.selections) * hits.total / max(places, 1)
    best = ranking.best(zip(spelt, frequencies[numbers].tolist(), strict=True), hits.total, known, everything)
    return [NearWord(word, frequency, score, known[word]) for word, frequency, score in best]
