"""Rows with named columns, from CSV, TSV, XLSX, JSON, JSON Lines and Parquet, as people save them."""

import csv
import json
import re
import warnings
from collections import Counter, deque
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import closing, suppress
from dataclasses import replace
from functools import lru_cache
from itertools import chain, islice, zip_longest
from typing import Any, NamedTuple

from vsd_indexer.readers.decoding import encoding_of, lines, whole_text
from vsd_indexer.readers.document import LARGEST_ROW, ReadOptions
from vsd_indexer.readers.pages import library_errors
from vsd_indexer.readers.sources import Source
from vsd_indexer.support.errors import InputError, import_extra

SAMPLE_ROWS = 50
FULL_TITLE_ROWS = 4
DELIMITERS = ",;\t|"
_NAME = re.compile(r"|[^\W\d]\S*( \S+){0,2}(?<![.!?])")

IsHeader = Callable[[list[str]], bool]
Cells = tuple[int, Sequence[Any]]


class Row(NamedTuple):
    """`place` is for messages. Column names are in lower case; a table with no header has "1", "2" and so on."""

    place: str
    values: dict[str, Any]


def read_tables(source: Source, format: str, options: ReadOptions, is_header: IsHeader) -> Iterator[Iterator[Row]]:
    """A file's tables: one, or a workbook's sheets. `is_header` knows the wanted header, below any title rows."""
    if format == "xlsx":
        yield from _sheets(source, is_header)
    elif format == "parquet":
        yield _parquet_rows(source)
    else:
        options = replace(options, encoding=options.encoding or encoding_of(source))
        if format in ("csv", "tsv"):
            yield _named(_delimited(source, format, options, is_header), "line", is_header)
        else:
            yield _json_rows(source, options, is_header)


def tables_with_header(
    source: Source, format: str, options: ReadOptions, is_header: IsHeader
) -> Iterator[Iterable[Row]]:
    """A workbook's other sheets are notes. If there is no such table, the first one, for its reader to complain of."""
    others, is_found = [], False
    for rows in read_tables(source, format, options, is_header):
        first = list(islice(rows, 1))
        if format != "xlsx" or (first and is_header(list(first[0].values))):
            is_found = True
            yield chain(first, rows)
        else:
            others += first
            if first:
                source.remark(f"The {first[0].place.rpartition(', row')[0]} was not read: it lacks the header.")
    if not is_found:
        yield others[:1]


def column_name(cell: object) -> str:
    return "" if cell is None else " ".join(str(cell).lower().split())


def _is_empty(cell: object) -> bool:
    return cell is None or (isinstance(cell, str) and not cell.strip())


def _named(grid: Iterable[Cells], unit: str, is_header: IsHeader) -> Iterator[Row]:
    filled = ((number, cells) for number, cells in grid if not all(map(_is_empty, cells)))
    sample = list(islice(filled, SAMPLE_ROWS))
    if not sample:
        return
    names, first = _header([cells for _, cells in sample], is_header)
    header = sample[first - 1][1] if first else None
    for number, cells in chain(sample[first:], filled):
        if len(cells) > len(names) and not all(map(_is_empty, cells[len(names) :])):
            raise InputError(
                f"{unit} {number} has {len(cells)} cells where the table has {len(names)}; "
                "put quotes around any text that holds the separator"
            )
        if cells != header:  # Files that were joined repeat their header.
            yield Row(f"{unit} {number}", dict(zip_longest(names, cells[: len(names)])))


def _header(sample: list[Sequence[Any]], is_header: IsHeader) -> tuple[list[str], int]:
    """The columns' names, and how many rows come before the data."""
    rows = [[column_name(cell) for cell in cells] for cells in sample]
    widths = [sum(map(bool, row)) for row in rows]
    usual = Counter(widths).most_common(1)[0][0]
    first = next(number for number, width in enumerate(widths) if width >= min(usual, 2))

    def may_be_header(number: int) -> bool:
        """A cell of data can say "text" too. Below full rows, which could be a title's, a header has only names."""
        full_rows = sum(width >= usual for width in widths[:number])
        return not full_rows or (full_rows <= FULL_TITLE_ROWS and all(map(_NAME.fullmatch, rows[number])))

    at = next((number for number, row in enumerate(rows) if is_header(row) and may_be_header(number)), None)
    if at is None and widths[first] > 1 and all(map(_NAME.fullmatch, rows[first])):
        at = first
    if at is None:
        return [str(column + 1) for column in range(max(map(len, rows)))], first
    if repeated := [name for name, count in Counter(rows[at]).items() if name and count > 1]:
        raise InputError(f"two columns are named {repeated[0]!r}; rename one")
    return [name or str(column + 1) for column, name in enumerate(rows[at])], at + 1


