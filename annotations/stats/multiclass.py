"""Predicted classes against reference classes."""

from collections import Counter
from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass
from statistics import fmean
from typing import Generic, TypeVar

from annotations.stats.confusion import Rate, rate
from annotations.stats.figure import Cause, Figure

Label = TypeVar("Label", bound=Hashable)


@dataclass(frozen=True)
class ClassRow(Generic[Label]):
    """One reference class. `predicted` counts its sentences by predicted class, in the rows' order."""

    label: Label
    predicted: tuple[int, ...]
    precision: Rate
    recall: Rate
    f1: Figure


@dataclass(frozen=True)
class ClassTable(Generic[Label]):
    rows: tuple[ClassRow[Label], ...]
    accuracy: Rate
    macro_f1: Figure


def class_table(counts: Mapping[tuple[Label, Label], int], labels: Sequence[Label]) -> ClassTable[Label]:
    """From counts of (reference, predicted). A class on neither side has no F1 and stays out of the mean."""
    references: Counter[Label] = Counter()
    predictions: Counter[Label] = Counter()
    for (reference, predicted), count in counts.items():
        references[reference] += count
        predictions[predicted] += count
    if unlisted := {*references, *predictions}.difference(labels):
        raise KeyError(unlisted.pop())

    def row(label: Label) -> ClassRow[Label]:
        right = counts.get((label, label), 0)
        uses = references[label] + predictions[label]
        return ClassRow(
            label,
            predicted=tuple(counts.get((label, predicted), 0) for predicted in labels),
            precision=rate(right, predictions[label]),
            recall=rate(right, references[label]),
            f1=Figure(2 * right / uses) if uses else Figure(cause=Cause.NO_SENTENCES),
        )

    rows = tuple(map(row, labels))
    f1_values = [each.f1.value for each in rows if each.f1.value is not None]
    return ClassTable(
        rows,
        accuracy=rate(sum(each.recall.numerator for each in rows), references.total()),
        macro_f1=Figure(fmean(f1_values)) if f1_values else Figure(cause=Cause.NO_SENTENCES),
    )
