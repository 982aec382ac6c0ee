from django import forms
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import path
from django.utils.translation import gettext_lazy as _

from annotations.actions.jobs import start_job
from annotations.actions.parlasent import default_slug
from annotations.formats.parlasent import ATTRIBUTES, COUNTRIES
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


@page(SIGNED_IN, READ_WRITE)
def import_parlasent(request: HttpRequest) -> HttpResponse:
    require_may_create_corpus(user_of(request))
    form = ParlaSentForm(request.POST or None)
    with Attempt() as attempt:
        if form.is_valid():
            options = dict(form.cleaned_data)
            slug = options.pop("corpus") or default_slug(options["country"])
            job = start_job(
                user_of(request),
                kind="parlasent",
                slug=slug,
                options=options,
                files=request.FILES.getlist("files"),
            )
            return redirect("job", job.pk)
    return show(request, None, "imports/parlasent.html", {"form": form}, refusal=attempt.refusal)


routes = [path("import/parlasent/", import_parlasent, name="import_parlasent")]
