from django.http import HttpRequest, HttpResponse
from django.urls import path

from annotations.permissions import READERS, Actor
from annotations.queries.passport import passports
from annotations.queries.reading import reading_of
from annotations.web.base import page, show


@page(READERS)
def passport(request: HttpRequest, actor: Actor) -> HttpResponse:
    reading = reading_of(actor.corpus)
    return show(request, actor, "passport/page.html", {"reading": reading, "passports": passports(reading)})


corpus_routes = [path("passport/", passport, name="passport")]
