"""Which sentences a reference change has moved, for pages that follow the table live."""

from dataclasses import dataclass
from typing import Any

from django.db.models import QuerySet

from annotations.models import Action, Corpus, Entry, Move, Reference
from annotations.models.statements import compiled
from annotations.queries.confusion import ALL
from annotations.queries.entries import entries_of
from annotations.queries.reading import Reading, Standing
from annotations.queries.sentences import Seen, see_sentences

LATEST_SHOWN = 3
LEAVES_FIGURES_ALONE = {
    Action.REVIEW_CONFIRMED,
    Action.OBJECTION_FILED,
    Action.OBJECTION_WITHDRAWN,
    Action.OBJECTION_REJECTED,
    Action.APPEAL_FILED,
    Action.COMMENT_ADDED,
    Action.MEMBER_CHANGED,
    Action.SPOT_CODED,
    Action.SPOT_LABEL_UNDONE,
    Action.SPOT_RECONCILED,
}


@dataclass
class Correction:
    entry: Entry
    seen: Seen
    # (threshold, before, after) for each of the readings asked about
    moves: list[tuple[float, Standing, Standing]]


def _moving(corpus_id: int, after: int) -> QuerySet[Entry, Any]:
    later = Entry.objects.filter(corpus=corpus_id, number__gt=after)
    return later.exclude(action__in=LEAVES_FIGURES_ALONE).values_list("hash")


@compiled
def _first_moving(corpus_id: int, after: int) -> QuerySet[Entry, Any]:
    return _moving(corpus_id, after).order_by("number")[:1]


@compiled
def _last_moving(corpus_id: int, after: int) -> QuerySet[Entry, Any]:
    return _moving(corpus_id, after).order_by("-number")[:1]


def figures_moved_since(corpus: Corpus, entry: int) -> list[str]:
    """The hashes of the first and the last later entry that moved them. Empty if none has."""
    first = _first_moving(corpus.pk, entry) if corpus.head > entry else []
    return first and [found for (found,) in (*first, *_last_moving(corpus.pk, entry))]


def latest_corrections(readings: list[Reading], split: str) -> list[Correction]:
    """The latest changes of a reference in the split, newest first."""
    corpus = readings[0].corpus
    references = Reference.objects.filter(corpus=corpus, entry__isnull=False, entry__lte=readings[0].entry)
    if split != ALL:
        references = references.filter(sentence__split=split)
    return corrections_at(
        readings, list(references.order_by("-entry").values_list("entry", flat=True)[:LATEST_SHOWN])
    )


def corrections_at(readings: list[Reading], numbers: list[int]) -> list[Correction]:
    """What these entries did to their sentences, newest first."""
    corpus = readings[0].corpus
    moves = Move.objects.filter(corpus=corpus, entry__in=numbers)
    latest = list(moves.select_related("before", "after").order_by("-entry"))
    seen = {
        sentence.id: sentence
        for sentence in see_sentences(readings[0], [move.sentence_id for move in latest])
    }
    entries = {found.number: found for found in entries_of(corpus).filter(number__in=numbers)}
    corrections = []
    for move in latest:
        sentence = seen[move.sentence_id]
        standings = [
            (
                reading.threshold,
                reading.standing(move.before.state, sentence.predicted),
                reading.standing(move.after.state, sentence.predicted),
            )
            for reading in readings
        ]
        corrections.append(Correction(entries[move.entry or 0], sentence, standings))
    return corrections
