"""How far the work on a corpus has come, by stage and by coder."""

from collections.abc import Callable
from dataclasses import dataclass

from django.db.models import Count

from annotations.models import ReferencePath, State, Summary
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
