from django.conf import settings
from django.db import models

from annotations.models.recorded import link


class Reservation(models.Model):
    """A sentence handed to one person for a while, or skipped by them. It changes no record."""

    corpus = link("annotations.Corpus")
    sentence = link("annotations.Sentence", related_name="reservations")
    sentence_id: int
    user = link(settings.AUTH_USER_MODEL)
    queue = models.CharField(max_length=30)
    skipped = models.BooleanField(default=False)
    expires = models.DateTimeField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["sentence", "queue", "user"], name="one_reservation")]
        indexes = [models.Index(fields=["corpus", "queue", "user"], name="reservations_by_queue")]
