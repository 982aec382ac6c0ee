"""The admin's corrections to how an uploaded file's columns are read."""

from dataclasses import replace
from typing import Any, NamedTuple

from django import forms
from django.http import QueryDict
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from annotations import limits
from annotations.actions.importing.upload_preview import UploadPreview
from annotations.formats.sources.columns import column_key
from annotations.formats.sources.mapping import ColumnMapping, QuestionColumns
from annotations.formats.sources.question_columns import like_another, name_for

SENTENCE_ROLES = {
    "text": _("The text"),
    "id": _("The sentence’s id"),
    "context": _("Context for coders"),
    "coder": _("Who coded this row"),
    "document": _("The document"),
    "split": _("The split"),
    "keep": _("Keep as an attribute"),
}
ANSWER_ROLES = {
    "coders": _("One coder’s labels"),
    "reference": _("The reference label"),
    "label": _("This row’s label"),
    "ticks": _("One label, as 0 or 1"),
}
# It stands for an answer role under a question named after the column, so one question needs no names.
ANOTHER = "another"
ROLES = {"": _("Leave out"), **SENTENCE_ROLES, **ANSWER_ROLES, ANOTHER: _("Another question’s answers")}
ROLES_OF_SEVERAL = ("coders", "keep", "context", "ticks")
# Another tool's export says itself who gave which answer.
ROLES_IN_TABLES_ONLY = ("coders", "coder", "label", "ticks", ANOTHER)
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


class Column(NamedTuple):
    name: str
    role: forms.BoundField | None
    question: forms.BoundField | None
    cells: list[str]


def _as_list(chosen: str | list[str] | None) -> list[str]:
    return [chosen] if chosen and isinstance(chosen, str) else list(chosen or [])


