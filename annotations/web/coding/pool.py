"""Coding from the pool, how it is set up, and the recode worklist."""

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from annotations.actions.coding import labels as coding
from annotations.actions.corpora.settings import MOST_CODERS, set_coders_per_sentence, set_codes_referenced
from annotations.models import Action, Role
from annotations.permissions import READERS, Actor
from annotations.queries.coding.pool import Pool
from annotations.queries.coding.stages import awaiting_recoding, labels_missing
from annotations.queries.corpora.sentences import Selection
from annotations.queries.disputes.inbox import holders_of
from annotations.queries.reading import reading_of
from annotations.queries.undo import last_own_step
from annotations.web.attempts import Attempt
from annotations.web.base import READ_WRITE, go, page, show, whole_number
from annotations.web.coding.coding_page import CodingQueue, coding_page
from annotations.web.corpora.sentence_list import sentence_table

POOL = CodingQueue(
    name=coding.QUEUE,
    title=gettext_lazy("Code sentences"),
    take=coding.take_sentences,
    label=coding.code_offered_sentence,
    undo=coding.undo_label,
    last_label=lambda actor: last_own_step(actor, Action.SENTENCE_CODED),
    left=lambda actor: len(Pool(actor.corpus, actor.name)),
)


@page((Role.CODER,), READ_WRITE)
def code(request: HttpRequest, actor: Actor) -> HttpResponse:
    return coding_page(request, actor, POOL)


@page(READERS)
def recode_worklist(request: HttpRequest, actor: Actor) -> HttpResponse:
    reading = reading_of(actor.corpus)
    waiting = awaiting_recoding(reading)
    with_coders = sum(
        tally.sentences for tally in waiting.tallies if labels_missing(actor.corpus, tally.standing.state)
    )
    context = {
        "reading": reading,
        "table": sentence_table(request, waiting, orderable=False),
        "with_coders": with_coders,
        "with_adjudicators": len(waiting) - with_coders,
    }
    return show(request, actor, "coding/recode.html", context)


@page((Role.ADMIN,), READ_WRITE)
def coding_setup(request: HttpRequest, actor: Actor) -> HttpResponse:
    form = request.POST
    with Attempt() as attempt:
        if request.method == "POST":
            if "referenced" in form:
                set_codes_referenced(actor, on=form["referenced"] == "on")
            else:
                set_coders_per_sentence(actor, coders=whole_number(form.get("coders")) or 0)
            messages.success(request, _("The setting is saved."))
            return go(actor, "coding_setup")
    corpus = actor.corpus
    pooled = Selection(reading_of(corpus), lambda standing: labels_missing(corpus, standing.state) > 0)
    context = {
        "pooled": len(pooled),
        "coders": len(holders_of(corpus, Role.CODER)),
        "most": MOST_CODERS,
    }
    return show(request, actor, "coding/setup.html", context, refusal=attempt.refusal)
