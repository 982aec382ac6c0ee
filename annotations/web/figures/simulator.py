"""A simulation of why equal error rates can still mean different things to two groups."""

from dataclasses import astuple, fields

from django.http import HttpRequest, HttpResponseBase
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from annotations.permissions import READERS, Actor
from annotations.refusals import Invalid
from annotations.stats import simulator
from annotations.web.base import page, show
from annotations.web.figures.charts import Axis, Series, as_percent, bar_chart
from annotations.web.figures.csv_tables import asks_for_csv, csv_table
from annotations.web.figures.params import amount_in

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
