"""The models of a corpus, one model's figures, and the form that locks its test."""

from dataclasses import replace
from typing import Any

from django.contrib import messages
from django.http import HttpRequest, HttpResponse, HttpResponseBase, QueryDict
from django.shortcuts import redirect
from django.utils.translation import gettext as _

from annotations.actions.classifiers.evaluation_locks import lock_evaluation
from annotations.models import ModelVersion, Role
from annotations.models.database import snapshot
from annotations.permissions import READERS, Actor
from annotations.queries.audit.entries import entries_of
from annotations.queries.classifiers.evaluation import Evaluation, evaluate, locked_test
from annotations.queries.classifiers.evaluation_locks import locks_of, locks_opened, other_path
from annotations.queries.figures.confusion import choose_split, splits_in
from annotations.queries.reading import Reading, reading_of
from annotations.queries.rules.versions import models_of
from annotations.queries.tallies import tallies
from annotations.refusals import NotFound
from annotations.web.attempts import Attempt
from annotations.web.base import READ_WRITE, page, show
from annotations.web.classifiers.charts import charts_of
from annotations.web.classifiers.sheets import sheets_of
from annotations.web.figures.csv_tables import csv_table
from annotations.web.reading_params import reading_from, required_threshold, sentences_url, thresholds_in

# Labels and groups score 0 or 1, so any threshold between the two sends the same sentences.
THRESHOLD_FOR_CLASSES = 0.5


@page(READERS)
def models(request: HttpRequest, actor: Actor) -> HttpResponse:
    reading = reading_of(actor.corpus)
    versions = models_of(reading)
    locks = {lock.model_id: lock for lock in locks_of(reading)}
    entries = entries_of(actor.corpus).filter(number__in=versions.values("entry"))
    imported = {entry.number: entry for entry in entries}
    context = {
        "reading": reading,
        "rows": [(version, imported[version.entry or 0], locks.get(version.pk)) for version in versions],
        "caveats": [locks_opened(reading), other_path(reading)] if locks else [],
        "is_admin": actor.has_role(Role.ADMIN),
    }
    return show(request, actor, "classifiers/list.html", context)


def _version_in(reading: Reading, model_id: int) -> ModelVersion:
    for version in models_of(reading).filter(pk=model_id):
        return version
    raise NotFound(_("There is no such model in this corpus."))


def _lock(request: HttpRequest, actor: Actor, model_id: int) -> None:
    version, threshold = _version_in(reading_of(actor.corpus), model_id), required_threshold(request.POST)
    lock_evaluation(actor, model=version.full_name, threshold=threshold, reason=request.POST.get("text", ""))


def _class_rows(evaluation: Evaluation) -> list[tuple[Any, list[tuple[int, str, bool]]]]:
    """Each reference class with its cells: the count, its sentences, and whether the model was right."""
    if not evaluation.classes:
        return []
    reading, rows = evaluation.confusion.reading, evaluation.classes.rows
    by = "group" if reading.model and reading.model.kind == ModelVersion.Kind.GROUP else "reference"

    def url(reference: str, predicted: str) -> str:
        return sentences_url(
            reading, split=evaluation.confusion.split, predicted=predicted, **{by: reference}
        )

    return [
        (
            row,
            [
                (count, url(row.label, column.label) if count else "", column is row)
                for column, count in zip(rows, row.predicted, strict=True)
            ],
        )
        for row in rows
    ]


def _evaluation_context(actor: Actor, model_id: int, params: QueryDict) -> dict[str, Any]:
    reading = reading_from(actor.corpus, params)
    version = _version_in(reading, model_id)
    reading = replace(reading, model=version)
    counted, counts = tallies(reading.by_votes), version.predictions_batch.counts
    only_test = counts["test_predictions"] == counts["predictions"]
    split = choose_split(counted, params.get("split") or ("test" if only_test else ""))
    lock = locks_of(reading).filter(model=version).first()
    if not thresholds_in(params) and (lock or version.kind != version.Kind.SCORE):
        reading = reading.varied(threshold=lock.threshold if lock else THRESHOLD_FOR_CLASSES)
    test = locked_test(reading) if split == "test" else None
    as_locked = test is not None and test.now.confusion.reading == reading
    return {
        "reading": reading,
        "model": version,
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
    with Attempt() as attempt:
        if request.method == "POST":
            _lock(request, actor, model_id)
            messages.success(request, _("Evaluation locked."))
            return redirect(f"{request.path}?split=test")
    with snapshot():
        context = _evaluation_context(actor, model_id, request.GET)
        reading, evaluation, test = context["reading"], context["evaluation"], context["test"]
        name = request.GET.get("csv", "")
        if name and (sheet := sheets_of(evaluation, test).get(name)):
            source = (reading.model.full_name, context["split"], reading.entry)
            rows = ([*source, *row] for row in sheet[1])
            return csv_table(actor, name, ["model", "split", "entry", *sheet[0]], rows)
        tenths = evaluation.curves.tenths if evaluation.curves else ()
        context |= {
            "charts": charts_of(evaluation) if evaluation.has_figures else {},
            "class_rows": _class_rows(evaluation),
            "tenths": [(reading.varied(threshold=point.threshold), point.table) for point in tenths],
            "before_locking": [] if context["lock"] else [locks_opened(reading), other_path(reading)],
            "is_admin": actor.has_role(Role.ADMIN),
        }
        return show(request, actor, "classifiers/model.html", context, refusal=attempt.refusal)
