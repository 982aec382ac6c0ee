"""The page on which an admin redacts one entry's text."""

from django.contrib import messages
from django.http import HttpRequest, HttpResponse

from annotations.actions.audit.redactions import entry_with_text, redact_text
from annotations.models import Role
from annotations.permissions import Actor
from annotations.web.attempts import Attempt
from annotations.web.base import READ_WRITE, go, page, show


@page((Role.ADMIN,), READ_WRITE)
def redact(request: HttpRequest, actor: Actor, number: int) -> HttpResponse:
    with Attempt() as attempt:
        if request.method == "POST":
            entry = redact_text(actor, number=number, reason=request.POST.get("text", ""))
            messages.success(request, f"{entry.title}.")
            return go(actor, "trail")
    return show(
        request,
        actor,
        "audit/redact.html",
        {"entry": entry_with_text(actor, number)},
        refusal=attempt.refusal,
    )
