"""Results that show as tables in a notebook, and that `pandas.DataFrame` takes as they are."""

from collections.abc import Iterator, Sequence
from dataclasses import fields, is_dataclass
from html import escape
from typing import Any, ClassVar, TypeVar, cast

ROWS_SHOWN = 60
ITEMS_SHOWN = 8
T = TypeVar("T")


class Rows(list[T]):
    """A list of results."""

    def _repr_html_(self) -> str | None:
        return _table(self)


class HasRows:
    """A result whose field `ROWS` is a list. Iterating over the result gives that list's items."""

    ROWS: ClassVar[str]

    def __iter__(self) -> Iterator[Any]:
        return iter(getattr(self, self.ROWS))

    def _repr_html_(self) -> str | None:
        figures = (
            f"{name}: {_cell(value)}" for name, value in vars(self).items() if isinstance(value, str | int | float)
        )
        return _table(list(self), escape(", ".join(figures)))


def as_rows(result: T) -> T:
    """A list as `Rows`, and any other result as it is."""
    return cast(T, Rows(result)) if isinstance(result, list) else result


def _table(rows: Sequence[Any], caption: str = "") -> str | None:
    """None leaves it to the notebook. The classes keep MathJax from reading the text between two dollar signs."""
    if not rows or not is_dataclass(rows[0]):
        return None
    shown = rows[:ROWS_SHOWN]
    names = [field.name for field in fields(rows[0]) if any(_cell(getattr(row, field.name)) for row in shown)]
    header = "".join(f"<th>{name}</th>" for name in names)
    body = "".join(
        f"<tr>{''.join(f'<td>{escape(_cell(getattr(row, name)))}</td>' for name in names)}</tr>" for row in shown
    )
    rest = f"<p>These are {len(shown):,} of {len(rows):,} rows.</p>" if len(rows) > len(shown) else ""
    opening = f'<table class="tex2jax_ignore mathjax_ignore"><caption>{caption}</caption>'
    return f"{opening}<thead><tr>{header}</tr></thead><tbody>{body}</tbody></table>{rest}"


def _cell(value: Any) -> str:
    """A row inside a row goes by its first field."""
    if isinstance(value, list | tuple):
        return ", ".join(map(_cell, value[:ITEMS_SHOWN])) + ", …" * (len(value) > ITEMS_SHOWN)
    if isinstance(value, dict):
        return ", ".join(f"{name}: {_cell(item)}" for name, item in value.items())
    if is_dataclass(value):
        return _cell(getattr(value, fields(value)[0].name))
    if isinstance(value, float):
        return f"{value:,.3f}"
    return "" if value is None else str(value)
