"""Text for a spreadsheet or a terminal, in which it stays text."""

import csv
import re
from collections.abc import Iterable, Sequence
from typing import TextIO

# Control characters, and the marks that reverse the direction of the text around them.
UNSAFE = re.compile("[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069]")
_FORMULA = re.compile(r"'*[=+\-@\t\r]")
_REPEATED_BRACKET = re.compile(r"([][])\1+")


def printable(text: str) -> str:
    """A line break or a tab becomes a space, and any other control character an escape such as \\x1b."""
    return UNSAFE.sub(lambda match: " " if match[0].isspace() else match[0].encode("unicode_escape").decode(), text)


def guarded(cell: object) -> object:
    """Put an apostrophe before text that a spreadsheet would run as a formula."""
    return f"'{cell}" if isinstance(cell, str) and _FORMULA.match(cell) else cell


def unguarded(text: str) -> str:
    """Take off the apostrophe that `guarded` put on."""
    return text[1:] if text.startswith("'") and _FORMULA.match(text) else text


def write_rows(file: TextIO, header: Sequence[str], rows: Iterable[Iterable[object]], delimiter: str = "\t") -> None:
    """Write a header and guarded rows, as TSV or CSV. Every sign that opens a formula comes before the letters."""
    writer = csv.writer(file, delimiter=delimiter, lineterminator="\n")
    writer.writerow(map(guarded, header))
    writer.writerows([guarded(it) if isinstance(it, str) and it < "A" else it for it in row] for row in rows)


def marked(text: str, span: tuple[int, int]) -> str:
    """A sentence with its target in double brackets, as training rows have it. Any others become single."""
    start, end = span
    before, after = text[:start], text[end:]
    if "[" in text or "]" in text:
        before, after = (_REPEATED_BRACKET.sub(r"\1", side) for side in (before, after))
    return f"{before}[[{text[start:end]}]]{after}"
