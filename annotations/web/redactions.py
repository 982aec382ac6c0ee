"""The page on which an admin redacts one entry's text."""

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.urls import path

from annotations.actions.redactions import entry_with_text, redact_text
from annotations.models import Role
from annotations.permissions import Actor
from annotations.refusals import Invalid
from annotations.web.base import READ_WRITE, go, page, show


@page((Role.ADMIN,), READ_WRITE)
def redact(request: HttpRequest, actor: Actor, number: int) -> HttpResponse:
    refusal = None
    if request.method == "POST":
        try:
            entry = redact_text(actor, number=number, reason=request.POST.get("text", ""))
            messages.success(request, f"{entry.title}.")
            return go(actor, "trail")
        except Invalid as refused:
            refusal = refused
    return show(
        request, actor, "trail/redact.html", {"entry": entry_with_text(actor, number)}, refusal=refusal
    )


corpus_routes = [path("trail/<int:number>/redact/", redact, name="redact")]
