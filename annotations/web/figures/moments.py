"""Fields that name an entry by its number, a date or a time."""

from typing import Any

from django import forms
from django.http import HttpRequest, HttpResponse, QueryDict
from django.utils.translation import gettext_lazy as _

from annotations.models import Corpus
from annotations.permissions import Actor
from annotations.queries.moments import entry_at
from annotations.refusals import Invalid
from annotations.web.base import show

FIELDS = {
    "as_of": (_("As of entry or date"), _("now")),
    "from": (_("From entry or date"), "2027-01-31"),
    "to": (_("To"), _("now")),
}


class MomentsForm(forms.Form):
    """Cleans each field to an entry's number. An empty one is left out."""

    def __init__(self, corpus: Corpus, data: QueryDict | dict[str, Any], *names: str) -> None:
        super().__init__(data)
        self.corpus = corpus
        for name in names:
            label, placeholder = FIELDS[name]
            widget = forms.TextInput({"size": 15, "data-moment": True, "placeholder": placeholder})
            self.fields[name] = forms.CharField(label=label, required=False, widget=widget)

    def clean(self) -> dict[str, Any]:
        entries = {}
        for name, text in list(self.cleaned_data.items()):
            try:
                if text:
                    entries[name] = entry_at(self.corpus, text)
            except Invalid as refusal:
                self.add_error(name, str(refusal))
        if entries.get("from", 0) > entries.get("to", self.corpus.head):
            self.add_error("from", _("The first point must not be later than the second."))
        return entries

    @property
    def usable(self) -> QueryDict:
        """The address without what was wrong, so that the rest of the page's form can be drawn."""
        params = QueryDict(mutable=True)
        params.update(self.data)
        for name in self.errors:
            del params[name]
        return params


def show_errors(request: HttpRequest, actor: Actor, template: str, context: dict[str, Any]) -> HttpResponse:
    """The page with its form and no figures."""
    response = show(request, actor, template, context)
    response.status_code = Invalid.status
    return response
