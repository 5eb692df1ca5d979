"""Charts as SVG files that need no script and no network."""

from typing import Annotated, Any, Literal

import pygal
from fastapi import Response
from pydantic import AfterValidator, BaseModel, Field
from pygal.style import Style

from vsd.web.answers import download

# Okabe and Ito's colours, which the colour-blind can tell apart. The page has the same.
COLOURS = ("#0072b2", "#e69f00", "#009e73", "#cc79a7", "#56b4e9", "#d55e00", "#b8a900", "#8a8a8a")
MOST_POINTS = 1_000
LONGEST_LABEL = 32
PIXELS_A_LABEL = 70
PIXELS_A_BAR = 20


# pygal's axes overflow on huge numbers, divide by zero on tiny ones, and never end between two that barely differ.
IN_RANGE = Field(ge=-1e15, le=1e15)
Number = Annotated[float, IN_RANGE, AfterValidator(lambda number: round(float(f"{number:.12g}"), 12))]


class Series(BaseModel, extra="forbid"):
    name: str
    values: list[Number | None] = Field(max_length=MOST_POINTS)
    intervals: list[tuple[Number, Number] | None] = Field([], max_length=MOST_POINTS)


class Chart(BaseModel, extra="forbid"):
    """Each series has a value for each label, and perhaps an interval. Lines are for labels that have an order."""

    kind: Literal["lines", "bars"]
    title: str
    labels: list[str | Annotated[int, IN_RANGE] | Number] = Field(min_length=1, max_length=MOST_POINTS)
    series: list[Series] = Field(min_length=1, max_length=len(COLOURS))
    width: int = Field(800, ge=240, le=2_000)


class _XY(pygal.XY):
    def _confidence_interval(self, node: Any, x: float, y: float, value: Any, metadata: Any) -> None:
        """pygal would take the whole point for its height."""
        super()._confidence_interval(node, x, y, value[1], metadata)


def chart(body: Chart) -> Response:
    """Some numbers, drawn."""
    drawn = _lines(body) if body.kind == "lines" else _bars(body)
    drawn.add_xml_filter(_without_script)
    return download(drawn.render(), "vsd-chart.svg", "image/svg+xml")


def _lines(chart: Chart) -> pygal.Graph:
    """Numbers are placed by their size, so that a gap between two years shows."""
    options = _options(chart) | {"height": 340 + _legend_height(chart), "dots_size": 3, "max_scale": 8}
    most_labels = chart.width // PIXELS_A_LABEL
    if all(isinstance(label, int | float) for label in chart.labels):
        drawn = _XY(x_value_formatter="{:g}".format, **options)
        drawn.x_labels = chart.labels[:: len(chart.labels) // most_labels + 1]
        for series in chart.series:
            points = [(x, it) for x, it in zip(chart.labels, _points(series), strict=False) if it["value"] is not None]
            drawn.add(_plain(series.name), [it | {"value": (x, it["value"])} for x, it in points])
        return drawn
    drawn = pygal.Line(x_labels_major_count=most_labels, show_minor_x_labels=False, **options)
    drawn.x_labels = list(map(_plain, chart.labels))
    for series in chart.series:
        drawn.add(_plain(series.name), _points(series))
    return drawn


def _bars(chart: Chart) -> pygal.Graph:
    """pygal draws from the bottom up, so everything is given to it backwards."""
    height = 110 + _legend_height(chart) + PIXELS_A_BAR * len(chart.labels) * (1 + len(chart.series)) // 2
    drawn = pygal.HorizontalBar(height=height, max_scale=chart.width // 130, **_options(chart))
    drawn.x_labels = [_plain(label)[:LONGEST_LABEL] for label in reversed(chart.labels)]
    for series in chart.series:
        drawn.add(_plain(series.name), _points(series)[::-1])
    return drawn


def _points(series: Series) -> list[dict[str, Any]]:
    """Each has its place among the labels, by which the page makes it a link."""
    points: list[dict[str, Any]] = [{"value": it, "node": {"data-place": at}} for at, it in enumerate(series.values)]
    for point, interval in zip(points, series.intervals, strict=False):
        if interval:
            point["ci"] = {"low": interval[0], "high": interval[1]}
    return points


def _options(chart: Chart) -> dict[str, Any]:
    paper, ink, faint = "#ffffff", "#1d2530", "#d5d4cc"
    sizes = {f"{part}_font_size": 12 for part in ("label", "major_label", "legend")}
    style = Style(
        background=paper,
        plot_background=paper,
        foreground=ink,
        foreground_strong=ink,
        foreground_subtle=faint,
        guide_stroke_color=faint,
        major_guide_stroke_color=faint,
        colors=COLOURS,
        opacity=1,
        stroke_width=2,
        stroke_opacity=1,
        font_family="sans-serif",
        title_font_size=14,
        **sizes,
    )
    highs = [interval[1] for series in chart.series for interval in series.intervals if interval]
    values = [value for series in chart.series for value in series.values if value is not None]
    return {
        "range": (min([0, *values]), max(highs + values)) if any(highs) else None,
        "include_x_axis": True,
        "style": style,
        "js": [],
        "title": _plain(chart.title),
        "width": chart.width,
        "explicit_size": True,
        "margin": 12,
        "show_legend": len(chart.series) > 1,
        "legend_at_bottom": True,
        "legend_at_bottom_columns": 1,
        "truncate_label": -1,
        "truncate_legend": chart.width // 7,
    }


def _without_script(svg: Any) -> Any:
    """pygal adds its settings as a script, and a hidden box, for tooltips that these charts do not have."""
    for definitions in svg.findall("defs"):
        for script in definitions.findall("script"):
            definitions.remove(script)
    for group in svg.iter("g"):
        group.attrib.pop("style", None)
    return svg


def _legend_height(chart: Chart) -> int:
    return 21 * len(chart.series) if len(chart.series) > 1 else 0


def _plain(text: object) -> str:
    """XML cannot hold control characters."""
    return "".join(letter if letter.isprintable() else " " for letter in str(text))
