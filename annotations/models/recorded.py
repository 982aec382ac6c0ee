from typing import Any, ClassVar

from django.db import models


def link(to: str, *, related_name: str = "+", db_index: bool = False, **options: Any) -> Any:
    """A foreign key that the database protects: nothing cascades, and an index has to be asked for."""
    return models.ForeignKey(to, models.DO_NOTHING, related_name=related_name, db_index=db_index, **options)


class Recorded(models.Model):
    """A row that the trail vouches for: the entry that made it holds a digest of its SEALED fields.

    SEALED is part of the stored format. Changing it makes existing trails fail verification.
    """

    SEALED: ClassVar[tuple[str, ...]]

    corpus = link("annotations.Corpus")
    corpus_id: int
    entry = models.PositiveIntegerField(null=True)

    objects: ClassVar[models.Manager[Any]]

    class Meta:
        abstract = True


class Importable(Recorded):
    """A recorded row that may come from an import. Then it has no entry of its own, but its batch's."""

    batch = link("annotations.Batch", null=True)
    batch_id: int | None

    class Meta:
        abstract = True
