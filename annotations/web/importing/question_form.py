"""What the admin says of each question that an uploaded file adds."""

import re
from dataclasses import replace
from typing import Any

from django import forms
from django.http import QueryDict
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from annotations import limits
from annotations.actions.importing.upload_preview import UploadPreview
from annotations.codebook.question import KEY_SEPARATOR, KINDS, Label, Question
from annotations.formats.sources.first_rule import RuleChoices
from annotations.formats.sources.label_names import label_key


def _not_among(names: list[str], known: list[str]) -> list[str]:
    taken = {"", *map(label_key, known)}
    return list({label_key(name): name.strip() for name in names if label_key(name) not in taken}.values())


class QuestionForm(forms.Form):
    """Starts from what was chosen before the file was last read, and else from what the file suggests."""

    kind = forms.ChoiceField(label=_("Kind"), choices=[(kind, _(name)) for kind, name in KINDS.items()])
    more = forms.CharField(
        label=_("More labels, one on each line"), required=False, widget=forms.Textarea(attrs={"rows": 2})
    )
    choices: RuleChoices  # once it is valid

    def __init__(
        self, shown: UploadPreview, question: Question, options: dict[str, Any], data: QueryDict | None = None
    ) -> None:
        position = list(shown.uses).index(question.name)
        super().__init__(data, prefix=f"q{position}" if position else None)
        self.question, self.uses = question, shown.uses[question.name]
        self.is_final = bool(data and "import" in data)
        self.found = [label.name for label in question.labels]
        earlier = options.get("questions", {}).get(question.name, {})
        chosen = RuleChoices.from_json(earlier.get("choices", {}))
        self.added = _not_among(earlier.get("added", []), self.found)
        self.initial = {"kind": chosen.kind or question.kind, "more": "\n".join(self.added)}
        self.has_chosen_kind = bool(chosen.kind)  # otherwise it follows the columns
        if not self.found:
            self.fields["more"].label = gettext("Labels, one on each line")
        self._add_labels(chosen)
        self._add_condition(shown, chosen)

    def _add_labels(self, chosen: RuleChoices) -> None:
        present = [*self.found, *self.added]
        kept = [name for name in chosen.labels if name in present]
        self.names = list(dict.fromkeys([*kept, *present]))
        groups = {label.name: label.group for label in self.question.labels} | chosen.groups
        target = (chosen.target or []) if kept else list(map(self.question.name_of, self.question.target))
        for position, name in enumerate(self.names):
            group = groups.get(name, name)
            self.fields[f"place-{position}"] = forms.IntegerField(initial=position + 1)
            self.fields[f"target-{position}"] = forms.BooleanField(required=False, initial=name in target)
            self.fields[f"group-{position}"] = forms.CharField(
                required=False, max_length=limits.MOST_NAME_LENGTH, initial="" if group == name else group
            )

    def _add_condition(self, shown: UploadPreview, chosen: RuleChoices) -> None:
        asked = shown.codebook.questions
        earlier = asked[: asked.index(self.question)]
        if not earlier or shown.source == "prigovor":  # an export says itself who was not asked
            return

        def value(question: str, label: str) -> str:
            return f"{question}{KEY_SEPARATOR}{label}"

        self.fields["when"] = forms.MultipleChoiceField(
            label=_("Ask it only after one of these answers"),
            choices=[
                (each.name, [(value(each.name, x.name), x.name) for x in each.labels]) for each in earlier
            ],
            initial=[value(chosen.parent, label) for label in chosen.when],
            required=False,
            widget=forms.CheckboxSelectMultiple,
        )

    def rows(self) -> list[tuple[Any, ...]]:
        return [
            (
                name,
                self.uses.get(name, 0),
                *(self[f"{part}-{position}"] for part in ("target", "group", "place")),
            )
            for position, name in enumerate(self.names)
        ]

    def clean_more(self) -> list[str]:
        typed = self.cleaned_data["more"].splitlines()
        if len(typed) == 1 and not self.found:  # one label makes no question, so this is a list
            typed = re.split("[,;]", typed[0])
        added = _not_among(typed, self.found)
        if any(len(name) > limits.MOST_NAME_LENGTH for name in added):
            raise forms.ValidationError(gettext(limits.NAME_TOO_LONG) % {"limit": limits.MOST_NAME_LENGTH})
        if len(added) + len(self.found) > limits.MOST_LABELS:
            raise forms.ValidationError(gettext(limits.TOO_MANY_LABELS) % {"limit": limits.MOST_LABELS})
        return added

    def clean_when(self) -> list[str]:
        if len({value.split(KEY_SEPARATOR)[0] for value in self.cleaned_data["when"]}) > 1:
            raise forms.ValidationError(gettext("Tick the answers of one question only."))
        return self.cleaned_data["when"]

    def clean(self) -> None:
        if self.errors:
            return
        values, added = self.cleaned_data, self.cleaned_data["more"]
        place, group, target = (
            {name: values[f"{part}-{at}"] for at, name in enumerate(self.names)}
            for part in ("place", "group", "target")
        )
        kept = sorted(
            (name for name in self.names if name in self.found or name in added), key=place.__getitem__
        )
        condition = [value.split(KEY_SEPARATOR) for value in values.get("when", [])]
        self.choices = RuleChoices(
            labels=[*kept, *_not_among(added, kept)],
            groups={name: group[name] or name for name in kept},
            target=[name for name in kept if target[name]],
            kind=values["kind"] if self.has_chosen_kind or "kind" in self.changed_data else "",
            parent=condition[0][0] if condition else "",
            when=[each[1] for each in condition],
        )
        if self.is_final and self.is_as_shown:
            labels = tuple(Label(name, name, name) for name in self.choices.labels)
            for problem in replace(self.question, labels=labels, target=()).problems():
                self.add_error("more", problem.describe(gettext))

    @property
    def is_as_shown(self) -> bool:
        """False after a change that bears on how the file's cells are read."""
        values = self.cleaned_data
        is_split_alike = (
            replace(self.question, kind=values["kind"]).takes_several == self.question.takes_several
        )
        return is_split_alike and values["more"] == self.added and "when" not in self.changed_data
