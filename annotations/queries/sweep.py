"""Every threshold at once: a reading's scores, counted against the references."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

from django.db.models import Count, F

from annotations.queries.confusion import Confusion, confusion_from, of_split, split_tallies
from annotations.queries.reading import Reading, Standing
from annotations.queries.sentences import Selection

if TYPE_CHECKING:
    from annotations.stats.thresholds import Sweep

OUTCOMES = (None, False, True)  # whether the reference is a target; None without one


def _outcome(standing: Standing) -> int:
    return OUTCOMES.index(standing.target)


def _model_scores(selection: Selection) -> Iterator[tuple[float, bool | None, int]]:
    # Counted by the database: a tally for each distinct score would be one for each sentence.
    outcomes = sorted({_outcome(tally.standing) for tally in selection.tallies})
    for outcome, (_size, sentences) in zip(outcomes, selection.querysets(), strict=True):
        for score, count in sentences.order_by().values_list(F("predicted")).annotate(Count("id")):
            if score is not None:
                yield score, OUTCOMES[outcome], count


def sweep_of(reading: Reading, split: str) -> "tuple[Sweep, Confusion]":
    """Also the table at the reading's own threshold, which says what is left out."""
    from annotations.stats.thresholds import sweep_scores

    if reading.model_gives_scores:
        selection = Selection(reading, where=of_split(split), rank=_outcome)
        return sweep_scores(_model_scores(selection)), confusion_from(reading, selection.tallies, split)
    counted = split_tallies(reading, split)
    scores = (
        (tally.standing.score, tally.standing.target, tally.sentences)
        for tally in counted
        if tally.standing.score is not None
    )
    return sweep_scores(scores), confusion_from(reading, counted, split)
