"""Downloading a corpus for a data repository."""

from django import forms
from django.http import HttpRequest, HttpResponseBase, QueryDict
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from annotations.models import Role
from annotations.permissions import Actor
from annotations.queries.corpora.label_export import Export, batches_in_order, from_passports
from annotations.queries.corpora.release import release_file, unknown_facts
from annotations.queries.corpora.sentences import Selection
from annotations.queries.figures.confusion import declared_attributes
from annotations.queries.reading import Reading, reading_of
from annotations.web.base import READ_WRITE, download, page, show


class ReleaseForm(forms.Form):
    about = forms.CharField(
        label=_("Description"),
        help_text=_("What the sentences are, and how they were chosen and coded."),
        required=False,
        widget=forms.Textarea({"rows": 4}),
    )
    licence = forms.CharField(label=_("Licence"), help_text=_("Such as CC BY 4.0."), max_length=500)
    credit = forms.CharField(
        label=_("Credit"),
        help_text=_("Who made the data, and how to cite it."),
        max_length=2000,
        widget=forms.Textarea({"rows": 2}),
    )
    coders = forms.ChoiceField(
        label=_("Coders"),
        choices=[("anonymous", _("Under pseudonyms")), ("named", _("Under their names"))],
        initial="anonymous",
        widget=forms.RadioSelect({"class": "choices"}),
    )
    keep = forms.MultipleChoiceField(
        label=_("Attributes to release"),
        help_text=_("An attribute may hold a coder’s notes, or tell who a coder is."),
        required=False,
        widget=forms.CheckboxSelectMultiple({"class": "choices"}),
    )

    def __init__(self, reading: Reading, data: QueryDict | None) -> None:
        super().__init__(data)
        unknown = unknown_facts(reading)
        for fact in ("licence", "credit"):
            self.fields[fact].required = fact in unknown
            if known := from_passports(batches_in_order(reading), fact):
                message = gettext("From the imported files, and always included: %(known)s")
                self.fields[fact].help_text = message % {"known": known}
        if attributes := declared_attributes(reading):
            self.fields["keep"].choices = [(name, name) for name in attributes]  # type: ignore[attr-defined]
        else:
            del self.fields["keep"]


@page((Role.ADMIN,), READ_WRITE)
def release(request: HttpRequest, actor: Actor) -> HttpResponseBase:
    reading = reading_of(actor.corpus)
    form = ReleaseForm(reading, request.POST if request.method == "POST" else None)
    if not form.is_valid():
        return show(request, actor, "corpora/release.html", {"form": form})
    given = form.cleaned_data
    export = Export(Selection(reading), anonymous=given["coders"] == "anonymous", keep=given.get("keep", []))
    chunks = release_file(export, about=given["about"], licence=given["licence"], credit=given["credit"])
    return download(chunks, f"{actor.corpus.slug}-{reading.entry}.zip", "application/zip")
