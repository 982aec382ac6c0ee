"""The page of one sentence, alone or in a review queue."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils.http import urlencode
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from annotations.actions.disputes.objections import file_objection
from annotations.actions.disputes.reviews import (
    confirm_sentence,
    take_next_listed,
    take_next_review,
    undo_confirmation,
)
from annotations.models import Action, Erasure, ReferencePath, Role
from annotations.models.database import snapshot
from annotations.permissions import READERS, Actor
from annotations.queries.classifiers.outputs import label_to_confirm, outputs_of, under_dispute, under_review
from annotations.queries.coding.stages import is_asked
from annotations.queries.corpora.sentences import Selection, see_sentence
from annotations.queries.corpora.timeline import timeline
from annotations.queries.disputes.cases import case_rows
from annotations.queries.disputes.chosen_queue import ReviewQueue
from annotations.queries.disputes.dependants import prospects_of
from annotations.queries.disputes.inbox import pending
from annotations.queries.disputes.review_order import Order
from annotations.queries.disputes.review_queue import (
    awaiting_review,
    progress_in,
    unreviewed_in,
)
from annotations.queries.reading import reading_of
from annotations.queries.undo import undoable_confirmation, undoable_reconciliation
from annotations.refusals import Invalid
from annotations.stats.confusion import Rate
from annotations.templatetags.prigovor import answer_name
from annotations.web.attempts import Attempt
from annotations.web.base import READ_WRITE, page, show
from annotations.web.coding.reconciliation import TO_RECONCILE
from annotations.web.corpora.sentence_list import selection_from
from annotations.web.disputes.forms import ObjectionForm, form_on_page, step_of
from annotations.web.forms import cleaned
from annotations.web.reading_params import reading_from
from annotations.web.sentence_queues import SentenceQueue, question_at_issue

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
    other_step=Action.OBJECTION_FILED,
)
UNDOING_STEPS = {"undo": TO_REVIEW, "undo_reconciliation": TO_RECONCILE}


def list_in(request: HttpRequest, actor: Actor) -> tuple[Selection, SentenceQueue]:
    """The sentence list that the address describes, and its queue."""
    params = request.GET.copy()
    for name in ("page", "on"):
        params.pop(name, None)
    # Or what is done would leave the list, and progress would stay at none.
    if params.get("reviewed") == "no":
        del params["reviewed"]

    def listed() -> Selection:
        """Read anew each time, since a step moves the corpus on."""
        return selection_from(params, reading_from(actor.corpus, params))

    return listed(), replace(
        TO_REVIEW,
        take=lambda actor, skipping=None, after=None: take_next_listed(actor, listed, skipping=skipping),
        waiting=lambda actor: unreviewed_in(listed()),
        sentence_page="review_listed",
        page_when_done="review_list",
        query=params.urlencode(),
    )


def queue_in(request: HttpRequest, actor: Actor) -> tuple[Callable[[], ReviewQueue], SentenceQueue]:
    """The queue that the address describes. Its pages carry that along, so the order holds."""
    chosen = {name: value for name in ("question", "model", "order") if (value := request.GET.get(name))}
    question, model = chosen.get("question", ""), chosen.get("model", "")
    if (order := chosen.get("order", Order.AGE)) not in Order.values:
        raise Invalid(_("The queue can be ordered by age, score or doubt."))

    def read() -> ReviewQueue:
        return ReviewQueue(reading_of(actor.corpus, question=question), model, order)

    return read, replace(
        TO_REVIEW,
        take=partial(take_next_review, question=question, model=model, order=order),
        waiting=lambda actor: read().waiting,
        query=urlencode(chosen),
        checks_labels=read().checks_labels,
    )


def _act(
    request: HttpRequest, actor: Actor, sentence_id: int, question: str, model: str, form: ObjectionForm
) -> None:
    if form.is_bound:
        label, text = (cleaned(form)[name] for name in ("label", "text"))
        entry = file_objection(
            actor, sentence_id=sentence_id, question=question, label=label, justification=text, model=model
        )
        message = _("Your objection to %(record)s is filed, and waits for an adjudicator.")
    else:
        entry = confirm_sentence(actor, sentence_id=sentence_id, question=question, model=model)
        message = _("%(record)s is confirmed.")
        if "question" in entry.facts:
            message = _("“%(question)s” of %(record)s is confirmed.")
        if "model" in entry.facts:
            message = _("%(record)s is confirmed, and its reference is %(label)s.")
    facts = {"record": entry.record_id, "question": question, "label": answer_name(entry.new_value)}
    messages.success(request, message % facts)


def sentence_page(
    request: HttpRequest,
    actor: Actor,
    sentence_id: int,
    queue: SentenceQueue | None = None,
    progress: Callable[[], Rate | None] = lambda: None,
    why: Callable[[], Sequence[str]] = tuple,
) -> HttpResponse:
    step, model, named = step_of(request)["step"], request.GET.get("model", ""), question_at_issue(request)
    asked = reading_of(actor.corpus, question=named)
    predicted = (asked.varied(model=model) if model else asked).question
    question = asked.question if named else predicted
    model = model if predicted == question else ""  # the queue's is not shown under the other questions
    form = form_on_page(ObjectionForm, request, sent=step in ("", "object"), question=question)
    with Attempt() as attempt:
        if step in UNDOING_STEPS:
            return UNDOING_STEPS[step].take_back(
                request, actor, sentence_id, question=step_of(request)["question"]
            )
        if request.method == "POST":
            _act(request, actor, sentence_id, question.name, model, form)
            if queue:
                return queue.go_to_next(request, actor, after=sentence_id)
            return redirect(request.get_full_path())
    with snapshot():
        reading = reading_of(actor.corpus, question=question.key)
        seen = see_sentence(reading, id=sentence_id)
        answers = seen.under_every_question
        is_disputed = any(each.standing.state.dispute == "open" for each in answers)
        waiting = list(pending(actor.corpus).filter(sentence=sentence_id)) if is_disputed else []
        state = seen.standing.state
        shown = (
            under_dispute(reading, state) if state.reference and not model else under_review(reading, model)
        )
        output = outputs_of(shown, [sentence_id]).get(sentence_id)
        to_confirm = label_to_confirm(shown, state, output)
        context = {
            "reading": reading,
            "seen": seen,
            "output": output,
            "to_confirm": to_confirm,
            "why": why(),
            "answers": answers,
            "asked": is_asked(actor.corpus, seen.standing.state) is not False,
            "erasure": seen.standing.state.erased and Erasure.objects.get(sentence=sentence_id),
            "prospects": prospects_of(seen, answers),
            "form": form.offering_all_but(seen.standing.reference or to_confirm),
            "timeline": timeline(seen),
            "cases": case_rows(actor.corpus, waiting),
            "queue": queue,
            "progress": progress(),
            "undo": queue and queue.undo_offer(actor),
            "confirmed": state.reviewed
            and actor.has_role(Role.REVIEWER)
            and undoable_confirmation(actor, seen, question.key),
            "reconciled": state.path == ReferencePath.RECONCILED
            and actor.has_role(Role.ADJUDICATOR)
            and undoable_reconciliation(actor, seen, question.key),
        }
        return show(request, actor, "disputes/review/sentence.html", context, refusal=attempt.refusal)


@page(READERS, READ_WRITE)
def sentence(request: HttpRequest, actor: Actor, sentence_id: int) -> HttpResponse:
    return sentence_page(request, actor, sentence_id)


@page((Role.REVIEWER,), READ_WRITE)
def review(request: HttpRequest, actor: Actor, sentence_id: int) -> HttpResponse:
    read, queue = queue_in(request, actor)
    return sentence_page(request, actor, sentence_id, queue, lambda: read().progress)


@page((Role.REVIEWER,), READ_WRITE)
def review_listed(request: HttpRequest, actor: Actor, sentence_id: int) -> HttpResponse:
    listed, queue = list_in(request, actor)
    return sentence_page(request, actor, sentence_id, queue, lambda: progress_in(listed))
