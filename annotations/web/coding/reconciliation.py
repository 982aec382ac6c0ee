"""The reconciliation queue, and the references that are worth a second look."""

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from annotations.actions.coding.reconciliation import (
    reconcile_sentence,
    take_next_reconciliation,
    undo_reconciliation,
)
from annotations.models import Action, Role
from annotations.models.database import snapshot
from annotations.permissions import READERS, Actor
from annotations.queries.coding.stages import (
    awaiting_reconciliation,
    coding_steps,
    reference_is_stale,
    why_not_reconcile,
    worth_a_second_look,
)
from annotations.queries.corpora.sentences import see_sentence
from annotations.queries.reading import reading_of
from annotations.queries.undo import undoable_reconciliation
from annotations.web.attempts import Attempt
from annotations.web.base import READ_WRITE, page, show
from annotations.web.corpora.sentence_list import PER_PAGE, sentence_table
from annotations.web.paging import page_of
from annotations.web.sentence_queues import SentenceQueue

TO_RECONCILE = SentenceQueue(
    take=take_next_reconciliation,
    waiting=lambda actor: awaiting_reconciliation(reading_of(actor.corpus)),
    step=Action.SENTENCE_RECONCILED,
    undoable=undoable_reconciliation,
    undo=undo_reconciliation,
    role=Role.ADJUDICATOR,
    sentence_page="reconcile",
    page_when_done="reconciliation",
    all_taken=gettext_lazy("What is left is with other adjudicators, or you skipped it."),
)


@page(READERS, READ_WRITE)
def reconciliation(request: HttpRequest, actor: Actor) -> HttpResponse:
    if request.method == "POST":
        return TO_RECONCILE.start_or_skip(request, actor)
    reading = reading_of(actor.corpus)
    context = {
        "reading": reading,
        "page": page_of(request, awaiting_reconciliation(reading), PER_PAGE),
        "undo": TO_RECONCILE.undo_offer(actor),
    }
    return show(request, actor, "coding/reconciliation.html", context)


@page((Role.ADJUDICATOR,), READ_WRITE)
def reconcile(request: HttpRequest, actor: Actor, sentence_id: int) -> HttpResponse:
    form = request.POST
    with Attempt() as attempt:
        if form.get("step") == "undo":
            return TO_RECONCILE.take_back(request, actor, sentence_id)
        if request.method == "POST":
            entry = reconcile_sentence(
                actor, sentence_id=sentence_id, label=form.get("label", ""), reason=form.get("text", "")
            )
            facts = {"record": entry.record_id, "label": entry.new_value}
            messages.success(request, _("The reference of %(record)s is now %(label)s.") % facts)
            return TO_RECONCILE.go_to_next(request, actor)
    with snapshot():
        reading = reading_of(actor.corpus)
        seen = see_sentence(reading, id=sentence_id)
        steps, stale = coding_steps(actor.corpus, seen), reading.question.needs_recoding
        context = {
            "reading": reading,
            "seen": seen,
            "codings": [
                (coding, steps.get(coding.coder), stale(coding.key, coding.rule_version))
                for coding in seen.codings
            ],
            "stale_reference": reference_is_stale(actor.corpus, seen.standing.state),
            "why_not": why_not_reconcile(actor, sentence_id, seen.standing.state),
            "left": len(awaiting_reconciliation(reading)),
            "undo": TO_RECONCILE.undo_offer(actor),
        }
        return show(request, actor, "coding/reconcile.html", context, refusal=attempt.refusal)


@page(READERS)
def second_look(request: HttpRequest, actor: Actor) -> HttpResponse:
    reading = reading_of(actor.corpus)
    table = sentence_table(request, worth_a_second_look(reading), orderable=False)
    return show(request, actor, "coding/second_look.html", {"reading": reading, "table": table})
