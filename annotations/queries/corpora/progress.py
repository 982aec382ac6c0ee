"""How far the work on a corpus has come, by stage and by coder."""

from collections.abc import Callable
from dataclasses import dataclass
from datetime import datetime

from django.db.models import Count, Max, Q

from annotations.models import Action, Corpus, Entry, Membership, ReferencePath, Role, State, Summary
from annotations.models.database import any_of
from annotations.queries.coding.stages import (
    awaits_reconciliation,
    has_sound_reference,
    is_asked,
    labels_missing,
)
from annotations.queries.disputes.cases import objections_of
from annotations.queries.disputes.inbox import pending
from annotations.queries.disputes.review_queue import review_progress
from annotations.queries.reading import Reading
from annotations.queries.tallies import Tally, tallies
from annotations.queries.visible import is_visible


@dataclass
class Stage:
    done: int = 0
    total: int = 0

    @property
    def left(self) -> int:
        return self.total - self.done


@dataclass
class Stages:
    coding: Stage
    reconciliation: Stage
    references: Stage
    review: Stage | None  # None where nothing is routed
    objections: Stage


def _sentences_in(counted: list[Tally], reading: Reading) -> int:
    """Each once, under however many questions it is counted."""
    if len({tally.standing.state.question for tally in counted}) < 2:
        return sum(tally.sentences for tally in counted)
    summaries = Summary.objects.filter(state_group__in=any_of({tally.state_group for tally in counted}))
    published = summaries.filter(is_visible(reading))
    return published.aggregate(n=Count("sentence", distinct=True))["n"]


def stages_of(reading: Reading) -> Stages:
    """A sentence has passed a stage when it has under every question that is asked of it."""
    corpus = reading.corpus
    counted = [tally for each in reading.every_question for tally in tallies(each.by_votes)]
    total = sum(tally.sentences for tally in counted if tally.standing.state.question == reading.question.key)

    def sentences(holds: Callable[[State], object]) -> int:
        return _sentences_in([tally for tally in counted if holds(tally.standing.state)], reading)

    uncoded = sentences(lambda state: labels_missing(corpus, state))
    unsettled = sentences(
        lambda state: is_asked(corpus, state) is not False and not has_sound_reference(corpus, state)
    )
    waiting = sentences(lambda state: awaits_reconciliation(corpus, state))
    disagreed = sentences(
        lambda state: (
            state.path in (ReferencePath.RECONCILED, ReferencePath.MAJORITY)
            or awaits_reconciliation(corpus, state)
        )
    )
    reviewed, filed = review_progress(reading), objections_of(corpus).count()
    return Stages(
        coding=Stage(total - uncoded, total),
        reconciliation=Stage(disagreed - waiting, disagreed),
        references=Stage(total - unsettled, total),
        review=Stage(int(reviewed.numerator), int(reviewed.denominator)) if reading.is_routed else None,
        objections=Stage(filed - pending(corpus).count(), filed),
    )


@dataclass
class CoderProgress:
    coder: str
    labels: int = 0  # given here, less those undone
    last_active: datetime | None = None


def progress_by_coder(corpus: Corpus, *, only: str = "") -> list[CoderProgress]:
    """Everyone who has coded here, and the coders who have yet to begin."""
    steps = Entry.objects.filter(corpus=corpus, action__in=(Action.SENTENCE_CODED, Action.LABEL_UNDONE))
    members = Membership.objects.filter(corpus=corpus, active=True).values_list("user__username", "roles")
    found = {name: CoderProgress(name) for name, roles in members if Role.CODER in roles}
    standing = Count("id") - 2 * Count("id", filter=Q(action=Action.LABEL_UNDONE))
    counted = (
        (steps.filter(actor=only) if only else steps)
        .values_list("actor")
        .annotate(n=standing, last=Max("time"))
    )
    found |= {row[0]: CoderProgress(*row) for row in counted}
    return [found.get(only, CoderProgress(only))] if only else [found[name] for name in sorted(found)]
