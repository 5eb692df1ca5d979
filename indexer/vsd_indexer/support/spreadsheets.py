"""Rows for a spreadsheet, in which text stays text."""

import csv
import re
from collections.abc import Iterable, Sequence
from typing import TextIO

_FORMULA = re.compile(r"'*[=+\-@\t\r]")
_REPEATED_BRACKET = re.compile(r"([][])\1+")


def guarded(cell: object) -> object:
    """Put an apostrophe before text that a spreadsheet would run as a formula."""
    return f"'{cell}" if isinstance(cell, str) and _FORMULA.match(cell) else cell


def unguarded(text: str) -> str:
    """Take off the apostrophe that `guarded` put on."""
    return text[1:] if text.startswith("'") and _FORMULA.match(text) else text


def write_rows(file: TextIO, header: Sequence[str], rows: Iterable[Iterable[object]], delimiter: str = "\t") -> None:
    """Write a header and guarded rows, as TSV or CSV."""
    writer = csv.writer(file, delimiter=delimiter, lineterminator="\n")
    writer.writerow(header)
    writer.writerows(map(guarded, row) for row in rows)


def marked(text: str, span: tuple[int, int]) -> str:
    """A sentence with its target in double brackets, as training rows have it. Any others become single."""
    start, end = span
    before = _REPEATED_BRACKET.sub(r"\1", text[:start])
    after = _REPEATED_BRACKET.sub(r"\1", text[end:])
    return f"{before}[[{text[start:end]}]]{after}"
