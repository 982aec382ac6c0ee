"""Spot checks have tables of their own, so their labels can never vote or become a reference."""

from django.db import models

from annotations.models.recorded import Recorded, link, question_key


class SpotCheck(Recorded):
    """A seeded sample of the unsent sentences at one entry, or of all, and how to draw it again."""

    SEALED = (
        "id",
        "number",
        "frame_entry",
        "split",
        "without_test",
        "stratified_by",
        "allocation",
        "seed",
        "coders",
        "strata",
        "frame_digest",
    )
    SEALED_IF_SET = ("question", "from_all")

    number = models.PositiveIntegerField()
    frame_entry = models.PositiveIntegerField()
    question = question_key()
    from_all = models.BooleanField(default=False)
    split = models.CharField(max_length=10)
    without_test = models.BooleanField()  # a model's test split was withheld; a later lock must not add it
    stratified_by = models.TextField()  # "", "score", "batch", or "attribute:" and its name
    allocation = models.CharField(max_length=12)
    seed = models.BigIntegerField()
    coders = models.PositiveSmallIntegerField()
    strata = models.JSONField()  # [name, size] for each
    frame_digest = models.CharField(max_length=64)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["corpus", "number"], name="unique_spot_check")]


class SpotItem(Recorded):
    """A drawn sentence. Ids follow a random order, so unfinished coding is still a random sample."""

    SEALED = ("id", "spot_check_id", "sentence_id", "stratum")

    spot_check = link("annotations.SpotCheck", related_name="items")
    spot_check_id: int
    sentence = link("annotations.Sentence", related_name="spot_items", db_index=True)
    sentence_id: int
    stratum = models.PositiveSmallIntegerField()  # a position in the spot check's strata

    class Meta:
        constraints = [models.UniqueConstraint(fields=["spot_check", "sentence"], name="drawn_once")]


class SpotLabel(Recorded):
    """A coder's blind label for a drawn sentence, or an adjudicator's. The latest of each counts."""

    SEALED = ("item_id", "coder", "label", "rule_version", "reconciles")

    item = link("annotations.SpotItem", related_name="labels", db_index=True)
    item_id: int
    coder = models.TextField()
    label = models.TextField()  # a key; empty takes the coder's label back
    rule_version = models.PositiveIntegerField()
    reconciles = models.BooleanField(default=False)


class SpotClosing(Recorded):
    """Ends a spot check's coding. What is unsettled then is its non-response."""

    SEALED = ("spot_check_id",)

    spot_check = models.OneToOneField(SpotCheck, models.DO_NOTHING, related_name="closing")
