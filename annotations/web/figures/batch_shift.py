"""The batches side by side, and the shift between two of them."""

from collections.abc import Iterator, Mapping
from itertools import accumulate
from typing import Any

from django.http import HttpRequest, HttpResponseBase
from django.utils.translation import gettext as _

from annotations.permissions import READERS, Actor
from annotations.queries.figures.batch_shift import BatchMix, BatchShift, batch_mixes
from annotations.queries.reading import reading_of
from annotations.refusals import NotFound
from annotations.web.base import page, show
from annotations.web.figures.charts import Axis, Series, as_count, as_percent, bar_chart, line_chart
from annotations.web.figures.csv_tables import asks_for_csv, csv_table, rate_cells, rate_columns
from annotations.web.figures.parts import rate_series

MOST_POINTS = 100
BATCH_COLUMNS = (
    *("entry", "files", "sentences", "mean_length", *rate_columns("targets", "sent")),
    *("coded_twice", "percent_agreement", "alpha"),
)


def _chosen(mixes: list[BatchMix], entry: str | None, default: int) -> BatchMix:
    for mix in mixes:
        if str(mix.batch.entry) == entry:
            return mix
    if entry:
        raise NotFound(_("No batch of sentences came in at that entry."))
    return mixes[default]


def _running_shares(counts: Mapping[Any, int], end: float) -> list[tuple[float, float]]:
    """(value, the share of sentences at or below it), from 0 to `end`."""
    if not counts:
        return []
    values, total = sorted(counts), sum(counts.values())
    points = [
        (v, so_far / total)
        for v, so_far in zip(values, accumulate(map(counts.__getitem__, values)), strict=True)
    ]
    return [(0, 0), *points[:: -(len(points) // MOST_POINTS + 1)][::-1], (end, 1)]


def _charts(shift: BatchShift) -> dict[str, str]:
    pair = shift.before, shift.after
    names = [_("Entry %(number)s") % {"number": mix.batch.entry} for mix in pair]
    labels, *shares = zip(*shift.label_shares, strict=True)
    longest = max(max(mix.lengths) for mix in pair)

    def running(name: str, counts: list[Any], x: Axis, end: float) -> str:
        series = [
            Series(n, _running_shares(each, end), steps=True) for n, each in zip(names, counts, strict=True)
        ]
        return line_chart(name, series, x=x, y=Axis(_("Sentences up to here"), as_percent))

    charts: dict[str, str] = {
        "labels": bar_chart(
            _("Each label’s share of the references, in both batches"),
            labels,
            list(map(rate_series, names, shares)),
            axis=Axis("", as_percent, high=None),
        ),
        "length": running(
            _("The lengths in both batches"),
            [mix.lengths for mix in pair],
            Axis(_("Characters"), as_count, high=None, whole=True),
            longest,
        ),
    }
    if shift.before.reading.is_routed:
        charts["score"] = running(
            _("The scores in both batches"), [mix.scores for mix in pair], Axis(_("Score")), 1
        )
    return charts


def _distributions(shift: BatchShift) -> Iterator[list[object]]:
    for mix in (shift.before, shift.after):
        counted: dict[str, Mapping[Any, int]] = {
            "reference": mix.chosen,
            "score": mix.scores,
            "length": mix.lengths,
        }
        for measure, counts in counted.items():
            for value in sorted(counts):
                yield [mix.batch.entry, measure, value, counts[value]]


@page(READERS)
def batch_shift(request: HttpRequest, actor: Actor) -> HttpResponseBase:
    reading = reading_of(actor.corpus, question=request.GET.get("question"))
    mixes = batch_mixes(reading)
    batches = [(mix, mix.agreement()) for mix in mixes]
    if asks_for_csv(request, "batches"):
        rows = (
            [
                *(mix.batch.entry, mix.batch.file_names, mix.sentences, mix.mean_length),
                *rate_cells(mix.targets, mix.sent),
                *(agreement.n, agreement.percent.value, agreement.alpha.value),
                *([agreement.masi_alpha.value] if agreement.masi_alpha else []),
            ]
            for mix, agreement in batches
        )
        masi = ["masi_alpha"] if reading.question.takes_several else []
        return csv_table(actor, "batches", [*BATCH_COLUMNS, *masi], rows, reading)
    context: dict[str, Any] = {"reading": reading, "batches": batches}
    if len(mixes) > 1:
        shift = BatchShift(
            _chosen(mixes, request.GET.get("before"), -2), _chosen(mixes, request.GET.get("after"), -1)
        )
        if asks_for_csv(request, "shift"):
            return csv_table(
                actor, "shift", ["entry", "measure", "value", "sentences"], _distributions(shift), reading
            )
        context |= {"shift": shift, "charts": _charts(shift)}
    return show(request, actor, "figures/monitoring/shift.html", context)
