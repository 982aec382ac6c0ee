"""A state's outline: as much of it as lists, queues and the confusion table ask.

In a crowd nearly every sentence has a state of its own, but outlines stay few. Any state can stand in for
the others of its outline, under every threshold, target, model and setting. So a rule that reads an outline
is written once, for states, and whatever it asks of the coders' labels has to be in `outline_of`.
Whoever changes that, or the fields of a state, changes `Reading.outline_terms` too and adds a migration,
after which the stored outlines are drawn again.
"""

from collections import Counter
from collections.abc import Collection
from hashlib import sha256
from typing import NamedTuple

import orjson

from annotations.codebook.question import Label, Question
from annotations.queries.coding.stages import gap_between
from annotations.queries.reading import Reading, Standing, majority_of

BY_SOME, BY_ALL = "[{}]", "<{}>"


def outline_of(reading: Reading, standing: Standing) -> str:
    """The same digest for sentences that stand alike in outline. The reading is by votes."""
    state, labels, reference = standing.state, standing.labels, standing.reference
    is_stale = reading.question.needs_recoding
    is_sound = bool(state.reference) and not is_stale(state.reference, state.reference_rule)
    facts = (
        reading.outline_terms,
        *state._replace(batch=0, labels=(), reference=bool(state.reference), reference_rule=0, premises=()),  # type: ignore[arg-type]
        reference and reference.key,
        is_sound,
        reading.codebook.applies(reading.question, state.premises),
        len(state.labels),
        sum([is_stale(*label) for label in state.labels]),
        len(labels),
        standing.votes,
        standing.coders_disagree,
        standing.is_unanimous,
        standing.echoes_majority,
        is_sound or (gap_between(reading.question, labels), bool(majority_of(labels))),
    )
    return sha256(orjson.dumps(facts)).hexdigest()


def mark_of(question: Question, answer: Label, chosen_by: str) -> str:
    """How `StateGroup.chosen` names an answer."""
    return chosen_by.format(
        "+".join([str(question.positions[part.key]) for part in question.parts_of(answer)])
    )


def chosen_among(question: Question, labels: Collection[Label]) -> str:
    """What some coder chose, and what all did. An answer with several labels counts whole, and by each."""
    given = [{answer, *question.parts_of(answer)} for answer in set(labels)]
    chosen = ((BY_SOME, set.union(*given)), (BY_ALL, set.intersection(*given))) if given else ()
    return "".join(sorted([mark_of(question, each, by) for by, answers in chosen for each in answers]))


class Majority(NamedTuple):
    """Label by label, by their keys."""

    given: list[str]  # by more than half of the coders
    tied: list[str]  # by exactly half
    overrules: bool  # it went against some coder

    def pack(self) -> str:
        return orjson.dumps(tuple(self)).decode()


def majority_among(question: Question, labels: Collection[Label]) -> Majority:
    coders, votes = (
        len(labels),
        Counter([part.key for answer in labels for part in question.parts_of(answer)]),
    )
    given = sorted([key for key, size in votes.items() if 2 * size > coders])
    tied = sorted([key for key, size in votes.items() if 2 * size == coders and question.takes_several])
    return Majority(given, tied, any(size < coders for key, size in votes.items() if key not in tied))
