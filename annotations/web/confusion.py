"""The confusion page. While it is open, it asks every second whether the figures have moved."""

from hashlib import sha256
from typing import cast

from django.core.cache import cache
from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.urls import path
from django.utils.translation import get_language
from django.utils.translation import gettext as _

from annotations.permissions import READERS, Actor
from annotations.queries.changes import figures_moved_since, latest_corrections
from annotations.queries.confusion import Confusion, confusion_from, split_tallies
from annotations.queries.reading import Reading
from annotations.queries.sensitivity import variable_parts
from annotations.web.base import page, show, whole_number
from annotations.web.csv_tables import asks_for_csv, csv_table
from annotations.web.figure_params import figure_context
from annotations.web.figure_parts import TABLE_COLUMNS, table_cells
from annotations.web.reading_params import params_of, reading_from, thresholds_in

KEPT_SECONDS = 5


def _default_thresholds(reading: Reading) -> list[float]:
    if reading.model:
        return [reading.threshold]
    return [0.5, 1.0] if reading.threshold == 1 else [reading.threshold, 1.0]


def _csv(actor: Actor, results: list[Confusion]) -> HttpResponseBase:
    reading = results[0].reading
    basis = {
        "entry": reading.entry,
        "split": results[0].split,
        "model": reading.model and reading.model.full_name,
        "votes": reading.vote_labels,
        "target": reading.target_labels,
    }
    rows = (
        [*basis.values(), each.reading.threshold, *table_cells(each.table), each.excluded] for each in results
    )
    return csv_table(actor, "confusion", [*basis, "threshold", *TABLE_COLUMNS, "excluded"], rows)


def _figures(request: HttpRequest, actor: Actor, shown: int | None = None) -> HttpResponseBase:
    """The page, or the update for one that shows that entry."""
    reading = reading_from(actor.corpus, request.GET)
    readings = [
        reading.varied(threshold=each) for each in thresholds_in(request.GET) or _default_thresholds(reading)
    ]
    context = figure_context(request, reading)
    split = context["split"]
    results = [confusion_from(each, split_tallies(each, split), split) for each in readings]
    if asks_for_csv(request, "confusion"):
        return _csv(actor, results)
    choices = [
        ("votes", _("Counts as a vote"), reading.votes),
        ("target", _("Counts as a target"), reading.target),
    ]
    corrections = latest_corrections(readings, split)
    context |= {
        "label_choices": [choice for choice in choices if choice[0] in variable_parts(reading)],
        "other_labels": params_of(reading).keys() & {"votes", "target"},
        "results": results,
        "caveats": list(dict.fromkeys(caveat for result in results for caveat in result.caveats)),
        "corrections": corrections,
        "news": [each for each in corrections if shown is not None and each.entry.number > shown],
        "live": not request.GET.get("as_of"),
    }
    return show(request, actor, "confusion/page.html" if shown is None else "confusion/update.html", context)


@page(READERS)
def confusion(request: HttpRequest, actor: Actor) -> HttpResponseBase:
    shown = whole_number(request.GET.get("shown")) if request.headers.get("HX-Request") else None
    if shown is None or asks_for_csv(request, "confusion"):
        return _figures(request, actor)
    moved_by = figures_moved_since(actor.corpus, shown)
    if not moved_by:
        return HttpResponse(status=204)
    # Every open page asks for the same update within a second, so it is drawn once.
    params = [pair for pair in request.GET.lists() if pair[0] != "shown"]
    asked = moved_by, params, sorted(actor.roles), get_language()
    key = sha256(ascii(asked).encode()).hexdigest()
    return cast(HttpResponse, cache.get_or_set(key, lambda: _figures(request, actor, shown), KEPT_SECONDS))


corpus_routes = [path("confusion/", confusion, name="confusion")]
