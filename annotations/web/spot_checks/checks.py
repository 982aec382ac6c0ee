"""Spot checks for those who read figures: drawing one, its estimate, and the sentences behind its counts."""

import secrets
from collections.abc import Callable

from django.contrib import messages
from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.utils.translation import gettext as _

from annotations.actions.spot_checks.drawing import close_spot_check, draw_spot_check
from annotations.models import Role
from annotations.models.database import snapshot
from annotations.permissions import EXPORTERS, READERS, Actor
from annotations.queries.corpora.sentences import see_sentences
from annotations.queries.figures.confusion import ALL, splits_in
from annotations.queries.reading import reading_of
from annotations.queries.spot_checks import frames as spot_frames
from annotations.queries.spot_checks.estimates import SpotResult, spot_result, spot_results
from annotations.queries.spot_checks.exports import estimate_csv, frame_csv, sample_csv
from annotations.queries.spot_checks.items import Item, spot_check_in, to_code, to_reconcile
from annotations.queries.tallies import tallies
from annotations.refusals import Invalid
from annotations.web.attempts import Attempt
from annotations.web.base import READ_WRITE, download, go, page, show, whole_number
from annotations.web.paging import page_of
from annotations.web.spot_checks.coding import DISPUTED

SHOWN: dict[str, Callable[[Item], bool]] = {
    "missed": lambda item: item.missed,
    "settled": lambda item: item.settled_as is not None,
    "unsettled": lambda item: item.settled_as is None,
}


def _design(request: HttpRequest) -> spot_frames.Design:
    size, seed, coders = (whole_number(request.POST.get(name)) for name in ("size", "seed", "coders"))
    if size is None or seed is None or coders is None:
        raise Invalid(_("The size, the number of coders and the seed are whole numbers."))
    chosen = {
        name: request.POST[name]
        for name in ("split", "stratified_by", "allocation")
        if request.POST.get(name)
    }
    return spot_frames.Design(size=size, seed=seed, coders=coders, **chosen)


def _work_for(actor: Actor) -> dict[str, object]:
    return {
        "to_code": bool(to_code(actor)),
        "to_reconcile": bool(to_reconcile(actor)),
        "undo": DISPUTED.undo_offer(actor),
    }


@page(READERS, READ_WRITE)
def spot_checks(request: HttpRequest, actor: Actor) -> HttpResponse:
    with Attempt() as attempt:
        if request.method == "POST":
            entry = draw_spot_check(actor, design=_design(request), reason=request.POST.get("text", ""))
            messages.success(request, _("The sample is drawn, and waits for the coders."))
            return go(actor, "spot_check", entry.facts["spot_check"])
    with snapshot():
        reading = reading_of(actor.corpus)
        context = {"reading": reading, "results": spot_results(actor.corpus)[::-1], **_work_for(actor)}
        if actor.has_role(Role.ADMIN):
            unsent = [tally for tally in tallies(reading) if tally.standing.sent is False]
            context |= {
                "may_draw": True,
                "drawable": sum(tally.sentences for tally in unsent),
                "splits": splits_in(unsent),
                "split": request.POST.get("split", ALL),
                "stratifiers": spot_frames.stratifiers(reading),
                "limits": spot_frames,
                "seed": secrets.randbelow(1_000_000),
            }
        return show(request, actor, "spot_checks/list.html", context, refusal=attempt.refusal)


def _result(actor: Actor, number: int) -> SpotResult:
    return spot_result(actor.corpus, spot_check_in(actor.corpus, number))


@page(READERS, READ_WRITE)
def spot_check(request: HttpRequest, actor: Actor, number: int) -> HttpResponse:
    with Attempt() as attempt:
        if request.method == "POST":
            entry = close_spot_check(actor, number=number, reason=request.POST.get("text", ""))
            messages.success(request, f"{entry.title}.")
            return go(actor, "spot_check", number)
    with snapshot():
        spot = _result(actor, number)
        found = [item for item in spot.items if item.missed]
        context = {
            "reading": spot.reading,
            "spot": spot,
            "rows": _with_sentences(spot, found[:10]),
            "may_close": actor.has_role(Role.ADMIN) and not spot.is_closed,
            **_work_for(actor),
        }
        return show(request, actor, "spot_checks/check.html", context, refusal=attempt.refusal)


def _with_sentences(spot: SpotResult, items: list[Item]) -> list[tuple[Item, object]]:
    return list(zip(items, see_sentences(spot.reading, [item.sentence_id for item in items]), strict=True))


@page(READERS)
def spot_sentences(request: HttpRequest, actor: Actor, number: int) -> HttpResponse:
    spot, shown = _result(actor, number), request.GET.get("show", "")
    stratum = whole_number(request.GET.get("stratum"))
    items = [item for item in spot.items if stratum in (None, item.stratum)]
    chosen = page_of(request, list(filter(SHOWN.get(shown), items)))
    context = {
        "reading": spot.reading,
        "spot": spot,
        "shown": shown if shown in SHOWN else "",
        "stratum": next((row.name for position, row in enumerate(spot.strata) if position == stratum), ""),
        "page": chosen,
        "rows": _with_sentences(spot, list(chosen)),
    }
    return show(request, actor, "spot_checks/sentences.html", context)


@page(READERS)
def spot_estimate_csv(request: HttpRequest, actor: Actor, number: int) -> HttpResponseBase:
    return download(estimate_csv(_result(actor, number)), f"{actor.corpus.slug}-spot-check-{number}.csv")


@page(EXPORTERS)
def spot_sample_csv(request: HttpRequest, actor: Actor, number: int) -> HttpResponseBase:
    return download(sample_csv(_result(actor, number)), f"{actor.corpus.slug}-spot-check-{number}-sample.csv")


@page(EXPORTERS)
def spot_frame_csv(request: HttpRequest, actor: Actor, number: int) -> HttpResponseBase:
    return download(frame_csv(_result(actor, number)), f"{actor.corpus.slug}-spot-check-{number}-frame.csv")
