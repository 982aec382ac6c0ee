from datetime import timedelta
from pathlib import Path

from django.conf import settings
from django.db import models
from django.utils import timezone

from annotations.models.recorded import link

SILENT_FOR_TOO_LONG = timedelta(seconds=60)


class Job(models.Model):
    """An import started from a page. It runs in a process of its own, and any server can follow it here."""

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
    heartbeat = models.DateTimeField()

    @property
    def folder(self) -> Path:
        """Where its uploaded files wait."""
        return settings.HOME / "uploads" / f"job-{self.pk}"

    @property
    def outlook(self) -> str:
        """Its status, allowing for a process that was killed before it could say so."""
        silent = abs(timezone.now() - self.heartbeat) > SILENT_FOR_TOO_LONG  # the clock may have gone back
        return self.Status.INTERRUPTED if silent and self.status == self.Status.RUNNING else self.status
