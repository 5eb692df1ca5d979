"""Turns the values that a file holds beside its text into a document's metadata: pairs of a name and a string."""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from datetime import date, datetime, time
from decimal import Decimal
from functools import lru_cache
from numbers import Number
from typing import Any

from vsd_indexer.readers.document import Metadata

# How the missing values of Python, NumPy and pandas print.
_MISSING = frozenset({"None", "nan", "NaN", "NaT", "<NA>"})


def metadata_of(fields: Iterable[tuple[str, Any]]) -> Metadata:
    """Names and values as metadata. A list is repeated, an object's keys are dotted, and missing values are left out.

    `[("Due Year", 1990.0), ("tag", ["a", "b"])]` gives `(("due_year", "1990"), ("tag", "a"), ("tag", "b"))`.
    """
    pairs: list[tuple[str, str]] = []
    for name, value in fields:
        if write := _WRITER_OF_TYPE.get(type(value)):
            if text := write(value):
                pairs.append((field_name(name), text))
        else:
            pairs += _pairs(field_name(name), value)
    return tuple(pairs)


@lru_cache(maxsize=4096)
def field_name(name: str) -> str:
    """A name in lower case, with `_` for whatever is not a letter, a digit or a dot."""
    return re.sub(r"[^\w.]+", "_", name.strip().lower())


def is_missing(value: Any) -> bool:
    """Whether a cell is empty: None, blank text, NaN, NaT or pandas's NA."""
    if isinstance(value, str):
        return not value.strip()
    return value is None or (not isinstance(value, list | dict) and str(value) in _MISSING)


def written(value: Any) -> str:
    """One cell as a string: numbers in plain digits, dates in ISO form, `true` or `false`, and "" if it is missing."""
    if write := _WRITER_OF_TYPE.get(type(value)):
        return write(value)
    if is_missing(value) or isinstance(value, bytes):
        return ""
    if isinstance(value, datetime) and value.tzinfo is None and value.time() == time():
        return value.date().isoformat()  # Spreadsheets and data frames hold a day as its midnight.
    if isinstance(value, date | time):
        return value.isoformat()
    if isinstance(value, Number):
        return _number(value)
    is_numpy_boolean = str(getattr(value, "dtype", "")) == "bool"
    return str(value).lower() if is_numpy_boolean else str(value).strip()


def _number(value: object) -> str:
    text = str(value)
    if "e" in text or "E" in text:
        text = f"{Decimal(text):f}"
    if "." in text:
        return text.rstrip("0").rstrip(".")
    return "" if text == "nan" else text


# The types of JSON, which nearly every value has.
_WRITER_OF_TYPE: dict[type, Callable[[Any], str]] = {
    str: str.strip,
    int: str,
    float: _number,
    bool: lambda value: "true" if value else "false",
    type(None): lambda value: "",
}


def _pairs(name: str, value: Any) -> Iterator[tuple[str, str]]:
    if isinstance(value, Mapping):
        for key, inner in value.items():
            yield from _pairs(f"{name}.{field_name(str(key))}", inner)
    elif isinstance(value, set | frozenset):
        yield from _pairs(name, sorted(value, key=str))
    elif isinstance(value, list | tuple) or getattr(value, "ndim", 0) > 0:
        for inner in value:
            yield from _pairs(name, inner)
    elif text := written(value):
        yield name, text
