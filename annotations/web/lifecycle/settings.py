"""The Settings tab: a corpus's title, names and webhooks, and archiving, exporting and deleting it."""

from typing import Any

from django import forms
from django.contrib import messages
from django.contrib.auth.models import User
from django.http import FileResponse, HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils.translation import gettext_lazy as _

from annotations.actions.base import LONGEST_TEXT
from annotations.actions.corpora import archiving, deletion, receiving, webhooks
from annotations.models import Entry, Role
from annotations.permissions import EVERYONE, Actor, may_delete_corpus
from annotations.queries.corpora.hand_over import corpus_file, file_name
from annotations.queries.corpora.webhooks import webhooks_of
from annotations.queries.disputes.inbox import holders_of, pending
from annotations.web.attempts import Attempt
from annotations.web.base import READ_WRITE, go, page, show, whole_number


class StepForm(forms.Form):
    text = forms.CharField(label=_("Reason"), max_length=LONGEST_TEXT, widget=forms.Textarea({"rows": 2}))

    def __init__(self, actor: Actor, *args: Any, **options: Any) -> None:
        super().__init__(*args, **options)
        self.actor = actor


class TitleForm(StepForm):
    title = forms.CharField(label=_("Title"), max_length=archiving.LONGEST_TITLE)
    field_order = ["title"]

    def save(self) -> Entry:
        return archiving.rename_corpus(
            self.actor, title=self.cleaned_data["title"], reason=self.cleaned_data["text"]
        )


class ArchiveForm(StepForm):
    archived = forms.BooleanField(required=False, widget=forms.HiddenInput)

    def save(self) -> Entry:
        chosen = self.cleaned_data
        return archiving.set_archived(self.actor, archived=chosen["archived"], reason=chosen["text"])


class LinkForm(StepForm):
    name = forms.ChoiceField(label=_("Name"))
    account = forms.ChoiceField(label=_("Account"), required=False)
    field_order = ["name", "account"]

    def __init__(self, actor: Actor, *args: Any, **options: Any) -> None:
        super().__init__(actor, *args, **options)
        accounts = User.objects.filter(id__in=holders_of(actor.corpus, *EVERYONE)).order_by("username")
        fields: dict[str, Any] = self.fields
        fields["name"].choices = [(name, name) for name in ("", *sorted(actor.corpus.received_names))]
        fields["account"].choices = [("", _("nobody")), *accounts.values_list("username", "username")]

    def save(self) -> Entry:
        chosen = self.cleaned_data
        return receiving.link_name(
            self.actor, name=chosen["name"], account=chosen["account"], reason=chosen["text"]
        )


class WebhookForm(StepForm):
    url = forms.CharField(
        label=_("Address"),
        validators=[webhooks.validate_address],
        widget=forms.URLInput({"autocomplete": "off"}),
    )
    field_order = ["url"]

    def save(self) -> Entry:
        return webhooks.add_webhook(
            self.actor, url=self.cleaned_data["url"], reason=self.cleaned_data["text"]
        )


class DeletionForm(forms.Form):
    confirm = forms.CharField(label=_("The corpus’s name"), widget=forms.TextInput({"autocomplete": "off"}))


FORMS: dict[str, Any] = {"title": TitleForm, "archive": ArchiveForm, "link": LinkForm, "webhook": WebhookForm}


@page((Role.ADMIN,), READ_WRITE)
def corpus_settings(request: HttpRequest, actor: Actor) -> HttpResponse:
    corpus, sent = actor.corpus, request.POST.get("step")
    initial = {"title": corpus.title, "archived": not corpus.archived}
    shown = {
        step: form(actor, request.POST if step == sent else None, initial=initial, auto_id=f"{step}_%s")
        for step, form in FORMS.items()
    }
    with Attempt() as attempt:
        if sent in shown and shown[sent].is_valid():
            messages.success(request, f"{shown[sent].save().title}.")
            return go(actor, "corpus_settings")
        if number := whole_number(request.POST.get("remove_webhook")):
            messages.success(request, f"{webhooks.remove_webhook(actor, number=number).title}.")
            return go(actor, "corpus_settings")
        if number := whole_number(request.POST.get("retry_webhook")):
            webhooks.retry_webhook(actor, number=number)
            messages.success(request, _("The webhook is being tried again."))
            return go(actor, "corpus_settings")
    if attempt.refusal and sent == "archive":  # its button must do what it now says
        initial = {"text": request.POST["text"], "archived": not actor.corpus.archived}
        shown["archive"] = ArchiveForm(actor, initial=initial, auto_id="archive_%s")
    linked = {name: person["account"] for name, person in sorted(corpus.received_names.items())}
    accounts = User.objects.in_bulk([pk for pk in linked.values() if pk])
    context = {
        "forms": shown,
        "names": [(name, accounts.get(pk)) for name, pk in linked.items()],
        "waiting": pending(corpus).count(),
        "webhooks": webhooks_of(corpus),
        "may_set_webhooks": webhooks.may_set_webhooks(actor),
        "may_delete": may_delete_corpus(actor.user),
    }
    return show(request, actor, "lifecycle/settings.html", context, refusal=attempt.refusal)


@page((Role.ADMIN,))
def export_corpus(request: HttpRequest, actor: Actor) -> FileResponse:
    return FileResponse(corpus_file(actor.corpus), as_attachment=True, filename=file_name(actor.corpus))


@page((Role.ADMIN,), READ_WRITE)
def delete_corpus(request: HttpRequest, actor: Actor) -> HttpResponse:
    loss, form = deletion.loss_of(actor), DeletionForm(request.POST if request.method == "POST" else None)
    with Attempt() as attempt:
        if form.is_valid():
            deletion.delete_corpus(actor, **form.cleaned_data)
            messages.success(request, _("The corpus is deleted."))
            return redirect("home")
    return show(
        request, actor, "lifecycle/delete.html", {"form": form, "loss": loss}, refusal=attempt.refusal
    )
