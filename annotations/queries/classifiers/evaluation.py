"""How a model's output compares with the references, now and when its test was locked."""

from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any

from annotations.models import Entry, EvaluationLock, Reference
from annotations.queries.audit.entries import entries_of
from annotations.queries.figures.confusion import Confusion, confusion, confusion_from
from annotations.queries.figures.label_table import LabelTable, label_table
from annotations.queries.figures.raters import MODEL
from annotations.queries.figures.sweep import sweep_of
from annotations.queries.reading import Cause, Reading, reading_of
from annotations.queries.visible import is_visible
from annotations.queries.wording import MEASURE_NAMES
from annotations.stats.confusion import Table

if TYPE_CHECKING:
    from annotations.stats.thresholds import Calibration, CalibrationBin, Curve, Point, Sweep


@dataclass(frozen=True)
class Curves:
    roc: "Curve"
    precision_recall: "Curve"
    calibration: "Calibration"
    points: "tuple[Point, ...]"  # at each distinct score, thinned where there are many
    tenths: "tuple[Point, ...]"

    @property
    def bins_with_bounds(self) -> "list[tuple[CalibrationBin, float | None]]":
        """Each bin with the score that it stays below. The last one includes 1, and so has none."""
        return [(each, each.high if each.high < 1 else None) for each in self.calibration.bins]


@dataclass(frozen=True)
class Evaluation:
    """Scores have `curves`. Labels and groups have `classes`, by their current names."""

    confusion: Confusion
    curves: Curves | None = None
    classes: LabelTable | None = None

    @property
    def has_figures(self) -> bool:
        return bool(self.classes.total if self.classes else self.confusion.table.total)

    @property
    def lacks_blind_references(self) -> bool:
        """Whether that, and not the choice of split, is why it has no figures."""
        causes = self.classes.excluded_by if self.classes else self.confusion.excluded_by
        return Cause.WITHHELD not in causes and (Cause.CHECKED in causes or Cause.NO_REFERENCE in causes)

    @property
    def excluded(self) -> int:
        """From the 2×2 table where there is one, else from the table of classes."""
        if self.classes and not self.confusion.reading.target:
            return self.classes.excluded_by.total()
        return self.confusion.excluded

    @property
    def caveats(self) -> list[str]:
        if self.classes and not self.confusion.reading.target:
            return self.classes.caveats
        return self.confusion.caveats

    @property
    def measures(self) -> dict[str, float | None]:
        """The figures that no threshold affects."""
        if self.classes:
            return {"macro_f1": self.classes.macro_f1, "class_accuracy": self.classes.accuracy.value}
        assert self.curves
        return {
            "auc": self.curves.roc.area.value,
            "average_precision": self.curves.precision_recall.area.value,
            "brier": self.curves.calibration.brier.value,
        }


@dataclass(frozen=True)
class LockedTest:
    """The recorded result, and what today's references make of the same predictions and threshold."""

    lock: EvaluationLock
    entry: Entry
    then: Confusion
    now: Evaluation
    corrections: int

    @property
    def has_table(self) -> bool:
        """Whether its question had a target, and so a 2×2 table, when it was locked."""
        return bool(self.lock.result["target"])

    @property
    def measures(self) -> list[tuple[str, float | None, float | None]]:
        """(name, when locked, now)"""
        return [(name, self.lock.result["measures"][name], now) for name, now in self.now.measures.items()]

    @property
    def named_measures(self) -> list[tuple[Any, float | None, float | None]]:
        return [(MEASURE_NAMES[key], then, now) for key, then, now in self.measures]

    @property
    def moved(self) -> bool:
        changed = any(then != now for _name, then, now in self.measures)
        return changed or (self.has_table and self.then.table != self.now.confusion.table)


def _curves(sweep: "Sweep") -> Curves:
    from annotations.stats import thresholds

    return Curves(
        thresholds.roc(sweep),
        thresholds.precision_recall(sweep),
        thresholds.calibration(sweep),
        thresholds.points(sweep),
        tuple(thresholds.at_threshold(sweep, tenth / 10) for tenth in range(1, 10)),
    )


def evaluate(reading: Reading, split: str) -> Evaluation:
    assert reading.model
    if reading.model_gives_scores:
        sweep, at_threshold = sweep_of(reading, split)
        return Evaluation(at_threshold, curves=_curves(sweep))

    return Evaluation(confusion(reading, split), classes=label_table(reading, MODEL, split))


def locked_test(reading: Reading) -> LockedTest | None:
    """None until the reading's model is locked."""
    corpus = reading.corpus
    lock = EvaluationLock.objects.filter(model=reading.model, entry__lte=reading.entry).first()
    if lock is None:
        return None
    first, latest = (
        replace(
            reading_of(corpus, number, reading.question.key),
            model=reading.model,
            threshold=lock.threshold,
            predicted_by=lock.entry,
        )
        for number in (lock.entry, reading.entry)
    )
    now = replace(latest, votes=latest.question.read_keys(lock.result["votes"]))
    then = replace(confusion_from(first, [], "test"), table=Table(**lock.result["table"]))
    corrections = Reference.objects.filter(
        is_visible(reading),
        question=reading.question.key,
        corpus=corpus,
        entry__gt=lock.entry,
        entry__lte=reading.entry,
        sentence__split="test",
    )
    entry = entries_of(corpus).get(number=lock.entry)
    return LockedTest(lock, entry, then, evaluate(now, "test"), corrections.count())
