import uuid

from django.db import models

from annotations.models.recorded import link
from annotations.models.withdrawal import Withdrawal, Withdrawn


class Corpus(models.Model):
    """Sentences with one history of rules, policies and members, and one audit trail.

    Its row is the lock that every write takes. Until its first entry, nobody sees it.
    """

    slug = models.SlugField(max_length=60, unique=True, db_index=False)
    title = models.CharField(max_length=200)
    uid = models.UUIDField(default=uuid.uuid4)
    head = models.PositiveIntegerField(default=0)
    head_hash = models.CharField(max_length=64, default="0" * 64)
    rule = link("annotations.Rule", null=True)
    policy = link("annotations.Policy", null=True)
    # Imports take turns, so the sentences above this id are those of an unpublished batch.
    last_sentence = models.BigIntegerField(default=0)
    coders_per_sentence = models.PositiveSmallIntegerField(default=2)
    # Whether coders also get the sentences whose reference came from an import or an objection.
    codes_referenced = models.BooleanField(default=False)
    # How many sentences before and after it in its document are shown with a sentence.
    neighbours = models.PositiveSmallIntegerField(default=0)
    allows_self_decision = models.BooleanField(default=False)
    archived = models.BooleanField(default=False)
    has_rounds = models.BooleanField(default=False)  # spares the others every query about rounds
    # How many days a decision on an objection or an appeal may take. 0 sets no limit.
    decision_days = models.PositiveSmallIntegerField(default=0)
    # Who came with it from another installation: {name: {"ids": [stand-in accounts], "account": id or None}}.
    received_names = models.JSONField(default=dict)
    # What the trail says was withdrawn, kept here so that no page has to ask.
    withdrawals = models.JSONField(default=list)

    @property
    def withdrawn(self) -> Withdrawn:
        return Withdrawn(Withdrawal(*each) for each in self.withdrawals)

    def has_sentence(self, pk: int) -> bool:
        """Whether a sentence that was imported into it is published, and not withdrawn."""
        return pk <= self.last_sentence and not self.withdrawn.of_sentence(pk)
