"""What a model said of a sentence, as reviewers see it. Nothing here is for coders or notice holders."""

from collections.abc import Collection
from dataclasses import dataclass, replace

from annotations.codebook.question import Label
from annotations.models import ModelVersion, Prediction, State
from annotations.models.database import any_of
from annotations.queries.reading import Reading
from annotations.queries.routing import WITHHELD_SPLIT


@dataclass(frozen=True)
class Output:
    model: ModelVersion
    name: str  # of its label or group
    label: Label | None  # None also for a group of several labels, and for one that awaits recoding
    score: float | None
    confidence: float | None
    rationale: str


def under_review(reading: Reading, model: str = "") -> Reading:
    """With the model that reviewers see: the one named, the policy's, or the latest that gives labels.

    The built-in model comes after any that was imported.
    """
    if model and (named := reading.varied(model=model)).question == reading.question:
        return named
    if reading.model:
        return reading
    versions = reading.models.filter(question=reading.question.key)
    labelling = versions.exclude(kind=ModelVersion.Kind.SCORE, kind_beside="")
    latest = max(labelling, key=lambda each: (each.name != each.BUILT_IN, each.entry), default=None)
    return replace(reading, model=latest) if latest else reading


def outputs_of(reading: Reading, ids: Collection[int]) -> dict[int, Output]:
    """The reading's model's, by sentence. Withheld ones are absent."""
    if reading.model is None:
        return {}
    rows = Prediction.objects.filter(sentence__in=any_of(ids), batch__in=reading.prediction_batches)
    if reading.test_withheld:
        rows = rows.exclude(sentence__split=WITHHELD_SPLIT)
    gives_groups, outputs = reading.model.kind_of_names == ModelVersion.Kind.GROUP, {}
    for pk, score, stored, confidence, rationale in rows.values_list(*Prediction.sealed_fields()):
        labels = set(reading.by_labels.predicted_labels(stored)) if stored else set()
        label = labels.pop() if len(labels) == 1 else None
        name = label.name if label else stored if gives_groups else reading.question.name_now(stored)
        outputs[pk] = Output(reading.model, name, label, score, confidence, rationale)
    return outputs


def awaits_checking(reading: Reading, state: State) -> bool:
    """Whether a label of the reading's model stands in for the reference.

    Where coders have begun, they and the adjudicator set it, unless the policy puts this model first.
    """
    return not state.reference and (not state.labels or reading.model == reading.policy.model)


def label_to_confirm(reading: Reading, state: State, output: Output | None) -> Label | None:
    """What a confirmation would make the reference. A waiting objection comes first."""
    return output.label if output and awaits_checking(reading, state) and state.dispute != "open" else None


def under_dispute(reading: Reading, state: State) -> Reading:
    """With the model that an adjudicator sees: the one that a reviewer has checked, or else the usual one."""
    shown = under_review(reading)
    if not state.checked or (shown.model and shown.model.name == state.checked):
        return shown
    versions = reading.models.filter(question=reading.question.key, name=state.checked)
    return replace(reading, model=versions.order_by("version").last())
