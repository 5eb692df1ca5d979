"""The fields of a corpus's documents. Values are stored as written, and a field's kind is told from all of them."""

import re
from dataclasses import dataclass
from typing import Literal

import numpy as np

from vsd_indexer.store.columns import Coded
from vsd_indexer.store.snapshot import StoredCorpus
from vsd_indexer.store.text import CorpusText

Value = str | int | float
FieldKind = Literal["number", "date", "text"]

# What every document has. A field of the user's with one of these names, or one that `--by` takes, gets a prefix.
OWN_FIELDS = ("corpus", "file", "document")
_RESERVED = frozenset({*OWN_FIELDS, "text", "word", "lemma"})
_NUMBER = re.compile(r"-?(0|[1-9]\d{0,14})((?:\.\d+)?(?:[eE][+-]\d\d?)?)", re.ASCII)
# Among numbers or dates, these stand for a missing value.
_MISSING = frozenset("n/a na nan nat none null unknown undated n.d. - -- ? #n/a #div/0! #value! #ref!".split())


@dataclass(frozen=True)
class Field:
    """A row for each value that a document has, given by its place in `values`. Dates are in ISO form.

    `doubt` says why a field that looks like dates or numbers is only text.
    """

    name: str
    kind: FieldKind
    values: list[Value]
    documents: np.ndarray
    numbers: np.ndarray
    doubt: str | None = None
    is_ambiguous: bool = False


class Fields:
    def __init__(self, corpus: StoredCorpus, text: CorpusText) -> None:
        self._corpus = corpus
        self._text = text
        self._documents = np.arange(len(text.document_bounds) - 1)
        self._owners, self._names, self._values = text.memo.get("metadata", lambda: text.metadata(self._documents))
        self._stored = {public_name(name): name for name in self._names.values}

    @property
    def stored(self) -> list[str]:
        """The names of the metadata."""
        return sorted(self._stored)

    @property
    def names(self) -> list[str]:
        """With those that every document has, and `year` where there is a `date`."""
        derived = ["year"] if "date" in self._stored else []
        return sorted({*self._stored, *OWN_FIELDS, *derived})

    def get(self, name: str) -> Field:
        """One that the corpus lacks has no rows."""
        return self._text.memo.get(("field", name), lambda: self._field(name))

    def _field(self, name: str) -> Field:
        everyone = self._documents
        if name == "corpus":
            return Field(name, "text", [self._corpus.name], everyone, np.zeros_like(everyone))
        if name in OWN_FIELDS:
            text = self._text
            column = text.files[text.file_of(everyone)] if name == "file" else Coded.of(text.ids(everyone))
            return Field(name, "text", list(column.values), everyone, column.numbers)
        if name == "year" and name not in self._stored and "date" in self._stored:
            return _years(self.get("date"))
        rows = self._names.rows_of(self._stored.get(name, name))
        return self._typed(name, self._owners[rows], Coded.joined([self._values[rows]]))

    def _typed(self, name: str, documents: np.ndarray, column: Coded) -> Field:
        is_given = np.array([value.lower() not in _MISSING for value in column.values], bool)[column.numbers]
        given = Coded.joined([column[np.flatnonzero(is_given)]])
        spellings = list(given.values)
        is_numeric = bool(spellings) and all(map(_NUMBER.fullmatch, spellings))
        may_be_dates = name == "date" or ("date" in name and all(len(it) == len("19900308") for it in spellings))
        if is_numeric and not may_be_dates:
            return _numbers(name, documents[is_given], given)

        from vsd_search.corpora.dates import readings

        read = []
        for spelling in spellings:
            read.append(readings(spelling))
            if not any(read[-1]):
                break
        if read and any(read[-1]):
            dates = self._dates(documents[is_given], given.numbers, np.array(read, object))
            if None not in dates:
                iso = Coded.of(dates)
                return Field(name, "date", list(iso.values), documents[is_given], iso.numbers)
            example = spellings[given.numbers[dates.index(None)]]
            doubt = (
                f"its dates, such as {example!r}, may have the day first or the month. "
                "Run `vsd index add` on the file again with --dates day-first or --dates month-first"
            )
            return Field(name, "text", list(column.values), documents, column.numbers, doubt, is_ambiguous=True)
        if is_numeric:
            return _numbers(name, documents[is_given], given)
        odd = next((it for it in spellings if not _NUMBER.fullmatch(it) and not any(readings(it))), None)
        doubt = f"its value {odd!r} is neither a number nor a date" if odd else "it mixes numbers and dates"
        folded = _one_spelling(column)
        return Field(name, "text", list(folded.values), documents, folded.numbers, doubt)

    def _dates(self, documents: np.ndarray, numbers: np.ndarray, read: np.ndarray) -> list:
        """Each row's date, or None. One that can be read both ways goes by the others of its file, or by `--dates`."""
        day_first, month_first = read[numbers].T
        files = self._text.file_of(documents)
        shows_day_first = np.isin(files, files[np.equal(month_first, None)])  # type: ignore[call-overload]
        shows_month_first = np.isin(files, files[np.equal(day_first, None)])  # type: ignore[call-overload]
        is_shown = shows_day_first != shows_month_first
        told = self._corpus.state.dates
        dates = []
        for row in zip(day_first, month_first, is_shown.tolist(), shows_day_first.tolist(), strict=True):
            by_day, by_month, shown, shows_day = row
            if by_day == by_month or not (by_day and by_month):
                dates.append(by_day or by_month)
            elif shown or told:
                dates.append(by_day if (shows_day if shown else told == "day-first") else by_month)
            else:
                dates.append(None)
        return dates


def public_name(stored: str) -> str:
    return f"meta.{stored}" if stored in _RESERVED else stored


def plain_value(written: str) -> Value:
    """A number if it is written as one, else the text."""
    if not (number := _NUMBER.fullmatch(written)):
        return written
    return float(written) if number[2] else int(written)


def _one_spelling(column: Coded) -> Coded:
    """Values that differ only in case are one, as they are to a filter. The commonest spelling stands for them."""
    values = list(column.values)
    rarest_first = np.bincount(column.numbers, minlength=len(values)).argsort(kind="stable").tolist()
    commonest = {values[number].casefold(): values[number] for number in rarest_first}
    return Coded.of([commonest[value.casefold()] for value in values])[column.numbers]


def _numbers(name: str, documents: np.ndarray, column: Coded) -> Field:
    return Field(name, "number", list(map(plain_value, column.values)), documents, column.numbers)


def _years(dates: Field) -> Field:
    if dates.kind != "date":
        return Field(
            "year", "text", [], dates.documents[:0], dates.numbers[:0], dates.doubt or "`date` has no dates", True
        )
    return Field("year", "number", [int(str(day)[:4]) for day in dates.values], dates.documents, dates.numbers)
