from contextlib import suppress
from datetime import UTC, datetime, timedelta
from pathlib import Path

from django.conf import settings
from django.db import models
from django.utils import timezone

from annotations.models.recorded import link

SILENT_FOR_TOO_LONG = timedelta(seconds=60)


class Job(models.Model):
    """An import or a ranking. It runs in a process of its own, and any server can follow it here."""

    class Status(models.TextChoices):
        RUNNING = "running"
        WAITING = "waiting"  # for its admin to check a preview
        DONE = "done"
        FAILED = "failed"
        INTERRUPTED = "interrupted"

    user = link(settings.AUTH_USER_MODEL)
    kind = models.CharField(max_length=30)
    corpus_slug = models.CharField(max_length=60)
    options = models.JSONField(default=dict)  # afterwards also "entry": the number of the one that it made
    language = models.CharField(max_length=10)
    status = models.CharField(max_length=20, default=Status.RUNNING)
    message = models.TextField(default="")
    done = models.PositiveIntegerField(default=0)
    total = models.PositiveIntegerField(default=0)
    heartbeat = models.DateTimeField()  # when it last started or ended; in between, see `pulse`

    @property
    def folder(self) -> Path:
        """Where its uploaded files wait."""
        return settings.HOME / "uploads" / f"job-{self.pk}"

    @property
    def pulse(self) -> Path:
        """Its process keeps touching this file, since no row can be written while SQLite is locked."""
        return self.folder / "pulse"

    def silent_for(self) -> timedelta:
        signs = [self.heartbeat]
        with suppress(FileNotFoundError):
            signs.append(datetime.fromtimestamp(self.pulse.stat().st_mtime, UTC))
        return min(abs(timezone.now() - sign) for sign in signs)  # the clock may have gone back

    @property
    def outlook(self) -> str:
        """Its status, allowing for a process that was killed before it could say so."""
        is_dead = self.status == self.Status.RUNNING and self.silent_for() > SILENT_FOR_TOO_LONG
        return self.Status.INTERRUPTED if is_dead else self.status
