"""The references in order of doubt, as a list and as a review queue."""

from dataclasses import replace

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import reverse
from django.utils.http import urlencode
from django.utils.translation import gettext_lazy as _
from django_htmx.http import HttpResponseClientRefresh
from django_tables2 import Column

from annotations.actions.doubts.jobs import last_job, start_once
from annotations.actions.doubts.rankings import take_next_doubt
from annotations.actions.importing.job_kinds import RANKING, TEXT_MODEL
from annotations.models import Job, Role
from annotations.permissions import DISCUSSANTS, READERS, Actor
from annotations.queries.doubts.standing_doubts import StandingDoubts, referenced
from annotations.queries.reading import Reading, reading_of
from annotations.queries.tallies import outlined
from annotations.web.base import READ_WRITE, WRITE, page, show
from annotations.web.disputes.review import TO_REVIEW, sentence_page
from annotations.web.sentence_queues import SentenceQueue, question_at_issue
from annotations.web.tables import Listing, Presorted


class DoubtTable(Listing):
    rows_per_page = 30
    record = Column(_("Record"))
    sentence = Column(_("Sentence"))
    reference = Column(_("Reference"))
    suggested = Column(_("Suggested"))

    class Meta:
        orderable = False
        attrs = {"class": "sentences"}


def _reading(request: HttpRequest, actor: Actor) -> Reading:
    return reading_of(actor.corpus, question=request.GET.get("question"))


def _has_one_coder(reading: Reading) -> bool:
    most = max((len(tally.standing.labels) for tally in outlined(reading.by_votes)), default=0)
    return most == 1 < reading.corpus.coders_per_sentence


def _queue(reading: Reading) -> SentenceQueue:
    question = reading.question
    return replace(
        TO_REVIEW,
        take=lambda actor, skipping=None, after=None: take_next_doubt(actor, question.key, skipping=skipping),
        waiting=lambda actor: StandingDoubts(reading_of(actor.corpus, question=question.key)),
        sentence_page="review_doubt",
        page_when_done="second_look",
        query=urlencode({"question": question.name}) if reading.codebook.has_several else "",
    )


@page(READERS, READ_WRITE)
def second_look(request: HttpRequest, actor: Actor) -> HttpResponse:
    reading = _reading(request, actor)
    queue = _queue(reading)
    if request.method == "POST":
        return queue.start_or_skip(request, actor)
    jobs = {kind: last_job(reading, kind) for kind in (RANKING, TEXT_MODEL)}
    running = next((job for job in jobs.values() if job and job.outlook == Job.Status.RUNNING), None)
    if request.headers.get("HX-Request"):
        if running:
            return show(request, actor, "coding/second_look/progress.html", {"running": running})
        return HttpResponseClientRefresh()
    with_reviewed = request.GET.get("reviewed") == "too"
    doubts, references = StandingDoubts(reading, with_reviewed=with_reviewed), len(referenced(reading))
    ranking, job = doubts.ranking, jobs[RANKING]
    context = {
        "reading": reading,
        "ranking": ranking,
        "references": references,
        "lacks_coders": not references and _has_one_coder(reading),
        "unranked": ranking and references - len(StandingDoubts(reading, with_reviewed=True)),
        "table": DoubtTable(request, Presorted(doubts)),
        "with_reviewed": with_reviewed,
        "running": running,
        "ranking_job": None if job and ranking and ranking.time > job.heartbeat else job,
        "model_job": jobs[TEXT_MODEL],
        "may_rank": actor.has_role(*DISCUSSANTS),
        "undo": queue.undo_offer(actor),
    }
    return show(request, actor, "coding/second_look/list.html", context)


def _start(request: HttpRequest, actor: Actor, kind: str) -> HttpResponse:
    reading = _reading(request, actor)
    start_once(actor, kind, reading.question.name)
    query = _queue(reading).query
    return redirect(reverse("second_look", args=[actor.corpus.slug]) + (query and f"?{query}"))


@page(DISCUSSANTS, WRITE)
def rank_references(request: HttpRequest, actor: Actor) -> HttpResponse:
    return _start(request, actor, RANKING)


@page((Role.ADMIN,), WRITE)
def store_text_model(request: HttpRequest, actor: Actor) -> HttpResponse:
    return _start(request, actor, TEXT_MODEL)


@page((Role.REVIEWER,), READ_WRITE)
def review_doubt(request: HttpRequest, actor: Actor, sentence_id: int) -> HttpResponse:
    def why() -> list[str]:
        shown = reading_of(actor.corpus, question=question_at_issue(request))
        return StandingDoubts(shown, with_reviewed=True).reasons_for(sentence_id)

    return sentence_page(request, actor, sentence_id, _queue(_reading(request, actor)), why=why)
