"""A word in context with the senses that are right for it, and lemmas as users name them."""

import os
import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Protocol

from vsd_indexer.parsing import Parse
from vsd_indexer.parsing.parser import ParserInfo
from vsd_indexer.support.errors import UsageError
from vsd_indexer.text.paragraphs import clean

# Sense-tagged data as a user gives it: a file, a folder, the word `semcor`, a data frame, or dicts.
Data = str | os.PathLike[str] | Iterable[Mapping[str, Any]]

Lemmas = str | Iterable[str] | None

LETTERS = {"verb": "v", "noun": "n", "adjective": "a", "adverb": "r"}
# The part of speech of each universal tag. A parser calls many common nouns proper, as in "the Committee".
POS_OF_TAG = {"VERB": "verb", "AUX": "verb", "NOUN": "noun", "PROPN": "noun", "ADJ": "adjective", "ADV": "adverb"}
# As WordNet's keys, Universal Dependencies, Senseval, the Penn Treebank and people write them, in small letters.
_POS_CODES = {"noun": "1 n nn propn", "verb": "2 v vb aux", "adjective": "3 5 a s j adj jj", "adverb": "4 r adv rb"}
_POS_NAMES = {code: pos for pos, codes in _POS_CODES.items() for code in (pos, *codes.split())}


class RowParser(Protocol):
    """As much of a `Parser` as it takes to find a row's target, its lemma and its part of speech."""

    info: ParserInfo

    def parse(self, paragraphs: Sequence[str]) -> list[Parse]: ...


def pos_named(code: str) -> str:
    """The part of speech that a code such as `n`, `ADJ` or `VBD` stands for, or "other"."""
    code = unicodedata.normalize("NFKC", code).lower().rstrip(".")
    return _POS_NAMES.get(code) or (code[:2] in ("nn", "vb", "jj", "rb") and _POS_NAMES[code[:2]]) or "other"


@dataclass(frozen=True, slots=True)
class Instance:
    """One occurrence of a word in sense-tagged data: `text[start:end]`. Any one of `senses` counts as right.

    `item` is the first column of a Senseval key, and `particles` are those that the data itself marks. Unless
    `is_lemma_given`, the lemma is the parser's, without any particle.
    """

    id: str
    lemma: str
    text: str
    start: int
    end: int
    senses: tuple[str, ...] = ()
    pos: str = "verb"
    document: str = ""
    item: str = ""
    particles: tuple[str, ...] = ()
    is_lemma_given: bool = True

    @property
    def word(self) -> str:
        """A verb's lemma. Any other has its part of speech too, as in Senseval: `bank.n`."""
        return self.lemma if self.pos == "verb" else f"{self.lemma}.{LETTERS.get(self.pos)}"


def by_word(instances: Sequence[Instance]) -> dict[str, list[int]]:
    """The numbers of each `word`'s instances, with the words in alphabetical order."""
    numbers = defaultdict(list)
    for number, instance in enumerate(instances):
        numbers[instance.word].append(number)
    return dict(sorted(numbers.items()))


def plain_lemma(lemma: str) -> str:
    """One spelling for `Pick_up`, `pick  up` and `pick up`."""
    return " ".join(clean(lemma).lower().replace("_", " ").split())


def listed_lemmas(given: Lemmas) -> tuple[str, ...] | None:
    """The lemmas in a string or a list of them, with commas between any that share a string. None stays None."""
    if given is None:
        return None
    items = list(given) if isinstance(given, Iterable) and not isinstance(given, str) else [given]
    for item in items:
        if not isinstance(item, str):
            raise TypeError(f"A word must be a string, not {item!r}.")
    lemmas = (plain_lemma(part) for item in items for part in item.split(","))
    listed = tuple(dict.fromkeys(filter(None, lemmas)))
    if not listed:
        raise UsageError("The list of words is empty. Name at least one, or leave the option out to take every word.")
    return listed
