"""The cells of users' rows, as spreadsheets, R and pandas leave them: which are empty, and what they list."""

import ast
import json
import re
import unicodedata
from contextlib import suppress
from datetime import date, time
from typing import Any

from vsd.datasets.spellings import meant
from vsd_indexer.readers.metadata import is_missing
from vsd_indexer.readers.tables import Row
from vsd_indexer.support.errors import InputError
from vsd_indexer.support.spreadsheets import unguarded

# What programs write in a file for a missing value. Capitals count, so that `none` can be a sense.
MISSING_WORDS = frozenset("NaN nan NA N/A n/a #N/A <NA> NaT None NULL null \\N".split())
_FORMULA_ERROR = re.compile(r"#(NAME\?|(REF|VALUE|NUM|NULL|DIV/0)!)")


def cell(row: Row, *names: str) -> Any:
    """The value of the first of these columns that has one, or None."""
    values = (_as_python(row.values.get(name)) for name in names)
    return next((value for value in values if not is_empty(value)), None)


def label(row: Row, *names: str) -> str:
    """`cell` as text on one line, or ""."""
    return _as_label(cell(row, *names))


def is_empty(value: Any) -> bool:
    """Whether a value is missing, as an object or as the word that a program wrote for one."""
    return is_missing(value) or (isinstance(value, str) and value.strip() in MISSING_WORDS)


def labels(row: Row, *names: str) -> tuple[str, ...]:
    """What a `cell` lists. In a file, a list is written as in JSON or Python, or with | between its items."""
    value = cell(row, *names)
    if isinstance(value, str):
        listed = _split(value)
    elif isinstance(value, set | frozenset):
        listed = sorted(value, key=str)
    else:
        listed = list(value) if isinstance(value, list | tuple) else [value]
    found = []
    for item in map(_as_python, listed):
        if is_empty(item):
            continue
        if isinstance(item, dict | list | tuple | bytes | date | time) or _FORMULA_ERROR.fullmatch(str(item)):
            raise InputError(
                f"{row.place} has the {names[0]} {value}, which is not a label; format that column as text"
            )
        found.append(meant(unguarded(_as_label(item))))
    return tuple(dict.fromkeys(filter(None, found)))


def _split(text: str) -> list[Any]:
    if text.lstrip().startswith("["):
        for parse in (json.loads, ast.literal_eval):
            with suppress(ValueError, SyntaxError, TypeError, RecursionError, MemoryError):
                return list(parse(text.strip()))
    return text.split("|")


def _as_python(value: Any) -> Any:
    """NumPy's numbers and arrays, which data frames hold, as Python's numbers and lists."""
    return value.tolist() if hasattr(value, "tolist") else value


def _as_label(value: Any) -> str:
    if value is None:
        return ""
    if isinstance(value, float) and value.is_integer():  # A spreadsheet turns the sense 1 into 1.0.
        value = int(value)
    return unicodedata.normalize("NFC", " ".join(str(value).split()))
