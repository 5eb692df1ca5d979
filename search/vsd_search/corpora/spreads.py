"""Tests and intervals that take the document as their unit, as Lijffijt and others (2016) advise.

A word that a document has once, it tends to have again. So its occurrences are not independent, and tests that count
them as such find differences where there are none.
"""

from dataclasses import dataclass

import numpy as np

from vsd_indexer.support.arrays import run_starts
from vsd_search.corpora.intervals import wilson_interval

# With fewer documents than this, nothing shows how much they differ among themselves.
FEWEST_DOCUMENTS = 3
TOO_FEW = f"That needs the text of {FEWEST_DOCUMENTS} documents or more"
Interval = tuple[float, float]


def by_document(items: np.ndarray, documents: np.ndarray, weights: np.ndarray | None = None) -> np.ndarray:
    """From occurrences, three rows with a column for each item in each document: the item, the document and the sum."""
    width = int(items.max(initial=0)) + 1
    first = int(documents.min()) if len(documents) else 0
    pairs = (documents - first).astype(np.int64, copy=False)
    pairs *= width
    pairs += items
    if pairs.max(initial=0) < 2 * len(pairs):
        sums = np.bincount(pairs, weights)
        pairs = sums.nonzero()[0]
        sums = sums[pairs]
    else:
        order = None if weights is None else pairs.argsort()
        pairs = np.sort(pairs)
        starts = run_starts(pairs)
        sums = np.diff(starts, append=len(pairs)) if weights is None else np.add.reduceat(weights[order], starts)
        pairs = pairs[starts]
    return np.array([pairs % width, pairs // width + first, sums])


def whole_of(sizes: np.ndarray) -> np.ndarray:
    """What a `Spread` needs of all the documents: their number, and the sums of their sizes and their squares."""
    return np.array([[np.count_nonzero(sizes)], [sizes.sum()], [np.square(sizes, dtype=float).sum()]], float)


@dataclass(frozen=True)
class Spread:
    """How some items are spread over documents. Each has a column of `sums`, and perhaps its own of the `whole`.

    The sums are over the documents that have the item: of 1, of its count, of that squared, and of that times the size.
    """

    sums: np.ndarray
    whole: np.ndarray

    @classmethod
    def of(cls, items: np.ndarray, counts: np.ndarray, sizes: np.ndarray, width: int, whole: np.ndarray) -> "Spread":
        """From a row for each item in each document, with the document's size. The items are below `width`."""
        counts = counts.astype(float)
        terms = None, counts, counts * counts, counts * sizes
        return cls(np.array([np.bincount(items.astype(int), each, width) for each in terms], float), whole)

    @property
    def documents(self) -> list[int]:
        return self.sums[0].astype(int).tolist()

    @property
    def rates(self) -> np.ndarray:
        return self.sums[1] / np.maximum(self.whole[1], 1)

    def deviations(self, rates: np.ndarray) -> np.ndarray:
        """The sum over all documents of (count − rate × size)²."""
        return np.maximum(self.sums[2] - 2 * rates * self.sums[3] + rates**2 * self.whole[2], 0)

    @property
    def variances(self) -> np.ndarray:
        """Of the counts, as the differences between the documents show them."""
        return self.deviations(self.rates) * self.whole[0] / np.maximum(self.whole[0] - 1, 1)

    def intervals(self, is_share: bool) -> list[Interval | None]:
        """The 95% intervals of the rates, or None with too few documents.

        After Korn and Graubard (1998), it is Wilson's for as many independent occurrences as would vary so much.
        """
        from scipy.special import stdtrit

        documents, sizes, counts = np.broadcast_arrays(*self.whole[:2], self.sums[1])
        independent = counts * (1 - self.rates * is_share)
        effects = np.maximum(self.variances / np.where(independent > 1e-9, independent, np.inf), 1)
        reaches = stdtrit(np.maximum(documents - 1, 1), 0.975)
        # A rate has no upper limit, so it is taken as a share of something far larger.
        scale = 1 if is_share else 1e6
        figures = np.array([documents, counts / effects, scale * sizes / effects, reaches]).T.tolist()
        found = ((number, wilson_interval(*rest)) for number, *rest in figures)
        return [(low * scale, high * scale) if number >= FEWEST_DOCUMENTS else None for number, (low, high) in found]


def p_values(first: Spread, second: Spread) -> np.ndarray | None:
    """How likely each item's rates are to differ so much by chance; or None with too few documents.

    It is the larger of two. Welch's test, on each side's own variance, is too bold where a small side lacks the item.
    The normal form of the test that shuffles documents between the sides is too bold where a small side has it once.
    """
    from scipy.special import ndtr, stdtr

    documents, sizes = np.array([first.whole[:2, 0], second.whole[:2, 0]]).T
    if documents.min() < FEWEST_DOCUMENTS:
        return None
    differences = -np.abs(first.rates - second.rates)
    pooled = (first.sums[1] + second.sums[1]) / sizes.sum()
    shuffled = (
        (first.deviations(pooled) + second.deviations(pooled)) / sizes.prod() * documents.sum() / (documents.sum() - 1)
    )
    welch = first.variances / sizes[0] ** 2 + second.variances / sizes[1] ** 2
    tiny = 1e-12 * pooled + 1e-300
    by_welch = stdtr(documents.min() - 1, differences / np.maximum(np.sqrt(welch), tiny))
    return 2 * np.maximum(by_welch, ndtr(differences / np.maximum(np.sqrt(shuffled), tiny)))
