"""Printing what `--by` gives."""

import sys
from collections.abc import Sequence
from dataclasses import astuple
from typing import Any

from vsd.cli.output import Verbatim, print_json, print_table, print_tsv, printable
from vsd_search.concordance.results import Share

SHARE_COLUMNS = ("value", "frequency", "words", "per_million")
NO_VALUE = "(none)"
BAR_WIDTH = 30
# With more parts than this, a row gets a line of small bars in place of a column for each.
MOST_COLUMNS = 8
MOST_SMALL_BARS = 60
_EIGHTHS = " ▏▎▍▌▋▊▉"
_HEIGHTS = "·▁▂▃▄▅▆▇█"


def print_shares(shares: list[Share], by: str, as_json: bool, as_tsv: bool) -> None:
    if as_json:
        print_json(shares)
    elif as_tsv:
        print_tsv(SHARE_COLUMNS, map(astuple, shares))
    else:
        highest = max((share.per_million for share in shares), default=0)
        rows = [
            (
                _label(share),
                share.frequency,
                share.words,
                share.per_million,
                bar(share.per_million, highest, BAR_WIDTH),
            )
            for share in shares
        ]
        print_table((Verbatim(printable(by)), *SHARE_COLUMNS[1:], ""), rows)


def print_trends_tsv(rows: Sequence[Any], columns: Sequence[str]) -> None:
    """A line for each part of each row."""
    lines = ([*(getattr(row, name) for name in columns), *astuple(share)] for row in rows for share in row.distribution)
    print_tsv((*columns, *SHARE_COLUMNS), lines)


def print_trends(header: Sequence[str], rows: Sequence[Sequence[Any]], distributions: Sequence[list[Share]]) -> None:
    """A table whose rows end with their distributions, per million words."""
    if not rows:
        return
    parts = distributions[0]
    if len(parts) <= MOST_COLUMNS:
        names = [printable(_label(share)) for share in parts]
        cells = list(map(_columns, distributions))
    else:
        names = [printable(f"{_label(parts[0])} to {_label(parts[-1])}"), "highest", "per million"]
        cells = list(map(_small_bars, distributions))
    print_table((*header, *map(Verbatim, names)), [(*row, *more) for row, more in zip(rows, cells, strict=True)])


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
    return ["".join(_HEIGHTS[int(height)] for height in heights), _label(peak), peak.per_million]


def bar(value: float, highest: float, width: int) -> str:
    if not sys.stdout.isatty() or not highest:
        return ""
    whole, eighths = divmod(round(8 * width * value / highest), 8)
    return "█" * whole + _EIGHTHS[eighths].strip()


def _label(share: Share) -> str:
    return NO_VALUE if share.value is None else str(share.value)
