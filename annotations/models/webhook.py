from urllib.parse import urlsplit

from django.db import models
from django.utils.translation import gettext_lazy as _

from annotations.models.outgoing import MOST_TRIES, Outgoing
from annotations.models.recorded import link


class Failure(models.TextChoices):
    """In place of an error's own text, which would quote the address."""

    TIMEOUT = "timeout", _("no answer in time")
    TLS = "tls", _("no trusted TLS connection")
    CONNECTION = "connection", _("no connection")


class Webhook(Outgoing):
    """An address that follows a corpus's trail, and how far it has got. A write does nothing for it."""

    corpus = link("annotations.Corpus")
    number = models.PositiveIntegerField()  # of the entry that added it
    url = models.TextField()
    secret = models.TextField()
    # It has had every message up to this entry, and so many of the next one's.
    entry = models.PositiveIntegerField()
    sent = models.PositiveIntegerField(default=0)
    delivered_at = models.DateTimeField(null=True)
    failed_at = models.DateTimeField(null=True)
    failure = models.CharField(max_length=20, default="")  # a Failure, or such as "HTTP 500"

    @property
    def host(self) -> str:
        """Without the password, path and query, which are often secrets."""
        return urlsplit(self.url).netloc.rpartition("@")[2]

    @property
    def is_failing(self) -> bool:
        return self.failed_at is not None and (
            self.delivered_at is None or self.delivered_at < self.failed_at
        )

    @property
    def is_stopped(self) -> bool:
        return self.tries >= MOST_TRIES

    @property
    def failure_name(self) -> str:
        return str(dict(Failure.choices).get(self.failure, self.failure))
