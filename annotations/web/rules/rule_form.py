"""The rule editor's forms, which show a part of the draft and write what was typed back into it."""

from dataclasses import asdict
from typing import Any

from django import forms
from django.core import signing
from django.http import QueryDict
from django.utils.text import format_lazy
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from annotations.codebook.question import KINDS
from annotations.limits import MOST_LABELS, MOST_NAME_LENGTH
from annotations.refusals import Invalid
from annotations.web.rules.rule_draft import CARDS_PER_PAGE, KEEP, MERGE, Card, Draft, Sheet, reorder

SALT = "rule draft"


def _line(label: Any, **attributes: str) -> forms.CharField:
    widget = forms.TextInput(attributes)
    return forms.CharField(label=label, required=False, max_length=MOST_NAME_LENGTH, widget=widget)


def _text(label: Any, rows: int = 2, **options: Any) -> forms.CharField:
    return forms.CharField(label=label, required=False, widget=forms.Textarea({"rows": rows}), **options)


def _position() -> forms.IntegerField:
    return forms.IntegerField(label=_("Position"), required=False, min_value=1, max_value=10 * MOST_LABELS)


def _choice_of(label: Any, items: list[Any], nothing: str) -> forms.TypedChoiceField:
    choices = [("", nothing), *((str(item.number), item.name or "…") for item in items)]
    return forms.TypedChoiceField(label=label, choices=choices, coerce=int, empty_value=None, required=False)


class CardsField(forms.TypedMultipleChoiceField):
    """Ticks that were made before another question was chosen are no mistake."""

    def to_python(self, value: Any) -> list[str]:
        return [each for each in super().to_python(value) or [] if self.valid_value(each)]


class LabelForm(forms.Form):
    name = _line(_("Name"))
    group = _line(_("Group"), list="groups")
    definition = _text(_("Definition"))
    examples = _text(_("Examples, one on each line"))
    target = forms.BooleanField(label=_("Target: should be sent to review"), required=False)
    meaning_changed = forms.BooleanField(label=_("Meaning changed: recode"), required=False)
    position = _position()

    def __init__(self, *, card: Card, sheet: Sheet, **options: Any) -> None:
        super().__init__(initial=vars(card) | {"position": sheet.cards.index(card) + 1}, **options)
        self.card = card
        if card.fate != KEEP:
            self.fields.clear()
        if card.fate == MERGE:
            label = gettext("Merge %(name)s into") % {"name": card.name}
            self.fields["heir"] = _choice_of(label, sheet.kept, gettext("Choose a label"))


class BaseLabelFormSet(forms.BaseFormSet):
    """A form for each card that the draft shows."""

    def __init__(self, data: QueryDict | None, draft: Draft) -> None:
        self.cards, self.sheet = draft.shown, draft.sheet
        # The browser keeps unsent text by field name, so no two pages may share one.
        super().__init__(data, prefix=f"labels{self.sheet.number}p{draft.page}")

    def initial_form_count(self) -> int:
        return len(self.cards)

    def total_form_count(self) -> int:
        return len(self.cards)

    def get_form_kwargs(self, index: int | None) -> dict[str, Any]:
        return {"card": self.cards[index or 0], "sheet": self.sheet}


LabelFormSet: Any = forms.formset_factory(LabelForm, BaseLabelFormSet, extra=0, max_num=CARDS_PER_PAGE)


