"""Imports started from a page. Each runs in a process of its own, apart from the server."""

import json
import logging
import shutil
import subprocess
import sys
import threading
from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import asdict
from datetime import timedelta
from pathlib import Path
from typing import Any

from django.conf import settings
from django.contrib.auth.models import User
from django.core.files import File
from django.db import DatabaseError, connection
from django.db.models import QuerySet
from django.utils import timezone, translation
from django.utils.text import get_valid_filename
from django.utils.translation import gettext as _

from annotations.actions.imports import corpus_to_import_into
from annotations.actions.label_imports import import_labels
from annotations.actions.parlasent import import_parlasent
from annotations.actions.predictions import import_predictions
from annotations.actions.staging import Progress
from annotations.actions.upload_preview import UploadPreview, for_a_page, preview_upload
from annotations.formats.first_rule import RuleChoices
from annotations.formats.labels import ColumnMapping, read_labels
from annotations.formats.predictions import read_predictions
from annotations.formats.problems import BadFile
from annotations.models import Job
from annotations.permissions import actor_in
from annotations.refusals import Refusal

HEARTBEAT_SECONDS = 5
ABANDONED_AFTER = timedelta(hours=2)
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


def _folder_of(job: Job) -> Path:
    return settings.HOME / "uploads" / f"job-{job.pk}"


def _preview_file(job: Job) -> Path:
    return _folder_of(job) / "preview.json"


def preview_of(job: Job) -> UploadPreview | None:
    """None unless the job waits and its file is still there."""
    if job.status == Job.Status.WAITING:
        with suppress(FileNotFoundError):
            return UploadPreview(**json.loads(_preview_file(job).read_text()))
    return None


def launch(job: Job) -> None:
    process = subprocess.Popen(
        [sys.executable, "-m", "reviewsite", "run_job", str(job.pk)],
        cwd=settings.PACKAGE_ROOT,
        stdin=subprocess.DEVNULL,
    )

    def reap() -> None:
        if process.wait():
            _give_up(job)
            connection.close()

    threading.Thread(target=reap, daemon=True).start()


def start_job(
    user: User, *, kind: str, slug: str, options: dict[str, Any], files: Iterable["File[bytes]"] = ()
) -> Job:
    job = Job.objects.create(
        user=user,
        kind=kind,
        corpus_slug=corpus_to_import_into(user, slug).slug,
        options=options,
        language=translation.get_language() or settings.LANGUAGE_CODE,
        message=_("Starting"),
        heartbeat=timezone.now(),
    )
    for position, file in enumerate(files):
        # A folder each, so that files keep their names in messages and on the passport.
        folder = _folder_of(job) / f"{position:03d}"
        folder.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        folder.mkdir()
        with (folder / get_valid_filename(file.name or "file")[-100:]).open("wb") as stored:
            stored.writelines(file.chunks())
    launch(job)
    return job


def _waiting(job: Job) -> QuerySet[Job]:
    return Job.objects.filter(pk=job.pk, status=Job.Status.WAITING)


def resume_job(job: Job, *, kind: str, slug: str, options: dict[str, Any]) -> None:
    """Runs a waiting job again on the same file. Of two submits, only the first does."""
    if _waiting(job).update(
        status=Job.Status.RUNNING,
        kind=kind,
        corpus_slug=slug,
        options=options,
        message=_("Starting"),
        heartbeat=timezone.now(),
    ):
        launch(job)


def discard_job(job: Job) -> None:
    if _waiting(job).update(status=Job.Status.INTERRUPTED):
        shutil.rmtree(_folder_of(job), ignore_errors=True)


def sweep_uploads() -> None:
    """Deletes the files of jobs that were abandoned or killed."""
    folders = set((settings.HOME / "uploads").glob("job-*"))
    if folders:
        live = Job.objects.filter(status__in=(Job.Status.RUNNING, Job.Status.WAITING))
        live.filter(heartbeat__lt=timezone.now() - ABANDONED_AFTER).update(status=Job.Status.INTERRUPTED)
        for folder in folders - set(map(_folder_of, live)):
            shutil.rmtree(folder, ignore_errors=True)


def _finish(job: Job, status: str, message: str) -> None:
    if status != Job.Status.WAITING:
        shutil.rmtree(_folder_of(job), ignore_errors=True)
    Job.objects.filter(pk=job.pk, status=Job.Status.RUNNING).update(status=status, message=message)


def _give_up(job: Job) -> None:
    _finish(job, Job.Status.INTERRUPTED, "")


def run_job(job: Job) -> None:
    this, finished = Job.objects.filter(pk=job.pk), threading.Event()

    def beat() -> None:
        while not finished.wait(HEARTBEAT_SECONDS):
            with suppress(DatabaseError):
                this.update(heartbeat=timezone.now())
            connection.close()

    def progress(message: str, done: int, total: int) -> None:
        this.update(message=message, done=done, total=total)

    threading.Thread(target=beat, daemon=True).start()
    with translation.override(job.language):
        try:
            lines = RUNNERS[job.kind](job, sorted(_folder_of(job).glob("*/*")), progress)
            _finish(job, Job.Status.WAITING if job.kind == PREVIEW else Job.Status.DONE, "\n".join(lines))
        except BadFile as error:
            _finish(job, Job.Status.FAILED, error.describe(_))
        except Refusal as error:
            _finish(job, Job.Status.FAILED, str(error))
        except Exception as error:
            logging.exception("Import job %s failed", job.pk)
            _finish(job, Job.Status.FAILED, _("The import failed: %(cause)s") % {"cause": error})
        finally:
            finished.set()
