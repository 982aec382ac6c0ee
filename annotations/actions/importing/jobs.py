"""Starting, running and clearing away jobs. Each runs in a process of its own, apart from the server."""

import logging
import shutil
import subprocess
import sys
import threading
from collections.abc import Callable, Iterable
from contextlib import suppress
from datetime import timedelta
from typing import Any

from django.conf import settings
from django.contrib.auth.models import User
from django.core.files import File
from django.db import connection, transaction
from django.db.models import QuerySet
from django.utils import timezone, translation
from django.utils.text import get_valid_filename
from django.utils.translation import gettext as _

from annotations.actions.importing.imports import corpus_to_import_into
from annotations.actions.importing.job_kinds import PREVIEW, RANKING, RUNNERS
from annotations.models import Job
from annotations.permissions import require_open
from annotations.problems import BadFile
from annotations.refusals import Refusal

HEARTBEAT_SECONDS = 5
ABANDONED_AFTER = timedelta(hours=2)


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


def new_job(user: User, kind: str, slug: str, options: dict[str, Any], status: str) -> Job:
    job = Job.objects.create(
        user=user,
        kind=kind,
        corpus_slug=slug,
        options=options,
        language=translation.get_language() or settings.LANGUAGE_CODE,
        status=status,
        message=_("Starting") if status == Job.Status.RUNNING else "",
        heartbeat=timezone.now(),
    )
    job.folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    return job


def waiting_job(
    user: User, *, kind: str, slug: str, options: dict[str, Any], files: Iterable["File[bytes]"] = ()
) -> Job:
    """Keeps the files until `resume_job`."""
    corpus = corpus_to_import_into(user, slug)
    require_open(corpus)
    job = new_job(user, kind, corpus.slug, options, Job.Status.WAITING)
    for position, file in enumerate(files):
        # A folder each, so that files keep their names in messages and on the passport.
        folder = job.folder / f"{position:03d}"
        folder.mkdir()
        with (folder / get_valid_filename(file.name or "file")[-100:]).open("wb") as stored:
            stored.writelines(file.chunks())
    return job


def start_job(
    user: User,
    *,
    kind: str,
    slug: str,
    options: dict[str, Any],
    files: Iterable["File[bytes]"] = (),
    twin: Callable[[], Job | None] = lambda: None,
) -> Job:
    """`twin` finds the job that the same request started, which is then given instead."""
    job = waiting_job(user, kind=kind, slug=slug, options={}, files=files)
    try:
        with transaction.atomic():
            User.objects.select_for_update(no_key=True).get(pk=user.pk)  # twins take turns
            if earlier := twin():
                return earlier
            _set_running(job, kind=kind, slug=job.corpus_slug, options=options)
    finally:
        discard_job(job)
    job.refresh_from_db()
    launch(job)
    return job


def _waiting(job: Job) -> QuerySet[Job]:
    return Job.objects.filter(pk=job.pk, status=Job.Status.WAITING)


def _set_running(job: Job, *, kind: str, slug: str, options: dict[str, Any]) -> int:
    return _waiting(job).update(
        status=Job.Status.RUNNING,
        kind=kind,
        corpus_slug=slug,
        options=options,
        message=_("Starting"),
        heartbeat=timezone.now(),
    )


def resume_job(job: Job, *, kind: str, slug: str, options: dict[str, Any]) -> None:
    """Runs a waiting job again on the same file. Of two submits, only the first does."""
    if _set_running(job, kind=kind, slug=slug, options=options):
        job.refresh_from_db()
        launch(job)


def discard_job(job: Job) -> None:
    """Only if it still waits."""
    if _waiting(job).update(status=Job.Status.INTERRUPTED):
        shutil.rmtree(job.folder, ignore_errors=True)


def clear_uploads() -> None:
    """Deletes the files of jobs that were abandoned or killed."""
    folders = set((settings.HOME / "uploads").glob("job-*"))
    if folders:
        live = Job.objects.filter(status__in=(Job.Status.RUNNING, Job.Status.WAITING))
        for job in live.all():
            if job.silent_for() > ABANDONED_AFTER:
                live.filter(pk=job.pk, heartbeat=job.heartbeat).update(status=Job.Status.INTERRUPTED)
        for folder in folders - {job.folder for job in live}:
            shutil.rmtree(folder, ignore_errors=True)


def _finish(job: Job, status: str, message: str) -> None:
    running = Job.objects.filter(pk=job.pk, status=Job.Status.RUNNING)
    if status != Job.Status.WAITING:
        running.update(heartbeat=timezone.now())  # its pulse goes with its folder, and it would look dead
        shutil.rmtree(job.folder, ignore_errors=True)
    running.update(status=status, message=message)


def _give_up(job: Job) -> None:
    _finish(job, Job.Status.INTERRUPTED, "")


def run_job(job: Job) -> None:
    this, finished = Job.objects.filter(pk=job.pk), threading.Event()

    def beat() -> None:
        while not finished.wait(HEARTBEAT_SECONDS):
            with suppress(FileNotFoundError):  # its folder goes when it ends
                job.pulse.touch()

    def progress(message: str, done: int, total: int) -> None:
        this.update(message=message, done=done, total=total)

    threading.Thread(target=beat, daemon=True).start()
    with translation.override(job.language):
        try:
            lines, entry, waits = RUNNERS[job.kind](job, sorted(job.folder.glob("*/*")), progress)
            if entry:
                this.update(options={**job.options, "entry": entry.number})
            if waits:
                this.update(kind=PREVIEW)
            _finish(job, Job.Status.WAITING if waits else Job.Status.DONE, "\n".join(lines))
        except KeyboardInterrupt:  # stopped with its server, which can then no longer say so
            _give_up(job)
        except BadFile as error:
            _finish(job, Job.Status.FAILED, error.describe(_))
        except Refusal as error:
            _finish(job, Job.Status.FAILED, str(error))
        except Exception as error:
            logging.exception("Job %s failed", job.pk)
            failed = _("The import failed: %(cause)s")
            if job.kind == RANKING:
                failed = _("The ranking failed: %(cause)s")
            _finish(job, Job.Status.FAILED, failed % {"cause": error})
        finally:
            finished.set()
