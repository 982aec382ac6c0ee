"""Who bears the errors: rates by a declared attribute, and a simulation of why they can differ."""

from dataclasses import astuple, fields
from typing import Any

from django.http import HttpRequest, HttpResponseBase
from django.urls import path
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from annotations.permissions import READERS, Actor
from annotations.queries.confusion import (
    NOT_RECORDED,
    Confusion,
    confusion,
    confusion_by,
    declared_attributes,
)
from annotations.refusals import Invalid
from annotations.stats import simulator
from annotations.web.base import page, show
from annotations.web.charts import Axis, Series, as_percent, bar_chart
from annotations.web.csv_tables import asks_for_csv, csv_table, rate_cells, rate_columns
from annotations.web.figure_params import amount_in, figure_context
from annotations.web.figure_parts import TABLE_COLUMNS, error_bars, table_cells
from annotations.web.paging import page_of
from annotations.web.reading_params import reading_from

SMALL_DENOMINATOR = 30
SLIDERS = {
    "threshold": (_("Shared threshold"), simulator.THRESHOLD),
    "base_rate_a": (_("Base rate of group A"), simulator.BASE_RATE_A),
    "base_rate_b": (_("Base rate of group B"), simulator.BASE_RATE_B),
}
SIMULATED_RATES = {
    "base_rate": (_("Base rate"), _("targets, of all sentences")),
    "fpr": (_("FPR"), _("wrongly sent, of other sentences")),
    "fnr": (_("FNR"), _("missed, of target sentences")),
    "ppv": (_("PPV"), _("rightly sent, of sent sentences")),
    "accuracy": (_("Accuracy"), _("routed rightly, of all sentences")),
}


def subgroups_shown(attribute: str, groups: dict[str, Confusion]) -> dict[str, Any]:
    """The rows for figures/subgroup_table.html, and their chart."""
    named = [
        (value, gettext("not recorded") if value == NOT_RECORDED else value, part.table)
        for value, part in groups.items()
    ]
    name = gettext("Both error rates by %(attribute)s") % {"attribute": attribute}
    return {
        "named": named,
        "chart": error_bars(name, [(title, table) for _value, title, table in named]),
        "small": SMALL_DENOMINATOR,
    }


@page(READERS)
def subgroups(request: HttpRequest, actor: Actor) -> HttpResponseBase:
    reading = reading_from(actor.corpus, request.GET)
    context = figure_context(request, reading)
    split, declared = context["split"], declared_attributes(reading)
    if not declared:
        return show(request, actor, "figures/subgroups.html", context)
    attribute = request.GET.get("attribute") or declared[0]
    if attribute not in declared:
        raise Invalid(
            gettext("“%(name)s” was not declared at import, and nothing is guessed.") % {"name": attribute}
        )
    groups = confusion_by(reading, split, attribute)
    if asks_for_csv(request, "subgroups"):
        header = ["attribute", "value", *TABLE_COLUMNS, *rate_columns("base_rate"), "excluded"]
        rows = (
            [attribute, value, *table_cells(part.table), *rate_cells(part.table.base_rate), part.excluded]
            for value, part in groups.items()
        )
        return csv_table(actor, "subgroups", header, rows)
    shown = subgroups_shown(attribute, groups)
    context |= {
        "declared": declared,
        "attribute": attribute,
        "result": confusion(reading, split),
        "page": page_of(request, shown["named"]),
        **shown,
    }
    return show(request, actor, "figures/subgroups.html", context)


@page(READERS)
def fairness_simulator(request: HttpRequest, actor: Actor) -> HttpResponseBase:
    given = {name: amount_in(request.GET, name) for name in SLIDERS}
    values = {name: SLIDERS[name][1].default if value is None else value for name, value in given.items()}
    try:
        simulation = simulator.simulate(**values)
    except ValueError:
        raise Invalid(gettext("A value in this address is outside its slider’s range.")) from None
    groups = {"A": simulation.a, "B": simulation.b}
    if asks_for_csv(request, "simulated"):
        header = ["simulated_group", "threshold", *(field.name for field in fields(simulation.a))]
        rows = ([name, simulation.threshold, *astuple(group)] for name, group in groups.items())
        return csv_table(actor, "simulated", header, rows)
    series = [
        Series(gettext("Group %(name)s") % {"name": name}, [getattr(group, rate) for rate in SIMULATED_RATES])
        for name, group in groups.items()
    ]
    titles = [str(title) for title, _meaning in SIMULATED_RATES.values()]
    context = {
        "sliders": [(name, title, slider, values[name]) for name, (title, slider) in SLIDERS.items()],
        "groups": [each.name for each in series],
        "rows": [
            (*words, *(getattr(group, rate) for group in groups.values()))
            for rate, words in SIMULATED_RATES.items()
        ],
        "chart": bar_chart(
            gettext("Simulated rates of both groups"), titles, series, axis=Axis(label=as_percent)
        ),
    }
    return show(request, actor, "figures/simulator.html", context)


corpus_routes = [
    path("subgroups/", subgroups, name="subgroups"),
    path("subgroups/simulator/", fairness_simulator, name="simulator"),
]
