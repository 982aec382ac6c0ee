"""The kinds of import that a page can start as a job."""

import json
from collections.abc import Callable
from contextlib import suppress
from dataclasses import asdict
from pathlib import Path
from typing import NamedTuple

from django.utils.translation import gettext as _

from annotations.actions.classifiers.predictions import import_predictions
from annotations.actions.importing.imports import corpus_to_import_into
from annotations.actions.importing.label_imports import import_labels
from annotations.actions.importing.parlasent import import_parlasent
from annotations.actions.importing.staging import Progress
from annotations.actions.importing.upload_preview import UploadPreview, for_a_page, preview_upload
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


class Done(NamedTuple):
    lines: list[str]  # what was stored
    entry: Entry | None = None


def _parlasent(job: Job, files: list[Path], progress: Progress) -> Done:
    imported = import_parlasent(job.user, files, slug=job.corpus_slug, progress=progress, **job.options)
    return Done([*imported.result(), *for_a_page(imported.remarks(), "")], imported.entry)


def _predictions(job: Job, files: list[Path], progress: Progress) -> Done:
    actor, file = actor_in(job.corpus_slug, job.user), files[0]
    predictions = read_predictions(
        file, name=file.name, named_labels=predicted_names(actor.corpus), **job.options
    )
    imported = import_predictions(actor, predictions, progress=progress)
    return Done([*imported.describe(), *for_a_page(predictions.notes, file.name)], imported.entry)


def _named_labels(job: Job) -> list[str]:
    corpus = corpus_to_import_into(job.user, job.corpus_slug)
    return label_names(corpus) or job.options.get("rule", {}).get("labels", [])


def _labels_preview(job: Job, files: list[Path], progress: Progress) -> Done:
    options = job.options
    chosen = options.get("chosen")
    shown = preview_upload(
        job.user,
        job.corpus_slug,
        files[0],
        ColumnMapping(**options["mapping"]),
        named_labels=_named_labels(job),
        chosen=chosen and Chosen(ColumnMapping(**chosen["mapping"]), chosen["shown"]),
        same_person=options.get("same_person", {}),
    )
    # Beside the file and not in the database, since it quotes columns that are not to be stored.
    _preview_file(job).write_text(json.dumps(asdict(shown)))
    return Done([])


def _labels(job: Job, files: list[Path], progress: Progress) -> Done:
    progress(_("Reading the files"), 0, 0)
    mapping = ColumnMapping(**job.options["mapping"])
    dataset = read_labels(files[0], name=files[0].name, mapping=mapping, named_labels=_named_labels(job))
    choices, same_person = RuleChoices(**job.options.get("rule", {})), job.options.get("same_person")
    outcome = import_labels(
        job.user, job.corpus_slug, dataset, choices, same_person=same_person, progress=progress
    )
    return Done([*outcome.result, *for_a_page(outcome.notes, files[0].name)], outcome.entry)


# By kind: takes the job, its files and a progress callback.
RUNNERS: dict[str, Callable[[Job, list[Path], Progress], Done]] = {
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
