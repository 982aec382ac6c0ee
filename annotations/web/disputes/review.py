"""The review queue, and the page of one sentence."""

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from annotations.actions.disputes.objections import file_objection
from annotations.actions.disputes.reviews import confirm_sentence, take_next_review, undo_confirmation
from annotations.models import Action, Objection, Role
from annotations.models.database import snapshot
from annotations.permissions import READERS, Actor
from annotations.queries.corpora.sentences import see_sentence
from annotations.queries.corpora.timeline import timeline
from annotations.queries.disputes.review_queue import awaiting_review, review_progress
from annotations.queries.reading import reading_of
from annotations.queries.undo import undoable_confirmation, undoable_reconciliation
from annotations.web.attempts import Attempt
from annotations.web.base import READ_WRITE, go, page, show
from annotations.web.coding.reconciliation import TO_RECONCILE
from annotations.web.corpora.sentence_list import sentence_table
from annotations.web.sentence_queues import SentenceQueue

TO_REVIEW = SentenceQueue(
    take=take_next_review,
    waiting=lambda actor: awaiting_review(reading_of(actor.corpus)),
    step=Action.REVIEW_CONFIRMED,
    undoable=undoable_confirmation,
    undo=undo_confirmation,
    role=Role.REVIEWER,
    sentence_page="review",
    page_when_done="review_queue",
    all_taken=gettext_lazy("What is left is with other reviewers, or you skipped it."),
)
UNDOING_STEPS = {"undo": TO_REVIEW, "undo_reconciliation": TO_RECONCILE}


@page(READERS, READ_WRITE)
def review_queue(request: HttpRequest, actor: Actor) -> HttpResponse:
    if request.method == "POST":
        return TO_REVIEW.start_or_skip(request, actor)
    reading = reading_of(actor.corpus)
    table = sentence_table(request, awaiting_review(reading), orderable=False)
    context = {
        "reading": reading,
        "progress": review_progress(reading),
        "table": table,
        "undo": TO_REVIEW.undo_offer(actor),
    }
    return show(request, actor, "disputes/review/queue.html", context)


def _act(request: HttpRequest, actor: Actor, sentence_id: int) -> None:
    form = request.POST
    if form.get("step") == "confirm":
        entry = confirm_sentence(actor, sentence_id=sentence_id)
        message = _("%(record)s is confirmed.")
    else:
        entry = file_objection(
            actor, sentence_id=sentence_id, label=form.get("label", ""), justification=form.get("text", "")
        )
        message = _("Your objection to %(record)s is filed, and waits for an adjudicator.")
    messages.success(request, message % {"record": entry.record_id})


def _sentence_page(request: HttpRequest, actor: Actor, sentence_id: int, *, in_queue: bool) -> HttpResponse:
    with Attempt() as attempt:
        if line := UNDOING_STEPS.get(request.POST.get("step", "")):
            return line.take_back(request, actor, sentence_id)
        if request.method == "POST":
            _act(request, actor, sentence_id)
            if in_queue:
                return TO_REVIEW.go_to_next(request, actor, after=sentence_id)
            return go(actor, "sentence", sentence_id)
    with snapshot():
        reading = reading_of(actor.corpus)
        seen = see_sentence(reading, id=sentence_id)
        context = {
            "reading": reading,
            "seen": seen,
            "timeline": timeline(seen),
            "objections": Objection.objects.filter(sentence=sentence_id).order_by("id")
            if seen.standing.state.dispute
            else [],
            "progress": review_progress(reading) if in_queue else None,
            "undo": TO_REVIEW.undo_offer(actor) if in_queue else None,
            "confirmed": actor.has_role(Role.REVIEWER) and undoable_confirmation(actor, seen),
            "reconciled": actor.has_role(Role.ADJUDICATOR) and undoable_reconciliation(actor, seen),
        }
        return show(request, actor, "disputes/review/sentence.html", context, refusal=attempt.refusal)


@page(READERS, READ_WRITE)
def sentence(request: HttpRequest, actor: Actor, sentence_id: int) -> HttpResponse:
    return _sentence_page(request, actor, sentence_id, in_queue=False)


@page((Role.REVIEWER,), READ_WRITE)
def review(request: HttpRequest, actor: Actor, sentence_id: int) -> HttpResponse:
    return _sentence_page(request, actor, sentence_id, in_queue=True)
