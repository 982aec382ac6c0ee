"""The page on which an admin redacts one entry's text."""

from django import forms
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.utils.translation import gettext_lazy as _

from annotations.actions.audit.redactions import entry_with_text, redact_text
from annotations.models import Role
from annotations.permissions import Actor
from annotations.web.attempts import Attempt
from annotations.web.base import READ_WRITE, go, page, show


class RedactionForm(forms.Form):
    text = forms.CharField(
        label=_("Reason, without repeating the text"), max_length=10_000, widget=forms.Textarea({"rows": 2})
    )


@page((Role.ADMIN,), READ_WRITE)
def redact(request: HttpRequest, actor: Actor, number: int) -> HttpResponse:
    form = RedactionForm(request.POST if request.method == "POST" else None)
    with Attempt() as attempt:
        if form.is_valid():
            entry = redact_text(actor, number=number, reason=form.cleaned_data["text"])
            messages.success(request, f"{entry.title}.")
            return go(actor, "trail")
    context = {"entry": entry_with_text(actor, number), "form": form}
    return show(request, actor, "audit/redact.html", context, refusal=attempt.refusal)
