"""The text divided by the values of one field or two, such as into decades."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from decimal import Decimal
from typing import Any

import numpy as np

from vsd_indexer.store.disk.columns import distinct, is_among, matches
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
        # For each selection, two columns: a stored document, in order, and a part that it is in.
        self._rows: list[tuple[np.ndarray, np.ndarray]] = []
        # For each selection, the pairs of a paragraph and a part that has an earlier copy of it.
        self._repeats: list[np.ndarray] = []
        self.words = np.zeros(len(self.values), int)
        for corpus, (selection, first) in enumerate(zip(scope.selections, scope.fields.bounds, strict=False)):
            is_chosen = is_among(documents, first + selection.chosen)
            pairs = distinct(self._paired(selection.documents.stored[documents[is_chosen] - first], parts[is_chosen]))
            pairs = pairs[selection.documents.have_text(pairs // len(self.values))]
            self._rows.append(np.divmod(pairs, len(self.values)))
            self._repeats.append(self._repeats_in(corpus))
            for excerpt in selection.excerpts(with_copies=True):
                rows, paragraphs, _ = excerpt.find("paragraph")
                numbers, own = self.of_paragraphs(corpus, paragraphs)
                np.add.at(self.words, own, excerpt.volume.numbers("paragraph.words", rows[numbers]).astype(int))

    def of_paragraphs(self, corpus: int, paragraphs: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Two columns, with a row for each part in which a paragraph counts: its place among them, and the part."""
        numbers, parts = self._with_copies(corpus, paragraphs)
        counts = ~is_among(self._paired(paragraphs[numbers], parts), self._repeats[corpus])
        return numbers[counts], parts[counts]

    def _with_copies(self, corpus: int, paragraphs: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        documents, parts = self._rows[corpus]
        numbers, rows = matches(documents, self._scope.selections[corpus].text.documents(paragraphs))
        return numbers, parts[rows]

    def _repeats_in(self, corpus: int) -> np.ndarray:
        text = self._scope.selections[corpus].text
        repeated = text.repeated()
        numbers, parts = self._with_copies(corpus, repeated)
        return np.sort(self._paired(repeated[numbers], parts)[~text.is_counted(repeated[numbers], parts)])

    def _paired(self, numbers: np.ndarray, parts: np.ndarray) -> np.ndarray:
        return numbers.astype(int) * len(self.values) + parts


def sizes_of(scope: Scope, field: str) -> list[PartSize]:
    """In the order of a field's values."""
    if (name := scope.fields.name_of(field)) not in scope.fields.names:
        raise UsageError(f"There is no field {name!r}. Use one of: {', '.join(scope.fields.names)}.")
    parts = Parts(scope, [name], None)
    return [PartSize(value, words) for (value,), words in zip(parts.values, parts.words.tolist(), strict=True) if words]


def _documents_in_parts(scope: Scope, names: Sequence[str], bin: Bin) -> tuple[np.ndarray, np.ndarray, list[tuple]]:
    """Documents in order, their parts, and each part's values. `bin` is for the first field that it fits."""
    fields = list(map(scope.fields.get, names))
    binned = next((field for field in fields if field.keys), fields[0])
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
