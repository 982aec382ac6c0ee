"""The page of one case."""

from typing import Any

from django.contrib import messages
from django.forms import Form
from django.http import HttpRequest, HttpResponse

from annotations.actions.disputes.objections import (
    add_comment,
    appeal_decision,
    decide_objection,
    withdraw_objection,
)
from annotations.models import Entry
from annotations.models.database import snapshot
from annotations.permissions import DISCUSSANTS, READERS, Actor, filed_it, why_not_decide
from annotations.queries.classifiers.outputs import outputs_of, under_dispute
from annotations.queries.coding.stages import is_asked
from annotations.queries.corpora.sentences import see_sentence
from annotations.queries.disputes.cases import (
    Case,
    case_entries,
    due_of,
    objection_in,
    why_not_appeal,
)
from annotations.queries.disputes.inbox import deciders_of, news_for, next_waiting
from annotations.queries.disputes.precedent import precedent_for
from annotations.queries.disputes.reasons import saved_reasons
from annotations.queries.reading import reading_of
from annotations.queries.rules.examples import example_state
from annotations.web.attempts import Attempt
from annotations.web.base import READ_WRITE, go, page, show
from annotations.web.disputes.forms import AppealForm, CommentForm, DecisionForm, form_on_page, step_of
from annotations.web.forms import cleaned
from annotations.web.unsent import carry_over


def _act(actor: Actor, objection_id: int, step: str, forms: dict[str, Any]) -> Entry:
    if step == "comment":
        return add_comment(actor, objection_id=objection_id, text=cleaned(forms["comment"])["comment"])
    if step == "withdraw":
        return withdraw_objection(actor, objection_id=objection_id)
    if step == "appeal":
        return appeal_decision(
            actor, objection_id=objection_id, justification=cleaned(forms["appeal"])["text"]
        )
    decision = cleaned(forms["decision"])
    entry = decide_objection(
        actor,
        objection_id=objection_id,
        outcome=step,
        reason=decision["text"],
        rule_gap=decision["rule_gap"],
        cites=decision["cites"],
    )
    forms["decision"].save_reason_of(actor, entry)
    return entry


@page(READERS, READ_WRITE)
def objection(request: HttpRequest, actor: Actor, objection_id: int) -> HttpResponse:
    step = step_of(request)["step"]
    forms: dict[str, Form] = {
        "comment": form_on_page(CommentForm, request, sent=step == "comment"),
        "appeal": form_on_page(AppealForm, request, sent=step == "appeal", objection=objection_id),
        "decision": form_on_page(
            DecisionForm,
            request,
            sent=step not in ("comment", "appeal", "withdraw"),
            saved=saved_reasons(actor),
        ),
    }
    with Attempt() as attempt:
        if request.method == "POST":
            messages.success(request, f"{_act(actor, objection_id, step, forms).title}.")
            carry_over(request, *(("text", "rule_gap", "objection") if step == "comment" else ("comment",)))
            return go(actor, "objection", objection_id)
    with snapshot():
        found = objection_in(actor.corpus, objection_id)
        reading = reading_of(actor.corpus, question=found.question)
        seen = see_sentence(reading, id=found.sentence_id)
        answers = seen.under_every_question
        context = {
            "reading": reading,
            "answers": answers,
            "asked": is_asked(actor.corpus, seen.standing.state) is not False,
            "retired": reading.question in reading.codebook.retired,
            "forms": forms,
            "seen": seen,
            "output": outputs_of(under_dispute(reading, seen.standing.state), [seen.id]).get(seen.id),
            "objection": found,
            "case": Case(found, seen, answers, list(case_entries(actor.corpus, found))),
            "why_not_decide": why_not_decide(actor, found),
            "why_not_appeal": why_not_appeal(actor, found, seen.standing.state),
            "mine": filed_it(actor, found),
            "may_comment": actor.has_role(*DISCUSSANTS),
            "undecidable": found.pending and not deciders_of(actor.corpus, found),
            "due": due_of(actor.corpus, found),
            "is_news": news_for(actor).filter(pk=found.pk).exists(),
            "precedent": precedent_for(seen, found),
            "example": example_state(actor, found),
            "next_case": next_waiting(actor, found),
        }
        return show(request, actor, "disputes/objections/case.html", context, refusal=attempt.refusal)
