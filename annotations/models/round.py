"""Rounds: named pieces of coding work, and who codes which sentence in them."""

from django.db import models
from django.utils import timezone

from annotations.models.recorded import Recorded, link, question_key


class Round(Recorded):
    """Its design, as it was made. What became of it is in its assignments."""

    SEALED = (
        "id",
        "number",
        "name",
        "coders",
        "frame",
        "size",
        "overlapping",
        "coders_in_overlap",
        "gold",
        "seed",
        "due",
        "is_training",
        "pass_mark",
        "gate",
    )

    number = models.PositiveIntegerField()
    name = models.CharField(max_length=100)
    coders = models.JSONField()  # their names
    frame = models.PositiveIntegerField()  # the sentences from which it was drawn
    size = models.PositiveIntegerField()  # without the gold sentences
    overlapping = models.PositiveIntegerField()  # the sentences that are coded more than once
    coders_in_overlap = models.PositiveSmallIntegerField()
    gold = models.PositiveIntegerField()  # sentences, each of which goes to every coder
    seed = models.BigIntegerField()
    due = models.DateField(null=True)
    is_training = models.BooleanField()
    pass_mark = models.PositiveSmallIntegerField(null=True)  # in percent
    gate = models.PositiveIntegerField(null=True)  # the number of the training round to pass first
    closed = models.BooleanField(default=False)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["corpus", "number"], name="unique_round")]

    @property
    def is_past_due(self) -> bool:
        return self.due is not None and self.due < timezone.localdate()


class Assignment(Recorded):
    """One sentence of a round for one coder. Ids follow the order in which they are coded."""

    class Kind(models.TextChoices):
        ALONE = "alone"
        OVERLAP = "overlap"
        GOLD = "gold"
        TRAINING = "training"

    class Status(models.TextChoices):
        WAITING = "waiting"
        DONE = "done"
        DROPPED = "dropped"  # handed to someone else, or its round was closed

    SCORED = (Kind.GOLD, Kind.TRAINING)
    SEALED = ("round_id", "sentence_id", "coder", "kind")

    round = link("annotations.Round", related_name="assignments")
    round_id: int
    sentence = link("annotations.Sentence", related_name="assignments", db_index=True)
    sentence_id: int
    coder = models.TextField()
    kind = models.CharField(max_length=10)
    status = models.CharField(max_length=10, db_default=Status.WAITING.value)

    class Meta:
        indexes = [models.Index(fields=["round", "coder", "status", "id"], name="assignments_in_order")]


class ScoredAnswer(Recorded):
    """An answer to a training or gold sentence. The table is its own, so that it can never vote.

    The latest for each question counts.
    """

    SEALED = ("assignment_id", "question", "label", "rule_version", "reference")

    assignment = link("annotations.Assignment", related_name="answers", db_index=True)
    assignment_id: int
    question = question_key()
    label = models.TextField()  # a stored answer; empty takes the coder's answer back
    rule_version = models.PositiveIntegerField()
    reference = models.TextField()  # as that rule version read it then; empty where there was none
