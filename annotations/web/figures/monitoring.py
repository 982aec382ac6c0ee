"""Review and objections at a glance, and the cases behind each count."""

from datetime import timedelta

from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.utils import timezone
from django.utils.timesince import timesince
from django.utils.translation import gettext as _

from annotations.models.database import any_of
from annotations.permissions import READERS, Actor
from annotations.queries.disputes.cases import objections_of
from annotations.queries.figures.monitoring import (
    STEPS,
    WAITS,
    cases_by_step,
    correction_times,
    objection_steps,
    oldest_open_case,
    review_coverage,
)
from annotations.queries.reading import reading_of
from annotations.refusals import NotFound
from annotations.web.base import page, show
from annotations.web.figures.charts import Axis, Series, as_count, bar_chart
from annotations.web.figures.csv_tables import asks_for_csv, csv_table, rate_cells, rate_columns
from annotations.web.tables import Listing

COUNTS = Axis("", as_count, high=None, whole=True)


def _in_words(wait: timedelta) -> str:
    now = timezone.now()
    return timesince(now - wait, now) if wait >= timedelta(minutes=1) else _("under a minute")


@page(READERS)
def monitoring(request: HttpRequest, actor: Actor) -> HttpResponseBase:
    reading = reading_of(actor.corpus, question=request.GET.get("question"))
    coverage, steps = review_coverage(reading), objection_steps(reading)
    times, oldest = correction_times(reading), oldest_open_case(reading)
    if asks_for_csv(request, "review"):
        rows = ([each.name, each.unreviewed, *rate_cells(each.reviewed)] for each in coverage)
        return csv_table(actor, "review", ["routing", "unreviewed", *rate_columns("reviewed")], rows, reading)
    if asks_for_csv(request, "objections"):
        rows = (
            [step.key, step.cases, STEPS[step.key][1], *rate_cells(step.share)]
            if step.share
            else [step.key, step.cases]
            for step in steps
        )
        return csv_table(
            actor, "objections", ["step", "objections", "among", *rate_columns("share")], rows, reading
        )
    if asks_for_csv(request, "corrections"):
        hours = ([pk, wait / timedelta(hours=1)] for pk, wait in sorted(times.by_objection.items()))
        return csv_table(actor, "corrections", ["objection", "hours_to_correction"], hours, reading)

    spans = [(span, WAITS[span][0], len(cases)) for span, cases in times.by_span.items()]
    context = {
        "reading": reading,
        "coverage": coverage,
        "review_chart": bar_chart(
            _("Reviewed against unreviewed"),
            [str(each.name) for each in coverage],
            [
                Series(_("Reviewed"), [each.reviewed.numerator for each in coverage]),
                Series(_("Unreviewed"), [each.unreviewed for each in coverage]),
            ],
            axis=COUNTS,
        ),
        "steps": steps,
        "oldest": oldest,
        "oldest_age": oldest and _in_words(timezone.now() - oldest.filed_at),
    }
    if times.by_objection:
        context |= {
            "spans": spans,
            "median": _in_words(times.median),
            "longest": _in_words(times.longest),
            "wait_chart": bar_chart(
                _("Corrections, by the time since their objection"),
                [str(name) for _span, name, _cases in spans],
                [Series("", [cases for _span, _name, cases in spans])],
                axis=COUNTS,
            ),
        }
    return show(request, actor, "figures/monitoring/page.html", context)


@page(READERS)
def monitored_cases(request: HttpRequest, actor: Actor, which: str) -> HttpResponse:
    reading = reading_of(actor.corpus, question=request.GET.get("question"))
    if which in STEPS:
        title, cases = STEPS[which][0], cases_by_step(reading)[which]
    elif which in WAITS:
        title = _("Time to correction: %(span)s") % {"span": WAITS[which][0].lower()}
        cases = objections_of(actor.corpus).filter(id__in=any_of(correction_times(reading).by_span[which]))
    else:
        raise NotFound(_("There is no such list of objections."))
    found = Paginator(
        cases.select_related("sentence").order_by("filed_at", "id"), Listing.rows_per_page
    ).get_page(request.GET.get("page"))
    context = {"reading": reading, "title": title, "page": found}
    return show(request, actor, "figures/monitoring/cases.html", context)
