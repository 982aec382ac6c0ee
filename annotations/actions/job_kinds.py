"""The kinds of import that a page can start as a job."""

import json
from collections.abc import Callable
from contextlib import suppress
from dataclasses import asdict
from pathlib import Path

from django.utils.translation import gettext as _

from annotations.actions.label_imports import import_labels
from annotations.actions.parlasent import import_parlasent
from annotations.actions.predictions import import_predictions
from annotations.actions.staging import Progress
from annotations.actions.upload_preview import UploadPreview, for_a_page, preview_upload
from annotations.formats.first_rule import RuleChoices
from annotations.formats.labels import read_labels
from annotations.formats.mapping import ColumnMapping
from annotations.formats.predictions import read_predictions
from annotations.models import Job
from annotations.permissions import actor_in

# The kind of job that stores nothing, and then waits with its file for the admin's word.
PREVIEW = "labels_preview"


def _parlasent(job: Job, files: list[Path], progress: Progress) -> list[str]:
    return import_parlasent(
        job.user, files, slug=job.corpus_slug, progress=progress, **job.options
    ).describe()


def _predictions(job: Job, files: list[Path], progress: Progress) -> list[str]:
    predictions = read_predictions(files[0], name=files[0].name, **job.options)
    return import_predictions(actor_in(job.corpus_slug, job.user), predictions, progress=progress).describe()


def _labels_preview(job: Job, files: list[Path], progress: Progress) -> list[str]:
    shown = preview_upload(job.user, job.corpus_slug, files[0], ColumnMapping(**job.options["mapping"]))
    # Beside the file and not in the database, since it quotes columns that are not to be stored.
    _preview_file(job).write_text(json.dumps(asdict(shown)))
    return []


def _labels(job: Job, files: list[Path], progress: Progress) -> list[str]:
    progress(_("Reading the files"), 0, 0)
    dataset = read_labels(files[0], name=files[0].name, mapping=ColumnMapping(**job.options["mapping"]))
    choices = RuleChoices(**job.options.get("rule", {}))
    outcome = import_labels(job.user, job.corpus_slug, dataset, choices, progress=progress)
    return [outcome.summary, *for_a_page(outcome.notes, files[0].name)]


# By kind: takes the job, its files and a progress callback, and returns lines that say what was stored.
RUNNERS: dict[str, Callable[[Job, list[Path], Progress], list[str]]] = {
    "parlasent": _parlasent,
    "predictions": _predictions,
    PREVIEW: _labels_preview,
    "labels": _labels,
}


def _preview_file(job: Job) -> Path:
    return job.folder / "preview.json"


def preview_of(job: Job) -> UploadPreview | None:
    """None unless the job waits and its file is still there."""
    if job.status == Job.Status.WAITING:
        with suppress(FileNotFoundError):
            return UploadPreview(**json.loads(_preview_file(job).read_text()))
    return None
