"""Names the columns of a grid of cells, by finding its header below any titles."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice, zip_longest
from typing import Any

from vsd_indexer.readers.tables.rows import IsHeader, Row, column_name
from vsd_indexer.support.errors import InputError

# The header is sought in this many rows, and below at most this many that are as full as the data.
SAMPLE_ROWS = 50
FULL_TITLE_ROWS = 4
# What a header's cell looks like: empty, or up to three words that are neither a number nor a sentence.
_NAME = re.compile(r"|[^\W\d]\S*( \S+){0,2}(?<![.!?])")

# A row's number in its file, and its cells.
Cells = tuple[int, Sequence[Any]]


def named_rows(grid: Iterable[Cells], unit: str, is_header: IsHeader) -> Iterator[Row]:
    """The grid's rows of data. `unit` is what a row is called in messages."""
    filled = ((number, cells) for number, cells in grid if not all(map(_is_empty, cells)))
    sample = list(islice(filled, SAMPLE_ROWS))
    if not sample:
        return
    names, first_of_data = _header([cells for _, cells in sample], is_header)
    header = sample[first_of_data - 1][1] if first_of_data else None
    for number, cells in chain(sample[first_of_data:], filled):
        if len(cells) > len(names) and not all(map(_is_empty, cells[len(names) :])):
            raise InputError(
                f"{unit} {number} has {len(cells)} cells where the table has {len(names)}; "
                "put quotes around any text that holds the separator"
            )
        if cells != header:  # Files that were joined repeat their header.
            yield Row(f"{unit} {number}", dict(zip_longest(names, cells[: len(names)])))


def _is_empty(cell: object) -> bool:
    return cell is None or (isinstance(cell, str) and not cell.strip())


def _header(sample: list[Sequence[Any]], is_header: IsHeader) -> tuple[list[str], int]:
    """The columns' names, and how many rows come before the data."""
    rows = [[column_name(cell) for cell in cells] for cells in sample]
    widths = [sum(map(bool, row)) for row in rows]
    frequencies = Counter(widths)
    usual_width = max(frequencies, key=lambda width: (frequencies[width], width))
    below_titles = next(number for number, width in enumerate(widths) if width >= min(usual_width, 2))

    def may_be_header(number: int) -> bool:
        """A cell of data can say "text" too. Below full rows, which could be a title's, a header has only names."""
        full_rows = sum(width >= usual_width for width in widths[:number])
        return not full_rows or (full_rows <= FULL_TITLE_ROWS and _has_only_names(rows[number]))

    at = next((number for number, row in enumerate(rows) if is_header(row) and may_be_header(number)), None)
    if at is None:
        at = _header_by_shape(rows, widths, below_titles)
    if at is None:
        return [str(column + 1) for column in range(max(map(len, rows)))], below_titles
    if repeated := [name for name, count in Counter(rows[at]).items() if name and count > 1]:
        raise InputError(f"two columns are named {repeated[0]!r}; rename one")
    return [name or str(column + 1) for column, name in enumerate(rows[at])], at + 1


def _header_by_shape(rows: list[list[str]], widths: list[int], below_titles: int) -> int | None:
    """The number of the row that looks like a header, when none has a name that the reader knows."""
    above = rows[below_titles - 1] if below_titles else []
    if len(above) == 2 and not above[0] and _has_only_names(above):  # pandas saves a series as ",name".
        return below_titles - 1
    if widths[below_titles] < 2 or not _has_only_names(rows[below_titles]):
        return None
    below = below_titles + 1
    is_sparse = below < len(rows) and 2 * widths[below_titles] <= widths[below]
    # A sparse row of names above a full one only groups the columns.
    return below if is_sparse and _has_only_names(rows[below]) else below_titles


def _has_only_names(row: list[str]) -> bool:
    return all(map(_NAME.fullmatch, row))
