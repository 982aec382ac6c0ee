"""Who bears the errors: rates by a declared attribute."""

from typing import Any

from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponseBase
from django.utils.translation import gettext as _

from annotations.permissions import READERS, Actor
from annotations.queries.figures.confusion import (
    NOT_RECORDED,
    Confusion,
    confusion,
    confusion_by,
    declared_attributes,
)
from annotations.refusals import Invalid
from annotations.web.base import page, show
from annotations.web.figures.csv_tables import asks_for_csv, csv_table, rate_cells, rate_columns
from annotations.web.figures.params import figure_context, no_target
from annotations.web.figures.parts import TABLE_COLUMNS, error_bars, table_cells
from annotations.web.reading_params import reading_from
from annotations.web.tables import Listing

SMALL_DENOMINATOR = 30


def subgroups_shown(attribute: str, groups: dict[str, Confusion]) -> dict[str, Any]:
    """The rows for figures/subgroup_table.html, and their chart."""
    named = [
        (value, _("not recorded") if value == NOT_RECORDED else value, part.table)
        for value, part in groups.items()
    ]
    name = _("Both error rates by %(attribute)s") % {"attribute": attribute}
    return {
        "named": named,
        "chart": error_bars(name, [(title, table) for _value, title, table in named]),
        "partly_by_construction": {part.table.by_construction for part in groups.values() if part.table.total}
        == {True, False},
        "small": SMALL_DENOMINATOR,
    }


@page(READERS)
def subgroups(request: HttpRequest, actor: Actor) -> HttpResponseBase:
    reading = reading_from(actor.corpus, request.GET)
    if not reading.target:
        return no_target(request, actor, reading)
    context = figure_context(request, reading)
    split, declared = context["split"], declared_attributes(reading)
    if not declared:
        return show(request, actor, "figures/subgroups.html", context)
    attribute = request.GET.get("attribute") or declared[0]
    if attribute not in declared:
        raise Invalid(
            _("“%(name)s” was not declared at import, and nothing is guessed.") % {"name": attribute}
        )
    groups = confusion_by(reading, split, attribute)
    if asks_for_csv(request, "subgroups"):
        header = ["attribute", "value", *TABLE_COLUMNS, *rate_columns("base_rate"), "excluded"]
        rows = (
            [attribute, value, *table_cells(part.table), *rate_cells(part.table.base_rate), part.excluded]
            for value, part in groups.items()
        )
        return csv_table(actor, "subgroups", header, rows, reading)
    shown = subgroups_shown(attribute, groups)
    context |= {
        "declared": declared,
        "attribute": attribute,
        "result": confusion(reading, split),
        "page": Paginator(shown["named"], Listing.rows_per_page).get_page(request.GET.get("page")),
        **shown,
    }
    return show(request, actor, "figures/subgroups.html", context)
