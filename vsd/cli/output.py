"""Printing tables and distributions. Results go to stdout, messages to stderr, and no text can drive the terminal."""

import io
import logging
import os
import sys
from collections.abc import Iterable, Sequence
from itertools import groupby
from typing import Any

from vsd_indexer.support.errors import NotFoundError
from vsd_indexer.support.reporting import log
from vsd_indexer.support.results import plain_cell, to_json
from vsd_indexer.support.spreadsheets import printable
from vsd_search.concordance.results import Share

BAR_WIDTH = 30
# With more parts than this, a row gets a line of small bars in place of a column for each.
MOST_COLUMNS = 8
MOST_SMALL_BARS = 60
_EIGHTHS = " ▏▎▍▌▋▊▉"
_HEIGHTS = "·▁▂▃▄▅▆▇█"


class Messages(logging.Handler):
    """Prints the log, each error once. A command that has logged an error has failed, even if it went on."""

    def __init__(self) -> None:
        super().__init__()
        self.errors: set[str] = set()

    def emit(self, record: logging.LogRecord) -> None:
        message = printable(record.getMessage())
        if record.levelno < logging.ERROR:
            print(message, file=sys.stderr)
        elif message not in self.errors:
            self.errors.add(message)
            print(f"Error: {message}", file=sys.stderr)


def set_up() -> Messages:
    messages = Messages()
    log.addHandler(messages)
    log.setLevel(logging.INFO)
    log.propagate = False
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding=None if sys.stdout.isatty() else "utf-8", errors="backslashreplace")
    return messages


def require(found: object, otherwise: str) -> None:
    """An empty look-up is a failure."""
    if not found:
        raise NotFoundError(otherwise)


def say(text: str = "") -> None:
    print(printable(text))


def say_highlighted(*pieces: str) -> None:
    """Print one line, in which every second piece stands out: in bold on a terminal, and else in brackets."""
    style = "\x1b[1;4m{}\x1b[0m" if sys.stdout.isatty() and not os.environ.get("NO_COLOR") else "[{}]"
    print("".join(style.format(piece) if place % 2 else piece for place, piece in enumerate(map(printable, pieces))))


def say_parts(*parts: str | None) -> None:
    """Print one line of those parts that are not empty."""
    say("  ".join(filter(None, parts)))


def say_below(*lines: str | None, indent: int = 4) -> None:
    """Print those lines that are not empty, indented."""
    for line in filter(None, lines):
        say(" " * indent + line)


def listed(title: str, items: Iterable[object], separator: str = ", ") -> str:
    """Such as "objects: price, rate". With no items it is empty."""
    joined = separator.join(map(str, filter(None, items)))
    return joined and f"{title}: {joined}"


def print_json(value: object) -> None:
    print(to_json(value))


def print_json_items(items: Iterable[str]) -> None:
    """Print the inside of a JSON list, from items that are already JSON, without holding them all."""
    for number, item in enumerate(items):
        print(",\n" if number else "", item, sep="", end="")


def print_rows(rows: Iterable[Any], columns: Sequence[str], header: Sequence[str] = ()) -> None:
    """A table of some of the rows' attributes, under their own names unless there is a `header`."""
    print_table(header or columns, [[getattr(row, column) for column in columns] for row in rows])


def with_known(columns: Sequence[str], rows: Sequence[Any]) -> tuple[str, ...]:
    """Those of some columns that any row has a value in."""
    return tuple(name for name in columns if any(getattr(row, name, None) is not None for row in rows))


class Verbatim(str):
    """A heading that is the user's own text, and not the name of a field of ours."""


def print_table(header: Sequence[str], rows: Sequence[Sequence[Any]]) -> None:
    """Aligned columns, with numbers to the right. On a terminal, long cells wrap."""
    if not rows:
        return
    names = [printable(name if isinstance(name, Verbatim) else name.replace("_", " ")) for name in header]
    numeric = [any(isinstance(row[column], int | float) for row in rows) for column in range(len(header))]
    is_p = [name == "p" and not isinstance(name, Verbatim) for name in header]
    cells = [list(map(_shown, row, is_p)) for row in rows]
    if sys.stdout.isatty():
        from rich.console import Console
        from rich.table import Column, Table

        columns = (
            Column(name, justify="right" if right else "left", overflow="fold")
            for name, right in zip(names, numeric, strict=True)
        )
        table = Table(*columns, box=None, pad_edge=False, header_style="bold")
        for row in cells:
            table.add_row(*row)
        Console(markup=False, emoji=False, highlight=False).print(table)
        return
    widths = [max(map(len, column)) for column in zip(names, *cells, strict=True)]
    for row in (names, *cells):
        padded = (
            cell.rjust(width) if right else cell.ljust(width)
            for cell, width, right in zip(row, widths, numeric, strict=True)
        )
        print("  ".join(padded).rstrip())


def _shown(cell: Any, is_p: bool) -> str:
    if is_p and cell is not None:
        return f"{cell:.2g}"
    if isinstance(cell, bool):
        return "yes" if cell else "no"
    if isinstance(cell, int | float):
        return f"{cell:,}" if isinstance(cell, int) else f"{cell:,.2f}"
    return "" if cell is None else plain_cell(cell)


def print_shares(shares: list[Share], by: list[str]) -> None:
    highest = max((share.per_million for share in shares), default=0)
    figures = with_known(("frequency", "negated", "words", "per_million", "low", "high"), shares)
    rows = [
        (label(it.value), *(getattr(it, name) for name in figures), bar(it.per_million, highest, BAR_WIDTH))
        for it in shares
    ]
    print_table((Verbatim(", ".join(by)), *figures, ""), rows)


def print_trends(rows: Sequence[Any], columns: Sequence[str], header: Sequence[str]) -> None:
    """A table of some of the rows' attributes, and then their distributions, per million words."""
    for values, own in groupby(rows, lambda row: [share.value for share in row.distribution]):
        if len(values) <= MOST_COLUMNS:
            names = list(map(label, values))
            drawn = _columns
        else:
            names = [f"{label(values[0])} to {label(values[-1])}", "highest", "per million"]
            drawn = _small_bars
        cells = [[*(getattr(row, name) for name in columns), *drawn(row.distribution)] for row in own]
        print_table((*header, *map(Verbatim, names)), cells)


def _columns(shares: list[Share]) -> list[Any]:
    if not sys.stdout.isatty():
        return [share.per_million for share in shares]
    highest = max(share.per_million for share in shares)
    return [f"{bar(share.per_million, highest, 4):4} {share.per_million:,.1f}" for share in shares]


def _small_bars(shares: list[Share]) -> list[Any]:
    """Where the parts are too many for one line, each bar stands for several."""
    step = -(-len(shares) // MOST_SMALL_BARS)
    groups = [shares[start : start + step] for start in range(0, len(shares), step)]
    rates = [sum(it.frequency for it in group) / sum(it.words for it in group) for group in groups]
    heights = (rate and max(round(rate / max(rates) * (len(_HEIGHTS) - 1)), 1) for rate in rates)
    peak = max(shares, key=lambda share: share.per_million)
    return ["".join(_HEIGHTS[int(height)] for height in heights), label(peak.value), peak.per_million]


def bar(value: float, highest: float, width: int) -> str:
    if not sys.stdout.isatty() or not highest:
        return ""
    whole, eighths = divmod(round(8 * width * value / highest), 8)
    return "█" * whole + _EIGHTHS[eighths].strip()


def label(value: object) -> str:
    if isinstance(value, tuple):
        return ", ".join(map(label, value))
    return "(none)" if value is None else str(value)