def _delimited(source: Source, format: str, options: ReadOptions, is_header: IsHeader) -> Iterator[Cells]:
    csv.field_size_limit(max(csv.field_size_limit(), LARGEST_ROW))
    with closing(lines(source, options.encoding)) as head:
        sample = list(islice(head, 4 * SAMPLE_ROWS))
    delimiter = _delimiter(sample, "\t" if format == "tsv" else ",", is_header)
    quoting: Any = csv.QUOTE_MINIMAL
    if delimiter == "\t":
        # Spreadsheets quote the cells of a TSV file; most programs do not, and then a quote is only text.
        try:
            with closing(lines(source, options.encoding)) as everything:
                deque(csv.reader(everything, delimiter="\t", strict=True), maxlen=0)
        except csv.Error:
            quoting = csv.QUOTE_NONE
    reader = csv.reader(
        lines(source, options.encoding), delimiter=delimiter, quoting=quoting, strict=True, skipinitialspace=True
    )
    start = 1
    try:
        for cells in reader:
            if start > 1 or not (cells and cells[0].lower().startswith("sep=")):
                yield start, cells
            start = reader.line_num + 1
    except csv.Error as error:
        raise InputError(f"line {start} is malformed ({error}); check its quotes") from None


def _delimiter(sample: list[str], usual: str, is_header: IsHeader) -> str:
    """The one that shows the wanted header in the most columns, else the one that gives the most regular table."""

    def merit(delimiter: str) -> tuple[int, bool, bool, int]:
        rows = []
        with suppress(csv.Error):
            rows = [row for row in csv.reader(sample, delimiter=delimiter) if any(row)]
        headers = [len(row) for row in rows[:SAMPLE_ROWS] if is_header([column_name(cell) for cell in row])]
        width, count = Counter(map(len, rows)).most_common(1)[0] if rows else (0, 0)
        is_regular = width > 1 and count > 0.7 * len(rows)
        return headers[0] if headers else 0, is_regular, delimiter == usual or (is_regular and delimiter == "\t"), width

    return max(DELIMITERS, key=merit)


def _sheets(source: Source, is_header: IsHeader) -> Iterator[Iterator[Row]]:
    from openpyxl import load_workbook

    def grid(sheet: Any) -> Iterator[Cells]:
        sheet.reset_dimensions()  # Some programs save a wrong size, which would cut the sheet short.
        with library_errors("XLSX", "openpyxl"):
            yield from enumerate(sheet.iter_rows(values_only=True), 1)

    with library_errors("XLSX", "openpyxl"), warnings.catch_warnings(action="ignore"):
        workbook = load_workbook(source.rewound(), read_only=True, data_only=True)
    for sheet in workbook.worksheets:
        if sheet.sheet_state == "visible":
            yield _named(grid(sheet), f"sheet {sheet.title!r}, row", is_header)


def _parquet_rows(source: Source) -> Iterator[Row]:
    parquet = import_extra("pyarrow.parquet", "parquet", "Reading Parquet")
    with library_errors("Parquet", "pyarrow"):
        batches = parquet.ParquetFile(source.rewound()).iter_batches(batch_size=256, use_threads=False)
        for number, values in enumerate(chain.from_iterable(batch.to_pylist() for batch in batches), 1):
            yield object_row(f"row {number}", values)


def _json_rows(source: Source, options: ReadOptions, is_header: IsHeader) -> Iterator[Row]:
    """JSON Lines or one JSON value, told apart by whether the first line is a whole row."""
    with closing(lines(source, options.encoding)) as head:
        opening = list(islice(filter(str.strip, head), 2))
    if (
        len(opening) == 2
        and opening[0].strip() not in ("{", "[")
        and opening[0].strip()[-1] in '}"'
        and opening[0].strip()[0] != "["
    ):
        for number, line in enumerate(lines(source, options.encoding), 1):
            if line.strip():
                yield object_row(f"line {number}", _decode(line, number))
    elif opening:
        for number, value in enumerate(_items(_decode(whole_text(source, options.encoding), 1), is_header), 1):
            yield object_row(f"item {number}", value)


def _decode(text: str, first_line: int) -> Any:
    try:
        return json.loads(text.rstrip(), strict=False)
    except json.JSONDecodeError as error:
        raise InputError(f"line {first_line + error.lineno - 1} is not valid JSON ({error.msg}); mend it") from None
    except (RecursionError, ValueError):
        raise InputError(f"the JSON from line {first_line} is too deep, or holds an absurd number; mend it") from None


def _items(value: Any, is_header: IsHeader) -> list[Any]:
    """The rows of a JSON value: a list, an object around one list of objects, or pandas's columns."""
    if not isinstance(value, dict):
        return value if isinstance(value, list) else [value]
    lists = [inner for inner in value.values() if isinstance(inner, list) and inner and isinstance(inner[0], dict)]
    is_row = is_header([column_name(name) for name, inner in value.items() if isinstance(inner, str)])
    if len(lists) == 1 and not is_row:
        return lists[0]
    if value and all(isinstance(inner, dict) for inner in value.values()):
        keys = dict.fromkeys(key for inner in value.values() for key in inner)
        if all(map(str.isdigit, keys)):
            return [{name: column.get(key) for name, column in value.items()} for key in keys]
        return [{"id": key, **inner} for key, inner in value.items()]
    return [value]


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


_key_name = lru_cache(maxsize=4096)(column_name)
