"""CSV and TSV, with whichever separator and quoting they were saved."""

import csv
from collections import Counter, deque
from collections.abc import Iterator
from contextlib import closing, suppress
from itertools import islice
from typing import NamedTuple

from vsd_indexer.readers.decoding import lines
from vsd_indexer.readers.document import LARGEST_ROW
from vsd_indexer.readers.sources import Source
from vsd_indexer.readers.tables.grids import SAMPLE_ROWS, Cells
from vsd_indexer.readers.tables.rows import IsHeader, column_name
from vsd_indexer.support.errors import InputError

DELIMITERS = ",;\t|"


class _Merit(NamedTuple):
    """How well a separator fits a file. The fields are compared in this order."""

    width_of_wanted_header: int
    is_regular: bool
    is_expected: bool
    usual_width: int


def delimited_grid(source: Source, usual: str, encoding: str | None, is_header: IsHeader) -> Iterator[Cells]:
    """The cells of each row. `usual` is the separator that the file's name suggests."""
    csv.field_size_limit(max(csv.field_size_limit(), LARGEST_ROW))
    with closing(lines(source, encoding)) as head:
        sample = list(islice(head, 4 * SAMPLE_ROWS))
    delimiter = max(DELIMITERS, key=lambda delimiter: _merit(sample, delimiter, usual, is_header))
    is_quoted = delimiter != "\t" or _is_quoted_tsv(source, encoding)
    reader = csv.reader(
        lines(source, encoding),
        delimiter=delimiter,
        quoting=csv.QUOTE_MINIMAL if is_quoted else csv.QUOTE_NONE,
        strict=True,
        skipinitialspace=True,
    )
    start = 1
    try:
        for cells in reader:
            is_hint_for_excel = start == 1 and cells and cells[0].lower().startswith("sep=")
            if not is_hint_for_excel:
                yield start, cells
            start = reader.line_num + 1
    except csv.Error as error:
        raise InputError(f"line {start} is malformed ({error}); check its quotes") from None


def _is_quoted_tsv(source: Source, encoding: str | None) -> bool:
    """Spreadsheets quote the cells of a TSV file; most programs do not, and then a quote is only text."""
    try:
        with closing(lines(source, encoding)) as everything:
            deque(csv.reader(everything, delimiter="\t", strict=True), maxlen=0)
    except csv.Error:
        return False
    return True


def _merit(sample: list[str], delimiter: str, usual: str, is_header: IsHeader) -> _Merit:
    rows = []
    with suppress(csv.Error):
        rows = [row for row in csv.reader(sample, delimiter=delimiter) if any(row)]
    headers = [row for row in rows[:SAMPLE_ROWS] if is_header([column_name(cell) for cell in row])]
    width, count = Counter(map(len, rows)).most_common(1)[0] if rows else (0, 0)
    is_regular = width > 1 and count > 0.7 * len(rows)
    is_expected = delimiter == usual or (is_regular and delimiter == "\t")
    return _Merit(len(headers[0]) if headers else 0, is_regular, is_expected, width)
