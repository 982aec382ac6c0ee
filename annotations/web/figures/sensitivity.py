"""The table with one label more or fewer among the votes or the target. Nothing is published."""

from django.http import HttpRequest, HttpResponseBase
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from annotations.permissions import READERS, Actor
from annotations.queries.figures.confusion import confusion
from annotations.queries.figures.sensitivity import Variant, variable_parts, variants
from annotations.web.base import page, show
from annotations.web.figures.csv_tables import asks_for_csv, csv_table
from annotations.web.figures.params import figure_context, no_target
from annotations.web.figures.parts import TABLE_COLUMNS, error_bars, table_cells
from annotations.web.reading_params import reading_from

PART_NAMES = {"votes": _("As a vote"), "target": _("As a target"), "both": _("As both")}


def _name(variant: Variant) -> str:
    if variant.label is None:
        return gettext("as it is")
    return f"{'+' if variant.added else '−'} {variant.label.name}"


@page(READERS)
def sensitivity(request: HttpRequest, actor: Actor) -> HttpResponseBase:
    reading = reading_from(actor.corpus, request.GET)
    if not reading.target:
        return no_target(request, actor, reading)
    context = figure_context(request, reading)
    parts = variable_parts(reading)
    part = next((each for each in parts if each == request.GET.get("part")), parts[0])
    found = variants(reading, context["split"], part)
    if asks_for_csv(request, "sensitivity"):
        rows = (
            [
                each.reading.vote_labels,
                each.reading.target_labels,
                reading.threshold,
                *table_cells(each.table),
            ]
            for each in found
        )
        return csv_table(
            actor, "sensitivity", ["votes", "target", "threshold", *TABLE_COLUMNS], rows, reading
        )
    name = gettext("Both error rates with one label more or fewer")
    context |= {
        "result": confusion(reading, context["split"]),
        "part": part,
        "parts": [(each, PART_NAMES[each]) for each in parts],
        "variants": found,
        "chart": error_bars(name, [(_name(each), each.table) for each in found]),
    }
    return show(request, actor, "figures/sensitivity.html", context)
