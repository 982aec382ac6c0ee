"""The admin's corrections to what was proposed for an uploaded file."""

from dataclasses import replace
from typing import Any

from django import forms
from django.http import QueryDict
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from annotations import limits
from annotations.actions.importing.upload_preview import UploadPreview
from annotations.codebook.question import ONE, SCALE, Label, Question
from annotations.formats.sources.columns import column_key
from annotations.formats.sources.first_rule import RuleChoices
from annotations.formats.sources.label_names import label_key
from annotations.formats.sources.mapping import ColumnMapping
from annotations.queries.importing.namesakes import name_apart
from annotations.refusals import Invalid

ROLES = {
    "": _("Leave out"),
    "text": _("The text"),
    "id": _("The sentence’s id"),
    "coders": _("One coder’s labels"),
    "reference": _("The reference label"),
    "coder": _("Who coded this row"),
    "label": _("This row’s label"),
    "document": _("The document"),
    "split": _("The split"),
    "keep": _("Keep as an attribute"),
}
ROLES_OF_SEVERAL = ("coders", "keep")
# Another tool's export says itself who gave which label.
ROLES_IN_TABLES_ONLY = ("coders", "coder", "label")
ENCODINGS = (
    "utf-8",
    "windows-1250",
    "windows-1251",
    "windows-1252",
    "iso-8859-2",
    "cp852",
    "mac-roman",
    "utf-16",
)


def _as_given(mapping: dict[str, Any], part: str) -> list[str]:
    chosen = mapping[part] or []
    return [chosen] if isinstance(chosen, str) else chosen


class ColumnsForm(forms.Form):
    """How the file is read. Only the fields that apply to this file are there."""

    def __init__(self, shown: UploadPreview, data: QueryDict | None = None) -> None:
        super().__init__(data, initial={**shown.mapping, "missing": ", ".join(shown.mapping["missing"])})
        self.shown, self.previewed = shown, ColumnMapping.from_json(shown.mapping)
        self.roles = {
            role: name
            for role, name in ROLES.items()
            if shown.source != "prigovor" and (shown.source == "table" or role not in ROLES_IN_TABLES_ONLY)
        }
        role_of = {
            column_key(name): role for role in self.roles if role for name in _as_given(shown.mapping, role)
        }
        for position, name in enumerate(shown.header if self.roles else []):
            self.fields[f"column-{position}"] = forms.ChoiceField(
                choices=list(self.roles.items()), required=False, initial=role_of.get(column_key(name), "")
            )
        self.fields.update(self._options())

    def _options(self) -> dict[str, forms.Field]:
        shown, options = self.shown, dict[str, forms.Field]()
        if shown.source == "label_studio":
            options["label"] = forms.CharField(
                label=_("Question, if the project has several"), required=False
            )
        if self.roles:
            options["missing"] = forms.CharField(
                label=_("Values that mean “no label”"),
                required=False,
                widget=forms.TextInput(attrs={"placeholder": _("such as x, NA")}),
            )
        if len(shown.sheets) > 1:
            options["sheet"] = forms.ChoiceField(
                label=_("Sheet"), choices=[(name, name) for name in shown.sheets]
            )
        if not shown.sheets:
            detected = "" if self.previewed.encoding else shown.encoding
            automatic = (
                gettext("%(encoding)s (found)") % {"encoding": detected} if detected else _("Detect it")
            )
            choices = [("", automatic), *((name, name) for name in ENCODINGS)]
            options["encoding"] = forms.ChoiceField(label=_("Encoding"), choices=choices, required=False)
        if self.previewed.document and not self.previewed.split:
            label = _("Split by document: about a fifth to validation, the rest to train")
            options["make_split"] = forms.BooleanField(label=label, required=False)
        return options

    def columns(self) -> list[tuple[str, forms.BoundField | None, list[str]]]:
        return [
            (
                name,
                self[f"column-{position}"] if self.roles else None,
                [row[position] for row in self.shown.rows],
            )
            for position, name in enumerate(self.shown.header)
        ]

    def options(self) -> list[forms.BoundField]:
        return [self[name] for name in ("label", "missing", "sheet", "encoding") if name in self.fields]

    def mapping(self) -> ColumnMapping:
        """Without a header, the columns are left open."""
        if not self.is_valid():
            raise Invalid(gettext("Some choices do not fit this file. Check them and send again."))
        values, previewed = self.cleaned_data, self.previewed
        common: dict[str, Any] = {
            "encoding": values.get("encoding") or None,
            "sheet": values.get("sheet", previewed.sheet if self.shown.header else ""),
            "missing": [value.strip() for value in values.get("missing", "").split(",") if value.strip()],
        }
        if self.shown.source == "label_studio":
            common["label"] = values["label"]
        if not self.shown.header:
            return ColumnMapping(**common)
        mapping = replace(previewed, **common, **{role: self._chosen(role) for role in self.roles if role})
        return replace(
            mapping, make_split=bool(values.get("make_split") and mapping.document and not mapping.split)
        )

    def _chosen(self, role: str) -> Any:
        header = enumerate(self.shown.header)
        names = [name for position, name in header if self.cleaned_data[f"column-{position}"] == role]
        if role in ROLES_OF_SEVERAL:
            return names
        if len(names) > 1:
            raise Invalid(
                gettext("Only one column can be “%(role)s”, but these are: %(columns)s.")
                % {"role": ROLES[role], "columns": ", ".join(names)}
            )
        return names[0] if names else ""


