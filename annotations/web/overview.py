"""A corpus's front page: what needs doing next."""

from django.http import HttpRequest, HttpResponse
from django.urls import path

from annotations.models import Objection
from annotations.permissions import EVERYONE, READERS, Actor
from annotations.queries.cases import objections_of
from annotations.queries.reading import reading_of
from annotations.queries.review_queue import review_progress
from annotations.web.base import page, show


@page(EVERYONE)
def overview(request: HttpRequest, actor: Actor) -> HttpResponse:
    context = {}
    if actor.holds(*READERS):
        context = {
            "progress": review_progress(reading_of(actor.corpus)),
            "waiting": objections_of(actor.corpus).filter(status__in=Objection.PENDING).count(),
        }
    return show(request, actor, "overview.html", context)


corpus_routes = [path("", overview, name="overview")]
