"""One model's figures, and the form that locks its test."""

from typing import Any

from django import forms
from django.contrib import messages
from django.http import HttpRequest, HttpResponseBase, QueryDict
from django.shortcuts import redirect
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from annotations.actions.classifiers.evaluation_locks import lock_evaluation
from annotations.models import ModelVersion, Role
from annotations.models.database import snapshot
from annotations.permissions import READERS, Actor
from annotations.queries.audit.entries import entries_of
from annotations.queries.classifiers.evaluation import evaluate, locked_test
from annotations.queries.classifiers.evaluation_locks import locks_of, locks_opened, other_path
from annotations.queries.classifiers.predictions import prediction_counts
from annotations.queries.figures.confusion import choose_split, splits_in
from annotations.queries.reading import USUAL_THRESHOLD, Reading, reading_of
from annotations.queries.rules.retirement import last_entry_asking
from annotations.queries.rules.versions import models_of
from annotations.queries.tallies import outlined
from annotations.refusals import NotFound
from annotations.web.attempts import Attempt
from annotations.web.base import READ_WRITE, page, show
from annotations.web.classifiers.charts import charts_of
from annotations.web.classifiers.sheets import sheets_of
from annotations.web.figures.csv_tables import csv_table
from annotations.web.forms import cleaned
from annotations.web.reading_params import reading_from, thresholds_in


class LockForm(forms.Form):
    threshold = forms.FloatField(label=gettext_lazy("Threshold to lock"), min_value=0, max_value=1)
    text = forms.CharField(
        label=gettext_lazy("Reason: how were the model and its threshold chosen?"),
        widget=forms.Textarea({"rows": 2}),
        error_messages={"required": gettext_lazy("A lock needs a reason: say how the model was chosen.")},
    )

    def __init__(self, version: ModelVersion, data: QueryDict | None) -> None:
        super().__init__(data)
        if version.kind != version.Kind.SCORE:
            del self.fields["threshold"]
            self.fields["text"].label = _("Reason: how was the model chosen?")


def _version_in(reading: Reading, model_id: int) -> ModelVersion:
    for version in models_of(reading).filter(pk=model_id):
        return version
    raise NotFound(_("There is no such model in this corpus."))


def _evaluation_context(actor: Actor, version: ModelVersion, params: QueryDict) -> dict[str, Any]:
    params = params.copy()
    params["model"] = version.full_name
    last_asked = last_entry_asking(actor.corpus, version.question)
    params["as_of"] = str(min(reading_of(actor.corpus, params.get("as_of")).entry, last_asked))
    reading = reading_from(actor.corpus, params)
    counted, counts = outlined(reading.by_votes), prediction_counts(reading, version)
    only_test = counts["test_predictions"] == counts["predictions"]
    split = choose_split(counted, params.get("split") or ("test" if only_test else ""))
    lock = locks_of(reading).filter(model=version).first()
    if not thresholds_in(params) and (lock or version.kind != version.Kind.SCORE):
        reading = reading.varied(threshold=lock.threshold if lock else USUAL_THRESHOLD)
    test = locked_test(reading) if split == "test" else None
    as_locked = test is not None and test.now.confusion.reading == reading
    return {
        "reading": reading,
        "model": version,
        "counts": counts,
        "retired": last_asked < actor.corpus.head,
        "entry": entries_of(actor.corpus).get(number=version.entry or 0),
        "split": split,
        "splits": splits_in(counted),
        "evaluation": test.now if test and as_locked else evaluate(reading, split),
        "lock": lock,
        "test": test,
        "as_locked": as_locked,
    }


@page(READERS, READ_WRITE)
def model(request: HttpRequest, actor: Actor, model_id: int) -> HttpResponseBase:
    version = _version_in(reading_of(actor.corpus, request.GET.get("as_of")), model_id)
    form = LockForm(version, request.POST if request.method == "POST" else None)
    with Attempt() as attempt:
        if form.is_bound:
            actor.require(Role.ADMIN)
            values = cleaned(form)
            lock_evaluation(
                actor, model=version.full_name, threshold=values.get("threshold"), reason=values["text"]
            )
            messages.success(request, _("Evaluation locked."))
            return redirect(f"{request.path}?split=test")
    with snapshot():
        context = _evaluation_context(actor, version, request.GET)
        reading, evaluation, test = context["reading"], context["evaluation"], context["test"]
        name = request.GET.get("csv", "")
        if name and (sheet := sheets_of(evaluation, test).get(name)):
            source = (reading.model.full_name, context["split"], reading.entry)
            rows = ([*source, *row] for row in sheet[1])
            return csv_table(actor, name, ["model", "split", "entry", *sheet[0]], rows, reading)
        tenths = evaluation.curves.tenths if evaluation.curves else ()
        form.initial["threshold"] = reading.threshold
        context |= {
            "charts": charts_of(evaluation) if evaluation.has_figures else {},
            "form": form,
            "tenths": [(reading.varied(threshold=point.threshold), point.table) for point in tenths],
            "before_locking": [] if context["lock"] else [locks_opened(reading), other_path(reading)],
            "is_admin": actor.has_role(Role.ADMIN),
            "is_reviewer": actor.has_role(Role.REVIEWER),
        }
        return show(request, actor, "classifiers/model.html", context, refusal=attempt.refusal)
