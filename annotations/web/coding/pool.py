"""Coding from the pool, and the recode worklist."""

from django.http import HttpRequest, HttpResponse
from django.utils.translation import gettext_lazy

from annotations.actions.coding import labels as coding
from annotations.models import Role
from annotations.permissions import READERS, Actor
from annotations.queries.coding.own_labels import CODED
from annotations.queries.coding.stages import awaiting_recoding, labels_missing
from annotations.queries.reading import reading_of
from annotations.queries.rounds.workload import Workload
from annotations.queries.undo import last_own_step
from annotations.web.base import READ_WRITE, page, show
from annotations.web.coding.coding_page import CodingQueue, coding_page
from annotations.web.corpora.sentence_list import sentence_table

POOL = CodingQueue(
    name=coding.QUEUE,
    title=gettext_lazy("Code sentences"),
    take=coding.take_sentences,
    label=coding.code_offered_sentence,
    undo=coding.undo_label,
    last_label=lambda actor: last_own_step(actor, *CODED),
    left=lambda actor: len(Workload(actor.corpus, actor.name)),
    rounds=lambda actor: Workload(actor.corpus, actor.name),
)


@page((Role.CODER,), READ_WRITE)
def code(request: HttpRequest, actor: Actor) -> HttpResponse:
    return coding_page(request, actor, POOL)


@page(READERS)
def recode_worklist(request: HttpRequest, actor: Actor) -> HttpResponse:
    reading = reading_of(actor.corpus, question=request.GET.get("question"))
    waiting = awaiting_recoding(reading)
    with_coders = sum(
        tally.sentences for tally in waiting.tallies if labels_missing(actor.corpus, tally.standing.state)
    )
    context = {
        "reading": reading,
        "table": sentence_table(request, waiting, orderable=False),
        "elsewhere": [
            (each.question, count)
            for each in reading.every_question
            if each.question != reading.question and (count := len(awaiting_recoding(each)))
        ],
        "with_coders": with_coders,
        "with_adjudicators": len(waiting) - with_coders,
    }
    return show(request, actor, "coding/recode.html", context)
