"""The cells of users' rows, as spreadsheets, R and pandas leave them: which are empty, and which senses they list."""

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


def senses(row: Row) -> tuple[str, ...]:
    """A row's right senses. Several are a list, which in a cell is written as in JSON or Python, or with | between."""
    value = cell(row, "sense")
    if isinstance(value, str):
        listed = _split(value)
    elif isinstance(value, set | frozenset):
        listed = sorted(value, key=str)
    else:
        listed = list(value) if isinstance(value, list | tuple) else [value]
    labels = []
    for sense in map(_as_python, listed):
        if is_empty(sense):
            continue
        if isinstance(sense, dict | list | tuple | bytes | date | time) or _FORMULA_ERROR.fullmatch(str(sense)):
            raise InputError(f"{row.place} has the sense {value}, which is not a label; format that column as text")
        labels.append(meant(_as_label(sense)))
    return tuple(dict.fromkeys(filter(None, labels)))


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
