"""An admin's pages for issuing, renewing and revoking notices, and erasing their contacts."""

from typing import Any

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.urls import reverse
from django.utils.translation import gettext_lazy as _
from django_tables2 import Column

from annotations.actions.disputes.notices import (
    erase_contact,
    issue_notice,
    renew_notice,
    revoke_notice,
)
from annotations.addresses import absolute_url
from annotations.models import Notice, Objection, Role
from annotations.permissions import Actor
from annotations.queries.corpora.sentences import see_sentence
from annotations.queries.disputes.notices import notices_of
from annotations.queries.reading import reading_of
from annotations.web.attempts import Attempt
from annotations.web.base import READ_WRITE, go, page, show
from annotations.web.disputes.forms import NoticeForm, form_on_page, step_of
from annotations.web.forms import cleaned
from annotations.web.sentence_queues import question_at_issue
from annotations.web.tables import Listing, styled


def _with_link(request: HttpRequest, notice: Notice, token: str) -> dict[str, Any]:
    address = absolute_url(request, reverse("notice", args=[notice.pk]))
    return {"issued": notice, "link": f"{address}#{token}"}


class NoticeTable(Listing):
    notice = Column(_("Notice"), attrs=styled("number"))
    record = Column(_("Record"))
    contact = Column(_("Contact"))
    link = Column(_("Link"))
    objections = Column(_("Objections"))
    actions = Column(_("Actions"))

    class Meta:
        orderable = False


@page((Role.ADMIN,), READ_WRITE)
def notices(request: HttpRequest, actor: Actor) -> HttpResponse:
    step, notice_id = step_of(request)["step"], step_of(request)["notice"] or 0
    if step in ("erase", "revoke"):
        write = erase_contact if step == "erase" else revoke_notice
        messages.success(request, f"{write(actor, notice_id=notice_id).title}.")
        return go(actor, "notices")
    context = _with_link(request, *renew_notice(actor, notice_id=notice_id)) if step == "renew" else {}
    table = NoticeTable(request, notices_of(actor.corpus))
    cases = Objection.objects.filter(
        sentence__in=[row.record.sentence_id for row in table.page.object_list], notice__isnull=False
    )
    context |= {"table": table, "cases": cases.order_by("id"), "questions": actor.corpus.rule.codebook.by_key}
    return show(request, actor, "disputes/notices/list.html", context)


@page((Role.ADMIN,), READ_WRITE)
def new_notice(request: HttpRequest, actor: Actor, sentence_id: int) -> HttpResponse:
    reading = reading_of(actor.corpus, question=question_at_issue(request))
    form = form_on_page(NoticeForm, request, sent=True)
    context: dict[str, Any] = {
        "reading": reading,
        "seen": see_sentence(reading, id=sentence_id),
        "form": form,
    }
    with Attempt() as attempt:
        if form.is_bound:
            contact, days, question = cleaned(form)["text"], cleaned(form)["days"], reading.question.name
            issued = issue_notice(
                actor, sentence_id=sentence_id, contact=contact, days=days, question=question
            )
            context |= _with_link(request, *issued)
    return show(request, actor, "disputes/notices/new.html", context, refusal=attempt.refusal)
