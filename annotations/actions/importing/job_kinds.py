"""The kinds of work that a page can start as a job."""

import json
from collections.abc import Callable
from contextlib import suppress
from dataclasses import asdict, replace
from pathlib import Path
from typing import NamedTuple

from django.utils.translation import gettext as _

from annotations.actions.classifiers.predictions import import_predictions
from annotations.actions.corpora.receiving import receive_corpus
from annotations.actions.doubts.rankings import rank_references
from annotations.actions.doubts.text_model import store_text_model
from annotations.actions.importing.file_imports import FILES, run_file_import
from annotations.actions.importing.imports import corpus_to_import_into
from annotations.actions.importing.label_imports import import_labels
from annotations.actions.importing.parlasent import import_parlasent
from annotations.actions.importing.staging import Progress
from annotations.actions.importing.upload_preview import (
    UploadPreview,
    choices_for,
    for_a_page,
    preview_upload,
)
from annotations.formats.sources.first_rule import RuleChoices
from annotations.formats.sources.kept_columns import Chosen
from annotations.formats.sources.labels import read_labels
from annotations.formats.sources.mapping import ColumnMapping
from annotations.formats.sources.predictions import read_predictions
from annotations.models import Entry, Job
from annotations.permissions import actor_in
from annotations.queries.importing.spellings import label_names, predicted_names

# The kind of job that stores nothing, and then waits with its file for the admin's word.
PREVIEW = "labels_preview"
RANKING, TEXT_MODEL = "ranking", "text_model"


class Done(NamedTuple):
    lines: list[str]  # what was stored
    entry: Entry | None = None
    waits: bool = False  # with a preview, for the admin's word


def _parlasent(job: Job, files: list[Path], progress: Progress) -> Done:
    imported = import_parlasent(job.user, files, slug=job.corpus_slug, progress=progress, **job.options)
    return Done([*imported.result(), *for_a_page(imported.remarks(), "")], imported.entry)


def _predictions(job: Job, files: list[Path], progress: Progress) -> Done:
    actor, file = actor_in(job.corpus_slug, job.user), files[0]
    options = dict(job.options)
    add = options.pop("add", False)
    predictions = read_predictions(
        file, name=file.name, named_labels=predicted_names(actor.corpus), **options
    )
    imported = import_predictions(actor, predictions, add=add, progress=progress)
    return Done([*imported.describe(), *for_a_page(predictions.notes, file.name)], imported.entry)


def _corpus_file(job: Job, files: list[Path], progress: Progress) -> Done:
    progress(_("Storing and verifying the corpus"), 0, 0)
    reason = job.options.pop("reason")  # only the trail keeps it, where it can be redacted
    job.save(update_fields=["options"])
    entry = receive_corpus(job.user, files[0], slug=job.corpus_slug, reason=reason)
    return Done([_("The audit trail verifies.")], entry)


def _ranking(job: Job, files: list[Path], progress: Progress) -> Done:
    rank_references(actor_in(job.corpus_slug, job.user), progress=progress, **job.options)
    return Done([])


def _text_model(job: Job, files: list[Path], progress: Progress) -> Done:
    stored = store_text_model(actor_in(job.corpus_slug, job.user), progress=progress, **job.options)
    return Done(stored.describe(), stored.entry)


def _questions(job: Job) -> dict[str, RuleChoices]:
    return {
        name: RuleChoices.from_json(each["choices"])
        for name, each in job.options.get("questions", {}).items()
    }


def _named_labels(job: Job) -> list[str]:
    corpus = corpus_to_import_into(job.user, job.corpus_slug)
    return [*label_names(corpus), *(name for each in _questions(job).values() for name in each.labels)]


def _preview(job: Job, files: list[Path]) -> UploadPreview:
    chosen = job.options.get("chosen")
    return preview_upload(
        job.user,
        job.corpus_slug,
        files,
        ColumnMapping.from_json(job.options["mapping"]),
        named_labels=_named_labels(job),
        chosen=chosen and Chosen(ColumnMapping.from_json(chosen["mapping"]), chosen["shown"]),
        same_person=job.options.get("same_person", {}),
        questions=_questions(job),
    )


def _wait_with(job: Job, shown: UploadPreview) -> Done:
    # Beside the file and not in the database, since it quotes columns that are not to be stored.
    _preview_file(job).write_text(json.dumps(asdict(shown)))
    return Done([], waits=True)


def _labels_preview(job: Job, files: list[Path], progress: Progress) -> Done:
    return _wait_with(job, _preview(job, files))


def _labels(job: Job, files: list[Path], progress: Progress) -> Done:
    progress(_("Reading the files"), 0, 0)
    file, approved = files[0], _last_preview(job)
    if corpus_to_import_into(job.user, job.corpus_slug).head != approved.head:
        shown = _preview(job, files)
        if not shown.does_the_same_as(approved):
            return _wait_with(job, replace(shown, is_renewed=True))
    mapping = ColumnMapping.from_json(job.options["mapping"])
    dataset = read_labels(
        file, name=file.name, mapping=mapping, named_labels=_named_labels(job), further=files[1:]
    )
    choices, same_person = choices_for(dataset, _questions(job)), job.options.get("same_person")
    outcome = import_labels(
        job.user, job.corpus_slug, dataset, choices, same_person=same_person, progress=progress
    )
    return Done([*outcome.result, *for_a_page(outcome.notes, approved.file)], outcome.entry)


# By kind: takes the job, its files and a progress callback.
RUNNERS: dict[str, Callable[[Job, list[Path], Progress], Done]] = {
    "parlasent": _parlasent,
    "predictions": _predictions,
    "corpus_file": _corpus_file,
    PREVIEW: _labels_preview,
    "labels": _labels,
    FILES: lambda job, files, progress: Done(*run_file_import(job, files, progress)),
    RANKING: _ranking,
    TEXT_MODEL: _text_model,
}


def _preview_file(job: Job) -> Path:
    return job.folder / "preview.json"


def _last_preview(job: Job) -> UploadPreview:
    return UploadPreview(**json.loads(_preview_file(job).read_text()))


def preview_of(job: Job) -> UploadPreview | None:
    """None unless the job waits and its file is still there."""
    if job.status == Job.Status.WAITING:
        with suppress(FileNotFoundError):
            return _last_preview(job)
    return None
