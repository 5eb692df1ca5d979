"""The text divided by the values of some fields, such as into decades. With none, it is one part."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from decimal import Decimal
from typing import Any

import numpy as np

from vsd_indexer.support.arrays import bounds_of, distinct, is_among, matches
from vsd_indexer.support.errors import UsageError
from vsd_search.concordance.results import Value
from vsd_search.corpora.fields import Field
from vsd_search.corpora.scope import Scope
from vsd_search.corpora.values import as_json, number_readings

Bin = str | int | float | None


@dataclass(frozen=True)
class PartSize:
    """The words of the documents that have a value."""

    value: Value | None
    words: int


class Parts:
    """Each part is a sub-corpus, so a repeat counts once in each that has a copy. It has `values`, one for each field.

    A document with several values in a field is in several parts. One with none has the value None, which comes last.
    """

    def __init__(self, scope: Scope, names: Sequence[str], bin: Bin) -> None:
        self._scope = scope
        documents, parts, self.values = _documents_in_parts(scope, names, bin)
        stored = []
        for selection, first in zip(scope.selections, scope.fields.bounds, strict=False):
            is_chosen = is_among(documents, first + selection.chosen)
            pairs = distinct(self._paired(selection.documents.stored[documents[is_chosen] - first], parts[is_chosen]))
            stored.append(pairs[selection.documents.have_text(pairs // len(self.values))])
        # A member is a stored document in a part. They are numbered through one selection after another.
        self._bounds = bounds_of(list(map(len, stored)))
        self._documents, self.of_members = np.divmod(np.concatenate(stored), len(self.values))
        # For each selection, the pairs of a paragraph and a part that has an earlier copy of it.
        self._repeats = list(map(self._repeats_in, range(len(stored))))
        self.member_words = np.zeros(len(self.of_members))
        for corpus, selection in enumerate(scope.selections):
            for excerpt in selection.excerpts(with_copies=True):
                numbers, members = self.of_paragraphs(corpus, excerpt.find("paragraph").paragraphs)
                np.add.at(self.member_words, members, excerpt.numbers_of("paragraph.words")[numbers].astype(float))
        terms = self.member_words > 0, self.member_words, self.member_words**2
        # Each part's column is its `whole_of`.
        self.wholes = np.array([np.bincount(self.of_members, each, len(self.values)) for each in terms])
        self.words: list[int] = self.wholes[1].astype(int).tolist()

    def of_paragraphs(self, corpus: int, paragraphs: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Two columns, with a row for each part in which a paragraph counts: its place among them, and the member."""
        numbers, members = self.with_copies(corpus, paragraphs)
        counts = ~is_among(self._paired(paragraphs[numbers], self.of_members[members]), self._repeats[corpus])
        return numbers[counts], members[counts]

    def with_copies(self, corpus: int, paragraphs: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The same for each part that a paragraph is in, though an earlier copy may be too."""
        first, end = self._bounds[corpus : corpus + 2]
        numbers, rows = matches(self._documents[first:end], self._scope.selections[corpus].text.documents(paragraphs))
        return numbers, first + rows

    def _repeats_in(self, corpus: int) -> np.ndarray:
        text = self._scope.selections[corpus].text
        repeated = text.repeated()
        numbers, members = self.with_copies(corpus, repeated)
        parts = self.of_members[members]
        return np.sort(self._paired(repeated[numbers], parts)[~text.is_counted(repeated[numbers], parts)])

    def _paired(self, numbers: np.ndarray, parts: np.ndarray) -> np.ndarray:
        return numbers.astype(int) * len(self.values) + parts


def sizes_of(scope: Scope, field: str) -> list[PartSize]:
    """In the order of a field's values."""
    if (name := scope.fields.name_of(field)) not in scope.fields.names:
        raise UsageError(f"There is no field {name!r}. Use one of: {', '.join(scope.fields.names)}.")
    parts = Parts(scope, [name], None)
    return [PartSize(value, words) for (value,), words in zip(parts.values, parts.words, strict=True) if words]


def _documents_in_parts(scope: Scope, names: Sequence[str], bin: Bin) -> tuple[np.ndarray, np.ndarray, list[tuple]]:
    """Documents in order, their parts, and each part's values. `bin` is for the first field that it fits."""
    fields = list(map(scope.fields.get, names))
    binned = next((field for field in fields if field.keys), fields and fields[0])
    documents = np.arange(scope.fields.bounds[-1])
    parts = np.zeros(len(documents), int)
    listed: list[tuple] = [()]
    for field in fields:
        values = _binned(field, bin if field is binned else None)
        known = [*(field.ordered if values is field.values else sorted({*values} - {None})), None]
        numbering = {value: number for number, value in enumerate(known)}
        own = np.array([numbering[value] for value in values], int)[field.places]
        owners, own = _with_the_rest(field.documents, own, scope.fields.bounds[-1], len(known) - 1)
        numbers, rows = matches(owners, documents)
        used, parts = np.unique(parts[numbers] * len(known) + own[rows], return_inverse=True)
        documents = documents[numbers]
        listed = [(*listed[part // len(known)], known[part % len(known)]) for part in used.tolist()]
    return documents, parts, listed


def _with_the_rest(documents: np.ndarray, parts: np.ndarray, total: int, last: int) -> tuple[np.ndarray, np.ndarray]:
    """Documents and their parts, in order. Of the `total`, those that are in no other part are in the `last`."""
    has_value = parts != last
    rest = np.flatnonzero(np.bincount(documents[has_value], minlength=total) == 0)
    documents = np.concatenate([documents[has_value], rest])
    order = documents.argsort(kind="stable")
    return documents[order], np.concatenate([parts[has_value], np.full(len(rest), last)])[order]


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
