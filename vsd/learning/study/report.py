"""The experiment's figures as a page, as JSON and as CSV."""

import io
import json
from math import ceil, floor, log10
from pathlib import Path
from typing import Any

from jinja2 import Environment, PackageLoader

from vsd.learning.study.statistics import p_value
from vsd_indexer.support.atomic import new_file
from vsd_indexer.support.errors import VsdError
from vsd_indexer.support.spreadsheets import write_rows

WORK = "folds"
FILES = ("report.html", "results.json", "results.csv")
COLUMNS = "label against instances accuracy low high error gain gain_low gain_high error_reduction p paper x".split()


def prepare(folder: Path) -> None:
    """Make the folder before the slow work, and refuse one with files that an experiment did not write."""
    if not (folder / WORK).is_dir() and (taken := [name for name in FILES if (folder / name).exists()]):
        raise VsdError(
            f"{folder / taken[0]} is not from an experiment, so it is left alone. Give --output another folder."
        )
    (folder / WORK).mkdir(parents=True, exist_ok=True)


def write(folder: Path, figures: dict[str, Any]) -> None:
    """Write the three `FILES`."""
    texts = (_page(figures), json.dumps(figures, indent=1), _sheet(figures))
    for name, text in zip(FILES, texts, strict=True):
        with new_file(folder / name) as file:
            file.write(text.encode(errors="replace"))


def _page(figures: dict[str, Any]) -> str:
    templates = Environment(
        loader=PackageLoader("vsd.learning.study", "."), autoescape=True, trim_blocks=True, lstrip_blocks=True
    )
    template = templates.get_template("report.html")
    return template.render(**figures, plot=_plot, scale=_scale, p_value=p_value, short=_short)


def _sheet(figures: dict[str, Any]) -> str:
    sheet = io.StringIO()
    rows = (
        (table["name"], *map(row.get, COLUMNS)) for table in figures["tables"] for row in table["rows"] + table["tests"]
    )
    write_rows(sheet, ("table", *COLUMNS), rows, ",")
    return "\ufeff" + sheet.getvalue()  # The byte-order mark tells Excel that the file is UTF-8.


def _short(number: float) -> str:
    """Two figures for an axis: 698,000 is "700k"."""
    for unit, suffix in ((1e9, "B"), (1e6, "M"), (1e3, "k")):
        if number >= unit:
            rounded = float(f"{number / unit:.2g}")
            return f"{rounded:g}{suffix}"
    return f"{number:g}"


def _scale(rows: list[dict[str, Any]]) -> tuple[float, float, list[float]]:
    """Round bounds that hold 0 and every gain's interval, and the ticks between them."""
    ends = [0, *(row[end] for row in rows if "gain" in row for end in ("gain_low", "gain_high"))]
    step = next(step for step in (0.25, 0.5, 1, 2, 5, 10, 20, 50) if (max(ends) - min(ends)) / step <= 6)
    first = floor(min(ends) / step)
    last = max(ceil(max(ends) / step), first + 1)
    return first * step, last * step, [tick * step for tick in range(first, last + 1)]


def _plot(rows: list[dict[str, Any]]) -> dict[str, Any]:
    """A curve's points as shares of the plot's width and height, on a logarithmic x axis."""
    low, high, ticks = _scale(rows)
    xs = sorted({row["x"] for row in rows})
    across = {x: log10(x / xs[0]) / log10(xs[-1] / xs[0]) for x in xs}
    series: dict[str, list[tuple[float, ...]]] = {}
    for row in rows:
        heights = ((row[name] - low) / (high - low) for name in ("gain", "gain_low", "gain_high"))
        series.setdefault(row["series"], []).append((across[row["x"]], *heights))
    return {"series": series, "x": across, "y": {tick: (tick - low) / (high - low) for tick in ticks}}
