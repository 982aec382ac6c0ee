from django.db import models

from annotations.models.recorded import Importable, Recorded, link, question_key

LONGEST_MODEL_NAME = 100


class ModelVersion(Recorded):
    """One import of a model's predictions. Changed predictions make a new version."""

    class Kind(models.TextChoices):
        SCORE = "score"
        LABEL = "label"
        GROUP = "group"

    SEALED = ("id", "name", "version", "kind", "rule_version", "predictions_batch_id")
    SEALED_IF_SET = ("question",)

    name = models.CharField(max_length=LONGEST_MODEL_NAME)
    version = models.PositiveIntegerField()
    question = question_key()
    kind = models.CharField(max_length=5)
    rule_version = models.PositiveIntegerField()  # the rule whose labels or groups it names
    predictions_batch = link("annotations.Batch")
    predictions_batch_id: int

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["corpus", "name", "version"], name="unique_model_version")
        ]

    @property
    def full_name(self) -> str:
        """How commands and addresses name this very version."""
        return f"{self.name}@{self.version}"


class Prediction(Importable):
    """A model's output for one sentence. It never becomes a vote or a reference."""

    SEALED = ("sentence_id", "score", "name")

    sentence = link("annotations.Sentence", related_name="predictions")
    score = models.FloatField(null=True)
    name = models.TextField(default="")  # a label's key or a group's name, by the model's kind

    class Meta:
        constraints = [models.UniqueConstraint(fields=["sentence", "batch"], name="one_prediction")]


class EvaluationLock(Recorded):
    """Opens a model's test-split figures, and keeps the result as it was at that moment."""

    SEALED = ("model_id", "threshold", "rule_version", "result")

    model = models.OneToOneField(ModelVersion, models.DO_NOTHING, related_name="lock")
    threshold = models.FloatField()
    rule_version = models.PositiveIntegerField()
    result = models.JSONField()
