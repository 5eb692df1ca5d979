"""The shapes of results: JSON, and the one table that TSV, CSV, notebooks and pandas all show.

A row is a dataclass, and its fields are the table's columns. Its class can say more:

- `COLUMNS` are the attributes to show, if they are not simply the fields.
- `JSON_COLUMNS` are those that a file gets as JSON. Other lists are joined by commas.
- `KEY` are the columns that name a row. A row with a `distribution` gets a line for each part, which starts with them.
"""

import json
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, fields, is_dataclass, replace
from functools import cache
from html import escape
from itertools import islice
from types import GenericAlias
from typing import Any, ClassVar, TextIO, TypeVar, get_args

from vsd_indexer.support.spreadsheets import UNSAFE, printable, write_rows

ROWS_SHOWN = 60
ITEMS_SHOWN = 8
DECIMALS = 4
T = TypeVar("T")


@dataclass(frozen=True)
class Table:
    """A result as flat `rows` under named `columns`. Iterating gives a dict for each, so `pandas.DataFrame` takes it.

    The `verbatim` columns hold the user's own values, which are never rounded. A file has the `as_json` ones as JSON.
    """

    columns: Sequence[str]
    rows: Iterable[Sequence[Any]]
    verbatim: Collection[str] = ()
    as_json: Collection[str] = ()

    def __iter__(self) -> Iterator[dict[str, Any]]:
        names: list[str] = []
        for name in self.columns:
            while name in names:  # A column may be named for a word of the user's, such as "word".
                name += "_"
            names.append(name)
        return (dict(zip(names, row, strict=True)) for row in self.rows)

    def without(self, *names: str) -> "Table":
        """The same rows, less some columns."""
        kept = [place for place, name in enumerate(self.columns) if name not in names]
        rows = ([row[place] for place in kept] for row in self.rows)
        return replace(self, columns=[self.columns[place] for place in kept], rows=rows)

    def write(self, file: TextIO, delimiter: str = "\t") -> None:
        """Write TSV or CSV, in which nothing can drive a terminal or run as a formula."""
        writers = list(map(self._cell_writer, self.columns))
        rows = ([write(cell) for write, cell in zip(writers, row, strict=True)] for row in self.rows)
        write_rows(file, list(map(printable, self.columns)), rows, delimiter)

    def _cell_writer(self, column: str) -> Callable[[Any], Any]:
        if column in self.verbatim or column == "p":  # A p of 0.00002 is not 0.
            return plain_cell
        return to_json if column in self.as_json else _rounded_cell

    def _repr_html_(self, caption: str = "") -> str | None:
        """None leaves it to the notebook. The classes keep MathJax from reading text between two dollar signs."""
        rows = iter(self.rows)
        shown = [list(map(_short_cell, row)) for row in islice(rows, ROWS_SHOWN)]
        if not shown:
            return None
        filled = [place for place in range(len(self.columns)) if any(row[place] for row in shown)]
        header = "".join(f"<th>{escape(self.columns[place])}</th>" for place in filled)
        body = "".join(f"<tr>{''.join(f'<td>{escape(row[place])}</td>' for place in filled)}</tr>" for row in shown)
        total = len(shown) + sum(1 for _ in rows)
        rest = f"<p>These are {len(shown):,} of {total:,} rows.</p>" if total > len(shown) else ""
        opening = f'<table class="tex2jax_ignore mathjax_ignore"><caption>{escape(caption)}</caption>'
        return f"{opening}<thead><tr>{header}</tr></thead><tbody>{body}</tbody></table>{rest}"