class PeopleForm(forms.Form):
    """Who the coders are that are named like an account."""

    def __init__(self, shown: UploadPreview, data: QueryDict | None = None) -> None:
        super().__init__(data, use_required_attribute=False)
        self.previewed = {coder: bool(same) for coder, _account, same in shown.namesakes}
        for position, (coder, account, same) in enumerate(shown.namesakes):
            names = {"coder": coder, "account": account, "apart": name_apart(account)}
            self.fields[f"person-{position}"] = forms.ChoiceField(
                label=gettext("Is the file’s coder “%(coder)s” the person with the account “%(account)s”?")
                % names,
                choices=[
                    ("same", gettext("Yes, the same person")),
                    ("other", gettext("No, store the labels under “%(apart)s”") % names),
                ],
                initial={True: "same", False: "other", None: None}[same],
                required=False,
                widget=forms.RadioSelect(attrs={"class": "choices"}),
            )

    def answers(self) -> dict[str, bool]:
        self.is_valid()
        given = zip(self.previewed, map(self.cleaned_data.get, self.fields), strict=True)
        return {coder: answer == "same" for coder, answer in given if answer}

    def require_answers(self) -> None:
        for name in self.fields:
            if not self.cleaned_data.get(name):
                self.add_error(name, gettext("Choose one."))
        if self.errors:
            raise Invalid(gettext("Say who the coders are that are named like an account."))


class LabelsForm(forms.Form):
    """A new corpus's labels. `earlier` is what was chosen before the file was last read."""

    is_scale = forms.BooleanField(label=_("The labels are a scale, in this order"), required=False)
    more = forms.CharField(
        label=_("More labels, one on each line"), required=False, widget=forms.Textarea(attrs={"rows": 2})
    )

    def __init__(self, shown: UploadPreview, earlier: dict[str, Any], data: QueryDict | None = None) -> None:
        super().__init__(data)
        choices = RuleChoices(**earlier.get("rule", {}))
        self.uses = {name: uses for name, _group, uses in shown.labels}
        groups = {name: group for name, group, _uses in shown.labels} | choices.groups
        self.added = _not_among(earlier.get("added", []), list(self.uses))
        present = [*self.uses, *self.added]
        self.names = list(dict.fromkeys([*(name for name in choices.labels if name in present), *present]))
        target = [name for name in choices.target if name in present] or shown.target
        for position, name in enumerate(self.names):
            group = groups.get(name, name)
            self.fields[f"place-{position}"] = forms.IntegerField(initial=position + 1)
            self.fields[f"target-{position}"] = forms.BooleanField(required=False, initial=name in target)
            self.fields[f"group-{position}"] = forms.CharField(
                required=False, max_length=limits.MOST_NAME_LENGTH, initial="" if group == name else group
            )
        self.initial["is_scale"] = choices.kind == SCALE if choices.kind else shown.is_scale
        self.initial["more"] = "\n".join(self.added)

    def rows(self) -> list[tuple[Any, ...]]:
        return [
            (
                name,
                self.uses.get(name, 0),
                *(self[f"{part}-{position}"] for part in ("target", "group", "place")),
            )
            for position, name in enumerate(self.names)
        ]

    def choices(self) -> tuple[RuleChoices, list[str]]:
        """Also the labels that were typed in."""
        if not self.is_valid():
            raise Invalid(gettext("Give each label a whole number for its place."))
        added = _not_among(self.cleaned_data["more"].splitlines(), list(self.uses))
        if any(len(name) > limits.MOST_NAME_LENGTH for name in added):
            raise Invalid(gettext(limits.NAME_TOO_LONG) % {"limit": limits.MOST_NAME_LENGTH})
        if len(added) + len(self.uses) > limits.MOST_LABELS:
            raise Invalid(gettext(limits.TOO_MANY_LABELS) % {"limit": limits.MOST_LABELS})

        def chosen(part: str, name: str) -> Any:
            return self.cleaned_data[f"{part}-{self.names.index(name)}"]

        kept = [name for name in self.names if name in self.uses or name in added]
        kept.sort(key=lambda name: chosen("place", name))
        groups = {name: chosen("group", name) or name for name in kept}
        target = [name for name in kept if chosen("target", name)]
        kind = SCALE if self.cleaned_data["is_scale"] else ONE
        return RuleChoices([*kept, *_not_among(added, kept)], groups, target, kind=kind), added


def _not_among(names: list[str], known: list[str]) -> list[str]:
    taken = {"", *map(label_key, known)}
    return list({label_key(name): name.strip() for name in names if label_key(name) not in taken}.values())


def require_whole_rule(choices: RuleChoices) -> None:
    labels = tuple(Label(name, name, name) for name in choices.labels)
    for problem in Question(labels, tuple(choices.target)).problems():
        raise Invalid(problem.describe(gettext))