class QuestionForm(forms.Form):
    name = _line(_("Short name, for tables and files"))
    prompt = forms.CharField(label=_("Prompt: what coders are asked"), required=False)
    kind = forms.ChoiceField(label=_("Kind"), choices=[(kind, _(words)) for kind, words in KINDS.items()])
    target_name = forms.CharField(label=_("The target in words, such as “negative tone”"), required=False)
    position = _position()
    pasted = _text(
        _("Labels, one on each line"),
        rows=6,
        strip=False,
        help_text=_("Columns from a spreadsheet are read as name, definition and group."),
    )

    def __init__(self, data: QueryDict | None, draft: Draft) -> None:
        self.sheet = sheet = draft.sheet
        position = draft.sheets.index(sheet)
        initial = vars(sheet) | {"position": position + 1}
        super().__init__(data, initial=initial, prefix=f"question{sheet.number}")
        self.sheets = draft.sheets
        earlier = [
            each
            for place, each in enumerate(draft.sheets)
            if each.number == sheet.parent or (place < position and not each.is_retired)
        ]
        if earlier:
            self.fields["parent"] = _choice_of(_("Asked only after"), earlier, gettext("Always asked"))
            parent = next((each for each in earlier if str(each.number) == str(self["parent"].value())), None)
            self.fields["when"] = CardsField(
                label=format_lazy("{}: {}", parent.name if parent else "", _("the answers that call for it")),
                choices=[(str(card.number), card.name) for card in (parent.cards if parent else [])],
                coerce=int,
                required=False,
                widget=forms.CheckboxSelectMultiple({"class": "choices"}),
            )
        if sheet.is_retired:
            self.fields.clear()

    def clean(self) -> None:
        """A move may not put a question before the one that it rests on."""
        sheet, sheets = self.sheet, list(self.sheets)
        reorder(sheets, {sheet.number: self.cleaned_data.get("position")})
        if sheets == self.sheets:
            return
        place = sheets.index(sheet)
        if any(each.parent == sheet.number and not each.is_retired for each in sheets[:place]) or any(
            each.number == self.cleaned_data.get("parent") for each in sheets[place:]
        ):
            self.add_error("position", gettext("A question comes after the one that it rests on."))

    def clean_pasted(self) -> list[dict[str, str]]:
        """Without the labels that the question has already."""
        known, labels = {card.name.casefold() for card in self.sheet.kept}, []
        for line in self.cleaned_data["pasted"].splitlines():
            label = dict(zip(("name", "definition", "group"), map(str.strip, line.split("\t")), strict=False))
            if len(label["name"]) > MOST_NAME_LENGTH:
                message = gettext("The name of a label or group has at most %(limit)s characters.")
                raise forms.ValidationError(message % {"limit": MOST_NAME_LENGTH})
            if line.strip() and label["name"].casefold() not in known:
                known.add(label["name"].casefold())
                labels.append(label)
        if labels and len(known) > MOST_LABELS:
            message = gettext("A coding rule has at most %(limit)s labels.")
            raise forms.ValidationError(message % {"limit": MOST_LABELS})
        return labels


class InstructionsForm(forms.Form):
    instructions = _text(_("Instructions for coders"), rows=4)


def packed(draft: Draft) -> str:
    """Compressed, so that the largest rule fits one request; signed, so that it needs no second check."""
    return signing.dumps(asdict(draft), salt=SALT, compress=True)


def unpacked(text: str) -> Draft:
    try:
        return Draft.from_json(signing.loads(text, salt=SALT))
    except signing.BadSignature:
        raise Invalid(gettext("This draft cannot be read. Start again from the rule in force.")) from None


class Editor:
    """The forms of one page of a draft."""

    def __init__(self, draft: Draft, data: QueryDict | None = None) -> None:
        self.draft = draft
        self.general = InstructionsForm(data, initial=vars(draft))
        self.question = QuestionForm(data, draft)
        self.labels = LabelFormSet(data, draft)

    @property
    def _label_forms(self) -> list[LabelForm]:
        return [] if self.draft.sheet.is_retired else list(self.labels)

    def is_valid(self) -> bool:
        return not [form for form in (self.general, self.question, *self._label_forms) if form.errors]

    def save(self) -> None:
        draft, sheet, label_forms = self.draft, self.draft.sheet, self._label_forms
        vars(draft).update(self.general.cleaned_data)
        for item, form in [(sheet, self.question), *((form.card, form) for form in label_forms)]:
            vars(item).update(
                {name: value for name, value in form.cleaned_data.items() if name in vars(item)}
            )
        reorder(sheet.cards, {form.card.number: form.cleaned_data.get("position") for form in label_forms})
        draft.opened = sheet.number
        reorder(draft.sheets, {sheet.number: self.question.cleaned_data.get("position")})
        if pasted := self.question.cleaned_data.get("pasted"):
            sheet.cards = [card for card in sheet.cards if not card.is_blank]
            for label in pasted:
                draft.add_card(sheet, **label)

    def mark_gaps(self) -> None:
        """After `save`: what may wait while the draft is written, but not when it is previewed."""
        sheet = self.draft.sheet
        if sheet not in self.draft.asked:
            return
        if (
            not sheet.name
            or sum(each.name.casefold() == sheet.name.casefold() for each in self.draft.asked) > 1
        ):
            self.question.add_error("name", gettext("Give it a name of its own."))
        if sheet.parent and not sheet.when and "when" in self.question.fields:
            self.question.add_error("when", gettext("Tick at least one."))
        kept = sheet.kept
        names = [card.name.casefold() for card in kept]
        for form in self._label_forms:
            card = form.card
            if card in kept and (not card.name or names.count(card.name.casefold()) > 1):
                form.add_error("name", gettext("Give it a name of its own."))
            if card.fate == MERGE and card.heir not in {each.number for each in kept}:
                form.add_error("heir", gettext("Choose a label"))

    def focus_on(self, item: Card | Sheet | None) -> None:
        owners = [(self.draft.sheet, self.question), *((form.card, form) for form in self._label_forms)]
        for owner, form in owners:
            if owner is item and form.fields:
                next(iter(form.fields.values())).widget.attrs["autofocus"] = True
