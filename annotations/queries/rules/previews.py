"""What an unpublished rule or policy would do to the corpus."""

from collections import Counter
from dataclasses import dataclass, field

from annotations.codebook.question import Question
from annotations.queries.disputes.review_queue import awaits_review
from annotations.queries.figures.confusion import Confusion, choose_split, confusion_from, splits_in
from annotations.queries.reading import Reading
from annotations.queries.rules.rereading import Rereading
from annotations.queries.tallies import Tally, outlined


@dataclass(frozen=True)
class Effect:
    confusion: Confusion
    load: Counter[str]  # over all splits: sent, waiting (sent and not reviewed), not_sent, not_scored


@dataclass(frozen=True)
class Preview:
    before: Effect
    after: Effect
    splits: list[str]
    # For each question that a new rule touches, its sentences by how they are affected.
    moved: list[tuple[Question, Counter[str]]] = field(default_factory=list)
    has_answers: bool = True

    @property
    def split(self) -> str:
        return self.before.confusion.split


def _outcome(reading: Reading, counted: list[Tally], split: str) -> Effect:
    load: Counter[str] = Counter()
    for standing, sentences, *_rest in counted:
        load[{True: "sent", False: "not_sent", None: "not_scored"}[standing.sent]] += sentences
        if awaits_review(standing):
            load["waiting"] += sentences
    return Effect(confusion_from(reading, counted, split), load)


def preview_rule(before: Reading, after: Reading, split: str | None) -> Preview:
    rereading, counted = Rereading(before, after), outlined(before)
    moved = [(question, rereading.effects_on(question)) for question in after.codebook.by_key.values()]
    split = choose_split(counted, split)
    return Preview(
        _outcome(before, counted, split),
        _outcome(after, [becomes for _was, becomes in rereading.pairs(after.question)], split),
        splits_in(counted),
        [(question, effects) for question, effects in moved if effects],
        rereading.has_answers,
    )


def preview_policy(before: Reading, after: Reading, split: str | None) -> Preview:
    counted = outlined(before)
    split = choose_split(counted, split)
    return Preview(
        _outcome(before, counted, split), _outcome(after, outlined(after), split), splits_in(counted)
    )
