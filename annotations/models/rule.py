from functools import cached_property

from django.db import models

from annotations.formats.codebook import Codebook
from annotations.models.recorded import Recorded


class Rule(Recorded):
    """One immutable version of the coding rule. Its author, date and reason are its entry's."""

    SEALED = ("version", "content")

    version = models.PositiveIntegerField()
    content = models.JSONField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["corpus", "version"], name="unique_rule_version")]

    @cached_property
    def codebook(self) -> Codebook:
        return Codebook.from_json(self.content)
