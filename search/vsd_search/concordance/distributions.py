"""`--by`: how often something occurs in each part of the text, such as each decade, per million words."""

import math
from collections.abc import Iterable
from dataclasses import dataclass
from decimal import Decimal
from functools import cache, cached_property, partial
from typing import Any, NamedTuple

import numpy as np

from vsd_indexer.records.record import Role
from vsd_indexer.store.counts.occurrences import Occurrences
from vsd_indexer.store.disk.columns import grouped, ranges
from vsd_indexer.store.manifest import Kind
from vsd_indexer.support.errors import UsageError
from vsd_search.concordance.hits import Hits
from vsd_search.concordance.results import Share, Value
from vsd_search.corpora.documents import first_places
from vsd_search.corpora.fields import Field
from vsd_search.corpora.scope import Scope, Selection
from vsd_search.corpora.values import as_json, number_readings
from vsd_search.patterns.tree import Pattern
from vsd_search.patterns.words import sort_key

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
        fields = scope.fields
        if (by := fields.name_of(by)) not in fields.names:
            raise UsageError(f"There is no field {by!r}. Use one of: {', '.join(fields.names)}.")
        field = fields.get(by)
        values = _binned(field, bin)
        known = field.ordered if values is field.values else sorted({*values} - {None})
        self._values: list[Value | None] = [*known, None]
        numbering = {value: number for number, value in enumerate(self._values)}
        parts = np.array([numbering[value] for value in values], int)[field.places]
        documents, parts = _with_the_rest(field.documents, parts, fields.bounds[-1], len(known))
        self._words = np.zeros(len(self._values), int)
        self._occurrences = cache(partial(_occurrences, scope))
        # For each selection, two columns: a paragraph, in order, and a part in which it counts.
        self._rows = []
        for selection, first in zip(scope.selections, fields.bounds, strict=False):
            is_chosen = np.isin(documents, first + selection.chosen)
            paragraphs, own = self._counted(selection, documents[is_chosen] - first, parts[is_chosen])
            np.add.at(self._words, own, selection.text.column("words", paragraphs))
            order = paragraphs.argsort(kind="stable")
            self._rows.append((paragraphs[order], own[order]))

    def sizes(self) -> list[PartSize]:
        """In the order of their values."""
        return [size for size in map(PartSize, self._values, self._words.tolist()) if size.words]

    def distribution(self, paragraphs: Iterable[np.ndarray]) -> list[Share]:
        """Each part's frequency. For each selection, `paragraphs` has that of every occurrence, in copies too."""
        frequencies = np.bincount(self._memberships(paragraphs)[1], minlength=len(self._values))
        shares = list(self._without_any)
        for part in np.flatnonzero(frequencies * self._words).tolist():
            shares[self._places[part]] = _share(self._values[part], int(frequencies[part]), int(self._words[part]))
        return shares

    @cached_property
    def _without_any(self) -> list[Share]:
        """Where the parts are many, most are empty in each row of a sketch, and all its rows share those."""
        return [_share(size.value, 0, size.words) for size in self.sizes()]

    @cached_property
    def _places(self) -> list[int]:
        """Each part's place among those that have words."""
        return (np.cumsum(self._words > 0) - 1).tolist()

    def of_record(self, kind: Kind, role: Role, word: str, relation: str, partner: str) -> list[Share]:
        """The distribution of one record of a word. Its occurrences are kept for the word's other records."""
        verb, noun = (word, partner) if role == "verb" else (partner, word)
        each = self._occurrences(kind, role, word)
        return self.distribution(found.paragraphs[found.having(relation, verb, noun)] for found in each)

    def members(self, paragraphs: Iterable[np.ndarray]) -> list[Part]:
        """The parts that have occurrences, which are numbered through one selection after another."""
        numbers, parts = self._memberships(paragraphs)
        listed = (Part(self._values[part], int(self._words[part]), numbers[own]) for part, own in grouped(parts))
        return [part for part in listed if part.words]

    def _memberships(self, paragraphs: Iterable[np.ndarray]) -> tuple[np.ndarray, np.ndarray]:
        """Two columns, with a row for each part in which an occurrence counts: its number, and the part's."""
        sizes = []
        found = []
        for own, (counted, parts) in zip(paragraphs, self._rows, strict=True):
            starts = counted.searchsorted(own)
            sizes.append(counted.searchsorted(own, side="right") - starts)
            found.append(parts[ranges(starts, sizes[-1])])
        every = np.concatenate(sizes)
        return np.arange(len(every)).repeat(every), np.concatenate(found)

    def _counted(self, selection: Selection, documents: np.ndarray, parts: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """From pairs of a document and a part, the pairs of a paragraph and a part in which it counts."""
        stored = selection.documents.stored[documents]
        kept = first_places(stored * len(self._values) + parts)  # A file's copy may be in the same part.
        kept = kept[selection.documents.have_text(stored[kept])]
        paragraphs, sizes = selection.text.of_documents(stored[kept])
        parts = parts[kept].repeat(sizes)
        counts = selection.text.is_counted(paragraphs, parts)
        return paragraphs[counts], parts[counts]


def hit_distribution(scope: Scope, pattern: Pattern, by: str, bin: Bin) -> list[Share]:
    """By a field, in the order of its values; or by the match's words or lemmas, the commonest first."""
    if (by := by.lower()) not in OF_THE_MATCH:
        return Parts(scope, by, bin).distribution(Hits(scope, pattern, with_copies=True).paragraphs())
    if bin is not None:
        raise UsageError(f"--bin is for numbers and dates, not for the {by}. Leave it out.")
    tally = Hits(scope, pattern).spellings(by)
    words = sum(selection.words for selection in scope.selections)
    commonest_first = sorted(tally, key=lambda value: (-tally[value], sort_key(value), value))
    return [_share(value, tally[value], words) for value in commonest_first]


def _occurrences(scope: Scope, kind: Kind, role: Role, word: str) -> list[Occurrences]:
    return [Occurrences.of(it.excerpts(with_copies=True), kind, (role, word)) for it in scope.selections]


def _with_the_rest(documents: np.ndarray, parts: np.ndarray, total: int, last: int) -> tuple[np.ndarray, np.ndarray]:
    """Documents and their parts, in order. Of the `total`, those that are in no other part are in the `last`."""
    has_value = parts != last
    rest = np.setdiff1d(np.arange(total), documents[has_value])
    documents = np.concatenate([documents[has_value], rest])
    order = documents.argsort(kind="stable")
    return documents[order], np.concatenate([parts[has_value], np.full(len(rest), last)])[order]


def _share(value: Value | None, frequency: int, words: int) -> Share:
    return Share(value, frequency, words, 1e6 * frequency / max(words, 1))


def _binned(field: Field, bin: Bin) -> list[Any]:
    """For each of a field's values, that of its bin: the lowest number in it, or its year or month."""
    width = number_readings(str(bin))[0]
    if bin not in (None, "year", "month") and (width is None or width <= 0):
        raise UsageError(f"--bin cannot be {bin!r}. Use year, month, or a number above 0.")
    if field.ambiguity == "date" or (bin is not None and not field.keys):
        raise UsageError(f"The field {field.name!r} cannot be put in order: {field.doubt or 'it holds names'}.")
    if bin is None or (bin == "year" and field.name == "year" and field.kind == "number"):
        return field.values
    numbers = field.keys
    if field.kind == "date":
        if bin == "month":
            return [day and day[: len("1990-03")] for day in field.values]
        numbers = [period and period.first.year for period in field.keys]
    elif width is None:
        raise UsageError(f"The field {field.name!r} holds numbers, not dates. Give --bin a number, such as 10.")
    width = width or 1
    return [None if number is None else as_json(math.floor(Decimal(number) / width) * width) for number in numbers]
