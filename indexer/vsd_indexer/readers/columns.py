"""Documents from a table: finding the column that holds the text."""

import re
from collections.abc import Iterable, Iterator
from itertools import chain, islice
from typing import Any

from vsd_indexer.readers.document import Document, ReadOptions
from vsd_indexer.readers.metadata import metadata_of, written
from vsd_indexer.readers.sources import Source
from vsd_indexer.readers.tables import SAMPLE_ROWS, Row, column_name, read_tables
from vsd_indexer.support.errors import InputError

TEXT_NAMES = ("text", "body", "content", "contents", "article", "sentence", "paragraph")
# The mean words in a cell of running text, at the least, and in a title, at the most.
PROSE_WORDS = 3
TITLE_WORDS = 15
# What pandas calls the row numbers that it saved, in CSV that it read again and in Parquet.
_SAVED_INDEX = re.compile(r"unnamed: \d+(\.\d+)?|__index_level_\d+__")


def read_table(format: str, source: Source, options: ReadOptions) -> Iterator[Document]:
    """A document for each row of a file's tables."""
    wanted = [column_name(options.text_field)] if options.text_field else TEXT_NAMES
    lacking = []
    found = False
    for rows in read_tables(source, format, options, lambda names: any(name in names for name in wanted)):
        sample = list(islice(rows, SAMPLE_ROWS))
        columns = _columns(sample)
        if _choose(columns, sample, options.text_field) is None:
            lacking += columns
            continue
        found = True
        yield from documents_of_rows(enumerate(chain(sample, rows), 1), options.text_field, source.remarks)
    if lacking and not found:
        raise _no_text(lacking, options.text_field)


def documents_of_rows(
    rows: Iterable[tuple[int, Row]], text_field: str | None, remarks: list[str]
) -> Iterator[Document]:
    """A document for each numbered row: its text column, its `id` or else its number, and the rest as metadata."""
    rows = iter(rows)
    numbered = list(islice(rows, SAMPLE_ROWS))
    sample = [row for _, row in numbered]
    columns = _columns(sample)
    column = _choose(columns, sample, text_field)
    if column is None:
        raise _no_text(columns, text_field)
    remark = f"The text was read from the column {column!r}."
    if not text_field and column != "text" and remark not in remarks:
        remarks.append(remark)
    not_metadata = {column, "id", *_index_columns(columns)}
    for number, row in chain(numbered, rows):
        values = row.values
        metadata = metadata_of([field for field in values.items() if field[0] not in not_metadata])
        yield Document(written(values.get("id")) or str(number), _text(values.get(column), row), metadata=metadata)


def _columns(sample: list[Row]) -> list[str]:
    return list(dict.fromkeys(name for row in sample for name in row.values))


def _index_columns(columns: list[str]) -> list[str]:
    """Row numbers that a program saved. A first column that has no name, though others have, is called "1"."""
    saved = [column for column in columns if column == "" or _SAVED_INDEX.fullmatch(column)]
    is_first_unnamed = columns[0] == "1" and not all(map(str.isdecimal, columns))
    return [*saved, "1"] if is_first_unnamed else saved


def _choose(columns: list[str], sample: list[Row], text_field: str | None) -> str | None:
    return _named_column(columns, column_name(text_field)) if text_field else _text_column(columns, sample)


def _no_text(columns: list[str], text_field: str | None) -> InputError:
    problem = f"it has no column {text_field!r}" if text_field else "no column looks like text"
    return InputError(f"{problem}; {_advice(columns)}")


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