class ColumnsForm(forms.Form):
    """How the file is read. Only the fields that apply to this file are there."""

    mapping: ColumnMapping  # once it is valid

    def __init__(self, shown: UploadPreview, data: QueryDict | None = None) -> None:
        super().__init__(data, initial={**shown.mapping, "missing": ", ".join(shown.mapping["missing"])})
        self.shown, self.previewed = shown, ColumnMapping.from_json(shown.mapping)
        self.roles = {
            role: name
            for role, name in ROLES.items()
            if shown.source != "prigovor" and (shown.source == "table" or role not in ROLES_IN_TABLES_ONLY)
        }
        names = [*shown.corpus_questions, *(each.question for each in self.previewed.questions)]
        self.question_names = list(dict.fromkeys(filter(None, names)))
        self.names_questions = shown.source == "table" and len(self.question_names) > 1
        if self.roles:
            self._add_columns()
        self.fields.update(self._options())

    def _add_columns(self) -> None:
        parts: list[tuple[QuestionColumns, str, str]] = [
            (self.previewed, role, "") for role in SENTENCE_ROLES
        ]
        parts += [(each, role, each.question) for each in self.previewed.questions for role in ANSWER_ROLES]
        holds = {
            column_key(name): (role, question)
            for owner, role, question in parts
            for name in _as_list(getattr(owner, role))
            if role in self.roles
        }
        for position, name in enumerate(self.shown.header):
            role, question = holds.get(column_key(name), ("", ""))
            self.fields[f"column-{position}"] = forms.ChoiceField(
                choices=list(self.roles.items()), required=False, initial=role
            )
            if self.names_questions:
                described = gettext("Question that %(column)s answers") % {"column": name}
                self.fields[f"question-{position}"] = forms.CharField(
                    required=False,
                    initial=question,
                    max_length=limits.MOST_NAME_LENGTH,
                    widget=forms.TextInput({"list": "question-names", "aria-label": described}),
                )

    def _options(self) -> dict[str, forms.Field]:
        shown, options = self.shown, dict[str, forms.Field]()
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
        if shown.source != "prigovor" and self._may_be_one_coders():
            label = _("Each file or sheet holds one coder’s labels, and is named after that coder")
            options["coder_per_file"] = forms.BooleanField(label=label, required=False)
        if self.previewed.document and not self.previewed.split:
            label = _("Split by document: about a fifth to validation, the rest to train")
            options["make_split"] = forms.BooleanField(label=label, required=False)
        return options

    def _may_be_one_coders(self) -> bool:
        mapping = self.previewed
        names_coders = mapping.coder or any(each.coders for each in mapping.questions)
        return bool(mapping.coder_per_file or not (names_coders or len(self.shown.header) < 2))

    def switches(self) -> list[forms.BoundField]:
        return [self[name] for name in ("coder_per_file", "make_split") if name in self.fields]

    def columns(self) -> list[Column]:
        return [
            Column(
                name,
                self[f"column-{position}"] if self.roles else None,
                self[f"question-{position}"] if self.names_questions else None,
                [row[position] for row in self.shown.rows],
            )
            for position, name in enumerate(self.shown.header)
        ]

    def options(self) -> list[forms.BoundField]:
        return [self[name] for name in ("missing", "sheet", "encoding") if name in self.fields]

    def clean(self) -> None:
        if self.errors:
            return
        values = self.cleaned_data
        common: dict[str, Any] = {
            "encoding": values.get("encoding") or None,
            "sheet": values.get("sheet", self.previewed.sheet if self.shown.header else ""),
            "missing": [value.strip() for value in values.get("missing", "").split(",") if value.strip()],
        }
        common["coder_per_file"] = self.previewed.coder_per_file
        if values.get("coder_per_file", False) != bool(self.previewed.coder_per_file):
            common |= {"coder_per_file": values["coder_per_file"], "sheet": ""}
        # Without a header, the columns are left open.
        self.mapping = replace(self.previewed if self.shown.header else ColumnMapping(), **common)
        if self.shown.header and self.roles:
            self.mapping = self._with_columns(self.mapping)

    def _with_columns(self, mapping: ColumnMapping) -> ColumnMapping:
        roles = {at: self.cleaned_data[f"column-{at}"] for at in range(len(self.shown.header))}
        by_question = self._by_question(roles)
        parts = self._parts(SENTENCE_ROLES, roles)
        first, *others = [
            {"question": name, **self._parts(ANSWER_ROLES, its_roles)}
            for name, its_roles in by_question.items()
        ]
        if self.shown.source == "table":
            parts["others"] = [QuestionColumns(**each) for each in others]
        splits = self.cleaned_data.get("make_split") and parts["document"] and not parts["split"]
        return replace(mapping, **parts, **first, make_split=bool(splits))

    def _by_question(self, roles: dict[int, str]) -> dict[str, dict[int, str]]:
        """The roles of each question's columns, by position. Questions come in their columns' order."""
        header, first = self.shown.header, self.previewed.question
        found: dict[str, dict[int, str]] = {}
        own_names = self._own_names(roles)
        spellings = {name.casefold(): name for name in self.question_names}
        for at, chosen in roles.items():
            role, name = chosen, self.cleaned_data.get(f"question-{at}") or own_names.get(at)
            if chosen == ANOTHER:
                role, name = self._as_own_question(header[at], roles)
            if role in ANSWER_ROLES:
                name = spellings.setdefault(name.casefold(), name) if name else first
                found.setdefault(name, {})[at] = role
        if "" in found and len(found) > 1:
            unnamed = found.pop("")
            others = [header[at] for its_roles in found.values() for at in its_roles]
            own_name = name_for([header[at] for at in unnamed], others)
            name = next(iter(self.shown.corpus_questions), own_name)
            found.setdefault(name, {}).update(unnamed)
        order = [each.question for each in self.previewed.questions]
        if set(order) != set(found):
            order = sorted(found, key=lambda name: min(found[name]))
        return {name: found[name] for name in order} or {first: {}}

    def _own_names(self, roles: dict[int, str]) -> dict[int, str]:
        """A row's label and 0/1 columns cannot answer one question, so each is named after its columns."""
        header = self.shown.header
        labels, ticks = ([at for at in roles if roles[at] == role] for role in ("label", "ticks"))
        if not (labels and ticks):
            return {}
        shared = name_for([header[at] for at in ticks], [header[at] for at in labels])
        return {at: header[at] for at in labels} | dict.fromkeys(ticks, shared)

    def _as_own_question(self, column: str, roles: dict[int, str]) -> tuple[str, str]:
        """The likely role of a column, and its question's name."""
        answers = {
            self.shown.header[at]: role for at, role in roles.items() if role in ("coders", "reference")
        }
        alike = like_another(column, answers) if "coders" in answers.values() else None
        return alike or ("label" if "coder" in roles.values() else "reference", column)

    def renamed(self) -> dict[str, str]:
        """By the name that a question was shown with, the name that its columns have been given."""
        now = {column: each.question for each in self.mapping.questions for column in each.answer_columns()}
        return {
            name: new
            for name, each in zip(self.shown.uses, self.previewed.questions, strict=False)
            for column in each.answer_columns()[:1]
            if (new := now.get(column)) and name not in now.values()
        }

    def _parts(self, wanted: dict[str, Any], roles: dict[int, str]) -> dict[str, Any]:
        return {role: self._chosen(role, roles) for role in wanted if role in self.roles}

    def _chosen(self, role: str, roles: dict[int, str]) -> str | list[str]:
        names = {at: self.shown.header[at] for at in roles if roles[at] == role}
        if role in ROLES_OF_SEVERAL:
            return list(names.values())
        if len(names) > 1:
            message = gettext("Only one column can be “%(role)s”, but these are: %(columns)s.")
            self.add_error(
                f"column-{max(names)}", message % {"role": ROLES[role], "columns": ", ".join(names.values())}
            )
        return next(iter(names.values()), "")
