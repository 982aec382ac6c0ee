"""The forms that make a round and hand its work over."""

import secrets
from typing import Any

from django import forms
from django.http import QueryDict
from django.utils.translation import gettext_lazy as _

from annotations.models import Corpus
from annotations.permissions import Actor
from annotations.queries.accounts.work import chosen_coders
from annotations.queries.rounds.plans import HIGHEST_SEED, LONGEST_NAME, Plan, coders_of
from annotations.queries.rounds.work import rounds_of


def _choices(names: list[str]) -> list[tuple[str, str]]:
    return [(name, name) for name in names]


class RoundForm(forms.Form):
    name = forms.CharField(label=_("Name"), max_length=LONGEST_NAME)
    coders = forms.MultipleChoiceField(label=_("Coders"), widget=forms.CheckboxSelectMultiple)
    size = forms.IntegerField(
        label=_("Size of a random sample"),
        min_value=1,
        required=False,
        help_text=_("Leave it empty to take all."),
    )
    # Whole, so that a share such as 0.2 is not taken for a fifth of one percent.
    overlap = forms.IntegerField(
        label=_("Coded more than once, in percent"),
        min_value=0,
        max_value=100,
        initial=20,
        help_text=_("Each of the others goes to one coder, whose label becomes its reference."),
    )
    gold = forms.IntegerField(
        label=_("Gold sentences"),
        min_value=0,
        required=False,
        help_text=_(
            "So many sentences that have a reference are mixed, unannounced, into each coder’s work."
        ),
    )
    gate = forms.TypedChoiceField(
        label=_("Training to pass first"), coerce=int, empty_value=None, required=False
    )
    pass_mark = forms.IntegerField(
        label=_("Pass mark, in percent"),
        min_value=0,
        max_value=100,
        required=False,
        help_text=_("With one, other rounds can wait until a coder has passed."),
    )
    due = forms.DateField(label=_("Due date"), required=False, widget=forms.DateInput({"type": "date"}))
    seed = forms.IntegerField(label=_("Seed"), min_value=0, max_value=HIGHEST_SEED)

    def __init__(self, actor: Actor, data: QueryDict | None, *, training: bool) -> None:
        corpus = actor.corpus
        coders = chosen_coders(corpus)
        # An admin who has coded the examples cannot train on them, and a team can do without them.
        if len(others := coders - {actor.name}) >= (1 if training else 2):
            coders = others
        super().__init__(data, initial={"coders": [*coders], "seed": secrets.randbelow(1_000_000)})
        self.training = training
        fields: dict[str, Any] = self.fields
        gates = list(rounds_of(corpus).filter(pass_mark__isnull=False).values_list("number", "name"))
        fields["coders"].choices, fields["gate"].choices = (
            _choices(coders_of(corpus)),
            [("", _("none")), *gates],
        )
        for name in ("overlap", "gold") if training else ("pass_mark",):
            del fields[name]
        if training or not gates:
            del fields["gate"]

    def plan(self, among: tuple[int, ...] | None) -> Plan:
        given = self.cleaned_data
        converted = {
            "coders": tuple(given["coders"]),
            "overlap": given.get("overlap", 0) / 100,
            "gold": given.get("gold") or 0,
        }
        return Plan(**given | converted, among=among, training=self.training)


class HandOverForm(forms.Form):
    giver = forms.ChoiceField(label=_("Unfinished work of"))
    taker = forms.ChoiceField(label=_("Goes to"))

    def __init__(self, corpus: Corpus, data: QueryDict | None, givers: list[str]) -> None:
        super().__init__(data)
        fields: dict[str, Any] = self.fields
        fields["giver"].choices = _choices(givers)
        fields["taker"].choices = _choices(["", *coders_of(corpus)])
