from django.http import HttpRequest, HttpResponse
from django.urls import path

from annotations.permissions import READERS, Actor
from annotations.queries.leakage import leakage_of
from annotations.queries.passport import passports
from annotations.queries.reading import reading_of
from annotations.web.base import page, show


@page(READERS)
def passport(request: HttpRequest, actor: Actor) -> HttpResponse:
    reading = reading_of(actor.corpus)
    context = {"reading": reading, "passports": passports(reading), "leakage": leakage_of(reading)}
    return show(request, actor, "passport/page.html", context)


corpus_routes = [path("passport/", passport, name="passport")]
