"""A spot check's sentences on the coding and reconciliation pages."""

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from annotations.actions.spot_checks import coding as spot_coding
from annotations.models import Action, Role
from annotations.models.database import snapshot
from annotations.permissions import Actor
from annotations.queries.corpora.sentences import see_sentence
from annotations.queries.reading import reading_of
from annotations.queries.spot_checks.items import (
    labels_on,
    of_first_question,
    sentences_of,
    spot_questions,
    to_code,
    to_reconcile,
)
from annotations.queries.spot_checks.undo import last_spot_label, undoable_spot_reconciliation
from annotations.templatetags.prigovor import answer_name
from annotations.web.attempts import Attempt
from annotations.web.base import READ_WRITE, WRITE, page, show
from annotations.web.coding.coding_page import CodingQueue, coding_page
from annotations.web.disputes.forms import ReconciliationForm, form_on_page, step_of
from annotations.web.forms import cleaned
from annotations.web.sentence_queues import SentenceQueue

# Neither its title nor its address says "spot check", which would tell coders that these were not sent.
SAMPLE = CodingQueue(
    name=spot_coding.CODING,
    title=gettext_lazy("Code a sample"),
    take=spot_coding.take_spot_sentences,
    label=spot_coding.code_spot_sentence,
    undo=spot_coding.undo_spot_label,
    last_label=last_spot_label,
    left=lambda actor: sentences_of(to_code(actor)),
    questions=spot_questions,
)
DISPUTED = SentenceQueue(
    take=spot_coding.take_next_spot_dispute,
    waiting=to_reconcile,
    step=Action.SPOT_RECONCILED,
    undoable=undoable_spot_reconciliation,
    undo=spot_coding.undo_spot_reconciliation,
    role=Role.ADJUDICATOR,
    sentence_page="spot_reconcile",
    page_when_done="spot_checks",
    all_taken=gettext_lazy("What is left is with other adjudicators, or you skipped it."),
)


@page((Role.CODER,), READ_WRITE)
def code_sample(request: HttpRequest, actor: Actor) -> HttpResponse:
    return coding_page(request, actor, SAMPLE)


@page((Role.ADJUDICATOR,), WRITE)
def spot_reconciliation(request: HttpRequest, actor: Actor) -> HttpResponse:
    return DISPUTED.start_or_skip(request, actor)


@page((Role.ADJUDICATOR,), READ_WRITE)
def spot_reconcile(request: HttpRequest, actor: Actor, sentence_id: int) -> HttpResponse:
    step = step_of(request)
    items = of_first_question(to_reconcile(actor, sentence=sentence_id))
    reading = reading_of(actor.corpus, question=items[0].question.key if items else None)
    form = form_on_page(ReconciliationForm, request, sent=step["step"] != "undo", question=reading.question)
    with Attempt() as attempt:
        if step["step"] == "undo":
            return DISPUTED.take_back(request, actor, sentence_id)
        if form.is_bound:
            values = cleaned(form)
            entry = spot_coding.reconcile_spot_sentence(
                actor,
                sentence_id=sentence_id,
                question=step["question"],
                label=values["label"],
                reason=values["text"],
            )
            messages.success(request, f"{entry.title}: {answer_name(entry.new_value)}.")
            return DISPUTED.go_to_next(request, actor)
    with snapshot():
        seen, stale = see_sentence(reading, id=sentence_id), reading.question.needs_recoding
        context = {
            "reading": reading,
            # Without its votes, score and reference, which the spot check is there to test.
            "seen": {name: getattr(seen, name) for name in ("id", "record_id", "text", "context")},
            "form": form,
            "codings": [
                (coding, entry, stale(coding.key, coding.rule_version))
                for coding, entry in labels_on(actor.corpus, items)
            ],
            "why_not": not items and _("No open spot check has this sentence waiting for reconciliation."),
            "left": sentences_of(to_reconcile(actor)),
            "undo": DISPUTED.undo_offer(actor),
        }
        return show(request, actor, "spot_checks/reconcile.html", context, refusal=attempt.refusal)
