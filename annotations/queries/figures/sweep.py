"""Every threshold at once: a reading's scores, counted against the references."""

from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

from annotations.queries.figures.confusion import (
    Confusion,
    confusion_from,
    is_unsettled,
    of_split,
    split_tallies,
)
from annotations.queries.reading import Reading
from annotations.queries.tallies import Tally
from annotations.queries.visible import in_group, later_moves, summaries_of

if TYPE_CHECKING:
    from annotations.stats.thresholds import Sweep

Outcomes = dict[int, int | None]  # by a tally's state group, as `sweep_scores` takes them
Scores = Iterator[tuple[float, int | None, int]]


def _model_scores(reading: Reading, split: str, outcomes: Outcomes) -> Scores:
    # One plain pass. Most scores are distinct, so having the database group them would only add a sort.
    state_group_then = dict(
        later_moves(reading).values_list("sentence", f"before__{in_group(reading.grain)}")
    )
    scored: Any = summaries_of(reading).filter(of_split(split))
    for pk, state_group, score in scored.values_list("sentence", reading.grain, "predicted").iterator():
        then = state_group_then.get(pk, state_group)
        if score is not None and then in outcomes:
            yield score, outcomes[then], 1


def _tallied_scores(counted: list[Tally], outcomes: Outcomes) -> Scores:
    for tally in counted:
        if tally.standing.score is not None:
            yield tally.standing.score, outcomes[tally.state_group], tally.sentences


def sweep_of(reading: Reading, split: str) -> "tuple[Sweep, Confusion]":
    """Also the table at the reading's own threshold, which says what is left out."""
    from annotations.stats.thresholds import UNSETTLED, sweep_scores

    counted = split_tallies(reading, split)
    outcomes = {
        tally.state_group: UNSETTLED if is_unsettled(tally.standing) else tally.standing.target
        for tally in counted
        if tally.standing.score is not None
    }
    scores = (
        _model_scores(reading, split, outcomes)
        if reading.model_gives_scores
        else _tallied_scores(counted, outcomes)
    )
    result = confusion_from(reading, counted, split)
    return sweep_scores(scores, echoed=result.table.echoed), result
