"""Charts as inline SVG with no script, style or link. pygal lays them out and prigovor.css colours them.

Each function returns a <figure> for a template, or nothing if there is no value to draw.
Names and labels are plain text, and may be users'.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Any

from django.utils.formats import number_format
from django.utils.html import format_html, format_html_join
from django.utils.safestring import SafeString, mark_safe
from django.utils.text import Truncator
from django.utils.translation import gettext as _

from annotations.queries.wording import number

WIDTH, HEIGHT, FONT_SIZE = 440, 290, 14
COLOURS = 6
MOST_DOTS = 25
LONGEST_CATEGORY = 18
BAR_HEIGHT = 14
MARK_ROWS, MARK_HEIGHT = 4, 18
LETTER_WIDTH = 0.026  # as a share of the plot's width, at the size that phones show


def as_percent(share: float) -> str:
    return _("%(number)s%%") % {"number": number(share * 100)}


def as_count(value: float) -> str:
    return number_format(round(value), force_grouping=True)


@dataclass(frozen=True)
class Axis:
    """With `high` None it ends where the values do. `whole` keeps automatic ticks on whole numbers."""

    title: str = ""
    label: Callable[[float], str] = number
    low: float = 0
    high: float | None = 1
    whole: bool = False
    ticks: Sequence[float] = ()

    def scale(self, values: Sequence[float]) -> tuple[tuple[float, float], list[dict[str, Any]]]:
        """Its range and its labelled ticks, as pygal takes them."""
        from pygal.util import compute_scale

        high = max(values, default=self.low) * 1.05 if self.high is None else self.high
        if high <= self.low:
            high = self.low + 1
        ticks = self.ticks or compute_scale(self.low, high, False, 0 if self.whole else None, 3, 6)
        return (self.low, high), [{"value": tick, "label": self.label(tick)} for tick in ticks]


@dataclass(frozen=True)
class Series:
    """A line's (x, y) points, or a value for each bar. None leaves a gap."""

    name: str
    values: Sequence[Any]
    intervals: Sequence[tuple[float | None, float | None]] = ()  # (low, high) for each bar
    guide: bool = False  # a grey line to compare with, such as guessing
    steps: bool = False  # each value holds until the next x

    @property
    def heights(self) -> list[float]:
        values = [value[1] if isinstance(value, tuple) else value for value in self.values]
        return [value for value in (*values, *(high for _low, high in self.intervals)) if value is not None]

    @property
    def bars(self) -> list[Any]:
        bars: list[Any] = list(self.values)
        for index, (low, high) in enumerate(self.intervals):
            if low is not None:
                bars[index] = {"value": bars[index], "ci": {"low": low, "high": high}}
        return bars

    @property
    def line(self) -> list[Any]:
        points = list(self.values)
        if self.steps:
            points[1:] = [point for (_x, y), after in pairwise(points) for point in ((after[0], y), after)]
        return points


def _mark_rows(marks: Sequence[tuple[float, str]]) -> list[int | None]:
    """A row for each (place from 0 to 1, text) in which it touches no other. In a crowd the last ones win."""
    taken: list[list[tuple[float, float]]] = [[] for _row in range(MARK_ROWS)]
    rows: list[int | None] = []
    for place, text in reversed(marks):
        width = (len(text) + 1) * LETTER_WIDTH
        start, end = (place, place + width) if place < 0.5 else (place - width, place)
        free = (row for row, spans in enumerate(taken) if all(end < a or b < start for a, b in spans))
        rows.append(row := next(free, None))
        if row is not None:
            taken[row].append((start, end))
    return rows[::-1]


def line_chart(
    name: str, series: Sequence[Series], *, x: Axis, y: Axis, marks: Sequence[tuple[float, str]] = ()
) -> SafeString:
    """`name` says what it shows, for people who cannot see it. `marks` are labelled upright lines."""
    if not any(each.heights for each in series):
        return SafeString()
    x_range, x_ticks = x.scale([point[0] for each in series for point in each.values])
    y_range, y_ticks = y.scale([height for each in series for height in each.heights])
    chart = _chart("XY", height=HEIGHT, xrange=x_range, range=y_range, x_title=x.title, y_title=y.title)
    chart.x_labels = x_ticks + [{"value": at, "label": text} for at, text in marks]
    chart.y_labels = y_ticks
    for each in series:
        dots = len(each.values) <= (1 if each.steps or each.guide else MOST_DOTS)
        chart.add("", each.line, show_dots=dots, dots_size=3, allow_interruptions=True)
    svg = chart.render_tree()
    placed = [((at - x_range[0]) / (x_range[1] - x_range[0]), text) for at, text in marks]
    drawn = svg.findall(".//g[@class='axis x']/g")[len(x_ticks) :]
    for mark, (place, _text), row in zip(drawn, placed, _mark_rows(placed), strict=True):
        mark.set("class", "mark")
        text = mark.find("text")
        if row is None:
            mark.remove(text)
        else:
            side = {"dx": "4", "class": "start"} if place < 0.5 else {"dx": "-4", "class": "end"}
            text.attrib.update(side, y=str(MARK_HEIGHT * (row + 1)))
    return _figure(name, svg, series)


def bar_chart(name: str, categories: Sequence[str], series: Sequence[Series], *, axis: Axis) -> SafeString:
    """Lying bars, so that the categories' names can be read. The first category is on top."""
    if not any(each.heights for each in series):
        return SafeString()
    value_range, ticks = axis.scale([height for each in series for height in each.heights])
    height = 70 + len(categories) * (len(series) + 1) * BAR_HEIGHT
    chart = _chart("HorizontalBar", height=height, range=value_range, x_title=axis.title)
    chart.x_labels = [Truncator(category).chars(LONGEST_CATEGORY) for category in reversed(categories)]
    chart.y_labels = ticks
    chart._series_margin = 0.15  # pygal has no option for the gap between categories
    for each in series:
        chart.add("", each.bars[::-1])
    return _figure(name, chart.render_tree(), series)


def _chart(kind: str, **options: Any) -> Any:
    import pygal

    sizes = {f"{part}_font_size": FONT_SIZE for part in ("label", "major_label", "title")}
    return getattr(pygal, kind)(
        width=WIDTH,
        style=pygal.style.Style(**sizes),
        show_legend=False,
        truncate_label=-1,
        margin=2,
        margin_right=22,
        spacing=6,
        **options,
    )


def _figure(name: str, svg: Any, series: Sequence[Series]) -> SafeString:
    """Text is escaped when the tree is written out; pygal only ever sets it as a node's text."""
    from pygal.etree import etree

    graph = svg.find("g")
    size = graph.find("rect").attrib
    colours = ["guide" if each.guide else f"colour-{index % COLOURS}" for index, each in enumerate(series)]
    for node in list(graph.iter()):
        for child in list(node):
            if child.tag in ("desc", "title") or child.get("class") == "plot tooltip-overlay":
                node.remove(child)
        if node.get("class", "").startswith("series "):
            node.set("class", f"series {colours[int(node.get('class').rpartition('-')[2])]}")
    legend = [(colour, each.name) for colour, each in zip(colours, series, strict=True) if each.name]
    return format_html(
        '<figure class="chart"><svg role="img" aria-label="{}" viewBox="0 0 {} {}">{}</svg>'
        '<figcaption class="legend">{}</figcaption></figure>',
        name,
        size["width"],
        size["height"],
        mark_safe(etree.tostring(graph, encoding="unicode")),
        format_html_join("", '<span class="{}">{}</span>', legend),
    )
