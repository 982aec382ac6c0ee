"""All that the report on one question and split says, read at one entry."""

from collections import Counter
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from django.db import models
from django.utils.translation import gettext_lazy as _

from annotations.formats.sources.splits import Leakage
from annotations.models import Action, Entry, Objection, Reference, ReferencePath
from annotations.queries.audit.entries import entries_of
from annotations.queries.classifiers.evaluation import LockedTest, locked_test
from annotations.queries.classifiers.evaluation_locks import locks_of
from annotations.queries.disputes.cases import objections_of
from annotations.queries.disputes.review_queue import reviewed_among_sent
from annotations.queries.figures.agreement import Codings, codings_in
from annotations.queries.figures.changes import Correction, corrections_at
from annotations.queries.figures.confusion import (
    ALL,
    Confusion,
    choose_split,
    confusion_by,
    confusion_from,
    declared_attributes,
    in_split,
    splits_in,
)
from annotations.queries.figures.label_table import LabelTable, label_table
from annotations.queries.figures.raters import usual_answers
from annotations.queries.importing.leakage import leakage_of
from annotations.queries.importing.passport import BatchPassport, passports
from annotations.queries.reading import Reading
from annotations.queries.routing import is_withheld
from annotations.queries.spot_checks.estimates import SpotResult, spot_results
from annotations.queries.tallies import Tally, outlined
from annotations.queries.visible import is_visible
from annotations.stats.confusion import Rate, rate

MOST_CORRECTIONS, MOST_SUBGROUPS, MOST_SHARES = 200, 30, 6
DECISIONS = (
    Action.OBJECTION_UPHELD,
    Action.OBJECTION_REJECTED,
    Action.UPHELD_ON_APPEAL,
    Action.REJECTED_ON_APPEAL,
)


class ReportQuestion(models.TextChoices):
    UNIT = "unit", _("What is the unit?")
    MISSING = "missing", _("Who or what is missing?")
    CLAIM = "claim", _("What is claimed?")
    UNCERTAINTY = "uncertainty", _("Where is the uncertainty?")
    EXPLANATION = "explanation", _("What other explanation remains?")
    CONSEQUENCES = "consequences", _("Who bears the consequences?")


