"""A bad value in an address: its page comes back without it, with the form and every other choice."""

from collections.abc import Callable
from contextlib import suppress
from copy import copy

from django.http import HttpRequest, HttpResponseBase
from django.utils.text import Truncator
from django.utils.translation import gettext as _

from annotations.refusals import Invalid, NotFound, Refusal

MOST_SUSPECTS = 30
LONGEST_QUOTED = 200


def refused_value(request: HttpRequest) -> Refusal | None:
    """What to say above a page that is drawn without a value that was asked for."""
    return getattr(request, "refused_value", None)


def _without(request: HttpRequest, names: list[str], refusal: Refusal) -> HttpRequest:
    mended, params = copy(request), request.GET.copy()
    values = ", ".join(value for name in names for value in params.pop(name) if value)
    left_out = _("This page is shown without “%(value)s”.") % {
        "value": Truncator(values).chars(LONGEST_QUOTED)
    }
    mended.GET = params  # type: ignore[assignment]
    mended.META = request.META | {"QUERY_STRING": params.urlencode()}
    mended.refused_value = type(refusal)(f"{refusal}\n{left_out}")  # type: ignore[attr-defined]
    return mended


def keeping_the_form(
    request: HttpRequest, draw: Callable[[HttpRequest], HttpResponseBase]
) -> HttpResponseBase:
    """A refusal does not say which value it is about, so each is left out in turn, and then all."""
    try:
        return draw(request)
    except (Invalid, NotFound) as refusal:
        # The question comes last, since it gives the other values their meaning.
        names = sorted(
            (name for name, values in request.GET.lists() if any(values)), key=lambda name: name == "question"
        )
        if request.method == "POST" or request.headers.get("HX-Request") or "csv" in names:
            raise
        for suspects in [[name] for name in names[:MOST_SUSPECTS]] + [names] * (len(names) > 1):
            with suppress(Refusal):
                response = draw(_without(request, suspects, refusal))
                # A download or a redirect could not say what it left out.
                if response.status_code == refusal.status:
                    return response
                break
        raise
