from functools import cached_property, lru_cache

import orjson
from django.db import models

from annotations.codebook.codebook import Codebook
from annotations.models.recorded import Recorded


@lru_cache(maxsize=64)
def _codebook_of(content: bytes) -> Codebook:
    """By content, so that requests share one and what it has worked out."""
    return Codebook.from_json(orjson.loads(content))


class Rule(Recorded):
    """One immutable version of the coding rule. Its author, date and reason are its entry's."""

    SEALED = ("version", "content")

    version = models.PositiveIntegerField()
    content = models.JSONField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["corpus", "version"], name="unique_rule_version")]

    @cached_property
    def codebook(self) -> Codebook:
        return _codebook_of(orjson.dumps(self.content))
