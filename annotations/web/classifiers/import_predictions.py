from django import forms
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils.translation import gettext_lazy as _

from annotations.actions.classifiers.predictions import clean_model_name
from annotations.actions.importing.jobs import start_job
from annotations.models import Role
from annotations.models.prediction import LONGEST_MODEL_NAME
from annotations.permissions import Actor
from annotations.web.attempts import Attempt
from annotations.web.base import READ_WRITE, page, show, user_of


class PredictionsForm(forms.Form):
    file = forms.FileField(
        label=_("File"),
        help_text=_("CSV, Excel or JSON Lines. A sentence that it leaves out stays not scored."),
    )
    model = forms.CharField(
        label=_("The model’s name"),
        max_length=LONGEST_MODEL_NAME,
        help_text=_("Changed predictions under a known name become that model’s next version."),
    )


@page((Role.ADMIN,), READ_WRITE)
def import_predictions(request: HttpRequest, actor: Actor) -> HttpResponse:
    form = PredictionsForm(request.POST or None, request.FILES or None, initial=request.GET.dict())
    with Attempt() as attempt:
        if form.is_valid():
            job = start_job(
                user_of(request),
                kind="predictions",
                slug=actor.corpus.slug,
                options={"model": clean_model_name(form.cleaned_data["model"])},
                files=[form.cleaned_data["file"]],
            )
            return redirect("job", job.pk)
    return show(request, actor, "classifiers/import.html", {"form": form}, refusal=attempt.refusal)
