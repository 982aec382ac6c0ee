"""An admin's pages for issuing notices, revoking them and erasing their contacts."""

from typing import Any

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.urls import path, reverse

from annotations.actions.notices import MOST_DAYS, USUAL_DAYS, erase_contact, issue_notice, revoke_notice
from annotations.models import Objection, Role
from annotations.permissions import Actor
from annotations.queries.notices import notices_of
from annotations.queries.reading import reading_of
from annotations.queries.sentences import see_sentence
from annotations.refusals import Refusal
from annotations.web.base import READ_WRITE, absolute_url, go, page, show, whole_number
from annotations.web.paging import page_of


@page((Role.ADMIN,), READ_WRITE)
def notices(request: HttpRequest, actor: Actor) -> HttpResponse:
    if request.method == "POST":
        write = erase_contact if request.POST.get("step") == "erase" else revoke_notice
        entry = write(actor, notice_id=whole_number(request.POST.get("notice")) or 0)
        messages.success(request, f"{entry.title}.")
        return go(actor, "notices")
    shown = page_of(request, notices_of(actor.corpus))
    cases = Objection.objects.filter(
        sentence__in=[notice.sentence_id for notice in shown], notice__isnull=False
    )
    return show(request, actor, "notices/list.html", {"page": shown, "cases": cases.order_by("id")})


@page((Role.ADMIN,), READ_WRITE)
def new_notice(request: HttpRequest, actor: Actor, sentence_id: int) -> HttpResponse:
    context: dict[str, Any] = {
        "seen": see_sentence(reading_of(actor.corpus), id=sentence_id),
        "usual_days": USUAL_DAYS,
        "most_days": MOST_DAYS,
    }
    refusal = None
    if request.method == "POST":
        contact, days = request.POST.get("text", ""), whole_number(request.POST.get("days")) or 0
        try:
            notice, token = issue_notice(actor, sentence_id=sentence_id, contact=contact, days=days)
            link = absolute_url(request, reverse("notice", args=[notice.pk]))
            context |= {"notice": notice, "link": f"{link}#{token}"}
        except Refusal as refused:
            refusal = refused
    return show(request, actor, "notices/new.html", context, refusal=refusal)


corpus_routes = [
    path("notices/", notices, name="notices"),
    path("sentences/<int:sentence_id>/notice/", new_notice, name="new_notice"),
]
