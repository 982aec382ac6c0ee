"""Error rates and review load across thresholds, and the threshold that a capacity or costs lead to."""

from typing import TYPE_CHECKING, Any

from django.http import HttpRequest, HttpResponseBase
from django.utils.safestring import SafeString
from django.utils.translation import gettext as _

from annotations.models import Role
from annotations.permissions import READERS, Actor
from annotations.queries.figures.sweep import sweep_of
from annotations.queries.numbers import number
from annotations.queries.reading import Reading
from annotations.queries.wording import RATE_WORDS
from annotations.refusals import Invalid
from annotations.web.attempts import Attempt
from annotations.web.base import page, show
from annotations.web.figures.charts import Axis, Series, as_percent, line_chart
from annotations.web.figures.csv_tables import asks_for_csv, csv_table, rate_cells, rate_columns
from annotations.web.figures.params import amount_in, figure_context, no_target
from annotations.web.figures.parts import ERROR_RATES, TABLE_COLUMNS, error_bars, rate_series, table_cells
from annotations.web.reading_params import reading_from

if TYPE_CHECKING:
    from annotations.stats.thresholds import Point, Sweep

MOST_LISTED_SCORES = 8
TENTHS = [tenth / 10 for tenth in range(1, 10)]


def _chart(reading: Reading, points: "list[Point]") -> SafeString:
    name, load = _("Both error rates and the review load at each threshold"), _("Review load")
    if len(points) <= MOST_LISTED_SCORES:
        # Lines between a few possible scores would suggest rates that no threshold gives.
        tables = [(f"≥ {number(point.threshold or 0)}", point.table) for point in points]
        return error_bars(name, tables, rate_series(load, [point.load for point in points]))
    series = [
        Series(str(RATE_WORDS[rate][0]), [(each.threshold, each.table.rates[rate].value) for each in points])
        for rate in ERROR_RATES
    ]
    series.append(Series(load, [(point.threshold, point.load.value) for point in points]))
    marks = [(reading.threshold, _("the policy in force"))] if reading.is_published else []
    return line_chart(name, series, x=Axis(_("Threshold")), y=Axis(label=as_percent), marks=marks)


def _answers(request: HttpRequest, reading: Reading, sweep: "Sweep") -> list[dict[str, Any]]:
    from annotations.stats.thresholds import cheapest, rounded, within_capacity

    capacity, fp_cost, fn_cost = (amount_in(request.GET, name) for name in ("capacity", "fp_cost", "fn_cost"))
    answers: list[dict[str, Any]] = []
    if capacity is not None:
        answers.append(
            {"capacity": int(capacity), "point": rounded(sweep, within_capacity(sweep, int(capacity)))}
        )
    if fp_cost is not None and fn_cost is not None:
        choice = cheapest(sweep, fp_cost=fp_cost, fn_cost=fn_cost)
        if choice.point:
            answers.append({"cost": choice.cost, "point": rounded(sweep, choice.point)})
    elif fp_cost is not None or fn_cost is not None:
        raise Invalid(_("Give a cost for both kinds of error, or for neither."))
    return [{**answer, "reading": reading.varied(threshold=answer["point"].threshold)} for answer in answers]


@page(READERS)
def thresholds(request: HttpRequest, actor: Actor) -> HttpResponseBase:
    from annotations.stats.thresholds import at_threshold, points, rounded

    reading = reading_from(actor.corpus, request.GET)
    if not reading.target:
        return no_target(request, actor, reading)
    context = figure_context(request, reading)
    sweep, result = sweep_of(reading, context["split"])
    plotted = list(points(sweep))
    listed = sorted({*TENTHS, reading.threshold})
    if len(plotted) <= MOST_LISTED_SCORES:
        plotted = [rounded(sweep, point) for point in plotted]
        listed = sorted({*(point.threshold or 0 for point in plotted), reading.threshold})

    if asks_for_csv(request, "thresholds"):
        every = [
            at_threshold(sweep, each) for each in sorted({*listed, *(p.threshold or 0 for p in plotted)})
        ]
        header = ["threshold", *TABLE_COLUMNS, *rate_columns("load"), "caught_at_random"]
        rows = ([p.threshold, *table_cells(p.table), *rate_cells(p.load), p.caught_at_random] for p in every)
        return csv_table(actor, "thresholds", header, rows if sweep.scored else [], reading)

    context |= {
        "result": result,
        "scored": sweep.scored,
        "chart": _chart(reading, plotted),
        "rows": [(reading.varied(threshold=each), at_threshold(sweep, each)) for each in listed],
        "may_publish": actor.has_role(Role.ADMIN) and reading.is_current,
    }
    with Attempt() as attempt:
        context["answers"] = _answers(request, reading, sweep)
    return show(request, actor, "figures/thresholds.html", context, refusal=attempt.refusal)
