"""A rater's answers against the references, label by label, and the sentences behind each count."""

from collections import Counter
from dataclasses import asdict, dataclass
from functools import cached_property
from statistics import fmean
from typing import Any, NamedTuple

from django.db.models import Q
from django.utils.translation import gettext as _

from annotations.models import ReferencePath, StateGroup
from annotations.models.database import any_of, has_member
from annotations.queries.classifiers.evaluation_locks import lock_caveats
from annotations.queries.figures.checked import Checked
from annotations.queries.figures.confusion import ALL, PATHS_FROM_VOTES, choose_split
from annotations.queries.figures.no_table import why_empty
from annotations.queries.figures.raters import CODER, MAJORITY, MODEL, LeftOut, Pair, classes_of, pairs
from annotations.queries.reading import BY_OUTLINE, BY_STATE, Reading
from annotations.queries.tallies import outlined
from annotations.queries.visible import later_moves, with_output, with_state_group
from annotations.stats.confusion import Rate, TableRate, cell_of, rate
from annotations.stats.multiclass import class_table

TIE = "tie"
MOST_COLUMNS, MOST_CONFUSIONS = 10, 20


class LabelRow(NamedTuple):
    name: str
    precision: Rate
    recall: Rate
    f1: float | None


def _cells(pair: Pair, labels: list[str] | None) -> list[tuple[str, str]]:
    """(reference, answer). Of a question with several `labels`: each label, and how it fared."""
    if labels is None:
        return [(*pair.reference, *pair.given)]  # type: ignore[list-item]
    return [
        (name, TIE if name in pair.tied else cell_of(sent=name in pair.given, target=name in pair.reference))
        for name in labels
    ]


@dataclass(frozen=True)
class LabelTable:
    reading: Reading
    rater: str
    split: str
    classes: list[str]
    cells: Counter[tuple[str, str]]
    total: int
    matches: Rate  # of the whole answer, where the rater has one
    excluded_by: Counter[str]
    paths: set[str]
    by_construction: bool
    departures: int  # sentences whose reference differs from the answer, ties aside
    checked: Checked

    @property
    def tied(self) -> int:
        """Sentences with a tie on some label. They have no whole answer, and so no part in the accuracy."""
        return self.total - self.matches.denominator

    @property
    def coder(self) -> str:
        return self.rater.removeprefix(CODER) if self.rater.startswith(CODER) else ""

    def _given(self, share: Rate) -> Rate:
        return (
            TableRate(None, share.numerator, share.denominator, None, None) if self.by_construction else share
        )

    @cached_property
    def rows(self) -> list[LabelRow]:
        """The labels that either side has used."""
        cells, used = self.cells, {name for cell in self.cells for name in cell}
        if self.reading.question.takes_several:
            kinds = {"tp": (True, True), "fp": (False, True), "fn": (True, False)}
            found = [
                (name, class_table({kinds[k]: cells[name, k] for k in kinds}, [True, False]).rows[0])
                for name in self.classes
                if any(cells[name, kind] for kind in (*kinds, TIE))
            ]
        else:
            table: Any = class_table(cells, [name for name in self.classes if name in used])
            found = [(row.label, row) for row in table.rows]
        return [
            LabelRow(
                name,
                self._given(row.precision),
                self._given(row.recall),
                None if self.by_construction else row.f1.value,
            )
            for name, row in found
        ]

    @property
    def accuracy(self) -> Rate:
        return self._given(self.matches)

    @property
    def macro_f1(self) -> float | None:
        values = [row.f1 for row in self.rows if row.f1 is not None]
        return fmean(values) if values else None

    @property
    def columns(self) -> list[str]:
        """Empty where there are too many to read."""
        if self.reading.question.takes_several:
            return ["tp", "fp", "fn", "tn", *[TIE] * (self.rater == MAJORITY)]
        return [row.name for row in self.rows] if len(self.rows) <= MOST_COLUMNS else []

    @property
    def grid(self) -> list[tuple[str, list[tuple[str, int]]]]:
        return [
            (row.name, [(each, self.cells[row.name, each]) for each in self.columns]) for row in self.rows
        ]

    @cached_property
    def confusions(self) -> list[tuple[str, str, int]]:
        """(reference, answer, sentences) where the two differ, the largest first."""
        differing = [(*cell, size) for cell, size in self.cells.items() if cell[0] != cell[1]]
        return sorted(differing, key=lambda each: (-each[2], each))

    @property
    def largest_confusions(self) -> list[tuple[str, str, int]]:
        return self.confusions[:MOST_CONFUSIONS]

    @property
    def exclusions(self) -> list[tuple[LeftOut, int]]:
        return [(cause, self.excluded_by[cause]) for cause in LeftOut if cause in self.excluded_by]

    @property
    def why_no_rates(self) -> str:
        if not self.total:
            return why_empty(self.excluded_by)
        return self.caveats[0] if self.by_construction else ""

    @property
    def caveats(self) -> list[str]:
        if self.rater == MODEL:
            locks = lock_caveats(self.reading) if self.split in ("test", ALL) else []
            return self.checked.caveats(self.paths) + locks
        if self.by_construction and self.departures:
            return [
                _(
                    "No rate is given: the majority overrules no coder here, so a rate would only say how "
                    "often a unanimous answer was corrected. "
                    "The reference differs from it in %(n)s of %(all)s."
                )
                % {"n": self.departures, "all": self.total}
            ]
        if self.by_construction:
            return [
                _(
                    "No rate is given: no reference here departs from the coders’ labels, so the table "
                    "cannot be told from a comparison of those labels with themselves."
                )
            ]
        if self.paths & PATHS_FROM_VOTES:
            return [_("These references came from the coders’ own labels, so the table flatters them.")]
        if ReferencePath.IMPORTED in self.paths:
            return [_("If the imported references came from these coders’ labels, the table flatters them.")]
        return []

    def as_json(self) -> dict[str, Any]:
        def share(each: Rate) -> dict[str, Any]:
            return {name: value for name, value in asdict(each).items() if name != "range"}

        return {
            "rater": self.rater,
            "n": self.total,
            "cells": {
                row.name: {column: size for (name, column), size in self.cells.items() if name == row.name}
                for row in self.rows
            },
            "labels": {
                row.name: {"precision": share(row.precision), "recall": share(row.recall), "f1": row.f1}
                for row in self.rows
            },
            "accuracy": share(self.accuracy),
            "tied": self.tied,
            "macro_f1": self.macro_f1,
            "excluded_by": {str(cause): count for cause, count in self.exclusions},
            "caveats": self.caveats,
        } | ({"checked": self.checked.as_json()} if self.checked.agreeing.denominator else {})


