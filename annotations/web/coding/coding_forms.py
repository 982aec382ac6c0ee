"""What the coding page sends: a step, and with it the answers to the questions that were asked."""

from collections.abc import Collection, Iterator
from typing import Any, TypeVar

from django import forms
from django.http import QueryDict

from annotations.codebook.codebook import Codebook
from annotations.codebook.question import Question
from annotations.refusals import Invalid
from annotations.web.answers import AnswerField

Form = TypeVar("Form", bound=forms.Form)


def accepted(form: Form) -> Form:
    """The script has no fields to put errors beside, so the first is also a refusal."""
    for errors in form.errors.values():
        raise Invalid(str(errors[0]))
    return form


def field_name(codebook: Codebook, question: Question) -> str:
    return f"answer-{question.key}" if codebook.has_several else "label"


class StepForm(forms.Form):
    """Without a step, the sentence is labelled."""

    step = forms.ChoiceField(choices=[(s, s) for s in ("start", "skip", "unskip", "undo")], required=False)
    sentence = forms.IntegerField(min_value=0, max_value=10**17, required=False)
    text = forms.CharField(required=False, strip=False)


class AnswersForm(forms.Form):
    """Has a field for every question, since the script shows other sentences in the same form.

    `asked` are the keys of those that this sentence needs; without any, it needs all.
    """

    def __init__(self, codebook: Codebook, data: QueryDict | None, asked: Collection[object]) -> None:
        super().__init__(data)
        self.codebook = codebook
        keys = set(map(str, asked))
        self.asked = [each for each in codebook.questions if str(each.key) in keys or not keys]
        self.answers: dict[str, str] = {}  # by the question's name
        for question in codebook.questions:
            self.fields[field_name(codebook, question)] = AnswerField(question, required=False)

    def _rests_on(self, question: Question) -> Question | None:
        parent = self.codebook.parent_of(question)
        return parent if parent in self.asked else None

    def clean(self) -> None:
        """Drops an answer that is not called for: without a script, a radio button cannot be cleared."""
        for question in self.asked:
            name = field_name(self.codebook, question)
            if parent := self._rests_on(question):
                given = parent.find(self.answers.get(parent.name, ""))
                if not (given and given.is_among(question.when)):
                    self.errors.pop(name, None)
                    continue
            if answer := self.cleaned_data.get(name):
                self.answers[question.name] = answer
            elif name not in self.errors:
                self.add_error(name, self.fields[name].error_messages["required"])

    def questions(self) -> Iterator[dict[str, Any]]:
        for question in self.codebook.questions:
            parent = self.codebook.parent_of(question)
            yield {
                "question": question,
                "field": self[field_name(self.codebook, question)],
                "is_asked": question in self.asked,
                "parent": parent,
                "follows": self._rests_on(question) is not None,
                "when": [parent.name_now(key) for key in question.when] if parent else [],
            }
