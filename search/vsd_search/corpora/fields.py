"""One field of some documents. Its values are stored as typed, and its kind is told from all of them."""

import re
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Literal

import numpy as np

from vsd_indexer.records.record import respelt
from vsd_indexer.store.disk.columns import Coded
from vsd_indexer.support.arrays import distinct
from vsd_search.corpora.values import Value, date_readings, is_blank, number_readings, plain_value, year_of
from vsd_search.patterns.words import sort_key

FieldKind = Literal["number", "date", "text"]

# Digits that name something and measure nothing, such as a postcode or the id of a post.
_CODE = re.compile(r"0\d+|\d{16,}")
# Spreadsheets and pandas may save a date as the days or milliseconds since a day that each picks for itself.
_COUNT = re.compile(r"-?\d{5,}(\.\d+)?")
# The names of files that hold numbers as such, perhaps compressed. Python's objects are the file "-".
_HOLDS_NUMBERS = re.compile(r"^-$|\.(jsonl?|ndjson|parquet|xlsx?|ods)(\.(gz|bz2|xz|zst))?$", re.IGNORECASE)


@dataclass(frozen=True)
class Field:
    """A row for each value that a document has: its number in `documents`, and the value's in `places`.

    Three lists have the value at that place. `typed` has it as stored, and `values` as answers show it, with None for a
    blank. `keys` has the number or the period that it is compared as, and is empty for text other than codes.
    """

    name: str
    documents: np.ndarray
    places: np.ndarray
    typed: list[str]
    values: list[Any]
    keys: list[Any]
    kind: FieldKind = "text"
    # Which of the two `number_readings` is right, if its values show that.
    reading: int | None = None
    # Why it has no keys, and what alone keeps it from having them.
    doubt: str | None = None
    ambiguity: Literal["two spellings", "decimal mark", "date"] | None = None

    @classmethod
    def of_text(cls, name: str, documents: np.ndarray, column: Coded) -> "Field":
        typed = list(column.values)
        return cls(name, documents, column.numbers, typed, typed, [])

    @cached_property
    def ordered(self) -> list[Value]:
        """Its distinct values, from the lowest."""
        if not self.keys or self.kind == "date":
            return sorted({*self.values} - {None}, key=lambda value: (sort_key(value), value))
        keys = dict(zip(self.values, self.keys, strict=True))
        return sorted(keys.keys() - {None}, key=lambda value: (keys[value] is None, keys[value] or 0, str(value)))

    @cached_property
    def shows_text(self) -> bool:
        return any(isinstance(value, str) for value in self.values)

    @cached_property
    def spellings(self) -> dict[str, list[int]]:
        """What a filter may call its values, with their places. A file goes by any of the last parts of its path."""
        places: dict[str, list[int]] = {}
        for place, typed in enumerate(self.typed):
            spellings = [self.folded(typed)]
            while self.name == "file" and "/" in spellings[-1]:
                spellings.append(spellings[-1].partition("/")[2])
            if self.kind == "date" and self.values[place]:
                spellings.append(self.values[place])
            for spelling in spellings:
                places.setdefault(spelling, []).append(place)
        return places

    def folded(self, text: str) -> str:
        """As `spellings` has it."""
        return respelt(text.replace("\\", "/") if self.name == "file" else text).lower()


def with_kind(field: Field, files: Coded, told: np.ndarray) -> Field:
    """A field as numbers or dates if it can be.

    For each document, `files` has its file, and `told` is the right one of the `date_readings` by `--dates`, or -1.
    """
    given = [typed for typed in field.typed if not is_blank(typed)]
    if not given:
        return replace(field, values=_one_spelling(field), doubt="it has only blanks")
    # Eight digits are a day, and four a year, only where the name says so.
    prefers_dates = field.name == "date" or ("date" in field.name and {*map(len, given)} == {len("19900308")})
    numbers = _as_numbers(field, files)
    dates = _as_dates(field, files.numbers, told) if prefers_dates or not numbers else None
    count = next(filter(_COUNT.fullmatch, given), None) if field.name in ("date", "year") else None
    if count and numbers and not dates:
        doubt = f"its value {count!r} may count days or seconds. Save dates as 1990-03-08, or rename the column"
        return replace(field, doubt=doubt, ambiguity="date")
    if found := dates or numbers:
        return found
    odd = next((typed for typed in given if number_readings(typed) == date_readings(typed) == (None, None)), None)
    doubt = f"its value {odd!r} is neither a number nor a date" if odd else "it is not all numbers or all dates"
    return replace(field, values=_one_spelling(field), doubt=doubt)


def as_ids(field: Field, files: Coded) -> Field:
    """Ids are always text. They are compared as numbers if all are, and as text if none is."""
    if numbers := _as_numbers(field, files):
        return replace(field, keys=numbers.keys, doubt=numbers.doubt)
    return replace(field, doubt="only some ids are numbers" if any(map(str.isdecimal, field.typed)) else None)


