"""Charts as SVG images in the page. pygal draws them, in the style of chart.css.

pygal always adds a script and a style, which the pages' policy forbids and an image keeps to itself.
Each function returns a <figure> for a template, or nothing if there is no value to draw.
Names and labels are plain text, and may be users'.
The stylesheet knows a series by its place: the first is grey, and the next six have colours. Text
runs rightwards from a point of the first, and leftwards from any other.
"""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import count, pairwise, zip_longest
from pathlib import Path
from textwrap import wrap
from typing import Any
from unicodedata import east_asian_width

from django.utils.formats import number_format
from django.utils.html import format_html, format_html_join
from django.utils.safestring import SafeString
from django.utils.translation import gettext as _

from annotations.queries.numbers import roughly

WIDTH, HEIGHT, FONT_SIZE = 440, 290, 15  # the size that phones show
FEWEST_TICKS, MOST_TICKS = 3, 6
MOST_DOTS = 25
GAP = (None, None)
LONGEST_LINE, ROW_HEIGHT = 16, 16  # of a category's name, in letters and in pixels
STYLESHEET = Path(__file__).parents[2] / "static" / "chart.css"
NOT_IN_XML = re.compile(r"[\x00-\x1f\ufffe\uffff]")
WIDE_LETTER = 6  # pixels more than pygal allows for a letter
TITLE_GAP = 8
MARK_ROWS, MARK_HEIGHT = 4, 0.075  # as a share of the plot's height
LETTER_WIDTH = 0.026  # as a share of the plot's width, at the size that phones show

Span = tuple[float, float]


def as_percent(share: float) -> str:
    return _("%(number)s%%") % {"number": roughly(share * 100)}


def as_count(value: float) -> str:
    return number_format(round(value), force_grouping=True)


@dataclass(frozen=True)
class Axis:
    """With `high` None it ends where the values do. `whole` keeps automatic ticks on whole numbers."""

    title: str = ""
    label: Callable[[float], str] = roughly
    low: float = 0
    high: float | None = 1
    whole: bool = False
    ticks: Sequence[float] = ()

    def span(self, values: Sequence[float]) -> Span:
        high = max(values, default=self.low) * 1.05 if self.high is None else self.high
        if self.whole:
            high = max(high, self.low + FEWEST_TICKS + 1)
        return self.low, high if high > self.low else self.low + 1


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


def _mark_texts(marks: Sequence[tuple[float, str]], x: Span, y: Span) -> tuple[list[Any], list[Any]]:
    """Labelled points, right and left of their marks, in rows where none touch. In a crowd the last win."""
    taken: list[list[Span]] = [[] for _row in range(MARK_ROWS)]
    sides: dict[int, list[Any]] = {1: [], -1: []}
    letter = LETTER_WIDTH * (x[1] - x[0])
    for at, text in reversed(marks):
        side = 1 if at < sum(x) / 2 else -1
        start, end = sorted((at, at + side * (len(text) + 1) * letter))
        for row, spans in enumerate(taken, 1):
            if all(end < a or b < start for a, b in spans):
                spans.append((start, end))
                point = at + side * letter / 2, y[1] - row * MARK_HEIGHT * (y[1] - y[0])
                sides[side] += [{"value": point, "label": text}, GAP]
                break
    return sides[1], sides[-1]


def line_chart(
    name: str, series: Sequence[Series], *, x: Axis, y: Axis, marks: Sequence[tuple[float, str]] = ()
) -> SafeString:
    """`name` says what it shows, for people who cannot see it. `marks` are labelled upright lines."""
    if not any(each.heights for each in series):
        return SafeString()
    x_span = x.span([point[0] for each in series for point in each.values])
    y_span = y.span([height for each in series for height in each.heights])
    chart = _chart("XY", y, range=y_span, xrange=x_span, height=HEIGHT, allow_interruptions=True)
    chart.x_title, chart.y_title = x.title, y.title
    chart.margin_left = TITLE_GAP
    chart.x_labels, chart.x_value_formatter = x.ticks, x.label
    guides = [point for each in series if each.guide for point in (*each.line, GAP)]
    uprights = [point for at, _text in marks for point in ((at, y_span[0]), (at, y_span[1]), GAP)]
    right, left = _mark_texts(marks, x_span, y_span)
    chart.add("", guides + uprights + right, dots_size=0)
    for each in series:
        if not each.guide:
            show_dots = len(each.values) <= (1 if each.steps else MOST_DOTS)
            chart.add("", each.line, show_dots=show_dots, dots_size=5 if len(each.values) == 1 else 3)
    chart.add("", left, dots_size=0)
    return _figure(name, chart, series, "lines")


def bar_chart(name: str, categories: Sequence[str], series: Sequence[Series], *, axis: Axis) -> SafeString:
    """Lying bars, so that the categories' names can be read. The first category is on top."""
    if not any(each.heights for each in series):
        return SafeString()
    span = axis.span([height for each in series for height in each.heights])
    rows = [row for at, category in enumerate(categories) for row in _rows(category, at, series)][::-1]
    height = 70 + len(rows) * ROW_HEIGHT
    chart = _chart("HorizontalStackedBar", axis, range=span, height=height, x_title=axis.title)
    chart.x_labels = [line for line, _bars in rows]
    chart.margin_left = WIDE_LETTER * max(sum(map(_is_wide, line)) for line, _bars in rows)
    for place in range(len(series) + 1):
        chart.add("", [bars.get(place) for _line, bars in rows])
    return _figure(name, chart, series, "bars")


def _is_wide(letter: str) -> bool:
    return letter.isupper() or letter in "mw" or east_asian_width(letter) in "WF"


def _rows(category: str, at: int, series: Sequence[Series]) -> list[tuple[str, dict[int, Any]]]:
    """pygal gives a row one line of text, so each line and each bar takes a row. The last is a gap."""
    lines = wrap(NOT_IN_XML.sub(" ", category), LONGEST_LINE)
    bars = [{place: each.bars[at]} for place, each in enumerate(series, 1)]
    texts = [""] * ((len(bars) - len(lines)) // 2) + lines
    beside: list[dict[int, Any]] = [{}] * ((len(lines) - len(bars)) // 2) + bars
    return [(line or "", bar or {}) for line, bar in zip_longest(texts, beside)] + [("", {})]


def _chart(kind: str, values: Axis, **options: Any) -> Any:
    import pygal

    sizes = {f"{part}_font_size": FONT_SIZE for part in ("label", "major_label", "title")}
    return getattr(pygal, kind)(
        width=WIDTH,
        style=pygal.style.Style(value_font_size=0, **sizes),  # or a point's label is set off by its size
        css=[f"inline:{STYLESHEET.read_text()}"],
        js=[],
        no_prefix=True,
        y_labels=values.ticks,
        value_formatter=values.label,
        min_scale=FEWEST_TICKS,
        max_scale=MOST_TICKS,
        print_labels=True,
        show_legend=False,
        truncate_label=-1,
        margin=2,
        margin_right=22,
        spacing=6,
        **options,
    )


def _figure(name: str, chart: Any, series: Sequence[Series], kind: str) -> SafeString:
    places = count(1)
    legend = [(0 if each.guide else next(places), each.name) for each in series]
    return format_html(
        '<figure class="chart {}"><img alt="{}" width="{}" height="{}" src="{}">'
        '<figcaption class="legend">{}</figcaption></figure>',
        kind,
        name,
        chart.config.width,
        chart.config.height,
        chart.render_data_uri(),
        format_html_join("", '<span class="color-{}">{}</span>', (each for each in legend if each[1])),
    )