class Rows(list[T]):
    """A list of results. Knowing their `kind`, an empty one still has its columns."""

    def __init__(self, rows: Iterable[T] = (), kind: type | None = None) -> None:
        super().__init__(rows)
        self.kind = type(self[0]) if self else kind

    def table(self) -> Table:
        """The rows as `--tsv` prints them."""
        kind: Any = self.kind
        rows: list[Any] = self
        if parts := rows and getattr(rows[0], "distribution", None):
            columns = columns_of(type(parts[0]))
            lines = [(*_cells(row, kind.KEY), *_cells(part, columns)) for row in rows for part in row.distribution]
            return _with_values_apart(Table((*kind.KEY, *columns), lines, verbatim={"value"}))
        columns = columns_of(kind) if kind else ()
        cells = [_cells(row, columns) for row in rows]
        return _with_values_apart(Table(columns, cells, {"value"}, getattr(kind, "JSON_COLUMNS", ())))

    def _repr_html_(self) -> str | None:
        return self.table()._repr_html_()

    @classmethod
    def __get_pydantic_core_schema__(cls, annotation: Any, schema_of: Any) -> Any:
        """In the server's schema, it is a list."""
        return schema_of(GenericAlias(list, get_args(annotation)))


class HasRows:
    """A result whose field `ROWS` is a list. Iterating over the result gives that list's items."""

    ROWS: ClassVar[str]

    def __iter__(self) -> Iterator[Any]:
        return iter(getattr(self, self.ROWS))

    def table(self) -> Table:
        """The rows as `--tsv` prints them."""
        (kind,) = get_args(type(self).__annotations__[self.ROWS])
        return Rows(self, kind).table()

    def _repr_html_(self) -> str | None:
        figures = {name: value for name, value in vars(self).items() if isinstance(value, str | int | float)}
        return self.table()._repr_html_(_short_cell(figures))


def _with_values_apart(table: Table) -> Table:
    """A distribution over two fields has a pair for its `value`, and gets a column for each."""
    first = dict(zip(table.columns, next(iter(table.rows), ()), strict=False))
    if not isinstance(first.get("value"), tuple):
        return table
    at = table.columns.index("value")
    columns = (*table.columns[: at + 1], "second_value", *table.columns[at + 1 :])
    return Table(columns, [(*row[:at], *row[at], *row[at + 1 :]) for row in table.rows], columns[at : at + 2])


def columns_of(kind: Any) -> Sequence[str]:
    return getattr(kind, "COLUMNS", None) or [name for name in _field_names(kind) if name != "distribution"]


def to_json(value: object) -> str:
    """A dataclass is written as its fields, less any that its `repr` leaves out too."""
    text = json.dumps(value, default=_fields, ensure_ascii=False)
    return UNSAFE.sub(lambda match: f"\\u{ord(match[0]):04x}", text)


def plain_cell(value: Any) -> Any:
    """Text that is safe to print, or else a number or None. ["a", "b"] gives "a, b"."""
    if isinstance(value, dict):
        return to_json(value)
    if isinstance(value, list | tuple):
        value = ", ".join(map(str, value))
    return printable(value) if isinstance(value, str) else value


def _rounded_cell(value: Any) -> Any:
    if value is None or (isinstance(value, str) and value.isprintable()):  # As nearly all are.
        return value
    return round(value, DECIMALS) if isinstance(value, float) else plain_cell(value)


def _short_cell(value: Any) -> str:
    """For a notebook. A row inside a row goes by its first field."""
    if isinstance(value, list | tuple):
        return ", ".join(map(_short_cell, value[:ITEMS_SHOWN])) + ", …" * (len(value) > ITEMS_SHOWN)
    if isinstance(value, dict):
        return ", ".join(f"{name}: {_short_cell(item)}" for name, item in value.items())
    if is_dataclass(value):
        return _short_cell(getattr(value, fields(value)[0].name))
    if isinstance(value, float):
        return f"{value:,.3f}"
    return "" if value is None else str(value)


def _cells(row: object, columns: Sequence[str]) -> list[Any]:
    return [getattr(row, name) for name in columns]


def _fields(value: Any) -> dict[str, Any]:
    """One level only. `dataclasses.asdict` would copy all that is in it."""
    return {name: getattr(value, name) for name in _field_names(value.__class__)}


@cache
def _field_names(kind: Any) -> list[str]:
    return [field.name for field in fields(kind) if field.repr]