def with_years_of(dates: Field, years: Field) -> Field:
    """A document with no `year` of its own gets that of its `date`."""
    is_own = ~np.array(list(map(is_blank, years.typed)), bool)[years.places]
    is_needed = ~np.isin(dates.documents, years.documents[is_own])
    # pandas writes 1990.0 in a column that has gaps.
    own = Coded.of([typed.removesuffix(".0") for typed in years.typed])[years.places[is_own]]
    derived = Coded.of(list(map(year_of, dates.typed)))[dates.places[is_needed]]
    documents = np.concatenate([years.documents[is_own], dates.documents[is_needed]])
    return Field.of_text("year", documents, Coded.joined([own, derived]))


def _as_numbers(field: Field, files: Coded) -> Field | None:
    """A field has one decimal mark, which any of its values may show, as 1,5 and 1.200,50 do."""
    if not (readings := _readings(field, number_readings)):
        return None
    by_point, by_comma = map(list, zip(*readings, strict=True))
    blanks = readings.count((None, None))
    fits_point, fits_comma = by_point.count(None) == blanks, by_comma.count(None) == blanks
    if not fits_point and not fits_comma:
        return None
    in_doubt = [place for place, (one, other) in enumerate(readings) if fits_point and fits_comma and one != other]
    if in_doubt and _were_floats(field, in_doubt, files):
        fits_comma = False
    elif in_doubt:
        place = in_doubt[0]
        doubt = (
            f"its value {field.typed[place]!r} may be {by_point[place].normalize():f} or "
            f"{by_comma[place].normalize():f}. Save the column with no separator of thousands, or with other than "
            "three decimals, and add it again with --replace"
        )
        return replace(field, doubt=doubt, ambiguity="decimal mark")
    keys = by_point if fits_point else by_comma
    spellings: dict[Any, str] = {}
    for key, typed in zip(keys, field.typed, strict=True):
        spelling = typed if key else typed.removeprefix("-")  # Rounding -0.0001 gives -0.0.
        if key is not None and spellings.setdefault(key, spelling) != spelling:
            doubt = f"its values {spellings[key]!r} and {typed!r} would be one number"
            return replace(field, values=_one_spelling(field), doubt=doubt, ambiguity="two spellings")
    field = replace(field, keys=keys, reading=None if fits_point == fits_comma else int(fits_comma))
    if any(map(_CODE.fullmatch, field.typed)):
        return field
    as_typed = [None if key is None else typed for key, typed in zip(keys, field.typed, strict=True)]
    plain = replace(field, kind="number", values=[typed and plain_value(typed) for typed in as_typed])
    return replace(plain, values=as_typed) if plain.shows_text else plain


def _were_floats(field: Field, places: list[int], files: Coded) -> bool:
    """Whether some values are from files that hold numbers, and print as a float does: 1.234 does, and 1.200 not."""
    sources = distinct(files.numbers[field.documents[np.isin(field.places, places)]])
    are_floats = all(isinstance(plain_value(field.typed[place]), float) for place in places)
    return are_floats and all(map(_HOLDS_NUMBERS.search, files.values_at(sources)))


def _as_dates(field: Field, files: np.ndarray, told: np.ndarray) -> Field | None:
    """A date that can be read both ways goes by the others of its file, or else by `--dates`."""
    if not (readings := _readings(field, date_readings)):
        return None
    signs = [(day == month, day and not month, month and not day) for day, month in readings]
    is_either, is_day_first, is_month_first = np.array(signs, object).astype(bool)[field.places].T
    files = files[field.documents]
    shows_day_first = np.isin(files, files[is_day_first])
    shows_month_first = np.isin(files, files[is_month_first])
    cases = [is_either | is_day_first, is_month_first, shows_day_first != shows_month_first]
    right = np.select(cases, [0, 1, shows_month_first], told[field.documents])
    if right.min() < 0:
        doubt = (
            f"its dates, such as {field.typed[field.places[right.argmin()]]!r}, may have the day first or the month. "
            "Run `vsd index add` on the file again with --dates day-first or --dates month-first"
        )
        return replace(field, doubt=doubt, ambiguity="date")
    # 03/08/1990 can be two values, if a British file and an American one both have it.
    pairs, places = np.unique(2 * field.places + right, return_inverse=True)
    typed = [field.typed[pair // 2] for pair in pairs.tolist()]
    periods = [readings[pair // 2][pair % 2] for pair in pairs.tolist()]
    return Field(field.name, field.documents, places, typed, [it and it.iso for it in periods], periods, "date")


def _readings(field: Field, read: Callable[[str], tuple[Any, Any]]) -> list[tuple[Any, Any]] | None:
    """Each value's two readings, or None if a value has neither and is no blank."""
    readings = []
    for typed in field.typed:
        readings.append(read(typed))
        if readings[-1] == (None, None) and not is_blank(typed):
            return None
    return readings


def _one_spelling(field: Field) -> list[str]:
    """Of values that differ only in case, the commonest stands for all. `casefold` would join Weiß and Weiss."""
    rarest_first = np.bincount(field.places, minlength=len(field.typed)).argsort(kind="stable").tolist()
    commonest = {field.typed[place].lower(): field.typed[place] for place in rarest_first}
    return [commonest[typed.lower()] for typed in field.typed]
