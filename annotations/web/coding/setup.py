"""How a corpus is coded: by how many, which sentences, and what is shown with each."""

from django import forms
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.utils.translation import gettext_lazy as _

from annotations.actions.corpora import settings
from annotations.models import Role
from annotations.permissions import Actor
from annotations.queries.accounts.work import chosen_coders
from annotations.queries.coding.pool import Pool
from annotations.queries.reading import reading_of
from annotations.queries.rounds.work import progress_in, rounds_of
from annotations.web.attempts import Attempt
from annotations.web.base import READ_WRITE, go, page, show


class CodersForm(forms.Form):
    coders = forms.IntegerField(label=_("Coders per sentence"), min_value=1, max_value=settings.MOST_CODERS)

    def save(self, actor: Actor) -> None:
        settings.set_coders_per_sentence(actor, **self.cleaned_data)


class ReferencedForm(forms.Form):
    referenced = forms.ChoiceField(choices=[("on", "on"), ("off", "off")])

    def save(self, actor: Actor) -> None:
        settings.set_codes_referenced(actor, on=self.cleaned_data["referenced"] == "on")


class NeighboursForm(forms.Form):
    neighbours = forms.IntegerField(
        label=_("Neighbours shown on each side"), min_value=0, max_value=settings.MOST_NEIGHBOURS
    )

    def save(self, actor: Actor) -> None:
        settings.set_neighbours(actor, **self.cleaned_data)


NOBODY = " "  # no coder has this name, so their pool is all that waits
# By the one field that each has.
FORMS = {"coders": CodersForm, "referenced": ReferencedForm, "neighbours": NeighboursForm}


@page((Role.ADMIN,), READ_WRITE)
def coding_setup(request: HttpRequest, actor: Actor) -> HttpResponse:
    corpus = actor.corpus
    initial = {"coders": corpus.coders_per_sentence, "neighbours": corpus.neighbours}
    shown = {
        name: form(request.POST if name in request.POST else None, initial=initial)
        for name, form in FORMS.items()
    }
    with Attempt() as attempt:
        for form in shown.values():
            if form.is_valid():
                form.save(actor)  # type: ignore[attr-defined]
                messages.success(request, _("The setting is saved."))
                return go(actor, "coding_setup")
    context = {
        "forms": shown,
        "rounds": [
            (each, sum(its.waiting for its in progress_in(corpus, each).values()))
            for each in rounds_of(corpus)
        ],
        "pooled": len(Pool(corpus, coder=NOBODY)),
        "is_routed": reading_of(corpus).is_routed,
        "coders": len(chosen_coders(corpus)),
    }
    return show(request, actor, "coding/setup.html", context, refusal=attempt.refusal)
