"""The tables in a file."""

from collections.abc import Iterable, Iterator
from itertools import chain

from vsd_indexer.readers.document import ReadOptions
from vsd_indexer.readers.sources import Source
from vsd_indexer.readers.tables.delimited import delimited_grid
from vsd_indexer.readers.tables.grids import named_rows
from vsd_indexer.readers.tables.nested import json_rows, parquet_rows
from vsd_indexer.readers.tables.rows import IsHeader, Row, Table, respelling
from vsd_indexer.readers.tables.workbooks import sheets


def read_tables(source: Source, format: str, options: ReadOptions, is_header: IsHeader) -> Iterator[Table]:
    """A file's one table, or a workbook's sheets."""
    if format == "xlsx":
        yield from sheets(source, is_header)
    elif format == "parquet":
        yield Table(parquet_rows(source))
    elif format in ("csv", "tsv"):
        grid = delimited_grid(source, "\t" if format == "tsv" else ",", options.encoding, is_header)
        yield Table(named_rows(grid, "line", is_header))
    else:
        yield Table(json_rows(source, options.encoding, is_header))


def tables_with_header(
    source: Source, format: str, options: ReadOptions, is_header: IsHeader
) -> Iterator[Iterable[Row]]:
    """The tables that have the wanted header, which a workbook's other sheets may spell a little differently.

    If there is no such table, this gives the first row of the first one, for its reader to complain of.
    """
    tables = [
        (table, first) for table in read_tables(source, format, options, is_header) if (first := next(table.rows, None))
    ]
    header = next((list(first.values) for _, first in tables if is_header(list(first.values))), None)
    if header is None and format == "xlsx":
        yield [first for _, first in tables[:1]]
        return
    for table, first in tables:
        rows = chain([first], table.rows)
        names = list(first.values)
        if header is None or is_header(names):
            yield rows
        elif is_header(respelt := _respelt(names, header)):
            changes = ", ".join(f"{old!r} as {new!r}" for old, new in zip(names, respelt, strict=True) if old != new)
            source.remark(f"The sheet {table.sheet!r} was read with {changes}.")
            yield _renamed(rows, respelt)
        else:
            source.remark(f"The sheet {table.sheet!r} was not read, as it lacks the columns of the others.")


def _respelt(names: list[str], header: list[str]) -> list[str]:
    """The names, with each that stands for one of the header's spelt as it is there."""
    respelt = list(names)
    for wanted in header:
        if wanted not in respelt and (name := respelling(wanted, [name for name in respelt if name not in header])):
            respelt[respelt.index(name)] = wanted
    return respelt


def _renamed(rows: Iterable[Row], names: list[str]) -> Iterator[Row]:
    return (Row(row.place, dict(zip(names, row.values.values(), strict=True))) for row in rows)
