"""The list of objections, and the page of one case."""

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.urls import path

from annotations.actions.objections import appeal_decision, decide_objection, withdraw_objection
from annotations.models import Entry, Objection
from annotations.models.database import snapshot
from annotations.permissions import READERS, Actor, filed_it, why_not_decide
from annotations.queries.cases import Case, case_entries, objection_in, objections_of
from annotations.queries.reading import reading_of
from annotations.queries.sentences import see_sentence
from annotations.refusals import Refusal
from annotations.web.base import READ_WRITE, go, page, show
from annotations.web.paging import page_of


@page(READERS)
def objections(request: HttpRequest, actor: Actor) -> HttpResponse:
    cases = objections_of(actor.corpus).select_related("sentence", "filed_by")
    settled = request.GET.get("show") == "settled"
    if settled:
        cases = cases.exclude(status__in=Objection.PENDING).order_by("-status_since")
    else:
        cases = cases.filter(status__in=Objection.PENDING).order_by("status_since")
    context = {"reading": reading_of(actor.corpus), "page": page_of(request, cases), "settled": settled}
    return show(request, actor, "objections/list.html", context)


def _act(request: HttpRequest, actor: Actor, objection_id: int) -> Entry:
    step, text = request.POST.get("step", ""), request.POST.get("text", "")
    if step == "withdraw":
        return withdraw_objection(actor, objection_id=objection_id)
    if step == "appeal":
        return appeal_decision(actor, objection_id=objection_id, justification=text)
    return decide_objection(
        actor, objection_id=objection_id, outcome=step, reason=text, rule_gap="rule_gap" in request.POST
    )


@page(READERS, READ_WRITE)
def objection(request: HttpRequest, actor: Actor, objection_id: int) -> HttpResponse:
    refusal = None
    if request.method == "POST":
        try:
            messages.success(request, f"{_act(request, actor, objection_id).title}.")
            return go(actor, "objection", objection_id)
        except Refusal as refused:
            refusal = refused
    with snapshot():
        found, reading = objection_in(actor.corpus, objection_id), reading_of(actor.corpus)
        seen = see_sentence(reading, id=found.sentence_id)
        context = {
            "reading": reading,
            "seen": seen,
            "objection": found,
            "case": Case(found, seen, list(case_entries(actor.corpus, found))),
            "why_not_decide": why_not_decide(actor, found),
            "mine": filed_it(actor, found),
        }
        return show(request, actor, "objections/case.html", context, refusal=refusal)


corpus_routes = [
    path("objections/", objections, name="objections"),
    path("objections/<int:objection_id>/", objection, name="objection"),
]
