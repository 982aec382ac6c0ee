"""What the pages of figures read from their address, and what their forms must carry along."""

from typing import Any

from django.http import HttpRequest, HttpResponse, QueryDict
from django.utils.translation import gettext as _

from annotations.models import Role
from annotations.permissions import Actor
from annotations.queries.figures.confusion import choose_split, splits_in
from annotations.queries.reading import Reading
from annotations.queries.rules.versions import models_of
from annotations.queries.tallies import outlined
from annotations.queries.wording import why_no_table
from annotations.refusals import Invalid
from annotations.web.base import show
from annotations.web.reading_params import params_of

LARGEST_AMOUNT = 10**12


def figure_context(request: HttpRequest, reading: Reading) -> dict[str, Any]:
    """What parts/split_field.html and figures/source_field.html need."""
    counted = outlined(reading.in_force)
    return {
        "reading": reading,
        "split": choose_split(counted, request.GET.get("split")),
        "splits": splits_in(counted),
        "models": models_of(reading).filter(question=reading.question.key),
        "routing_model": reading.policy.model if reading.is_routed else None,
        "varied": [
            (name, str(value))
            for name, values in params_of(reading).items()
            for value in (values if isinstance(values, list) else [values])
        ],
    }


def no_target(request: HttpRequest, actor: Actor, reading: Reading) -> HttpResponse:
    """In place of a page that needs one."""
    context = {"reading": reading, "why": why_no_table(reading), "may_edit": actor.has_role(Role.ADMIN)}
    return show(request, actor, "figures/no_target.html", context)


def amount_in(params: QueryDict, name: str) -> float | None:
    text = params.get(name, "").strip()
    try:
        amount = float(text.replace(",", ".")) if text else None
    except ValueError:
        amount = -1
    if amount is not None and not 0 <= amount <= LARGEST_AMOUNT:
        raise Invalid(_("“%(text)s” is not a number from 0 to a million million.") % {"text": text})
    return amount
