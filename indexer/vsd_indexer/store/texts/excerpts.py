"""Some of a corpus's paragraphs that lie in one volume, and which of the volume's rows are in them."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from vsd_indexer.store.texts.volumes import Volume
from vsd_indexer.support.arrays import ranges


@dataclass(eq=False)
class Excerpt:
    """It is made of stretches, in reading order. Each has `sizes` paragraphs from one of the volume's `rows`.

    `numbers` has each stretch's first paragraph as the corpus numbers it, and `ranks` puts the stretches of several
    excerpts in order. A file may hold the same chunk twice, so two stretches may have the same rows.
    """

    volume: Volume
    numbers: np.ndarray
    ranks: np.ndarray
    rows: np.ndarray
    sizes: np.ndarray

    def __post_init__(self) -> None:
        self._spans: dict[str, np.ndarray] = {}

    @classmethod
    def of(cls, volume: Volume, paragraphs: np.ndarray, ranks: np.ndarray, rows: np.ndarray) -> "Excerpt":
        """From each paragraph's number, rank and row."""
        firsts = np.flatnonzero((np.diff([paragraphs, ranks, rows], prepend=-2) != 1).any(axis=0))
        return cls(volume, paragraphs[firsts], ranks[firsts], rows[firsts], np.diff(firsts, append=len(rows)))

    def spans(self, level: str) -> np.ndarray:
        """Two rows: where each stretch's rows of a level start, and where they end."""
        if level not in self._spans:
            self._spans[level] = self.volume.starts(level)[np.array([self.rows, self.rows + self.sizes])]
        return self._spans[level]

    def owned(self, level: str) -> np.ndarray:
        """All its rows of a level, such as its tokens."""
        starts, ends = self.spans(level)
        return ranges(starts, ends - starts)

    def numbers_of(self, name: str) -> np.ndarray:
        """Its rows of a column."""
        spans = self.spans(name.partition(".")[0])
        first = spans.min(initial=spans.max(initial=0))
        column = self.volume.numbers(name, slice(first, spans.max(initial=0)))
        return np.concatenate([column[:0], *(column[start:end] for start, end in (spans - first).T.tolist())])

    def type_frequencies(self) -> np.ndarray:
        """If it is most of the volume, they are the volume's own, less those of the paragraphs that it lacks."""
        volume = self.volume
        times = np.bincount(self.owned("paragraph"), minlength=volume.rows("paragraph.words"))
        usual = int(times.mean() > 0.5)
        odd = np.flatnonzero(times != usual)
        starts, ends = volume.starts("token")[[odd, odd + 1]]
        types = volume.numbers("token.type", ranges(starts, ends - starts))
        changes = np.bincount(types, (times[odd] - usual).repeat(ends - starts), volume.rows("type.tokens"))
        return usual * volume.numbers("type.tokens") + changes

    def rows_of(self, name: str, values: Iterable[str]) -> np.ndarray:
        """In order, the rows that have any of some strings, from its first stretch in the volume to its last."""
        numbers = [number for number in map(self.volume.lexicon(name).number, values) if number is not None]
        if not numbers or not len(self.rows):
            return np.empty(0, int)
        spans = self.spans(name.partition(".")[0])
        column = self.volume.numbers(name, slice(spans.min(), spans.max()))
        return spans.min() + np.flatnonzero(np.isin(column, numbers) if numbers[1:] else column == numbers[0])

    def find(self, level: str, rows: np.ndarray | None = None) -> "Found":
        """Those of some sorted rows, or of all, that are in it."""
        starts, ends = self.spans(level) if rows is None else rows.searchsorted(self.spans(level))
        sizes = ends - starts
        found = ranges(starts, sizes) if rows is None else rows[ranges(starts, sizes)]
        paragraphs = self.volume.paragraph_of(level, found) + (self.numbers - self.rows).repeat(sizes)
        return Found(found, paragraphs, self.ranks.repeat(sizes))


class Found(NamedTuple):
    """Some rows of a volume, each with its paragraph's number and its stretch's rank."""

    rows: np.ndarray
    paragraphs: np.ndarray
    ranks: np.ndarray
