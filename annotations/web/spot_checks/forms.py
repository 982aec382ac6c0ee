"""The forms that draw and close a spot check."""

import secrets
from typing import Any

from django import forms
from django.http import QueryDict
from django.utils.translation import gettext_lazy as _

from annotations.actions.base import LONGEST_TEXT
from annotations.queries.figures.confusion import ALL
from annotations.queries.reading import Reading
from annotations.queries.spot_checks.frames import (
    LARGEST_SAMPLE,
    LARGEST_SEED,
    MOST_CODERS,
    Design,
    stratifiers,
)
from annotations.queries.wording import SPLIT_NAMES
from annotations.stats.sampling import Allocation

ALLOCATIONS = {
    Allocation.PROPORTIONAL.value: _("in proportion to its size"),
    Allocation.EQUAL.value: _("equal"),
}


def _reason(label: Any, rows: int) -> forms.CharField:
    return forms.CharField(
        label=label, required=False, widget=forms.Textarea({"rows": rows, "maxlength": LONGEST_TEXT})
    )


class DrawForm(forms.Form):
    """A choice that is no longer on offer is left to the action, which says why."""

    split = forms.CharField(label=_("Split"), required=False, initial=ALL, widget=forms.Select)
    size = forms.IntegerField(
        label=_("Sentences to draw"), min_value=1, max_value=LARGEST_SAMPLE, initial=100
    )
    coders = forms.IntegerField(label=_("Coders per sentence"), min_value=1, max_value=MOST_CODERS)
    stratified_by = forms.CharField(label=_("Divide into strata by"), required=False, widget=forms.Select)
    allocation = forms.ChoiceField(label=_("Each stratum’s share"), required=False, choices=ALLOCATIONS)
    seed = forms.IntegerField(label=_("Seed, to repeat the draw"), min_value=0, max_value=LARGEST_SEED)
    text = _reason(_("What it is for (optional)"), rows=1)

    def __init__(self, reading: Reading, splits: list[str], data: QueryDict | None) -> None:
        initial = {"coders": reading.corpus.coders_per_sentence, "seed": secrets.randbelow(1_000_000)}
        super().__init__(data, initial=initial)
        self.fields["split"].widget.choices = [
            *((each, SPLIT_NAMES[each]) for each in splits),
            (ALL, _("all")),
        ]
        self.fields["stratified_by"].widget.choices = stratifiers(reading)

    @property
    def design(self) -> Design:
        return Design(
            **{name: value for name, value in self.cleaned_data.items() if name != "text" and value != ""}
        )


class CloseForm(forms.Form):
    text = _reason(_("Why stop before all are settled?"), rows=2)
