from django.db import models

from annotations.models.recorded import Recorded


class Batch(Recorded):
    """One import. Its rows are written in short turns, and stay invisible until it gets its entry."""

    SEALED = ("id", "files", "options", "counts", "passport", "last_sentence")

    files = models.JSONField(default=list)  # [{name, sha256, size}]
    options = models.JSONField(default=dict)
    counts = models.JSONField(default=dict)
    passport = models.JSONField(default=dict)
    last_sentence = models.BigIntegerField(default=0)  # the corpus's, once this batch is in
    # Renewed at each turn. An unpublished batch without a fresh one is a leftover.
    heartbeat = models.DateTimeField(null=True)

    @property
    def file_names(self) -> str:
        return ", ".join(file["name"] for file in self.files)
