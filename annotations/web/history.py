"""The error rates over time, and the sentences that changed cell between two points."""

from collections.abc import Iterator
from itertools import pairwise
from math import ceil

from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponseBase
from django.urls import path
from django.utils.safestring import SafeString
from django.utils.translation import gettext as _

from annotations.formats.safe_csv import csv_chunks
from annotations.models import Corpus, Entry
from annotations.models.database import among
from annotations.permissions import READERS, Actor
from annotations.queries.cell_changes import CellChanges
from annotations.queries.history import Point, history
from annotations.queries.reading import reading_of
from annotations.queries.wording import RATE_WORDS
from annotations.refusals import Invalid
from annotations.web.base import download, page, show
from annotations.web.charts import Axis, Series, as_count, as_percent, line_chart
from annotations.web.csv_tables import asks_for_csv, csv_table
from annotations.web.figure_params import figure_context
from annotations.web.figure_parts import ERROR_RATES, TABLE_COLUMNS, table_cells
from annotations.web.paging import page_of

PLOTTED = 150
PER_PAGE = 20
CHANGE_COLUMNS = ["record_id", "text", "was", "now", "causes", "entries"]


def _new_versions(before: Point, after: Point) -> str:
    names = (_("rule %(version)s"), _("policy %(version)s"))
    versions = zip(names, before.versions, after.versions, strict=True)
    return ", ".join(name % {"version": new} for name, old, new in versions if old != new)


def _chart(points: list[Point], head: int) -> SafeString:
    if len(points) < 2:
        return SafeString()
    turns = [(before, after) for before, after in pairwise(points) if before.versions != after.versions]
    kept = {*points[:: ceil(len(points) / PLOTTED)], *(point for turn in turns for point in turn), points[-1]}
    # The last rates hold through the head, which shows them as a line even if they have only just begun.
    rates = [(point.entry, point.table.rates) for point in sorted(kept)]
    rates.append((head + 1, rates[-1][1]))
    return line_chart(
        _("Both error rates at each entry of the trail, with new rules and policies marked"),
        [
            Series(str(RATE_WORDS[name][0]), [(entry, each[name].value) for entry, each in rates], steps=True)
            for name in ERROR_RATES
        ],
        x=Axis(_("Entry of the trail"), as_count, points[0].entry, head + 1, whole=True),
        y=Axis(label=as_percent, high=None),
        marks=[(after.entry, _new_versions(before, after)) for before, after in turns],
    )


def _entries(corpus: Corpus, numbers: list[int]) -> QuerySet[Entry]:
    return Entry.objects.filter(corpus=corpus, number__in=among(numbers)).order_by("number")


@page(READERS)
def history_page(request: HttpRequest, actor: Actor) -> HttpResponseBase:
    corpus = actor.corpus
    context = figure_context(request, reading_of(corpus))
    points = history(corpus, context["split"])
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
        return csv_table(actor, "history", header, rows)
    shown = page_of(request, points[::-1], PER_PAGE)
    newest_first = _entries(corpus, [point.entry for point in shown]).reverse()
    context |= {
        "page": shown,
        "rows": [
            (point, entry, reading_of(corpus, point.entry))
            for point, entry in zip(shown, newest_first, strict=True)
        ],
        "chart": _chart(points, corpus.head),
        "first": points[0] if points else None,
    }
    return show(request, actor, "figures/history.html", context)


def _change_rows(changes: CellChanges) -> Iterator[list[str]]:
    for change in changes.stream():
        causes = " ".join(step.mover for step in change.steps)
        entries = " ".join(str(step.entry) for step in change.steps)
        yield [change.seen.record_id, change.seen.text, change.was, change.now, causes, entries]


@page(READERS)
def cell_changes(request: HttpRequest, actor: Actor) -> HttpResponseBase:
    params = request.GET
    earlier, later = (
        reading_of(actor.corpus, params.get("from") or 1),
        reading_of(actor.corpus, params.get("to")),
    )
    if earlier.entry > later.entry:
        raise Invalid(_("The first point must not be later than the second."))
    context = figure_context(request, later)
    passage = (params["was"], params["now"]) if params.get("was") and params.get("now") else None
    changes = CellChanges(earlier, later, context["split"], passage)
    if asks_for_csv(request, "changes"):
        return download(csv_chunks(CHANGE_COLUMNS, _change_rows(changes)), f"{actor.corpus.slug}-changes.csv")
    context |= {
        "earlier": earlier,
        "changes": changes,
        "total": changes.passages.total(),
        "passages": sorted(changes.passages.items()),
        "page": page_of(request, changes, PER_PAGE),
    }
    return show(request, actor, "figures/cell_changes.html", context)


corpus_routes = [
    path("history/", history_page, name="history"),
    path("history/changes/", cell_changes, name="cell_changes"),
]
