"""The forms that draw and close a spot check."""

import secrets
from dataclasses import fields, replace
from typing import Any

from django import forms
from django.http import QueryDict
from django.utils.translation import gettext_lazy as _

from annotations.actions.base import LONGEST_TEXT
from annotations.queries.figures.confusion import ALL, in_split
from annotations.queries.reading import Reading
from annotations.queries.spot_checks.frames import (
    LARGEST_SAMPLE,
    LARGEST_SEED,
    MOST_CODERS,
    Design,
    drawable,
    stratifiers,
)
from annotations.queries.wording import SPLIT_NAMES
from annotations.stats.prevalence import sample_needed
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
    shown_apart: tuple[str, ...] = ("text",)

    def __init__(self, reading: Reading, splits: list[str], data: QueryDict | None, *, team: int) -> None:
        coders = max(1, min(team, reading.corpus.coders_per_sentence))
        initial = {"coders": coders, "seed": secrets.randbelow(1_000_000)}
        super().__init__(data, initial=initial)
        self.fields["split"].widget.choices = [
            *((each, SPLIT_NAMES[each]) for each in splits),
            (ALL, _("all")),
        ]
        if not splits:
            del self.fields["split"]
        if "stratified_by" in self.fields:
            self.fields["stratified_by"].widget.choices = stratifiers(reading)

    @property
    def design_fields(self) -> list[forms.BoundField]:
        return [field for field in self if field.name not in self.shown_apart]

    @property
    def design(self) -> Design:
        given = {field.name: self.cleaned_data.get(field.name, "") for field in fields(Design)}
        return Design(**{name: value for name, value in given.items() if value != ""})


class DrawFromAllForm(DrawForm):
    """Its first button fills in the size for a wanted precision, and draws nothing."""

    margin = forms.FloatField(
        label=_("Wanted precision, in ± percentage points"),
        required=False,
        min_value=0.1,
        max_value=50,
        initial=5,
    )
    stratified_by = allocation = None  # type: ignore[assignment]
    shown_apart = ("split", "margin", "text")

    def __init__(self, reading: Reading, splits: list[str], data: QueryDict | None, *, team: int) -> None:
        super().__init__(reading, splits, data, team=team)
        self.reading = reading
        if plan := self.plan if data is None or "plan" in data else {}:
            self.initial["size"] = min(plan["alone"], LARGEST_SAMPLE)
            if data:
                self.data = {**data.dict(), "size": self.initial["size"]}
                self.full_clean()

    @property
    def design(self) -> Design:
        return replace(super().design, from_all=True, question=self.reading.question.name)

    @property
    def plan(self) -> dict[str, Any]:
        """How many sentences the wanted precision needs. Empty if it cannot be read."""
        self.is_valid()
        values = self.cleaned_data if self.is_bound else {"margin": self["margin"].initial}
        split, margin = values.get("split") or ALL, values.get("margin")
        frame = sum(tally.sentences for tally in in_split(drawable(self.reading, from_all=True), split))
        if not (margin and frame):
            return {}
        return {
            "margin": margin,
            "frame": frame,
            "alone": sample_needed(margin / 100, frame),
            "helped": sample_needed(margin / 100, frame, error_rate=0.1),
            "most": LARGEST_SAMPLE,
        }


class CloseForm(forms.Form):
    text = _reason(_("Why stop before all are settled?"), rows=2)
