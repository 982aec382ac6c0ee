"""How far coders agree: all together, by label, in pairs, and each with the others."""

from dataclasses import astuple
from typing import TYPE_CHECKING, Any

from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponseBase
from django.utils.translation import gettext as _

from annotations.permissions import READERS, Actor
from annotations.queries.figures.agreement import COEFFICIENT_NAMES, Codings, chosen_codings, figures_in
from annotations.queries.figures.reliability import Reliability
from annotations.queries.reading import reading_of
from annotations.queries.rounds.work import rounds_of
from annotations.web.base import page, show, whole_number
from annotations.web.figures.csv_tables import asks_for_csv, csv_table, rate_cells, rate_columns
from annotations.web.figures.params import figure_context

if TYPE_CHECKING:
    from annotations.stats.coder_pairs import PairAgreement

MOST_MAPPED_CODERS = 15
SHADES = 5
FIGURE_COLUMNS = ["figure", "n", "value", "low", "high", "undefined_because"]
PAIR_COLUMNS = [*rate_columns("percent"), "kappa", "undefined_because"]


def _pair_cells(pair: "PairAgreement") -> list[object]:
    return [*rate_cells(pair.percent), pair.kappa.value, pair.kappa.cause]


def coefficients_of(codings: Codings) -> dict[str, Any]:
    """For figures/coefficients.html and figures/every_agreement.html."""
    results = [codings.agreement(each) for each in codings.levels]
    titles = {"labels": _("On labels"), "groups": _("On groups")}
    return {
        "overall": results[0],
        "figures": [
            (name, COEFFICIENT_NAMES[name], [getattr(result, name) for result in results])
            for name in codings.figure_names
        ],
        "reliability": Reliability(codings),
        "levels": [(each, titles[each]) for each in codings.levels],
    }


def _heat_map(codings: Codings, level: str) -> dict[str, Any]:
    """Of a large crowd, the coders who share the most sentences."""
    from annotations.stats.coder_pairs import comparisons

    shared = comparisons(codings.patterns)
    mapped = sorted(sorted(shared, key=lambda coder: (-shared[coder], coder))[:MOST_MAPPED_CODERS])
    matrix = codings.between_coders(level, mapped)

    def cell(first: str, second: str) -> tuple[list[str], "PairAgreement", int]:
        pair = matrix.between(first, second)
        return [first, second], pair, min(int(max(pair.kappa.value or 0, 0) * SHADES), SHADES - 1)

    rows = [(first, [cell(first, second) for second in mapped]) for first in mapped]
    return {"heat_map": rows, "paired_coders": len(shared)}


def _csv(request: HttpRequest, actor: Actor, codings: Codings, level: str) -> HttpResponseBase | None:
    if asks_for_csv(request, "coder-pairs"):
        pairs = sorted(codings.between_coders(level).pairs.items())
        rows = [[level, *coders, *_pair_cells(pair)] for coders, pair in pairs]
        return csv_table(
            actor, "coder-pairs", ["level", "coder", "other_coder", *PAIR_COLUMNS], rows, codings.reading
        )
    if asks_for_csv(request, "coders"):
        compared = {
            "other_coders": codings.against_others(level),
            "reference": codings.against_reference(level),
        }
        rows = [
            [level, coder, against, *_pair_cells(pair)]
            for against, pairs_by_coder in compared.items()
            for coder, pair in pairs_by_coder.items()
        ]
        return csv_table(actor, "coders", ["level", "coder", "against", *PAIR_COLUMNS], rows, codings.reading)
    if asks_for_csv(request, "labels"):
        rows = [
            [label.name, each.n, each.unanimous, *astuple(each.alpha)]
            for label, each in codings.by_label().items()
        ]
        header = ["label", "n", "unanimous", "alpha", "low", "high", "undefined_because"]
        return csv_table(actor, "labels", header, rows, codings.reading)
    if asks_for_csv(request, "agreement"):
        results = {each: codings.agreement(each) for each in codings.levels}
        rows = [
            [each, name, result.n, *astuple(figure)]
            for each, result in results.items()
            for name, figure in figures_in(result).items()
        ]
        return csv_table(actor, "agreement", ["level", *FIGURE_COLUMNS], rows, codings.reading)
    if asks_for_csv(request, "reliability"):
        return csv_table(actor, "reliability", *Reliability(codings).in_numbers)
    return None


@page(READERS)
def agreement(request: HttpRequest, actor: Actor) -> HttpResponseBase:
    reading = reading_of(actor.corpus, question=request.GET.get("question"))
    context = figure_context(request, reading)
    codings = chosen_codings(reading, request.GET.get("split"), whole_number(request.GET.get("round")))
    level = request.GET["level"] if request.GET.get("level") in codings.levels else "labels"
    if table := _csv(request, actor, codings, level):
        return table
    others, reference = codings.against_others(level), codings.against_reference(level)
    coders = [(coder, others.get(coder), reference.get(coder)) for coder in sorted({*others, *reference})]
    context |= {
        "codings": codings,
        "split": codings.split,
        "rounds": rounds_of(actor.corpus).filter(is_training=False),
        **coefficients_of(codings),
        "level": level,
        "page": Paginator(coders, MOST_MAPPED_CODERS).get_page(request.GET.get("page")),
        "with_reference": bool(reference),
        "by_label": {label: each for label, each in codings.by_label().items() if each.n},
        **_heat_map(codings, level),
    }
    copied = context["reliability"]
    context["copies"] = [
        ("text", _("Text"), copied.text),
        ("csv", "CSV", copied.csv),
        ("latex", "LaTeX", copied.latex),
    ]
    return show(request, actor, "figures/agreement.html", context)
