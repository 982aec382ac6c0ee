"""The reconciliation queue."""

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy
from django_tables2 import Column

from annotations.actions.coding.reconciliation import (
    reconcile_sentence,
    take_next_reconciliation,
    undo_reconciliation,
)
from annotations.models import Action, Role
from annotations.models.database import snapshot
from annotations.permissions import READERS, Actor
from annotations.queries.coding.majority import undoable_settlement
from annotations.queries.coding.stages import (
    AnswersToReconcile,
    awaits_reconciliation,
    coding_steps,
    reference_is_stale,
    why_not_reconcile,
)
from annotations.queries.corpora.sentences import SentenceView, see_sentence
from annotations.queries.disputes.dependants import prospects_of
from annotations.queries.disputes.precedent import precedent_for
from annotations.queries.disputes.reasons import saved_reasons
from annotations.queries.reading import majority_of, reading_of
from annotations.queries.undo import undoable_reconciliation, undone_reason
from annotations.templatetags.prigovor import answer_name
from annotations.web.attempts import Attempt
from annotations.web.base import READ_WRITE, page, show
from annotations.web.disputes.forms import ReconciliationForm, form_on_page, step_of
from annotations.web.forms import cleaned
from annotations.web.sentence_queues import SentenceQueue, question_at_issue
from annotations.web.tables import Listing, Presorted

TO_RECONCILE = SentenceQueue(
    take=take_next_reconciliation,
    waiting=lambda actor: AnswersToReconcile(reading_of(actor.corpus)),
    step=Action.SENTENCE_RECONCILED,
    undoable=undoable_reconciliation,
    undo=undo_reconciliation,
    role=Role.ADJUDICATOR,
    sentence_page="reconcile",
    page_when_done="reconciliation",
    all_taken=gettext_lazy("What is left is with other adjudicators, or you skipped it."),
)


class ReconciliationTable(Listing):
    rows_per_page = 30
    record = Column(gettext_lazy("Record"))
    sentence = Column(gettext_lazy("Sentence"))
    coders = Column(gettext_lazy("Coders"))

    class Meta:
        orderable = False
        attrs = {"class": "sentences"}


@page(READERS, READ_WRITE)
def reconciliation(request: HttpRequest, actor: Actor) -> HttpResponse:
    if request.method == "POST":
        return TO_RECONCILE.start_or_skip(request, actor)
    reading = reading_of(actor.corpus)
    waiting = AnswersToReconcile(reading)
    with_majority = (
        each.reading
        for each in waiting.by_question
        if any(majority_of(t.standing.labels) for t in each.tallies)
    )
    context = {
        "reading": reading,
        "table": ReconciliationTable(request, Presorted(waiting)),
        "with_majority": next(with_majority, None),
        "settled": actor.has_role(Role.ADJUDICATOR) and undoable_settlement(actor),
        "undo": TO_RECONCILE.undo_offer(actor),
    }
    return show(request, actor, "coding/reconciliation.html", context)


def _first_to_reconcile(actor: Actor, sentence_id: int) -> SentenceView:
    seen = see_sentence(reading_of(actor.corpus), id=sentence_id)
    due = (
        each for each in seen.under_every_question if awaits_reconciliation(actor.corpus, each.standing.state)
    )
    return next(due, seen)


@page((Role.ADJUDICATOR,), READ_WRITE)
def reconcile(request: HttpRequest, actor: Actor, sentence_id: int) -> HttpResponse:
    chosen, undoes = question_at_issue(request), step_of(request)["step"] == "undo"
    if not chosen and actor.corpus.rule.codebook.has_several:
        chosen = _first_to_reconcile(actor, sentence_id).reading.question.name
    question = reading_of(actor.corpus, question=chosen).question
    form = form_on_page(
        ReconciliationForm, request, sent=not undoes, question=question, saved=saved_reasons(actor)
    )
    with Attempt() as attempt:
        if undoes:
            return TO_RECONCILE.take_back(request, actor, sentence_id)
        if form.is_bound:
            label, reason = cleaned(form)["label"], cleaned(form)["text"]
            entry = reconcile_sentence(
                actor,
                sentence_id=sentence_id,
                question=question.name,
                label=label,
                reason=reason,
                cites=cleaned(form)["cites"],
            )
            form.save_reason_of(actor, entry)
            message = _("The reference of %(record)s is now %(label)s.")
            if "question" in entry.facts:
                message = _("The reference of %(record)s for “%(question)s” is now %(label)s.")
            facts = {
                "record": entry.record_id,
                "question": question.name,
                "label": answer_name(entry.new_value),
            }
            messages.success(request, message % facts)
            return TO_RECONCILE.go_to_next(request, actor, after=sentence_id)
    with snapshot():
        reading = reading_of(actor.corpus, question=question.key)
        seen = see_sentence(reading, id=sentence_id)
        answers = seen.under_every_question
        form.initial.setdefault("text", undone_reason(actor, seen))
        steps, stale = coding_steps(actor.corpus, seen), reading.question.needs_recoding
        context = {
            "reading": reading,
            "seen": seen,
            "answers": answers,
            "prospects": prospects_of(seen, answers),
            "form": form,
            "precedent": precedent_for(seen),
            "codings": [
                (coding, steps.get(coding.coder), stale(coding.key, coding.rule_version))
                for coding in seen.codings
            ],
            "stale_reference": reference_is_stale(actor.corpus, seen.standing.state),
            "why_not": why_not_reconcile(actor, sentence_id, seen.standing.state),
            "left": len(AnswersToReconcile(reading)),
            "undo": TO_RECONCILE.undo_offer(actor),
        }
        return show(request, actor, "coding/reconcile.html", context, refusal=attempt.refusal)
