"""What still holds of the latest ranking, as the corpus has moved on."""

from collections.abc import Iterator
from typing import Any

import orjson
from django.db.models import F, Q, QuerySet

from annotations.models import Action, Doubt, Erasure, Move, Ranking, Reference, ReferencePath, Review
from annotations.models.database import any_of
from annotations.queries.audit.entries import entries_of
from annotations.queries.coding.stages import is_asked
from annotations.queries.corpora.sentences import Selection, SentenceView, see_sentences
from annotations.queries.doubts.reasons import Verdict, in_words
from annotations.queries.reading import Reading, Standing


def ranking_of(reading: Reading) -> Ranking | None:
    """None also after a new rule or a withdrawal, which may take the ground from under any reason."""
    since = max([reading.rule.entry or 0, *(each.entry for each in reading.withdrawn)])
    ready = Ranking.objects.filter(corpus=reading.corpus, status=Ranking.Status.READY, as_of__gte=since)
    return ready.filter(question=reading.question.key).order_by("id").last()


def _is_looked_at(standing: Standing) -> bool:
    state = standing.state
    if state.path == ReferencePath.MODEL:  # the review that set it was only the first look
        return bool(state.dispute)
    return (
        state.reviewed
        or state.dispute == "open"
        or state.path in (ReferencePath.OBJECTION, ReferencePath.APPEAL)
    )


def _confirmed_again(reading: Reading) -> Iterator[Any]:
    """The ids of the sentences whose reference is a model's label, and has had its second look."""
    of_models = Selection(reading, lambda standing: standing.state.path == ReferencePath.MODEL, outlined=True)
    for ids in of_models.ids():
        undoings = entries_of(reading.corpus).filter(action=Action.CONFIRMATION_UNDONE)
        undone = [number for entry in undoings for number in entry.facts["undoes"]]
        again = Review.objects.filter(question=reading.question.key, model_name="", confirmed=True)
        yield again.filter(sentence__in=ids).exclude(entry__in=any_of(undone)).values("sentence")


def referenced(reading: Reading) -> Selection:
    return Selection(
        reading.by_votes,
        lambda standing: bool(standing.reference) and not standing.state.erased,
        outlined=True,
    )


class StandingDoubts:
    """Most doubtful first, less those whose reference, labels or twin changed. Has a length, and slices."""

    def __init__(self, reading: Reading, *, with_reviewed: bool = False) -> None:
        self.reading, self.ranking = reading.by_votes, ranking_of(reading)
        self.rows: QuerySet[Doubt] = Doubt.objects.none()
        if self.ranking is None:
            return

        def is_gone(standing: Standing) -> bool:
            is_done = _is_looked_at(standing) and not with_reviewed
            state = standing.state
            return bool(state.reference) and (is_done or is_asked(reading.corpus, state) is False)

        later = Q(corpus=reading.corpus, entry__gt=self.ranking.as_of)
        moves = Move.objects.filter(later, question=reading.question.key)
        changed: list[Any] = [
            Erasure.objects.filter(later).values("sentence"),
            Reference.objects.filter(later, question=reading.question.key).values("sentence"),
            moves.filter(batch__isnull=False).values("sentence"),
        ]
        relabelled: Any = moves.exclude(coded_before=F("coded_after")).values("sentence")
        rows = Doubt.objects.filter(ranking=self.ranking)
        for ids in changed:
            rows = rows.exclude(twin__in=ids)
        changed += [relabelled, *Selection(self.reading, is_gone, outlined=True).ids()]
        changed += () if with_reviewed else _confirmed_again(self.reading)
        for gone in changed:
            rows = rows.exclude(sentence__in=gone)
        self.rows = rows.order_by("rank")

    def __len__(self) -> int:
        return self.rows.count()

    def __getitem__(self, span: slice) -> list["SeenDoubt"]:
        return self._seen(list(self.rows[span]))

    def following(self, rank: int, most: int) -> list["SeenDoubt"]:
        return self._seen(list(self.rows.filter(rank__gt=rank)[:most]))

    def reasons_for(self, sentence_id: int) -> list[str]:
        found = self._seen(list(self.rows.filter(sentence=sentence_id).order_by()))
        return found[0].reasons if found else []

    def _seen(self, doubts: list[Doubt]) -> list["SeenDoubt"]:
        seen = see_sentences(self.reading, [each.sentence_id for each in doubts])
        return [SeenDoubt(*pair) for pair in zip(doubts, seen, strict=True)]


class SeenDoubt:
    def __init__(self, doubt: Doubt, seen: SentenceView) -> None:
        self.rank, self.seen = doubt.rank, seen
        reference, reasons = seen.standing.state.reference, orjson.loads(doubt.reasons)
        self.verdict = Verdict(seen.id, seen.record_id, reference, doubt.suggested, reasons, doubt.twin_id)

    @property
    def reasons(self) -> list[str]:
        return [in_words(self.seen.reading.question, reason) for reason in self.verdict.reasons]
