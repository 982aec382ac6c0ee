from typing import Any

from django import forms
from django.contrib.auth.models import User
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils.translation import gettext_lazy as _

from annotations.actions.importing.imports import corpus_to_import_into
from annotations.actions.importing.jobs import start_job
from annotations.actions.importing.parlasent import default_slug
from annotations.formats.sources.parlasent import ATTRIBUTES, COUNTRIES
from annotations.permissions import SIGNED_IN, require_may_create_corpus
from annotations.web.attempts import Attempt
from annotations.web.base import READ_WRITE, page, show, user_of

COUNTRY_NAMES = {
    "HR": _("Croatia"),
    "SRB": _("Serbia"),
    "BiH": _("Bosnia and Herzegovina"),
    "UK": _("United Kingdom"),
    "CZ": _("Czechia"),
    "SK": _("Slovakia"),
    "SL": _("Slovenia"),
}
ATTRIBUTE_NAMES = {
    "term": _("parliamentary term"),
    "date": _("date"),
    "name": _("speaker’s name"),
    "party": _("party"),
    "gender": _("gender"),
    "birth_year": _("year of birth"),
    "ruling": _("coalition or opposition"),
}


class ParlaSentForm(forms.Form):
    country = forms.ChoiceField(
        label=_("Parliament"), choices=[(code, COUNTRY_NAMES[code]) for code in COUNTRIES], initial="HR"
    )
    corpus = forms.CharField(
        label=_("Corpus name"), required=False, help_text=_("Leave it empty for a name such as parlasent-hr.")
    )
    keep = forms.MultipleChoiceField(
        label=_("Speaker fields to keep"),
        help_text=_("They are dropped unless you choose them. Keep one only to compare error rates by it."),
        choices=[(name, ATTRIBUTE_NAMES[name]) for name in ATTRIBUTES],
        widget=forms.CheckboxSelectMultiple(attrs={"class": "choices"}),
        required=False,
    )
    add_to = forms.CharField(required=False)  # the name of the existing corpus, once that is confirmed

    def __init__(self, user: User, *args: Any) -> None:
        super().__init__(*args)
        self.user = user
        self.existing = ""

    def clean(self) -> None:
        values = self.cleaned_data
        if self.errors:
            return
        corpus = corpus_to_import_into(self.user, values["corpus"] or default_slug(values["country"]))
        values["corpus"] = corpus.slug
        if corpus.head and values["add_to"] != corpus.slug:
            self.existing = corpus.slug
            message = _(
                "A corpus is already named “%(name)s”. Choose another name, or tick the box to add to it. "
                "If you chose files, choose them again."
            )
            self.add_error("corpus", message % {"name": corpus.slug})


@page(SIGNED_IN, READ_WRITE)
def import_parlasent(request: HttpRequest) -> HttpResponse:
    require_may_create_corpus(user_of(request))
    form = ParlaSentForm(user_of(request), request.POST or None)
    with Attempt() as attempt:
        if form.is_valid():
            values = form.cleaned_data
            job = start_job(
                user_of(request),
                kind="parlasent",
                slug=values["corpus"],
                options={"country": values["country"], "keep": values["keep"]},
                files=request.FILES.getlist("files"),
            )
            return redirect("job", job.pk)
    return show(request, None, "importing/parlasent.html", {"form": form}, refusal=attempt.refusal)
