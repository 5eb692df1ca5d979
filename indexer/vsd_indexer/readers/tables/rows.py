"""A row of a table, and the names of its columns."""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from difflib import get_close_matches
from functools import lru_cache
from typing import Any, NamedTuple

from vsd_indexer.support.errors import InputError

# Whether these names of columns are the header that a reader wants. It tells a header from the titles above it.
IsHeader = Callable[[list[str]], bool]


class Row(NamedTuple):
    """`place` is for messages. Column names are in lower case; a table with no header has "1", "2" and so on."""

    place: str
    values: dict[str, Any]


class Table(NamedTuple):
    """The rows of a file, or of the sheet that has this name."""

    rows: Iterator[Row]
    sheet: str = ""


def column_name(cell: object) -> str:
    """A header's cell in lower case and with single spaces."""
    return "" if cell is None else " ".join(str(cell).lower().split())


def respelling(name: str, among: Iterable[str]) -> str | None:
    """The one of `among` that is `name` spelt a little differently, as "comments" is "comment". "q2" is not "q1"."""
    by_letters = {_letters(other): other for other in among if _digits(other) == _digits(name)}
    matches = get_close_matches(_letters(name), by_letters, n=1, cutoff=0.8)
    return by_letters[matches[0]] if matches else None


def _letters(name: str) -> str:
    return re.sub(r"[\W_]", "", name)


def _digits(name: str) -> list[str]:
    return re.findall(r"\d+", name)


def object_row(place: str, value: Any) -> Row:
    """A row from a JSON object or a dict, whose nested objects get dotted names. A string is a row's `text`."""
    if isinstance(value, str):
        return Row(place, {"text": value})
    if not isinstance(value, dict | Mapping):
        raise InputError(f"{place} is not an object or a string; make it one")
    return Row(place, _flattened(value))


def _flattened(nested: Mapping[Any, Any], prefix: str = "") -> dict[str, Any]:
    values: dict[str, Any] = {}
    for key, value in nested.items():
        name = prefix + _key_name(key)
        if isinstance(value, dict):
            values |= _flattened(value, f"{name}.")
        else:
            values[name] = value
    return values


_key_name = lru_cache(maxsize=4096, typed=True)(column_name)
