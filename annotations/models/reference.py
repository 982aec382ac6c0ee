from typing import NamedTuple

from django.db import models
from django.utils.translation import gettext_lazy as _

from annotations.models.recorded import Importable, link, question_key


class ReferencePath(models.TextChoices):
    TWO_CODERS = "two_coders", _("two coders and reconciliation")
    ONE_CODER = "one_coder", _("one coder")
    IMPORTED = "imported", _("imported")
    AGREED = "coders_agreed", _("coders agreed")
    MAJORITY = "majority", _("majority")
    RECONCILED = "reconciled", _("reconciled here")
    MODEL = "model_confirmed", _("a model’s label, confirmed in review")
    OBJECTION = "objection", _("corrected on objection")
    APPEAL = "appeal", _("corrected on appeal")


# What can come of putting a model's label to a reviewer.
PATHS_OF_CHECKING = (ReferencePath.MODEL, ReferencePath.OBJECTION, ReferencePath.APPEAL)


class NewReference(NamedTuple):
    key: str
    rule_version: int
    path: str


# In place of a path, where a reference goes because what made it is gone. Nobody decided that.
TAKEN_BACK = "taken_back"


class Reference(Importable):
    """One step of a sentence's reference label. The latest counts, and no import outranks one set here."""

    SEALED = ("sentence_id", "label", "rule_version", "path")
    SEALED_IF_SET = ("question",)

    sentence = link("annotations.Sentence", related_name="references", db_index=True)
    question = question_key()
    label = models.TextField()  # a stored answer; empty leaves the sentence without a reference
    rule_version = models.PositiveIntegerField()
    path = models.CharField(max_length=20)

    class Meta:
        indexes = [
            models.Index(
                fields=["corpus", "entry"],
                condition=models.Q(entry__isnull=False),
                name="references_set_here",
            )
        ]
