"""The experiment's figures as a page, as JSON and as CSV."""

import io
import json
from math import ceil, floor, log10
from pathlib import Path
from typing import Any

from jinja2 import Environment, PackageLoader

from vsd.learning.study.statistics import SIGNIFICANCE
from vsd_indexer.support.atomic import new_file
from vsd_indexer.support.errors import VsdError
from vsd_indexer.support.spreadsheets import write_rows

WORK = "folds"
FILES = ("report.html", "results.json", "results.csv")
COLUMNS = "label against instances accuracy low high error gain gain_low gain_high error_reduction p paper x".split()

Table = dict[str, Any]


def prepare(folder: Path) -> None:
    """Before the slow work, and never over files that an experiment did not write."""
    if not (folder / WORK).is_dir() and (taken := [name for name in FILES if (folder / name).exists()]):
        raise VsdError(
            f"{folder / taken[0]} is not from an experiment, so it is left alone. Give --output another folder."
        )
    (folder / WORK).mkdir(parents=True, exist_ok=True)


def findings(tables: list[Table]) -> list[str]:
    """Each of the paper's claims, and whether it holds here in each form."""
    by_name, found = {table["name"]: table for table in tables}, []
    for claim, name in (
        ("Neighbours beat the object's head word", "table4"),
        ("Neighbours improve the full system", "table5"),
        ("Neighbours beat the other semantic features together", "table6"),
    ):
        table = by_name[name]
        if table["statement"]:
            found.append(f"Claim: {claim}. This was not tested. {table['statement']}")
            continue
        rival = table["rows"][-3]["label"]
        tests = (
            [test for test in table["tests"] if test["against"] == rival] if name == "table6" else table["rows"][-2:]
        )
        verdicts = (
            f"In the {form} form, this {_verdict(test)}."
            for form, test in zip(("paper's", "blended"), tests, strict=True)
        )
        found.append(f"Claim: {claim}. {' '.join(verdicts)}")
    return found


def write(folder: Path, figures: dict[str, Any]) -> None:
    sheet = io.StringIO()
    rows = (
        (table["name"], *map(row.get, COLUMNS)) for table in figures["tables"] for row in table["rows"] + table["tests"]
    )
    write_rows(sheet, ("table", *COLUMNS), rows, ",")
    templates = Environment(
        loader=PackageLoader("vsd.learning.study", "."), autoescape=True, trim_blocks=True, lstrip_blocks=True
    )
    page = templates.get_template("report.html").render(
        **figures, plot=_plot, scale=_scale, p_value=_p_value, short=_short
    )
    for name, text in zip(FILES, (page, json.dumps(figures, indent=1), "\ufeff" + sheet.getvalue()), strict=True):
        with new_file(folder / name) as file:
            file.write(text.encode(errors="replace"))


def _verdict(test: dict[str, Any]) -> str:
    word = "is not shown" if test["p"] >= SIGNIFICANCE else "holds" if test["gain"] > 0 else "is contradicted"
    return f"{word} ({test['gain']:+.2f} points, p {'= ' * (test['p'] >= 0.001)}{_p_value(test['p'])})"


def _p_value(p: float) -> str:
    return "< 0.001" if p < 0.001 else f"{p:.3f}"


def _short(number: float) -> str:
    unit, suffix = next((pair for pair in ((1e9, "B"), (1e6, "M"), (1e3, "k")) if number >= pair[0]), (1, ""))
    return f"{float(f'{number / unit:.2g}'):g}{suffix}" if suffix else f"{number:g}"


def _scale(rows: list[dict[str, Any]]) -> tuple[float, float, list[float]]:
    """Round bounds that hold 0 and every gain's interval, and the ticks between them."""
    ends = [0, *(row[end] for row in rows if "gain" in row for end in ("gain_low", "gain_high"))]
    step = next(step for step in (0.25, 0.5, 1, 2, 5, 10, 20, 50) if (max(ends) - min(ends)) / step <= 6)
    first, last = floor(min(ends) / step), max(ceil(max(ends) / step), floor(min(ends) / step) + 1)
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
