"""Models' outputs and people's labels in the same terms, so that either can be called right."""

from collections.abc import Hashable
from dataclasses import replace

from django.db import models
from django.utils.translation import gettext_lazy as _

from annotations.codebook.question import Label
from annotations.models import ModelVersion
from annotations.queries.classifiers.evaluation_locks import locks_of
from annotations.queries.reading import USUAL_THRESHOLD, Predicted, Reading
from annotations.stats.confusion import is_sent

Answer = frozenset[Hashable]


class Level(models.TextChoices):
    """From the coarsest to the finest."""

    TARGET = "target", _("whether a sentence is a target")
    GROUP = "group", _("groups")
    LABEL = "label", _("labels")


def reading_by(reading: Reading, model: ModelVersion) -> Reading:
    """By its labels if it has any. Scores are cut where its test was locked, or else where it routes."""
    lock = locks_of(reading).filter(model=model).first()
    usual = reading.policy.threshold if reading.policy.model_id == model.pk else USUAL_THRESHOLD
    return replace(reading, model=model, threshold=lock.threshold if lock else usual).by_labels


def level_of(*readings: Reading) -> Level:
    """The finest at which all of these models speak."""
    kinds = {reading.model.kind for reading in readings if reading.model}
    if ModelVersion.Kind.SCORE in kinds:
        return Level.TARGET
    # Where each label is its own group, a file of labels is stored as one of groups.
    is_coarser = any(len(each.question.groups) < len(each.question.labels) for each in readings)
    return Level.GROUP if ModelVersion.Kind.GROUP in kinds and is_coarser else Level.LABEL


def answer_in(reading: Reading, level: Level, label: Label) -> Answer:
    if level == Level.TARGET:
        return frozenset([label.is_among(reading.target)])
    parts = reading.question.parts_of(label)
    return frozenset(part.group if level == Level.GROUP else part.name for part in parts)


def model_answer(reading: Reading, level: Level, output: Predicted) -> Answer | None:
    """None if there is no output, or if today's rule gives it no single meaning at this level."""
    if output is None or (level == Level.TARGET and not reading.target):
        return None
    if not isinstance(output, str):
        return frozenset([is_sent(output, reading.threshold)])
    meanings = {answer_in(reading, level, label) for label in reading.predicted_labels(output) if label}
    return meanings.pop() if len(meanings) == 1 else None
