"""The 2×2 table at each chosen threshold, which follows the corpus live."""

from itertools import zip_longest

from django.http import HttpRequest, HttpResponseBase, QueryDict
from django.utils.translation import gettext as _
from django_htmx.http import HttpResponseClientRefresh

from annotations.permissions import READERS, Actor
from annotations.queries.figures.confusion import Confusion, confusion_from, split_tallies
from annotations.queries.figures.sensitivity import variable_parts
from annotations.queries.reading import USUAL_THRESHOLD, Reading
from annotations.web.base import page, show
from annotations.web.figures.csv_tables import asks_for_csv, csv_table
from annotations.web.figures.live import live_page, news_context
from annotations.web.figures.moments import MomentsForm, show_errors
from annotations.web.figures.params import figure_context, no_target
from annotations.web.figures.parts import TABLE_COLUMNS, table_cells
from annotations.web.reading_params import params_of, reading_from, threshold_of


def _default_thresholds(reading: Reading) -> list[float]:
    in_force = reading.policy.threshold if reading.is_routed else USUAL_THRESHOLD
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
    return csv_table(actor, "confusion", [*basis, "threshold", *TABLE_COLUMNS, "excluded"], rows, reading)


def _figures(request: HttpRequest, actor: Actor, shown: int | None) -> HttpResponseBase:
    moments = MomentsForm(actor.corpus, request.GET, "as_of")
    reading = reading_from(actor.corpus, moments.usable)
    if not reading.target:
        return no_target(request, actor, reading) if shown is None else HttpResponseClientRefresh()
    defaults = _default_thresholds(reading)
    readings = [reading.varied(threshold=each) for each in _thresholds(request.GET, defaults)]
    context = figure_context(request, reading)
    context |= {"moments": moments, "threshold_fields": _threshold_fields(request.GET, defaults)}
    if moments.errors:
        return show_errors(request, actor, "figures/confusion/page.html", context)
    split = context["split"]
    results = [confusion_from(each, split_tallies(each, split), split) for each in readings]
    if asks_for_csv(request, "confusion"):
        return _csv(actor, results)
    choices = [
        ("votes", _("Counts as a vote"), reading.votes),
        ("target", _("Counts as a target"), reading.target),
    ]
    context |= {
        "label_choices": [choice for choice in choices if choice[0] in variable_parts(reading)],
        "other_labels": params_of(reading).keys() & {"votes", "target"},
        "results": results,
        "caveats": list(dict.fromkeys(caveat for result in results for caveat in result.notes)),
        **news_context(request, readings, split, shown),
    }
    return show(
        request,
        actor,
        "figures/confusion/page.html" if shown is None else "figures/confusion/update.html",
        context,
    )


@page(READERS)
def confusion(request: HttpRequest, actor: Actor) -> HttpResponseBase:
    return live_page(request, actor, _figures)
