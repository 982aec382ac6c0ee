"""How far the work on a corpus has come, by stage and by coder."""

from dataclasses import dataclass

from annotations.models import Corpus, ReferencePath, State
from annotations.queries.coding.stages import (
    awaits_reconciliation,
    has_sound_reference,
    is_asked,
    labels_missing,
)
from annotations.queries.corpora.sentences import Selection
from annotations.queries.disputes.cases import objections_of
from annotations.queries.disputes.inbox import pending
from annotations.queries.disputes.review_queue import review_progress
from annotations.queries.every_question import sentences_where
from annotations.queries.reading import Reading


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


def _is_unsettled(corpus: Corpus, state: State) -> bool:
    return is_asked(corpus, state) is not False and not has_sound_reference(corpus, state)


def _was_disagreed_on(corpus: Corpus, state: State) -> bool:
    return state.path in (ReferencePath.RECONCILED, ReferencePath.MAJORITY) or awaits_reconciliation(
        corpus, state
    )


def stages_of(reading: Reading) -> Stages:
    """A sentence has passed a stage when it has under every question that is asked of it."""
    corpus, total = reading.corpus, len(Selection(reading.by_votes))
    uncoded, unsettled, waiting, disagreed = (
        sentences_where(corpus, holds)
        for holds in (labels_missing, _is_unsettled, awaits_reconciliation, _was_disagreed_on)
    )
    reviewed, filed = review_progress(reading), objections_of(corpus).count()
    return Stages(
        coding=Stage(total - uncoded, total),
        reconciliation=Stage(disagreed - waiting, disagreed),
        references=Stage(total - unsettled, total),
        review=Stage(int(reviewed.numerator), int(reviewed.denominator)) if reading.is_routed else None,
        objections=Stage(filed - pending(corpus).count(), filed),
    )
