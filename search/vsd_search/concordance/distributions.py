"""`--by`: how often something occurs in each part of the text, such as each decade, per million words."""

import math
from collections import Counter
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from vsd_indexer.records.record import Role
from vsd_indexer.store.columns import bounds_of, distinct, ranges
from vsd_indexer.store.manifest import Kind
from vsd_indexer.support.errors import UsageError
from vsd_search.concordance.found import Found, FoundRecords
from vsd_search.concordance.results import Share, Value
from vsd_search.corpora.fields import Field, plain_value
from vsd_search.corpora.scope import Scope
from vsd_search.corpora.selection import Selection
from vsd_search.patterns.matching import Matcher
from vsd_search.patterns.tree import Pattern

OF_THE_MATCH = ("word", "lemma")
Bin = str | int | float | None


class Part(NamedTuple):
    """One part's value and size, and the numbers of the occurrences that count in it."""

    value: Value | None
    words: int
    numbers: np.ndarray


@dataclass(frozen=True)
class PartSize:
    """The words of the documents that have a value."""

    value: Value | None
    words: int


class Parts:
    """The text divided by a field. Each part is a sub-corpus, so a repeat counts once in each that has a copy.

    A document with several values is in several parts. Those with none make the last part, whose value is None.
    """

    def __init__(self, scope: Scope, by: str, bin: Bin) -> None:
        names = scope.field_names
        if (by := by.lower()) not in names:
            raise UsageError(f"There is no field {by!r}. Use one of: {', '.join(names)}.")
        fields = [selection.fields.get(by) for selection in scope.selections]
        values = [list(map(_binning(field, bin), field.values)) for field in fields]
        known = {value for own in values for value in own}
        self._values: list[Value | None] = [*sorted(known, key=lambda value: (isinstance(value, str), value)), None]
        numbering = {value: number for number, value in enumerate(self._values)}
        self._words = np.zeros(len(self._values), int)
        # For each selection: where each paragraph's rows start, and the part in which each row counts.
        self._rows = []
        for selection, field, own in zip(scope.selections, fields, values, strict=True):
            numbers = np.array([numbering[value] for value in own], int)[field.numbers]
            paragraphs, parts = self._counted(selection, field.documents, numbers)
            np.add.at(self._words, parts, selection.text.words[paragraphs])
            self._rows.append((bounds_of(np.bincount(paragraphs, minlength=len(selection.text.places))), parts))

    def sizes(self) -> list[PartSize]:
        """In the order of their values."""
        return [size for size in map(PartSize, self._values, self._words.tolist()) if size.words]

    def distribution(self, paragraphs: Iterable[np.ndarray]) -> list[Share]:
        """Given, for each selection, the paragraph of every occurrence, copies too."""
        frequencies = np.bincount(self._memberships(paragraphs)[1], minlength=len(self._values))
        figures = zip(self._values, frequencies.tolist(), self._words.tolist(), strict=True)
        return [_share(value, frequency, words) for value, frequency, words in figures if words]

    def members(self, paragraphs: Iterable[np.ndarray]) -> list[Part]:
        """Given the same. Occurrences are numbered through one selection after another."""
        numbers, parts = self._memberships(paragraphs)
        order = parts.argsort(kind="stable")
        bounds = bounds_of(np.bincount(parts, minlength=len(self._values)))
        listed = map(Part, self._values, self._words.tolist(), np.split(numbers[order], bounds[1:-1]))
        return [part for part in listed if part.words]

    def _memberships(self, paragraphs: Iterable[np.ndarray]) -> tuple[np.ndarray, np.ndarray]:
        """Each occurrence's number with each part in which it counts."""
        sizes = []
        found = []
        for own, (bounds, parts) in zip(paragraphs, self._rows, strict=True):
            sizes.append(bounds[own + 1] - bounds[own])
            found.append(parts[ranges(bounds[own], sizes[-1])])
        every = np.concatenate(sizes)
        return np.arange(len(every)).repeat(every), np.concatenate(found)

    def _counted(self, selection: Selection, documents: np.ndarray, parts: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Each paragraph of the selection with each part in which it counts, given the documents' parts."""
        text = selection.text
        size = len(self._values)
        without = np.setdiff1d(np.arange(len(text.document_bounds) - 1), documents)
        pairs = distinct(np.concatenate([documents * size + parts, without * size + size - 1]))
        bounds = pairs.searchsorted(np.arange(len(text.document_bounds)) * size)
        own = text.documents[selection.paragraphs]
        sizes = bounds[own + 1] - bounds[own]
        paragraphs = selection.paragraphs.repeat(sizes)
        parts = pairs[ranges(bounds[own], sizes)] % size
        counts = text.is_counted(paragraphs, parts)
        return paragraphs[counts], parts[counts]


class RecordDistributions:
    """The distributions of one word's records."""

    def __init__(self, scope: Scope, parts: Parts, kind: Kind, role: Role, word: str) -> None:
        self._parts = parts
        self._found = [FoundRecords(it.text, it.paragraphs, kind, role, word) for it in scope.selections]

    def of(self, verb: str, relation: str, noun: str) -> list[Share]:
        return self._parts.distribution(found.paragraphs[found.of(relation, verb, noun)] for found in self._found)


def hit_distribution(scope: Scope, pattern: Pattern, by: str, bin: Bin) -> list[Share]:
    """By a field, in the order of its values; or by the match's words or lemmas, the commonest first."""
    matcher = Matcher(pattern)
    if (by := by.lower()) not in OF_THE_MATCH:
        parts = Parts(scope, by, bin)
        return parts.distribution(
            Found(it.text, it.paragraphs, matcher.paragraphs).paragraphs() for it in scope.selections
        )
    if bin is not None:
        raise UsageError(f"--bin is for numbers and dates, not for the {by}. Leave it out.")
    tally = Counter[str]()
    for selection in scope.selections:
        found = Found(selection.text, selection.counted, matcher.paragraphs)
        for volume, _, own in found.by_volume(np.arange(len(found))):
            starts, ends = matcher.spans(volume)[:, own].astype(int)
            spellings = volume.texts(starts, ends) if by == "word" else volume.lemmas(starts, ends)
            tally.update(map(str.rstrip, spellings))
    words = sum(selection.words for selection in scope.selections)
    return [_share(value, tally[value], words) for value in sorted(tally, key=lambda value: (-tally[value], value))]


def _share(value: Value | None, frequency: int, words: int) -> Share:
    return Share(value, frequency, words, 1e6 * frequency / max(words, 1))


def _binning(field: Field, bin: Bin) -> Callable[[Value], Value]:
    """From a value to that of its bin: the lowest number in it, or its year or month."""
    width = plain_value(str(bin))
    if bin not in (None, "year", "month") and (isinstance(width, str) or width <= 0):
        raise UsageError(f"--bin cannot be {bin!r}. Use year, month, or a number above 0.")
    if field.is_ambiguous or (bin is not None and field.kind == "text" and field.values):
        raise UsageError(f"The field {field.name!r} cannot be put in order: {field.doubt or 'it holds names'}.")
    if bin is None or (bin == "year" and field.name == "year" and field.kind == "number"):
        return lambda value: value
    if not isinstance(width, str):
        return lambda value: _floor(int(value[:4]) if isinstance(value, str) else value, width)
    if field.kind == "number":
        raise UsageError(f"The field {field.name!r} holds numbers, not dates. Give --bin a number, such as 10.")
    return lambda day: int(str(day)[:4]) if bin == "year" else str(day)[:7]


def _floor(number: float, width: float) -> float:
    # Rounding keeps 0.3 out of the bin of 0.2, where binary fractions would put it.
    return round(math.floor(round(number / width, 9)) * width, 9)
