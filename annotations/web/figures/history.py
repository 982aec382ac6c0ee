"""The error rates over time."""

from datetime import tzinfo
from itertools import pairwise
from math import ceil

from django.core.paginator import Paginator
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponseBase
from django.utils.safestring import SafeString
from django.utils.translation import gettext as _

from annotations.models import Corpus, Entry
from annotations.models.database import any_of
from annotations.permissions import READERS, Actor
from annotations.queries.figures.confusion import confusion
from annotations.queries.figures.history import Point, history
from annotations.queries.reading import reading_of
from annotations.queries.wording import RATE_WORDS
from annotations.web.base import page, show
from annotations.web.figures.charts import Axis, Series, as_percent, line_chart
from annotations.web.figures.csv_tables import asks_for_csv, csv_table
from annotations.web.figures.moments import MomentsForm
from annotations.web.figures.params import figure_context, no_target
from annotations.web.figures.parts import ERROR_RATES, TABLE_COLUMNS, table_cells
from annotations.web.figures.time_axis import readers_zone, time_axis

PLOTTED = 150
PER_PAGE = 20


def _new_versions(before: Point, after: Point) -> str:
    names = (_("rule %(version)s"), _("policy %(version)s"))
    versions = zip(names, before.versions, after.versions, strict=True)
    return ", ".join(name % {"version": new} for name, old, new in versions if old != new)


def _chart(corpus: Corpus, points: list[Point], zone: tzinfo) -> SafeString:
    if len(points) < 2:
        return SafeString()
    turns = [(before, after) for before, after in pairwise(points) if before.versions != after.versions]
    kept = {*points[:: ceil(len(points) / PLOTTED)], *(point for turn in turns for point in turn), points[-1]}
    times = dict(_entries(corpus, [point.entry for point in kept]).values_list("number", "time"))
    first, last = times[points[0].entry], max(times.values())
    axis, at = (
        time_axis(first, last, zone),
        {entry: (time - first).total_seconds() for entry, time in times.items()},
    )
    rates = [(at[point.entry], point.table.rates) for point in sorted(kept)]
    rates.append((axis.high or 0, rates[-1][1]))
    return line_chart(
        _("Both error rates over time, with new rules and policies marked"),
        [
            Series(str(RATE_WORDS[name][0]), [(x, each[name].value) for x, each in rates], steps=True)
            for name in ERROR_RATES
        ],
        x=axis,
        y=Axis(label=as_percent, high=None),
        marks=[(at[after.entry], _new_versions(before, after)) for before, after in turns],
    )


def _entries(corpus: Corpus, numbers: list[int]) -> QuerySet[Entry]:
    return Entry.objects.filter(corpus=corpus, number__in=any_of(numbers)).order_by("number")


@page(READERS)
def history_page(request: HttpRequest, actor: Actor) -> HttpResponseBase:
    corpus = actor.corpus
    reading = reading_of(corpus, question=request.GET.get("question"))
    if not reading.target:
        return no_target(request, actor, reading)
    context = figure_context(request, reading)
    points = history(corpus, context["split"], reading.question.key)
    if asks_for_csv(request, "history"):
        entries = _entries(corpus, [point.entry for point in points]).values_list("time", "action")
        rows = (
            [
                point.entry,
                time.isoformat(timespec="seconds"),
                action,
                *point.versions,
                *table_cells(point.table),
            ]
            for point, (time, action) in zip(points, entries, strict=True)
        )
        header = ["entry", "time", "action", "rule_version", "policy_version", *TABLE_COLUMNS]
        return csv_table(actor, "history", header, rows, reading)
    shown = Paginator(points[::-1], PER_PAGE).get_page(request.GET.get("page"))
    newest_first = _entries(corpus, [point.entry for point in shown]).reverse()
    context |= {
        "page": shown,
        "rows": [
            (point, entry, reading_of(corpus, point.entry, reading.question.key))
            for point, entry in zip(shown, newest_first, strict=True)
        ],
        "chart": _chart(corpus, points, readers_zone(request)),
        "moments": MomentsForm(corpus, {"from": points[0].entry} if points else {}, "from", "to"),
        "by_construction": any(point.table.by_construction for point in points),
        "result": None if points else confusion(reading, context["split"]),
        "first": points[0] if points else None,
    }
    return show(request, actor, "figures/history.html", context)
