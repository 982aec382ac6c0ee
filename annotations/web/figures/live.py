"""A page that is open asks every second whether its figures have moved."""

from collections.abc import Callable
from hashlib import sha256
from typing import Any, cast

from django.core.cache import cache
from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.utils.translation import get_language

from annotations.permissions import Actor
from annotations.queries.figures.changes import figures_moved_since, latest_corrections, redacted_since
from annotations.queries.reading import Reading
from annotations.web.base import whole_number

KEPT_SECONDS = 5
# Draws the page, or the update for one that shows that entry.
Draw = Callable[[HttpRequest, Actor, int | None], HttpResponseBase]


def live_page(request: HttpRequest, actor: Actor, draw: Draw) -> HttpResponseBase:
    shown = whole_number(request.GET.get("shown")) if request.headers.get("HX-Request") else None
    if shown is None or "csv" in request.GET:
        return draw(request, actor, None)
    moved_by = figures_moved_since(actor.corpus, shown)
    if not moved_by:
        return HttpResponse(status=204)
    # Every open page asks for the same update within a second, so it is drawn once.
    params = [pair for pair in request.GET.lists() if pair[0] != "shown"]
    asked = request.path, moved_by, params, sorted(actor.roles), get_language()
    key = sha256(ascii(asked).encode()).hexdigest()
    return cast(HttpResponse, cache.get_or_set(key, lambda: draw(request, actor, shown), KEPT_SECONDS))


def news_context(
    request: HttpRequest, readings: list[Reading], split: str, shown: int | None
) -> dict[str, Any]:
    """For figures/corrections.html and figures/news.html."""
    # Whoever has just decided a case comes to see what it did, so a page opens with the last entry's news.
    seen = readings[0].corpus.head - 1 if shown is None else shown
    corrections = latest_corrections(readings, split)
    return {
        "corrections": corrections,
        "news": [each for each in corrections if each.entry.number > seen],
        "redacted": shown is not None and redacted_since(readings[0].corpus, shown),
        "live": not request.GET.get("as_of"),
    }
