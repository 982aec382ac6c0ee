from django.db import models

from annotations.models.recorded import Importable, Recorded, link, question_key

LONGEST_MODEL_NAME = 100


class ModelVersion(Recorded):
    """A model's predictions: one import, and those added to it. Changed predictions make a new version."""

    class Kind(models.TextChoices):
        SCORE = "score"
        LABEL = "label"
        GROUP = "group"

    BUILT_IN = "built-in"  # the name under which the text model's output is stored
    SEALED = ("id", "name", "version", "kind", "rule_version", "predictions_batch_id")
    SEALED_IF_SET = ("question", "kind_beside")

    name = models.CharField(max_length=LONGEST_MODEL_NAME)
    version = models.PositiveIntegerField()
    question = question_key()
    kind = models.CharField(max_length=5)
    kind_beside = models.CharField(max_length=5, default="")  # of the labels or groups that come with scores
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

    @property
    def kind_of_names(self) -> str:
        """Empty for a model that gives only scores."""
        return self.kind_beside if self.kind == self.Kind.SCORE else self.kind


class Prediction(Importable):
    """A model's output for one sentence. It never votes, and is a reference only if someone confirms it."""

    SEALED = ("sentence_id", "score", "name")
    SEALED_IF_SET = ("confidence", "rationale")

    sentence = link("annotations.Sentence", related_name="predictions")
    score = models.FloatField(null=True)  # for the target
    name = models.TextField(default="")  # a label's key or a group's name, by the model's kind
    confidence = models.FloatField(null=True)  # in the model's own label
    rationale = models.TextField(default="")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["sentence", "batch"], name="one_prediction")]
        # The review queue walks these.
        indexes = [
            models.Index(
                fields=["corpus", order, "sentence", "batch"],
                condition=models.Q((f"{column}__isnull", False)),
                name=f"predictions_by_{column}",
            )
            for column, order in (("score", "-score"), ("confidence", "confidence"))
        ]


class EvaluationLock(Recorded):
    """Opens a model's test-split figures, and keeps the result as it was at that moment."""

    SEALED = ("model_id", "threshold", "rule_version", "result")

    model = models.OneToOneField(ModelVersion, models.DO_NOTHING, related_name="lock")
    threshold = models.FloatField()
    rule_version = models.PositiveIntegerField()
    result = models.JSONField()
