"""The teacher's parses, as arrays of numbers."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import count
from pathlib import Path

import numpy as np
from spacy.attrs import DEP, HEAD, MORPH, ORTH, POS, SENT_START, TAG
from spacy.strings import StringStore
from spacy.tokens import DocBin

# The columns of a paragraph's array. `TO_HEAD` is the head's distance, and `ANALYSIS` a tag, word class and morphology.
WORD, SPACE, ANALYSIS, LABEL, TO_HEAD, STARTS = range(6)
# A line of this many words, all with capitals, is no running text. The teacher takes them all for names.
FEWEST_IN_TITLE = 5


def numbering() -> dict:
    """Gives each new key the next number."""
    return defaultdict(count().__next__)


@dataclass
class Silver:
    """Parsed paragraphs, each an array with a row for each token, and what their numbers stand for."""

    paragraphs: list[np.ndarray]
    words: dict[str, int]
    analyses: dict[tuple[str, str, str], int]
    labels: dict[str, int]

    @classmethod
    def read(cls, paths: Iterable[Path]) -> "Silver":
        """A file that is named twice is read twice."""
        silver = cls([], numbering(), numbering(), numbering())
        for path in paths:
            silver._add(DocBin().from_disk(path))
        return silver

    def _add(self, docs: DocBin) -> None:
        strings = StringStore(docs.strings)
        column = dict(zip(docs.attrs, np.concatenate(docs.tokens).T, strict=True))
        words = [strings[key] for key in column[ORTH].tolist()]
        analyses = zip(*(map(strings.__getitem__, column[name].tolist()) for name in (TAG, POS, MORPH)), strict=True)
        rows = np.empty((len(words), 6), np.int32)
        rows[:, WORD] = [self.words[word] for word in words]
        rows[:, SPACE] = np.concatenate(docs.spaces)[:, 0]
        rows[:, ANALYSIS] = [self.analyses[analysis] for analysis in analyses]
        rows[:, LABEL] = [self.labels[strings[key]] for key in column[DEP].tolist()]
        rows[:, TO_HEAD] = column[HEAD].astype(np.int64)
        rows[:, STARTS] = column[SENT_START] == 1
        start = 0
        for end in np.cumsum([len(tokens) for tokens in docs.tokens]).tolist():
            if not _is_title(words[start:end]):
                self.paragraphs.append(rows[start:end])
            start = end


def _is_title(words: Sequence[str]) -> bool:
    long_words = [word for word in words if len(word) > 3 and word.isalpha()]
    return len(long_words) >= FEWEST_IN_TITLE and all(word[0].isupper() for word in long_words)
