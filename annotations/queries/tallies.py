"""Counting sentences by where they stand, now or as of an earlier entry."""

from collections import Counter
from typing import Any, NamedTuple

from django.db.models import Case, Count, F, FilteredRelation, Max, Min, Q, QuerySet, Value, When

from annotations.models import Batch, ModelVersion, Move, Profile, Sentence
from annotations.models.database import among
from annotations.models.summary import unpack_state
from annotations.queries.reading import Predicted, Reading, Standing


class Tally(NamedTuple):
    standing: Standing
    sentences: int
    profile: int
    predicted: Predicted
    by: Any = None


def published(corpus_id: int, last_sentence: int) -> QuerySet[Sentence]:
    return Sentence.objects.filter(corpus=corpus_id, id__lte=last_sentence)


def visible_sentences(reading: Reading) -> QuerySet[Sentence]:
    """The sentences published by the reading's entry, each with the model's output as `predicted`.

    A withheld output is null already here, so that no filter, order or count can give it away.
    """
    sentences = published(reading.corpus.pk, reading.last_sentence)
    if reading.model is None:
        return sentences
    output = FilteredRelation(
        "predictions", condition=Q(predictions__batch=reading.model.predictions_batch_id)
    )
    column = "output__score" if reading.model.kind == ModelVersion.Kind.SCORE else "output__name"
    predicted = Case(When(split="test", then=Value(None)), default=F(column))
    return sentences.alias(output=output).annotate(
        predicted=predicted if reading.test_withheld else F(column)
    )


def later_moves(reading: Reading) -> QuerySet[Move]:
    """Each sentence's first move after the reading's entry. Its "before" is the sentence as it was then."""
    later = Move.objects.filter(corpus=reading.corpus, entry__gt=reading.entry)
    return Move.objects.filter(id__in=later.values("sentence").annotate(first=Min("id")).values("first"))


def with_profile(reading: Reading, profiles: set[int], *, as_of: bool) -> Q:
    """The sentences that have one of these profiles: now, or as of the reading's entry."""
    if not as_of:
        return Q(profile__in=among(profiles))
    moves = later_moves(reading)
    unmoved = Q(profile__in=among(profiles)) & ~Q(id__in=moves.values("sentence"))
    return unmoved | Q(id__in=moves.filter(before__in=among(profiles)).values("sentence"))


def _stored_counts(reading: Reading) -> list[Tally]:
    profiles = Profile.objects.filter(corpus=reading.corpus)
    if reading.is_current:
        rows = list(profiles.filter(count__gt=0).values_list("id", "packed", "count"))
    else:
        undone: Counter[int] = Counter()
        later = Move.objects.filter(corpus=reading.corpus, entry__gt=reading.entry)
        for before, after, moved in later.values_list("before", "after").annotate(Count("id")):
            undone[before] += moved
            undone[after] -= moved
        imported = Batch.objects.filter(corpus=reading.corpus, entry__lte=reading.entry)
        batches = set(imported.values_list("id", flat=True))
        rows = [
            (profile, packed, count + undone[profile])
            for profile, packed, count in profiles.values_list("id", "packed", "count")
            if count + undone[profile] and unpack_state(packed).batch in batches
        ]
    return [
        Tally(reading.standing(unpack_state(packed)), count, profile, None) for profile, packed, count in rows
    ]


def tallies(
    reading: Reading,
    *,
    where: Q | None = None,
    by: Any = None,
    by_then: Any = None,
    every_score: bool = False,
) -> list[Tally]:
    """Counts that cover every visible sentence once.

    For the coders' votes they come from the profiles alone, at any corpus size. A model, a `where`
    condition or a `by` expression on the sentence costs one pass over the sentences. Unless `every_score`
    is asked for, one of a model's scores stands for all those on the same side of the threshold.
    Where `by` is something that moves change, `by_then` reads its earlier value from `moves`.
    """
    if reading.model is None and not where and by is None:
        return _stored_counts(reading)

    sentences = visible_sentences(reading).filter(where or Q())
    keys: dict[str, Any] = {} if by is None else {"by": by}
    shown: dict[str, Any] = {}
    if reading.model and reading.model.kind == ModelVersion.Kind.SCORE and not every_score:
        keys["side"] = Case(When(predicted__gte=reading.threshold, then=1), When(predicted__gte=0, then=0))
        shown["output_shown"] = Max("predicted")
    elif reading.model:
        keys["output_shown"] = F("predicted")

    def count(rows: QuerySet[Sentence], profile: str) -> list[Any]:
        return list(rows.values(at=F(profile), **keys).annotate(sentences=Count("*"), **shown))

    if reading.is_current:
        rows = count(sentences, "profile")
    else:
        moves = later_moves(reading)
        rows = count(sentences.exclude(id__in=moves.values("sentence")), "profile")
        if by_then is not None:
            keys["by"] = by_then
        rows += count(sentences.filter(moves__in=moves), "moves__before")
    packed = dict(Profile.objects.filter(corpus=reading.corpus).values_list("id", "packed"))
    return [
        Tally(
            reading.standing(unpack_state(packed[row["at"]]), row.get("output_shown")),
            row["sentences"],
            row["at"],
            row.get("output_shown"),
            row.get("by"),
        )
        for row in rows
    ]
