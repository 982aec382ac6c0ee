from django.conf import settings
from django.db import models

from annotations.models.recorded import Recorded, link, question_key


class Review(Recorded):
    """A reviewer's recorded look at a sentence, with the rule, policy and score that were shown."""

    SEALED = ("sentence_id", "reviewer_id", "confirmed", "rule_version", "policy_version", "score")
    SEALED_IF_SET = ("question", "model_name")

    sentence = link("annotations.Sentence", related_name="reviews", db_index=True)
    question = question_key()
    reviewer = link(settings.AUTH_USER_MODEL)
    confirmed = models.BooleanField()  # otherwise objected to
    rule_version = models.PositiveIntegerField()
    policy_version = models.PositiveIntegerField()
    score = models.FloatField(null=True)
    model_name = models.TextField(default="")  # whose label was up for checking, for want of a reference
