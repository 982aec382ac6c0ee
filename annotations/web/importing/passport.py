from django.http import HttpRequest, HttpResponse

from annotations.models import Role
from annotations.permissions import READERS, Actor
from annotations.queries.importing.leakage import leakage_of
from annotations.queries.importing.passport import imports_of, passports
from annotations.queries.reading import reading_of
from annotations.web.base import page, show


@page(READERS)
def passport(request: HttpRequest, actor: Actor) -> HttpResponse:
    reading = reading_of(actor.corpus, question=request.GET.get("question") or None)
    context = {"reading": reading, "passports": passports(reading), "leakage": leakage_of(reading)}
    context |= {"imports": imports_of(actor.corpus), "may_withdraw": actor.has_role(Role.ADMIN)}
    return show(request, actor, "importing/passport/page.html", context)
