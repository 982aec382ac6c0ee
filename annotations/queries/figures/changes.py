"""Which sentences a reference change has moved, for pages that follow the table live."""

from dataclasses import dataclass, replace
from typing import Any

from django.db.models import Exists, OuterRef, Q

from annotations.models import Action, Corpus, Entry, Reference
from annotations.queries.audit.entries import entries_of
from annotations.queries.corpora.sentences import SentenceView, see_sentences
from annotations.queries.disputes.standing_reference import MOVES_A_REFERENCE
from annotations.queries.figures.confusion import ALL
from annotations.queries.reading import Predicted, Reading, Standing, reading_of
from annotations.queries.visible import is_visible, moves_of, summaries_of

LATEST_SHOWN = 3
LEAVES_FIGURES_ALONE = {
    Action.REVIEW_CONFIRMED,
    Action.CONFIRMATION_UNDONE,
    Action.OBJECTION_FILED,
    Action.OBJECTION_WITHDRAWN,
    Action.OBJECTION_REJECTED,
    Action.APPEAL_FILED,
    Action.COMMENT_ADDED,
    Action.MEMBER_CHANGED,
    Action.ROUND_ADDED,
    Action.ROUND_CLOSED,
    Action.WORK_HANDED_OVER,
    Action.TRAINING_ANSWERED,
    Action.GOLD_CODED,
    Action.GOLD_LABEL_UNDONE,
    Action.SPOT_CODED,
    Action.SPOT_LABEL_UNDONE,
    Action.SPOT_RECONCILED,
    Action.SPOT_RECONCILIATION_UNDONE,
}


@dataclass
class Correction:
    entry: Entry
    seen: SentenceView
    reading: Reading  # with the rule and policy that it was made under
    # (threshold, before, after) for each threshold that it is told at
    moves: list[tuple[float, Standing, Standing]]


def figures_moved_since(corpus: Corpus, entry: int) -> list[str]:
    """The hashes of the first and the last later entry that moved them. Empty if none has."""
    later = Entry.objects.filter(corpus=corpus, number__gt=entry)
    later = later.filter(~Q(action__in=LEAVES_FIGURES_ALONE) | MOVES_A_REFERENCE)
    hashes = later.order_by("number").values_list("hash", flat=True)
    first = list(hashes[:1]) if corpus.head > entry else []
    return first and [*first, *hashes.reverse()[:1]]


def redacted_since(corpus: Corpus, entry: int) -> bool:
    removals = Action.TEXT_REDACTED, Action.TEXT_ERASED
    return Entry.objects.filter(corpus=corpus, number__gt=entry, action__in=removals).exists()


def latest_corrections(readings: list[Reading], split: str) -> list[Correction]:
    """The latest changes of a reference in the split, newest first."""
    corpus = readings[0].corpus
    references = Reference.objects.filter(
        is_visible(readings[0]),
        corpus=corpus,
        question=readings[0].question.key,
        entry__isnull=False,
        entry__lte=readings[0].entry,
    )
    # An entry without a record id sets many references at once, and corrects none.
    of_one = Entry.objects.filter(corpus=corpus, number=OuterRef("entry")).exclude(record_id="")
    references = references.filter(Exists(of_one))
    if split != ALL:
        references = references.filter(sentence__split=split)
    return corrections_at(
        readings, list(references.order_by("-entry").values_list("entry", flat=True)[:LATEST_SHOWN])
    )


def _readings_then(readings: list[Reading], numbers: list[int]) -> dict[int, list[Reading]]:
    """For each entry the given readings if it was made under their rule and policy, and else its own."""
    found = {}
    for number in sorted(numbers, reverse=True):
        latest = readings[0]
        if number < max(latest.rule.entry or 0, latest.policy.entry or 0):
            readings = [reading_of(latest.corpus, number, latest.question.key)]
        found[number] = [replace(reading, entry=number) for reading in readings]
    return found


def _output(reading: Reading, seen: SentenceView) -> Predicted:
    """What the reading's model said of the sentence."""
    if reading.model is None or reading.model == seen.reading.model:
        return seen.predicted if reading.model else None
    sentences: Any = summaries_of(reading).filter(sentence=seen.id)
    return sentences.values_list("predicted", flat=True).first()


def corrections_at(readings: list[Reading], numbers: list[int]) -> list[Correction]:
    """What these entries did to their sentences at the time, newest first."""
    corpus, readings_at = readings[0].corpus, _readings_then(readings, numbers)
    moves = moves_of(readings[0]).filter(entry__in=numbers)
    latest = list(moves.select_related("before", "after").order_by("-entry"))
    seen = {
        sentence.id: sentence
        for sentence in see_sentences(readings[0], [move.sentence_id for move in latest])
    }
    entries = {found.number: found for found in entries_of(corpus).filter(number__in=numbers)}
    corrections = []
    for move in latest:
        sentence, then = seen[move.sentence_id], readings_at[move.entry or 0]
        output = _output(then[0], sentence)
        standings = [
            (
                reading.threshold,
                reading.standing(move.before.state, output),
                reading.standing(move.after.state, output),
            )
            for reading in then
        ]
        corrections.append(Correction(entries[move.entry or 0], sentence, then[0], standings))
    return corrections
