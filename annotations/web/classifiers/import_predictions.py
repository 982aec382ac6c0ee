from typing import Any

from django import forms
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils.translation import gettext_lazy as _

from annotations.actions.classifiers.predictions import clean_model_name
from annotations.actions.importing.jobs import start_job
from annotations.codebook.codebook import Codebook
from annotations.models import Role
from annotations.models.prediction import LONGEST_MODEL_NAME
from annotations.permissions import Actor
from annotations.queries.reading import reading_of
from annotations.web.attempts import Attempt
from annotations.web.base import READ_WRITE, page, show, user_of


class PredictionsForm(forms.Form):
    file = forms.FileField(
        label=_("File"),
        help_text=_("CSV, Excel or JSON Lines. It may leave sentences out."),
    )
    model = forms.CharField(
        label=_("The model’s name"),
        max_length=LONGEST_MODEL_NAME,
        help_text=_("Changed predictions under a known name become that model’s next version."),
    )

    def __init__(self, codebook: Codebook, *args: Any, **options: Any) -> None:
        super().__init__(*args, **options)
        if codebook.has_several:
            names = [(each.name, each.name) for each in codebook.questions]
            self.fields["question"] = forms.ChoiceField(
                label=_("The question that it predicts"), choices=names
            )


@page((Role.ADMIN,), READ_WRITE)
def import_predictions(request: HttpRequest, actor: Actor) -> HttpResponse:
    reading = reading_of(actor.corpus)
    initial = {"question": reading.question.name} | request.GET.dict()
    form = PredictionsForm(reading.codebook, request.POST or None, request.FILES or None, initial=initial)
    with Attempt() as attempt:
        if form.is_valid():
            job = start_job(
                user_of(request),
                kind="predictions",
                slug=actor.corpus.slug,
                options={
                    "model": clean_model_name(form.cleaned_data["model"]),
                    "question": form.cleaned_data.get("question", ""),
                },
                files=[form.cleaned_data["file"]],
            )
            return redirect("job", job.pk)
    questions = reading.codebook.questions
    context = {
        "form": form,
        "scored": [each for each in questions if each.target],
        "takes_several": any(each.takes_several for each in questions),
    }
    return show(request, actor, "classifiers/import.html", context, refusal=attempt.refusal)
