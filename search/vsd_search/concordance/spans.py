"""Some places in one volume, such as hits, and what can be said of each: its words, its verb, whether it is negated."""

from typing import NamedTuple

import numpy as np

from vsd_indexer.records.record import FLAGS, PATTERN, is_relation
from vsd_indexer.store.disk.columns import Coded
from vsd_indexer.store.texts.corpus import CorpusText
from vsd_indexer.store.texts.volumes import Volume
from vsd_indexer.support.arrays import distinct, matches


def is_attribute(name: str) -> bool:
    """Whether `Spans.values` has it."""
    return name in ("word", "lemma", "verb", PATTERN, *FLAGS) or is_relation(name)


def covering(starts: np.ndarray, ends: np.ndarray, tokens: np.ndarray) -> np.ndarray:
    """Two rows, sorted: each span, widened to take in its token."""
    spans = np.array([np.minimum(starts, tokens), np.maximum(ends, tokens + 1)])
    return spans[:, spans[0].argsort(kind="stable")]


class Spans(NamedTuple):
    """`places` says which of some hits they are. `corpus` is a number in the scope."""

    corpus: int
    text: CorpusText
    volume: Volume
    places: np.ndarray
    paragraphs: np.ndarray
    starts: np.ndarray
    ends: np.ndarray

    def values(self, attribute: str) -> tuple[np.ndarray, Coded]:
        """A row for each value of each span: the span's number, and the value. A span's verb is its first.

        A verb may have two objects, and then has two rows. One that has none has one row, with "".
        """
        if attribute in ("word", "lemma"):
            spelt = self.volume.texts if attribute == "word" else self.volume.lemmas
            return np.arange(len(self.starts)), Coded.of(list(map(str.rstrip, spelt(self.starts, self.ends))))
        level = "records" if is_relation(attribute) else "grammar"
        verbs = self._verbs()
        tokens, rows = self._rows(level, PATTERN if attribute == "verb" else attribute)
        owners, found = matches(tokens, verbs)
        stored = self.volume.strings(f"{level}.{'verb' if attribute == 'verb' else 'noun'}", rows[found])
        others = np.flatnonzero(np.bincount(owners, minlength=len(verbs)) == 0)
        usual = Coded.of(["", FLAGS.get(attribute, ("",))[0]])[(verbs[others] >= 0).astype(int)]
        values = Coded.joined([stored, usual])
        # "Raise taxes and more taxes" has that object once.
        pairs = distinct(np.concatenate([owners, others]) * len(values.values) + values.numbers)
        return pairs // len(values.values), Coded(values.values, pairs % len(values.values))

    def _verbs(self) -> np.ndarray:
        """The token of each one's first verb, or -1."""
        tokens, _ = self._rows("grammar", PATTERN)
        firsts = np.append(tokens, -1)[tokens.searchsorted(self.starts)]
        return np.where(firsts < self.ends, firsts, -1)

    def _rows(self, level: str, relation: str) -> tuple[np.ndarray, np.ndarray]:
        """In their paragraphs, the verbs that have a relation: their tokens in order, and their rows."""
        volume = self.volume
        rows, _ = volume.owned(level, distinct(volume.paragraph_of("token", self.starts)))
        rows = rows[volume.strings(f"{level}.relation", rows).rows_of(relation)]
        tokens = volume.first_tokens(level, rows)
        order = tokens.argsort(kind="stable")
        return tokens[order], rows[order]
