from django.db import models

from annotations.models.recorded import link, question_key


class Ranking(models.Model):
    """One question's references in order of doubt. It can be made afresh, so the trail does not hold it."""

    class Status(models.TextChoices):
        WRITING = "writing"
        READY = "ready"
        REPLACED = "replaced"

    corpus = link("annotations.Corpus")
    question = question_key()
    as_of = models.PositiveIntegerField()  # the entry at which the corpus was read
    size = models.PositiveIntegerField()
    status = models.CharField(max_length=10, default=Status.WRITING)
    time = models.DateTimeField(auto_now_add=True)


class Doubt(models.Model):
    """A reference's place in a ranking. It quotes no text."""

    ranking = link("annotations.Ranking")
    rank = models.PositiveIntegerField()  # 1 is the most doubtful
    sentence = link("annotations.Sentence", db_index=True)
    sentence_id: int
    suggested = models.TextField()  # a stored answer, or empty
    reasons = models.TextField()  # JSON; see queries/doubts/reasons.py
    twin = link("annotations.Sentence", null=True, db_index=True)  # the identical text that a reason names
    twin_id: int | None

    class Meta:
        indexes = [models.Index(fields=["ranking", "rank", "sentence", "twin"], name="doubts_in_order")]
