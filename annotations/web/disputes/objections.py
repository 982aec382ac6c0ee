"""The list of objections, and the page of one case."""

from django.contrib import messages
from django.http import HttpRequest, HttpResponse

from annotations.actions.disputes.objections import (
    add_comment,
    appeal_decision,
    decide_objection,
    withdraw_objection,
)
from annotations.models import Entry, Objection
from annotations.models.database import snapshot
from annotations.permissions import DISCUSSANTS, READERS, Actor, filed_it, why_not_decide
from annotations.queries.corpora.sentences import see_sentence
from annotations.queries.disputes.cases import (
    Case,
    case_entries,
    listed,
    objection_in,
    objections_of,
    why_not_appeal,
)
from annotations.queries.disputes.inbox import deciders_of, next_waiting, pending
from annotations.queries.reading import reading_of
from annotations.web.attempts import Attempt
from annotations.web.base import READ_WRITE, go, page, show
from annotations.web.paging import page_of
from annotations.web.unsent import carry_over


@page(READERS)
def objections(request: HttpRequest, actor: Actor) -> HttpResponse:
    cases, settled = pending(actor.corpus), request.GET.get("show") == "settled"
    if settled:
        cases = objections_of(actor.corpus).exclude(status__in=Objection.PENDING).order_by("-status_since")
    context = {
        "reading": reading_of(actor.corpus),
        "page": page_of(request, listed(cases)),
        "settled": settled,
    }
    return show(request, actor, "disputes/objections/list.html", context)


def _act(request: HttpRequest, actor: Actor, objection_id: int) -> Entry:
    step, text = request.POST.get("step", ""), request.POST.get("text", "")
    if step == "comment":
        return add_comment(actor, objection_id=objection_id, text=request.POST.get("comment", ""))
    if step == "withdraw":
        return withdraw_objection(actor, objection_id=objection_id)
    if step == "appeal":
        return appeal_decision(actor, objection_id=objection_id, justification=text)
    return decide_objection(
        actor, objection_id=objection_id, outcome=step, reason=text, rule_gap="rule_gap" in request.POST
    )


@page(READERS, READ_WRITE)
def objection(request: HttpRequest, actor: Actor, objection_id: int) -> HttpResponse:
    with Attempt() as attempt:
        if request.method == "POST":
            messages.success(request, f"{_act(request, actor, objection_id).title}.")
            commented = request.POST.get("step") == "comment"
            carry_over(request, *(("text", "rule_gap", "objection") if commented else ("comment",)))
            return go(actor, "objection", objection_id)
    with snapshot():
        found = objection_in(actor.corpus, objection_id)
        reading = reading_of(actor.corpus, question=found.question)
        seen = see_sentence(reading, id=found.sentence_id)
        context = {
            "reading": reading,
            "seen": seen,
            "objection": found,
            "case": Case(found, seen, list(case_entries(actor.corpus, found))),
            "why_not_decide": why_not_decide(actor, found),
            "why_not_appeal": why_not_appeal(actor, found),
            "mine": filed_it(actor, found),
            "may_comment": actor.has_role(*DISCUSSANTS),
            "undecidable": found.pending and not deciders_of(actor.corpus, found),
            "next_case": next_waiting(actor, found),
        }
        return show(request, actor, "disputes/objections/case.html", context, refusal=attempt.refusal)
