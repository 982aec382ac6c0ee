from typing import Any

from django import forms
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils.translation import gettext_lazy as _

from annotations.actions.classifiers.predictions import clean_model_name
from annotations.actions.importing.jobs import start_job
from annotations.models import ModelVersion, Role
from annotations.models.prediction import LONGEST_MODEL_NAME
from annotations.permissions import Actor
from annotations.queries.classifiers.outputs import under_review
from annotations.queries.reading import Reading, reading_of
from annotations.web.attempts import Attempt
from annotations.web.base import READ_WRITE, page, show, user_of


class PredictionsForm(forms.Form):
    file = forms.FileField(
        label=_("File"),
        help_text=_("CSV, Excel or JSON Lines. It may leave sentences out."),
    )
    add_to = forms.ChoiceField(label=_("These predictions are"), widget=forms.RadioSelect, required=False)
    model = forms.CharField(
        label=_("The model’s name"),
        max_length=LONGEST_MODEL_NAME,
        help_text=_("Changed predictions under a known name become that model’s next version."),
    )

    def __init__(self, reading: Reading, *args: Any, **options: Any) -> None:
        super().__init__(*args, **options)
        self.codebook, routed = reading.codebook, reading.policy.model
        if self.codebook.has_several:
            names = [(each.name, each.name) for each in self.codebook.questions]
            self.fields["question"] = forms.ChoiceField(
                label=_("The question that it predicts"), choices=names
            )
        asked = [each.key for each in self.codebook.questions]
        versions = reading.models.filter(question__in=asked).order_by("name", "version")
        in_use = {(each.name, each.question): each for each in [*versions, *filter(None, [routed])]}
        self.versions = {each.full_name: each for each in in_use.values()}
        if not self.versions:
            del self.fields["add_to"]
            return
        wording = {
            True: _("For more sentences, within %(model)s, which the policy routes by"),
            False: _("For more sentences, within %(model)s"),
        }
        menu: Any = self.fields["add_to"]
        menu.choices = [
            *((name, wording[each == routed] % {"model": name}) for name, each in self.versions.items()),
            ("", _("A new model, or a new version that replaces all of a model’s predictions")),
        ]
        menu.help_text = _("Adding changes no earlier prediction, and keeps the review queue as it is.")
        queued = routed if reading.is_routed else under_review(reading).model
        # A guess among several could put one model's output under another's name.
        if not routed and len({each.name for each in self.versions.values()} - {ModelVersion.BUILT_IN}) > 1:
            queued = None
        menu.initial = queued.full_name if queued and "model" not in self.initial else ""
        self.fields["model"].required = False
        self.fields["model"].label = _("The name, for a new model or version")

    def clean(self) -> None:
        into, name = self.versions.get(self.cleaned_data.get("add_to", "")), self.cleaned_data.get("model")
        if into and name not in (None, "", into.name, into.full_name):
            message = _("You chose to add to %(model)s. Clear this name, or choose a new model above.")
            self.add_error("model", message % {"model": into.full_name})
        elif not into and name == "":
            self.add_error("model", self.fields["model"].error_messages["required"])

    @property
    def options(self) -> dict[str, Any]:
        typed = self.cleaned_data
        if into := self.versions.get(typed.get("add_to", "")):
            return {
                "model": into.full_name,
                "question": self.codebook.by_key[into.question].name,
                "add": True,
            }
        return {"model": clean_model_name(typed["model"]), "question": typed.get("question", "")}


@page((Role.ADMIN,), READ_WRITE)
def import_predictions(request: HttpRequest, actor: Actor) -> HttpResponse:
    reading = reading_of(actor.corpus)
    initial = {"question": reading.question.name} | request.GET.dict()
    form = PredictionsForm(reading, request.POST or None, request.FILES or None, initial=initial)
    with Attempt() as attempt:
        if form.is_valid():
            job = start_job(
                user_of(request),
                kind="predictions",
                slug=actor.corpus.slug,
                options=form.options,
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
