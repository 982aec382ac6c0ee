"""The sentences that a reading sees, as querysets."""

from django.db.models import F, FilteredRelation, Min, Q, QuerySet

from annotations.models import Corpus, Move, Sentence
from annotations.models.database import any_of
from annotations.queries.reading import Predicted, Reading
from annotations.queries.routing import side_in_sql, unless_withheld


def published(corpus: Corpus) -> QuerySet[Sentence]:
    return Sentence.objects.filter(corpus=corpus, id__lte=corpus.last_sentence)


def visible_sentences(reading: Reading) -> QuerySet[Sentence]:
    """The sentences published by the reading's entry, each with the model's output as `predicted`.

    A withheld output is null already here, so that no filter, order or count can give it away.
    `routed` is the output too, but one score stands for all those on its side of the threshold.
    """
    sentences = Sentence.objects.filter(corpus=reading.corpus, id__lte=reading.last_sentence)
    if reading.model is None:
        return sentences
    output = FilteredRelation(
        "predictions", condition=Q(predictions__batch=reading.model.predictions_batch_id)
    )
    column = "output__score" if reading.model_gives_scores else "output__name"
    predicted = unless_withheld(column, test_is_open=not reading.test_withheld)
    routed = side_in_sql("predicted", reading.threshold) if reading.model_gives_scores else F("predicted")
    return sentences.alias(output=output).annotate(predicted=predicted).alias(routed=routed)


def later_moves(reading: Reading) -> QuerySet[Move]:
    """Each sentence's first move after the reading's entry. Its "before" is the sentence as it was then."""
    later = Move.objects.filter(corpus=reading.corpus, entry__gt=reading.entry)
    return Move.objects.filter(id__in=later.values("sentence").annotate(first=Min("id")).values("first"))


def with_state_group(reading: Reading, state_groups: set[int], *, as_of: bool) -> Q:
    """The sentences that have one of these state groups: now, or as of the reading's entry."""
    now = Q(state_group__in=any_of(state_groups))
    if not as_of:
        return now
    moves = later_moves(reading)
    unmoved = now & ~Q(id__in=moves.values("sentence"))
    return unmoved | Q(id__in=moves.filter(before__in=any_of(state_groups)).values("sentence"))


def with_output(reading: Reading, output: Predicted, column: str = "routed") -> Q:
    """The sentences for which a tally's output stands."""
    if reading.model is None:
        return Q()
    return Q((f"{column}__isnull", True) if output is None else (column, output))
