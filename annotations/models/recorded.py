from typing import Any, ClassVar

from django.db import models


def link(to: str, *, related_name: str = "+", db_index: bool = False, **options: Any) -> Any:
    """A foreign key that the database protects: nothing cascades, and an index has to be asked for."""
    return models.ForeignKey(to, models.DO_NOTHING, related_name=related_name, db_index=db_index, **options)


def question_key() -> Any:
    """The key of the question that a row is about."""
    return models.PositiveSmallIntegerField(default=0)


class Recorded(models.Model):
    """A row that the trail vouches for: the entry that made it holds a digest of its SEALED fields.

    SEALED is part of the stored format. Changing it makes existing trails fail verification.
    """

    SEALED: ClassVar[tuple[str, ...]]
    # Sealed after those, up to the last that is set. A row without them is sealed as before they existed.
    SEALED_IF_SET: ClassVar[tuple[str, ...]] = ()

    corpus = link("annotations.Corpus")
    corpus_id: int
    entry = models.PositiveIntegerField(null=True)

    objects: ClassVar[models.Manager[Any]]

    class Meta:
        abstract = True

    @classmethod
    def sealed_fields(cls) -> tuple[str, ...]:
        return cls.SEALED + cls.SEALED_IF_SET


class Importable(Recorded):
    """A recorded row that may come from an import. Then it has no entry of its own, but its batch's."""

    batch = link("annotations.Batch", null=True)
    batch_id: int | None

    class Meta:
        abstract = True
