"""How review and objections are going."""

from bisect import bisect_right
from collections import Counter
from dataclasses import dataclass
from datetime import timedelta
from statistics import median
from typing import Any

from django.db.models import F, Min, Q, QuerySet
from django.utils.translation import gettext_lazy as _

from annotations.models import Action, Entry, Objection
from annotations.queries.corpora.filters import NONE
from annotations.queries.disputes.cases import objections_of
from annotations.queries.reading import Reading
from annotations.queries.tallies import outlined
from annotations.stats.confusion import Rate, rate

ROUTINGS = {True: ("yes", _("Sent to review")), False: ("no", _("Not sent")), None: (NONE, _("Not scored"))}

# Each step of a case: its name, the step whose share it is, and that denominator in words.
STEPS: dict[str, tuple[Any, str, Any]] = {
    "filed": (_("Filed"), "", ""),
    "waiting": (_("Waiting for a decision"), "filed", _("filed objections")),
    "withdrawn": (_("Withdrawn"), "filed", _("filed objections")),
    "decided": (_("Decided"), "filed", _("filed objections")),
    "upheld": (_("Upheld at first"), "decided", _("decided objections")),
    "rejected": (_("Rejected at first"), "decided", _("decided objections")),
    "appealed": (_("Appealed"), "decided", _("decided objections")),
    "appeal_decided": (_("Appeal decided"), "appealed", _("appeals")),
    "reversed": (_("Reversed on appeal"), "appeal_decided", _("decided appeals")),
}

# Each span's name, and the wait at which the next one starts.
WAITS = {
    "hour": (_("Under an hour"), timedelta(hours=1)),
    "day": (_("1 to 24 hours"), timedelta(days=1)),
    "week": (_("1 to 7 days"), timedelta(days=7)),
    "month": (_("7 to 30 days"), timedelta(days=30)),
    "longer": (_("Over 30 days"), timedelta.max),
}


@dataclass(frozen=True)
class Coverage:
    sent: str  # as the sentence list's filter takes it
    name: Any
    reviewed: Rate

    @property
    def unreviewed(self) -> int:
        return self.reviewed.denominator - self.reviewed.numerator


def review_coverage(reading: Reading) -> list[Coverage]:
    counts: Counter[tuple[bool | None, bool]] = Counter()
    for tally in outlined(reading):
        counts[tally.standing.sent if reading.is_routed else None, tally.standing.state.reviewed] += (
            tally.sentences
        )
    rows = ROUTINGS if reading.is_routed else {None: ("", _("All sentences"))}
    return [
        Coverage(value, name, rate(counts[sent, True], counts[sent, True] + counts[sent, False]))
        for sent, (value, name) in rows.items()
    ]


def _cases(reading: Reading) -> QuerySet[Objection]:
    return objections_of(reading.corpus).filter(question=reading.question.key)


def cases_by_step(reading: Reading) -> dict[str, QuerySet[Objection]]:
    """The objections that have reached each of STEPS."""

    def after(*actions: str) -> Q:
        return Q(id__in=Entry.objects.filter(corpus=reading.corpus, action__in=actions).values("objection"))

    status = Objection.Status
    upheld, rejected = after(Action.OBJECTION_UPHELD), after(Action.OBJECTION_REJECTED)
    conditions = {
        "filed": Q(),
        "waiting": Q(status=status.OPEN),
        "withdrawn": Q(status=status.WITHDRAWN),
        "decided": ~Q(status__in=(status.OPEN, status.WITHDRAWN)),
        "upheld": upheld,
        "rejected": rejected,
        "appealed": after(Action.APPEAL_FILED),
        "appeal_decided": Q(status__in=(status.UPHELD_ON_APPEAL, status.REJECTED_ON_APPEAL)),
        "reversed": (upheld & Q(status=status.REJECTED_ON_APPEAL))
        | (rejected & Q(status=status.UPHELD_ON_APPEAL)),
    }
    return {step: _cases(reading).filter(conditions[step]) for step in STEPS}


@dataclass(frozen=True)
class CaseCount:
    key: str
    name: Any
    cases: int
    share: Rate | None
    whole_name: Any


def objection_steps(reading: Reading) -> list[CaseCount]:
    counts = {step: cases.count() for step, cases in cases_by_step(reading).items()}
    return [
        CaseCount(step, name, counts[step], rate(counts[step], counts[whole]) if whole else None, whole_name)
        for step, (name, whole, whole_name) in STEPS.items()
    ]


@dataclass(frozen=True)
class CorrectionTimes:
    """From the filing to the decision, first or on appeal, that made the proposed label the reference."""

    by_objection: dict[int, timedelta]

    @property
    def median(self) -> timedelta:
        return timedelta(seconds=median(wait.total_seconds() for wait in self.by_objection.values()))

    @property
    def longest(self) -> timedelta:
        return max(self.by_objection.values())

    @property
    def by_span(self) -> dict[str, list[int]]:
        """The objections' ids for each of WAITS."""
        spans, ends = list(WAITS), [end for _name, end in WAITS.values()]
        found: dict[str, list[int]] = {span: [] for span in spans}
        for objection, wait in self.by_objection.items():
            found[spans[bisect_right(ends, wait)]].append(objection)
        return found


def correction_times(reading: Reading) -> CorrectionTimes:
    upholding = Entry.objects.filter(
        corpus=reading.corpus, action__in=(Action.OBJECTION_UPHELD, Action.UPHELD_ON_APPEAL)
    )
    corrected = upholding.exclude(old_value=F("new_value"))
    filed = dict(_cases(reading).filter(id__in=corrected.values("objection")).values_list("id", "filed_at"))
    times = corrected.values_list("objection").annotate(Min("time"))
    return CorrectionTimes({pk: time - filed[pk] for pk, time in times if pk in filed})


def oldest_open_case(reading: Reading) -> Objection | None:
    """Of those that wait for a decision or an appeal's, the one that was filed first."""
    return (
        _cases(reading)
        .filter(status__in=Objection.PENDING)
        .select_related("sentence")
        .order_by("filed_at")
        .first()
    )
