"""The form field for an answer to one question, and the keys that choose its labels."""

from typing import Any

from django import forms
from django.template.loader import render_to_string
from django.utils.safestring import SafeString
from django.utils.translation import gettext_lazy as _

from annotations.codebook.question import NONE_OF_THESE_NAME, Label, Question, names_in, written_answer

DIGITS = "1234567890"


def keys_for(names: list[str], keys: str = DIGITS) -> list[str]:
    """A label that is a digit gets that key. The others get what is left, while it lasts."""
    free = (key for key in keys if key not in names)
    return [name if name in set(DIGITS) else next(free, "") for name in names]


class LabelChoices(forms.Widget):
    use_fieldset = True

    def __init__(self, question: Question, current: Label | None) -> None:
        super().__init__()
        self.question, self.current = question, current

    def value_from_datadict(self, data: Any, files: Any, name: str) -> str:
        if not self.question.takes_several:
            return data.get(name, "")
        ticked = forms.CheckboxSelectMultiple().value_from_datadict(data, files, name)
        return written_answer(ticked) if ticked else ""

    def render(self, name: str, value: Any, attrs: Any = None, renderer: Any = None) -> SafeString:
        context = {"asked": self.question, "field_name": name, "chosen": value, "except": self.current}
        return render_to_string("parts/label_choices.html", context)


class AnswerField(forms.CharField):
    """Gives the answer as actions take it: "a", "a | b" or "none of these". `current` is not on offer.

    An unknown name is left to the action, which can tell that the rule has changed meanwhile.
    """

    default_error_messages = {
        "required": _("Choose the label."),
        "contradictory": _("Tick either labels or “none of these”."),
    }

    def __init__(self, question: Question, *, current: Label | None = None, **options: Any) -> None:
        super().__init__(widget=LabelChoices(question, current), **options)
        self.question = question
        if question.takes_several:
            self.error_messages["required"] = self.error_messages["contradictory"]

    def validate(self, value: str) -> None:
        super().validate(value)
        if self.question.takes_several and NONE_OF_THESE_NAME in names_in(value):
            raise forms.ValidationError(self.error_messages["contradictory"], code="contradictory")
