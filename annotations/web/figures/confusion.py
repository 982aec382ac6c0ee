"""The confusion page. While it is open, it asks every second whether the figures have moved."""

from hashlib import sha256
from itertools import zip_longest
from typing import cast

from django.core.cache import cache
from django.http import HttpRequest, HttpResponse, HttpResponseBase, QueryDict
from django.utils.translation import get_language
from django.utils.translation import gettext as _

from annotations.permissions import READERS, Actor
from annotations.queries.figures.changes import figures_moved_since, latest_corrections, redacted_since
from annotations.queries.figures.confusion import Confusion, confusion_from, split_tallies
from annotations.queries.figures.sensitivity import variable_parts
from annotations.queries.reading import Reading
from annotations.web.base import page, show, whole_number
from annotations.web.figures.csv_tables import asks_for_csv, csv_table
from annotations.web.figures.params import figure_context
from annotations.web.figures.parts import TABLE_COLUMNS, table_cells
from annotations.web.reading_params import params_of, reading_from, threshold_of

KEPT_SECONDS = 5


def _default_thresholds(reading: Reading) -> list[float]:
    in_force = reading.policy.threshold
    if reading.model:
        return [in_force]
    return [0.5, 1.0] if in_force == 1 else [in_force, 1.0]


def _thresholds(params: QueryDict, defaults: list[float]) -> list[float]:
    """A field that is left empty follows the policy of whichever entry is shown."""
    typed = [threshold_of(text) for text in params.getlist("threshold")]
    chosen = [
        default if each is None else each for each, default in zip_longest(typed, defaults[: len(typed)])
    ]
    return list(dict.fromkeys(each for each in chosen if each is not None)) or defaults


def _threshold_fields(params: QueryDict, defaults: list[float]) -> list[tuple[str, float | None]]:
    """(what was typed, what an empty field stands for), for two fields or more."""
    typed = [text.replace(",", ".") for text in params.getlist("threshold")]
    return list(zip_longest(typed + [""] * (2 - len(typed)), defaults))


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
    defaults = _default_thresholds(reading)
    readings = [reading.varied(threshold=each) for each in _thresholds(request.GET, defaults)]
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
        "threshold_fields": _threshold_fields(request.GET, defaults),
        "results": results,
        "caveats": list(dict.fromkeys(caveat for result in results for caveat in result.caveats)),
        "corrections": corrections,
        "news": [each for each in corrections if shown is not None and each.entry.number > shown],
        "redacted": shown is not None and redacted_since(actor.corpus, shown),
        "live": not request.GET.get("as_of"),
    }
    return show(
        request,
        actor,
        "figures/confusion/page.html" if shown is None else "figures/confusion/update.html",
        context,
    )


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