def _repeats_reference(pair: Pair, rater: str) -> bool:
    standing = pair.tally.standing
    if rater == MAJORITY:
        return pair.given == pair.reference - pair.tied
    return rater != MODEL and standing.is_unanimous


def _is_by_construction(compared: list[Pair], rater: str) -> bool:
    unanimous = rater == MAJORITY and not any(pair.overrules for pair in compared)
    return bool(compared) and (unanimous or all(_repeats_reference(pair, rater) for pair in compared))


def label_table(reading: Reading, rater: str, split: str | None = None) -> LabelTable:
    reading = reading.by_labels
    split = choose_split(outlined(reading.by_votes), split)
    classes = classes_of(reading, rater, reading.question.labels) if rater != MODEL or reading.model else []
    several = classes if reading.question.takes_several else None
    cells, excluded_by, matching = Counter[tuple[str, str]](), Counter[str](), Counter[bool]()
    compared, checked = [], []
    for pair in pairs(reading, rater, split):
        if pair.left_out == LeftOut.CHECKED:
            checked.append((pair.tally, pair.given == pair.reference))
        if pair.left_out:
            excluded_by[pair.left_out] += pair.tally.sentences
            continue
        compared.append(pair)
        cells.update(dict.fromkeys(_cells(pair, several), pair.tally.sentences))
        if not pair.tied:
            matching[pair.given == pair.reference] += pair.tally.sentences
    return LabelTable(
        reading,
        rater,
        split,
        classes,
        cells,
        total=sum(pair.tally.sentences for pair in compared),
        matches=rate(matching[True], matching.total()),
        excluded_by=excluded_by,
        paths={pair.tally.standing.state.path for pair in compared},
        by_construction=_is_by_construction(compared, rater),
        departures=sum(pair.tally.sentences for pair in compared if pair.given != pair.reference - pair.tied),
        checked=Checked.of(checked),
    )


def in_label_table(reading: Reading, rater: str, row: str, column: str, left_out: str) -> Q:
    """The sentences in a row, a column or both; or those that are left out for that cause."""

    def is_wanted(pair: Pair) -> bool:
        if left_out or pair.left_out:
            return pair.left_out == left_out
        [(its_row, its_column)] = _cells(pair, [row] if reading.question.takes_several else None)
        return row in ("", its_row) and column in ("", its_column)

    # Each of these places is one condition on the state and one on the answer, so the two can be asked apart.
    wanted = list(filter(is_wanted, pairs(reading.by_labels, rater, ALL)))
    state_groups = {pair.tally.state_group for pair in wanted}
    grain = reading.grain
    if rater == MAJORITY and grain == BY_OUTLINE:
        groups = StateGroup.objects.filter(
            corpus=reading.corpus, question=reading.question.key, outline__in=any_of(state_groups)
        )
        answering = groups.filter(majority__in=any_of({pair.tally.by for pair in wanted}))
        state_groups, grain = set(answering.values_list("id", flat=True)), BY_STATE
    where = with_state_group(reading, state_groups, as_of=not reading.is_current, grain=grain)
    if rater == MAJORITY:
        return where
    if rater == MODEL:
        outputs = {pair.tally.predicted for pair in wanted}
        named = Q(output__name__in=any_of([each for each in outputs if isinstance(each, str)]))
        return where & (named | with_output(reading, None) if None in outputs else named)
    coder, labels = rater.removeprefix(CODER), {pair.packed for pair in wanted}
    moves = later_moves(reading)
    gave_then = moves.filter(has_member("coded_before", coder, labels)).values("sentence")
    unmoved = has_member("coded", coder, labels) & ~Q(sentence__in=moves.values("sentence"))
    return where & (unmoved | Q(sentence__in=gave_then))
