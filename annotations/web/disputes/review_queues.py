"""The pages that list what waits for review, where a page of sentences can be confirmed at once."""

from collections.abc import Callable
from typing import Any

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils.http import urlencode
from django.utils.translation import gettext as _

from annotations.actions.disputes.reviews import confirm_sentences, undo_confirmations
from annotations.models import Role
from annotations.models.database import snapshot
from annotations.permissions import READERS, Actor
from annotations.queries.classifiers.outputs import label_to_confirm, outputs_of, under_review
from annotations.queries.corpora.sentences import SentenceView
from annotations.queries.disputes.review_order import orders_for
from annotations.queries.disputes.review_queue import progress_in, unreviewed_in
from annotations.queries.reading import Reading
from annotations.refusals import Invalid
from annotations.web.attempts import Attempt
from annotations.web.base import READ_WRITE, page, show
from annotations.web.corpora.sentence_list import sentence_table
from annotations.web.disputes.forms import ChecklistForm, step_of
from annotations.web.disputes.review import list_in, queue_in
from annotations.web.forms import cleaned
from annotations.web.sentence_queues import SentenceQueue

# By button, the field that holds its sentences.
CONFIRMING = {"confirm_ticked": "ticked", "confirm_listed": "listed"}


def _act(request: HttpRequest, actor: Actor, queue: SentenceQueue) -> HttpResponse:
    step = step_of(request)
    if step["step"] == "undo_together":
        undo_confirmations(actor, number=step["entry"] or 0)
        messages.success(request, _("Your confirmations are undone, but for any that others have built on."))
    elif step["step"] in CONFIRMING:
        sent = cleaned(ChecklistForm(request.POST))
        if not (ids := sent[CONFIRMING[step["step"]]]):
            raise Invalid(_("Tick the sentences that you confirm."))
        confirm_sentences(actor, sentence_ids=ids, question=step["question"], model=sent["model"])
        messages.success(request, _("Sentences confirmed: %(count)s.") % {"count": len(ids)})
    else:
        return queue.start_or_skip(request, actor)
    return redirect(request.get_full_path())


def _checklist(
    request: HttpRequest, actor: Actor, reading: Reading, listed: list[SentenceView]
) -> dict[str, Any]:
    assert reading.model
    outputs, sent = outputs_of(reading, [seen.id for seen in listed]), ChecklistForm(request.POST)
    return {
        "rows": [
            (seen, outputs.get(seen.id), label_to_confirm(reading, seen.standing.state, outputs.get(seen.id)))
            for seen in listed
        ],
        "ticked": sent.cleaned_data["ticked"] if sent.is_valid() else [],
        "may_confirm": actor.has_role(Role.REVIEWER) and not actor.corpus.archived,
        "sentence_query": urlencode({"model": reading.model.full_name}),
    }


def _queue_page(
    request: HttpRequest, actor: Actor, queue: SentenceQueue, read: Callable[[], dict[str, Any]]
) -> HttpResponse:
    """`read` gives at least the `reading`, what is `waiting` and the `progress`."""
    with Attempt() as attempt:
        if request.method == "POST":
            return _act(request, actor, queue)
    with snapshot():
        context = read()
        reading, table = context["reading"], sentence_table(request, context["waiting"], orderable=False)
        context |= {"queue": queue, "table": table, "undo": queue.undo_offer(actor)}
        if reading.model and reading.is_current:
            context |= _checklist(request, actor, reading, [row.record for row in table.page.object_list])
        return show(request, actor, "disputes/review/queue.html", context, refusal=attempt.refusal)


@page(READERS, READ_WRITE)
def review_queue(request: HttpRequest, actor: Actor) -> HttpResponse:
    read, queue = queue_in(request, actor)

    def described() -> dict[str, Any]:
        chosen = read()
        model = None if chosen.checks_labels else under_review(chosen.reading).model
        return {
            "reading": chosen.reading,
            "waiting": chosen.waiting,
            "progress": chosen.progress,
            "chosen": chosen,
            "orders": orders_for(chosen.reading),
            "to_check": model if model and model.kind_of_names else None,
        }

    return _queue_page(request, actor, queue, described)


@page(READERS, READ_WRITE)
def review_list(request: HttpRequest, actor: Actor) -> HttpResponse:
    def described() -> dict[str, Any]:
        listed, _queue = list_in(request, actor)
        return {"reading": listed.reading, "waiting": unreviewed_in(listed), "progress": progress_in(listed)}

    return _queue_page(request, actor, list_in(request, actor)[1], described)
