"""The sentences that a reading sees, as querysets."""

from django.db.models import Case, F, FilteredRelation, Min, Q, QuerySet, Value, When
from django.db.models.lookups import In

from annotations.models import Move, Sentence
from annotations.models.database import among
from annotations.queries.reading import Reading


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
    column = "output__score" if reading.model_gives_scores else "output__name"
    predicted = Case(When(split="test", then=Value(None)), default=F(column))
    return sentences.alias(output=output).annotate(
        predicted=predicted if reading.test_withheld else F(column)
    )


def later_moves(reading: Reading) -> QuerySet[Move]:
    """Each sentence's first move after the reading's entry. Its "before" is the sentence as it was then."""
    later = Move.objects.filter(corpus=reading.corpus, entry__gt=reading.entry)
    return Move.objects.filter(id__in=later.values("sentence").annotate(first=Min("id")).values("first"))


def with_profile(reading: Reading, profiles: set[int], *, as_of: bool, indexed: bool = True) -> Q:
    """The sentences that have one of these profiles: now, or as of the reading's entry.

    Adding 0 keeps the database from the index of profiles, which is the slow way to read a large share.
    """
    now = Q(profile__in=among(profiles)) if indexed else Q(In(F("profile") + 0, among(profiles)))
    if not as_of:
        return now
    moves = later_moves(reading)
    unmoved = now & ~Q(id__in=moves.values("sentence"))
    return unmoved | Q(id__in=moves.filter(before__in=among(profiles)).values("sentence"))
