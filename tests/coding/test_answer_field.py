import pytest
from django import forms
from django.http import QueryDict

from annotations.codebook.question import SEVERAL, Label, Question
from annotations.web.answers import AnswerField, keys_for

ABOUT = Question(tuple(Label(name, name, name) for name in ("delay", "<staff>")), kind=SEVERAL)


class AboutForm(forms.Form):
    label = AnswerField(ABOUT)


@pytest.mark.parametrize(
    ("sent", "answer"),
    [
        ("label=delay", "delay"),
        ("label=delay&label=<staff>", "delay | <staff>"),
        ("label=none of these", "none of these"),
        ("label=delay&label=none of these", None),
        ("", None),
    ],
)
def test_no_tick_is_no_answer_and_none_of_these_stands_alone(sent, answer):
    form = AboutForm(QueryDict(sent))
    assert form.is_valid() == bool(answer)
    assert form.cleaned_data.get("label") == answer


def test_ticks_come_back_and_names_stay_text():
    shown = str(AboutForm(QueryDict("label=delay&label=<staff>"))["label"])
    assert shown.count("checked") == 2
    assert "<staff>" not in shown


def test_a_label_that_is_a_digit_has_that_key():
    assert keys_for(["0", "1", "2"]) == ["0", "1", "2"]
    assert keys_for(["-1", "0", "1", "12"]) == ["2", "0", "1", "3"]