@dataclass(frozen=True)
class Report:
    """Each part is computed when it is first asked for, so the page of questions skips the slow ones."""

    reading: Reading
    asked_split: str | None = None

    @cached_property
    def _all(self) -> list[Tally]:
        return outlined(self.reading)

    @cached_property
    def split(self) -> str:
        return choose_split(self._all, self.asked_split)

    @property
    def splits(self) -> list[str]:
        return splits_in(self._all)

    @cached_property
    def _counted(self) -> list[Tally]:
        return in_split(self._all, self.split)

    @property
    def _entries(self) -> models.QuerySet[Entry]:
        return entries_of(self.reading.corpus)

    @cached_property
    def head(self) -> Entry:
        return self._entries.get(number=self.reading.entry)

    @cached_property
    def questions(self) -> list[tuple[ReportQuestion, Entry | None]]:
        """Each with the entry whose reason is the admin's answer, unless that was taken back."""
        latest = {
            entry.facts["question"]: entry for entry in self._entries.filter(action=Action.REPORT_ANSWERED)
        }
        answers = {question: entry for question, entry in latest.items() if entry.reason_digest}
        return [(question, answers.get(question)) for question in ReportQuestion]

    @cached_property
    def confusion(self) -> Confusion:
        return confusion_from(self.reading, self._all, self.split)

    @cached_property
    def by_label(self) -> LabelTable:
        return label_table(*usual_answers(self.reading), self.split)

    @property
    def referenced(self) -> int:
        return sum(tally.sentences for tally in self._counted if tally.standing.reference)

    @cached_property
    def _label_counts(self) -> Counter[str]:
        found: Counter[str] = Counter()
        for tally in self._counted:
            if reference := tally.standing.reference:
                for label in self.reading.question.parts_of(reference):
                    found[label.name] += tally.sentences
        return found

    @property
    def shares(self) -> list[tuple[str, Rate]]:
        """The commonest labels among the references."""
        whole = self.referenced
        return [(name, rate(size, whole)) for name, size in self._label_counts.most_common(MOST_SHARES)]

    @property
    def rarer_labels(self) -> int:
        return max(0, len(self._label_counts) - MOST_SHARES)

    @cached_property
    def _paths(self) -> Counter[str]:
        """Of the references in the table; without a target, of all."""
        if self.reading.target:
            return self.confusion.paths
        found: Counter[str] = Counter()
        for tally in self._counted:
            if tally.standing.reference:
                found[tally.standing.state.shown_path] += tally.sentences
        return found

    @property
    def exclusions(self) -> list[tuple[Any, int]]:
        return (self.confusion if self.reading.target else self.by_label).exclusions

    @property
    def sentences(self) -> int:
        return sum(tally.sentences for tally in self._counted)

    @property
    def paths(self) -> list[tuple[str, int]]:
        return [(path, self._paths[path]) for path in ReferencePath if path in self._paths]

    @property
    def disagreement(self) -> Rate:
        """Among the sentences with two or more coder labels."""
        shared = [tally for tally in self._counted if len(tally.standing.labels) > 1]
        differing = sum(tally.sentences for tally in shared if tally.standing.coders_disagree)
        return rate(differing, sum(tally.sentences for tally in shared))

    @property
    def reviewed(self) -> Rate:
        return reviewed_among_sent(self._counted)

    @cached_property
    def passports(self) -> list[BatchPassport]:
        return passports(self.reading)

    def from_passports(self, name: str) -> list[Any]:
        return [each.batch.passport[name] for each in self.passports if each.batch.passport.get(name)]

    @property
    def sampling_limits(self) -> list[str]:
        return list(
            dict.fromkeys(limit for limits in self.from_passports("sampling_limits") for limit in limits)
        )

    @property
    def fields_left_out(self) -> list[str]:
        return sorted(
            {name for names in self.from_passports("fields_left_out") for name in names} - {*self.attributes}
        )

    @property
    def rows_dropped(self) -> list[tuple[str, int]]:
        return list(sum(map(Counter, self.from_passports("dropped")), Counter()).items())

    @cached_property
    def leakage(self) -> Leakage | None:
        return leakage_of(self.reading)

    @property
    def splits_overlap(self) -> bool:
        return bool(self.leakage and self.leakage.found)

    @cached_property
    def attributes(self) -> list[str]:
        return declared_attributes(self.reading)

    @cached_property
    def subgroups(self) -> list[tuple[str, dict[str, Confusion], int]]:
        """For each attribute its largest groups, and how many smaller ones are not listed."""
        found = []
        for name in self.attributes if self.reading.target else ():
            groups = {
                value: part
                for value, part in confusion_by(self.reading, self.split, name).items()
                if part.table.total
            }
            largest = sorted(groups, key=lambda value: -groups[value].table.total)[:MOST_SUBGROUPS]
            listed = {value: part for value, part in groups.items() if value in largest}
            if listed:
                found.append((name, listed, len(groups) - len(listed)))
        return found

    @cached_property
    def codings(self) -> Codings:
        return codings_in(self.reading, self.split)

    @property
    def has_agreement(self) -> bool:
        """On any question of the rule."""
        return any(each.overall.n for each in self.codings.every_question)

    @cached_property
    def spot_checks(self) -> list[SpotResult]:
        """All of them, so that an unwelcome one cannot be left out."""
        return [
            each
            for each in spot_results(self.reading.corpus)
            if each.check.question == self.reading.question.key
        ]

    @cached_property
    def telling_spot_checks(self) -> list[SpotResult]:
        """Those that have an estimate for the policy in force, from a frame that overlaps the split."""
        return [
            spot
            for spot in self.spot_checks
            if not spot.check.from_all
            and spot.policy_in_force
            and (ALL in (self.split, spot.check.split) or self.split == spot.check.split)
            and not is_withheld(self.split, test_is_open=not spot.check.without_test)
            and spot.misses.missed.value is not None
        ]

    @cached_property
    def locked_tests(self) -> list[LockedTest]:
        locks = locks_of(self.reading).filter(model__question=self.reading.question.key)
        readings = (self.reading.varied(model=lock.model.full_name) for lock in locks)
        return [test for reading in readings if (test := locked_test(reading))]

    @property
    def versions(self) -> models.QuerySet[Entry]:
        """When, by whom and why the rule and the policy were published."""
        corpus = self.reading.corpus
        published = models.Q(action=Action.RULE_PUBLISHED) | models.Q(number=corpus.rule.entry)
        if self.reading.is_routed:
            published |= models.Q(action=Action.POLICY_PUBLISHED) | models.Q(number=corpus.policy.entry)
        return self._entries.filter(published)

    @cached_property
    def _corrected_at(self) -> list[int]:
        """The decisions that changed a reference in the split, newest first."""
        references = Reference.objects.filter(
            is_visible(self.reading),
            question=self.reading.question.key,
            corpus=self.reading.corpus,
            entry__in=self._entries.filter(action__in=DECISIONS).values("number"),
        )
        if self.split != ALL:
            references = references.filter(sentence__split=self.split)
        return [number for number in references.order_by("-entry").values_list("entry", flat=True) if number]

    @property
    def correction_count(self) -> int:
        return len(self._corrected_at)

    @cached_property
    def corrections(self) -> list[Correction]:
        return corrections_at([self.reading], self._corrected_at[:MOST_CORRECTIONS])

    @cached_property
    def _statuses(self) -> dict[str, int]:
        cases = objections_of(self.reading.corpus).filter(question=self.reading.question.key)
        if self.split != ALL:
            cases = cases.filter(sentence__split=self.split)
        return dict(cases.order_by().values_list("status").annotate(models.Count("id")))

    @property
    def objections(self) -> list[tuple[Any, int]]:
        return [
            (status.label, self._statuses[status]) for status in Objection.Status if status in self._statuses
        ]

    @property
    def pending_objections(self) -> int:
        return sum(self._statuses.get(status, 0) for status in Objection.PENDING)

    @property
    def self_decisions(self) -> int:
        """In the whole corpus."""
        decisions = self._entries.filter(action__in=DECISIONS)
        return sum(bool(entry.facts.get("self_decided")) for entry in decisions.iterator())
