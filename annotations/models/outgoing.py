from datetime import timedelta

from django.db import models
from django.utils import timezone

# The pause doubles each time, so the last try comes after nearly three days.
FIRST_PAUSE, MOST_TRIES = timedelta(minutes=1), 13


class Outgoing(models.Model):
    """What the outbox sends. It is stored, so it outlasts a restart and a receiver's bad day."""

    tries = models.PositiveSmallIntegerField(default=0)
    due = models.DateTimeField(default=timezone.now)

    class Meta:
        abstract = True
