"""Documents from a table: finding the column that holds the text."""

from collections.abc import Iterator
from itertools import chain, islice
from typing import Any

from vsd_indexer.readers.document import Document, ReadOptions
from vsd_indexer.readers.sources import Source
from vsd_indexer.readers.tables import SAMPLE_ROWS, Row, column_name, read_tables
from vsd_indexer.support.errors import InputError

TEXT_NAMES = ("text", "body", "content", "contents", "article", "sentence", "paragraph")
# The mean words in a cell of running text, at the least, and in a title, at the most.
PROSE_WORDS, TITLE_WORDS = 3, 15


def read_table(format: str, source: Source, options: ReadOptions) -> Iterator[Document]:
    wanted = [column_name(options.text_field)] if options.text_field else TEXT_NAMES
    lacking, found = [], False
    for rows in read_tables(source, format, options, lambda names: any(name in names for name in wanted)):
        sample = list(islice(rows, SAMPLE_ROWS))
        columns = list(dict.fromkeys(name for row in sample for name in row.values))
        column = _named_column(columns, wanted[0]) if options.text_field else _text_column(columns, sample)
        if column is None:
            lacking += columns
            continue
        found = True
        for number, row in enumerate(chain(sample, rows), 1):
            if column not in row.values:
                raise InputError(f"{row.place} has no {column!r}; add it, or name another column with --text-field")
            identifier = row.values.get("id")
            yield Document(str(number if identifier in (None, "") else identifier), _text(row.values[column], row))
    if lacking and not found:
        problem = f"it has no column {options.text_field!r}" if options.text_field else "no column looks like text"
        raise InputError(f"{problem}; {_advice(lacking)}")


def _named_column(columns: list[str], name: str) -> str | None:
    if name not in columns and name.isdecimal() and 1 <= int(name) <= len(columns):
        return columns[int(name) - 1]
    return name if name in columns else None


def _text_column(columns: list[str], sample: list[Row]) -> str | None:
    """The column called `text`; else the only one of running text, not counting a much shorter one of titles."""
    if "text" in columns:
        return "text"
    words = {}
    for column in columns:
        texts = [_text(value, row) for row in sample if _is_text(value := row.values.get(column))]
        words[column] = sum(len(text.split()) for text in texts) / max(len(texts), 1)
    prose = sorted((column for column in columns if words[column] >= PROSE_WORDS), key=words.__getitem__, reverse=True)
    named = [column for column in prose or columns if column in TEXT_NAMES]
    if len(prose) > 1:
        if words[prose[1]] > TITLE_WORDS or words[prose[0]] < (1 if named == prose[:1] else 2.5) * words[prose[1]]:
            raise InputError(f"several columns hold text; {_advice(columns)}")
        return prose[0]
    return next(iter(prose or named), None)


def _advice(columns: list[str]) -> str:
    return f"choose with --text-field from: {', '.join(columns[:40])}"


def _is_text(value: Any) -> bool:
    return bool(value) and all(isinstance(item, str) for item in (value if isinstance(value, list) else [value]))


def _text(value: Any, row: Row) -> str:
    """A cell's text. A list is of paragraphs, or of tokens if none holds a space."""
    if isinstance(value, list):
        if value and not _is_text(value):
            raise InputError(f"{row.place} holds a list of something other than text; choose with --text-field")
        return ("\n\n" if any(" " in item for item in value) else " ").join(value)
    return value if isinstance(value, str) else ""
