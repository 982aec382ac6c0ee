"""The pages on which an admin redacts one entry's text, or a passage of the rule."""

from django import forms
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.utils.translation import gettext_lazy as _

from annotations.actions.audit import redactions
from annotations.actions.audit.erasures import side_effects
from annotations.actions.copies import copies_of
from annotations.models import Role
from annotations.permissions import Actor
from annotations.queries.audit.quotations import Words, prose_without
from annotations.web.attempts import Attempt
from annotations.web.base import READ_WRITE, go, page, show


class RedactionForm(forms.Form):
    text = forms.CharField(
        label=_("Reason, without repeating the text"), max_length=10_000, widget=forms.Textarea({"rows": 2})
    )


class PassageForm(forms.Form):
    passage = forms.CharField(
        label=_("The passage to remove"),
        help_text=_("Paste it from the instructions, a prompt, a definition or an example."),
        max_length=10_000,
        widget=forms.Textarea({"rows": 3}),
    )


class RuleRedactionForm(RedactionForm):
    passage = forms.CharField(widget=forms.HiddenInput)


@page((Role.ADMIN,), READ_WRITE)
def redact(request: HttpRequest, actor: Actor, number: int) -> HttpResponse:
    form = RedactionForm(request.POST if request.method == "POST" else None)
    with Attempt() as attempt:
        if form.is_valid():
            entry = redactions.redact_text(actor, number=number, reason=form.cleaned_data["text"])
            messages.success(request, f"{entry.title}.")
            return go(actor, "trail")
    context = {"entry": redactions.entry_with_text(actor, number), "form": form}
    return show(request, actor, "audit/redact.html", context, refusal=attempt.refusal)


@page((Role.ADMIN,), READ_WRITE)
def redact_rule(request: HttpRequest, actor: Actor) -> HttpResponse:
    """The preview is a POST too, which keeps the passage out of addresses and logs."""
    asking = PassageForm(request.POST if request.method == "POST" else None)
    if not asking.is_valid():
        return show(request, actor, "audit/redact_rule.html", {"form": asking})
    form = RuleRedactionForm(
        request.POST if "confirmed" in request.POST else None, initial=asking.cleaned_data
    )
    passage = asking.cleaned_data["passage"]
    with Attempt() as attempt:
        if form.is_valid():
            entry = redactions.redact_rule(actor, passage=passage, reason=form.cleaned_data["text"])
            messages.success(request, f"{entry.title}.")
            return go(actor, "rule", actor.corpus.rule.version)
    words = Words([passage])
    if not (places := prose_without(actor.corpus, words)):
        asking.add_error("passage", _("No version of the rule has this passage."))
        return show(request, actor, "audit/redact_rule.html", {"form": asking})
    context = {"form": form, "places": places, "side_effects": side_effects(copies_of(actor.corpus, words))}
    return show(request, actor, "audit/redact_rule.html", context, refusal=attempt.refusal)
