"""An admin's pages for issuing, renewing and revoking notices, and erasing their contacts."""

from typing import Any

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.urls import reverse

from annotations.actions.disputes.notices import (
    MOST_DAYS,
    USUAL_DAYS,
    erase_contact,
    issue_notice,
    renew_notice,
    revoke_notice,
)
from annotations.models import Notice, Objection, Role
from annotations.permissions import Actor
from annotations.queries.corpora.sentences import see_sentence
from annotations.queries.disputes.notices import notices_of
from annotations.queries.reading import reading_of
from annotations.web.attempts import Attempt
from annotations.web.base import READ_WRITE, absolute_url, go, page, show, whole_number
from annotations.web.paging import page_of


def _with_link(request: HttpRequest, notice: Notice, token: str) -> dict[str, Any]:
    address = absolute_url(request, reverse("notice", args=[notice.pk]))
    return {"issued": notice, "link": f"{address}#{token}"}


@page((Role.ADMIN,), READ_WRITE)
def notices(request: HttpRequest, actor: Actor) -> HttpResponse:
    step, notice_id = request.POST.get("step"), whole_number(request.POST.get("notice")) or 0
    if step in ("erase", "revoke"):
        write = erase_contact if step == "erase" else revoke_notice
        messages.success(request, f"{write(actor, notice_id=notice_id).title}.")
        return go(actor, "notices")
    context = _with_link(request, *renew_notice(actor, notice_id=notice_id)) if step == "renew" else {}
    shown = page_of(request, notices_of(actor.corpus))
    cases = Objection.objects.filter(
        sentence__in=[notice.sentence_id for notice in shown], notice__isnull=False
    )
    context |= {"page": shown, "cases": cases.order_by("id")}
    return show(request, actor, "disputes/notices/list.html", context)


@page((Role.ADMIN,), READ_WRITE)
def new_notice(request: HttpRequest, actor: Actor, sentence_id: int) -> HttpResponse:
    context: dict[str, Any] = {
        "seen": see_sentence(reading_of(actor.corpus), id=sentence_id),
        "usual_days": USUAL_DAYS,
        "most_days": MOST_DAYS,
    }
    with Attempt() as attempt:
        if request.method == "POST":
            contact, days = request.POST.get("text", ""), whole_number(request.POST.get("days")) or 0
            notice, token = issue_notice(actor, sentence_id=sentence_id, contact=contact, days=days)
            context |= _with_link(request, notice, token)
    return show(request, actor, "disputes/notices/new.html", context, refusal=attempt.refusal)
