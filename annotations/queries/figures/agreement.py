"""How far the coders agree, on labels and on groups, as the reading's rule reads their labels."""

from collections import Counter
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import groupby
from typing import TYPE_CHECKING, Any

from django.db.models import F

from annotations.codebook.question import NOT_ASKED, Label
from annotations.models import ReferencePath
from annotations.models.summary import unpack_coded
from annotations.queries.figures.confusion import choose_split, of_split
from annotations.queries.reading import Cause as LeftOut
from annotations.queries.reading import Reading
from annotations.queries.tallies import tallies
from annotations.queries.wording import COEFFICIENT_NAMES
from annotations.stats.figure import Cause, Figure

if TYPE_CHECKING:
    from annotations.stats.agreement import Agreement, CoderMatrix, LabelAgreement, PairAgreement

LEVELS = ("labels", "groups")


@dataclass(frozen=True)
class Codings:
    """Who gave which label in one split, counted. Each figure is for a `level`, one of LEVELS."""

    reading: Reading
    split: str
    patterns: Counter[tuple[tuple[str, str], ...]]  # ((coder, key), ...)
    with_reference: Counter[tuple[str, str, str]]  # (coder, their key, an imported reference's key)
    awaiting_recoding: int  # coder labels, which are left out

    @property
    def levels(self) -> tuple[str, ...]:
        return LEVELS if self.reading.question.has_groups else LEVELS[:1]

    def is_scale(self, level: str) -> bool:
        """Groups are in order too, if each is an unbroken stretch of the scale."""
        stretches = [name for name, _ in groupby(self._classes(level).values())]
        return self.reading.question.is_scale and len(stretches) == len(set(stretches))

    @cached_property
    def too_few_labels(self) -> int:
        return sum(count for pattern, count in self.patterns.items() if len(pattern) < 2)

    @cached_property
    def disagreements(self) -> int:
        return sum(count for pattern, count in self.patterns.items() if len({key for _, key in pattern}) > 1)

    def _classes(self, level: str) -> dict[str, str]:
        labels = self.reading.question.labels
        return {label.key: label.group if level == "groups" else label.key for label in labels}

    def agreement(self, level: str, *, intervals: bool = True) -> "Agreement":
        from annotations.stats.agreement import agreement, relabel

        classes = self._classes(level)
        order = list(dict.fromkeys(classes.values()))
        result = agreement(relabel(self.patterns, classes), order, intervals=intervals)
        if self.is_scale(level):
            return result
        return replace(result, ordinal_alpha=Figure(cause=Cause.NOT_A_SCALE))

    def by_label(self) -> "dict[Label, LabelAgreement]":
        from annotations.stats.agreement import alpha_by_label

        labels = self.reading.question.by_key
        return {labels[key]: each for key, each in alpha_by_label(self.patterns, list(labels)).items()}

    def between_coders(self, level: str) -> "CoderMatrix[str]":
        from annotations.stats.agreement import coder_matrix, relabel

        return coder_matrix(relabel(self.patterns, self._classes(level)))

    def against_others(self, level: str) -> "dict[str, PairAgreement]":
        from annotations.stats.agreement import against_others, relabel

        return against_others(relabel(self.patterns, self._classes(level)))

    def against_reference(self, level: str) -> "dict[str, PairAgreement]":
        from annotations.stats.agreement import against_reference

        classes = self._classes(level)
        counts: Counter[tuple[str, str, str]] = Counter()
        for (coder, key, reference), count in self.with_reference.items():
            counts[coder, classes[key], classes[reference]] += count
        return against_reference(counts)


def codings_in(reading: Reading, split: str | None = None) -> Codings:
    reading = reading.by_votes
    split = choose_split(tallies(reading), split)
    read = reading.question.read_given
    patterns: Counter[tuple[tuple[str, str], ...]] = Counter()
    with_reference: Counter[tuple[str, str, str]] = Counter()
    overruled: set[str] = set()
    awaiting_recoding = 0
    for tally in tallies(reading, where=of_split(split), by=F("coded")):
        if tally.standing.cause == LeftOut.NOT_ASKED:
            continue
        codings = [coding for coding in unpack_coded(tally.by) if coding.key != NOT_ASKED]
        pattern = tuple(
            [(coder, label.key) for coder, key, version in codings if (label := read(key, version))]
        )
        patterns[pattern] += tally.sentences
        awaiting_recoding += (len(codings) - len(pattern)) * tally.sentences
        reference = tally.standing.reference
        if reference and tally.standing.state.path == ReferencePath.IMPORTED:
            for coder, key in pattern:
                with_reference[coder, key, reference.key] += tally.sentences
            given = {key for _, key in pattern}
            if len(pattern) == len(codings) and len(given) == 1 and reference.key not in given:
                overruled.update(coder for coder, _ in pattern)
    # Every other path starts from the coders' labels or from a dispute over them. An imported reference
    # may too: one that always follows unanimous coders cannot be told from their own vote.
    independent = Counter({row: count for row, count in with_reference.items() if row[0] in overruled})
    return Codings(reading, split, patterns, independent, awaiting_recoding)


def _figures_json(figures: dict[str, Figure]) -> dict[str, Any]:
    return {
        **{name: figure.value for name, figure in figures.items()},
        "intervals": {
            name: None if figure.low is None else {"low": figure.low, "high": figure.high}
            for name, figure in figures.items()
        },
        "undefined": {name: str(figure.cause) for name, figure in figures.items() if figure.cause},
    }


def _level_json(result: "Agreement") -> dict[str, Any]:
    figures = {name: getattr(result, name) for name in COEFFICIENT_NAMES}
    return {"n": result.n, "coders": result.coders, **_figures_json(figures)}


def agreement_json(reading: Reading, split: str | None = None) -> dict[str, Any]:
    """What the command and the API answer. `percent` is a share, from 0 to 1."""
    codings = codings_in(reading, split)
    levels = {level: _level_json(codings.agreement(level)) for level in LEVELS}
    levels["labels"]["by_label"] = {
        label.name: {"n": each.n, "unanimous": each.unanimous, **_figures_json({"alpha": each.alpha})}
        for label, each in codings.by_label().items()
    }
    return {
        **levels,
        "excluded": codings.too_few_labels,
        "labels_awaiting_recoding": codings.awaiting_recoding,
        "entry": reading.entry,
        "split": codings.split,
        "rule_version": reading.rule.version,
    }
