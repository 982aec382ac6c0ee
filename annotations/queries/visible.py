"""The sentences and batches that can be seen: those that are published, and not withdrawn."""

from typing import Any

from django.db.models import F, FilteredRelation, Min, Q, QuerySet, TextField, Value
from django.db.models.functions import NullIf
from django.db.models.lookups import In

from annotations.models import Batch, CoderLabel, Corpus, Entry, Erasure, Move, Sentence, Summary
from annotations.models.database import any_of, without_index
from annotations.queries.audit.entries import entries_of
from annotations.queries.reading import BY_STATE, Predicted, Reading
from annotations.queries.routing import side_in_sql, unless_withheld

# Up to so many labels, it is quicker to start from a coder's than to look for theirs in every summary.
FEW_LABELS = 20_000


def is_visible(at: Corpus | Reading, column: str = "sentence") -> Q:
    """Keeps the rows whose `column` is the id of a sentence that the corpus has now, or had at a reading."""
    return Q((f"{column}__lte", at.last_sentence)) & at.withdrawn.spares(column)


def _corpus(at: Corpus | Reading) -> Corpus:
    return at.corpus if isinstance(at, Reading) else at


def published(at: Corpus | Reading) -> QuerySet[Sentence]:
    return Sentence.objects.filter(is_visible(at, "id"), corpus=_corpus(at))


def ever_published(corpus: Corpus) -> QuerySet[Sentence]:
    """Withdrawn ones too, so a record id can occur more than once."""
    return Sentence.objects.filter(corpus=corpus, id__lte=corpus.last_sentence)


def batches_of(at: Corpus | Reading) -> QuerySet[Batch]:
    entry = at.entry if isinstance(at, Reading) else at.head
    return Batch.objects.filter(corpus=_corpus(at).pk, entry__lte=entry).exclude(id__in=at.withdrawn.batches)


def entries_about(corpus: Corpus, sentence_id: int, record_id: str) -> QuerySet[Entry]:
    """Oldest first, without those about another sentence that had, or later got, the same record id."""
    entries = entries_of(corpus).filter(record_id=record_id)
    if corpus.withdrawn:
        entries = entries.filter(number__gt=Sentence.objects.filter(pk=sentence_id).values("batch__entry"))
        namesakes = Erasure.objects.filter(corpus=corpus, sentence__record_id=record_id)
        entries = entries.exclude(number__in=namesakes.exclude(sentence=sentence_id).values("entry"))
    own = corpus.withdrawn.of_sentence(sentence_id)
    return entries.filter(number__lt=own.entry) if own else entries


def summaries_of(reading: Reading, within: Q | None = None) -> QuerySet[Any]:
    """Of the sentences published by the reading's entry, each with the model's output as `predicted`.

    A withheld output is null already here, so that no filter, order or count can give it away.
    `routed` is the output too, but one score stands for all those on its side of the threshold.
    `within` names state groups. They imply the corpus, and naming that too invites a walk through it.
    """
    whole = Q(corpus=reading.corpus, question=reading.question.key)
    summaries = Summary.objects.filter(within or whole, is_visible(reading))
    if reading.model is None:
        return summaries
    of_model = Q(sentence__predictions__batch__in=reading.prediction_batches)
    output = FilteredRelation("sentence__predictions", condition=of_model)
    column = "output__score" if reading.model_gives_scores else "output__name"
    predicted: Any = unless_withheld(column, test_is_open=not reading.test_withheld)
    if not reading.model_gives_scores:  # a row with a score may lack its label
        predicted = NullIf(predicted, Value(""), output_field=TextField())
    routed = side_in_sql("predicted", reading.threshold) if reading.model_gives_scores else F("predicted")
    return summaries.alias(output=output).annotate(predicted=predicted).alias(routed=routed)


def moves_of(reading: Reading) -> QuerySet[Move]:
    return Move.objects.filter(
        reading.withdrawn.spares(), corpus=reading.corpus, question=reading.question.key
    )


def later_moves(reading: Reading) -> QuerySet[Move]:
    """Each sentence's first move after the reading's entry. Its "before" is the sentence as it was then."""
    later = moves_of(reading).filter(entry__gt=reading.entry)
    return Move.objects.filter(id__in=later.values("sentence").annotate(first=Min("id")).values("first"))


def in_group(grain: str) -> str:
    """The state group's own column for that column of a summary."""
    return "id" if grain == BY_STATE else grain


def with_state_group(
    reading: Reading, ids: set[int], *, as_of: bool, grain: str = BY_STATE, walking: bool = False
) -> Q:
    """The sentences that are in one of these state groups or outlines: now, or as of the reading's entry.

    `walking` keeps the database from starting with them, for where they hold much of the corpus.
    """
    now = Q(In(without_index(grain), any_of(ids)) if walking else (f"{grain}__in", any_of(ids)))
    if not as_of:
        return now
    moves = later_moves(reading)
    moved_out = moves.filter(Q((f"before__{in_group(grain)}__in", any_of(ids)))).values("sentence")
    unmoved = now & ~Q(sentence__in=moves.values("sentence"))
    return unmoved | Q(sentence__in=moved_out, question=reading.question.key)


def with_output(reading: Reading, output: Predicted, column: str = "routed") -> Q:
    """The sentences for which a tally's output stands."""
    if reading.model is None:
        return Q()
    return Q((f"{column}__isnull", True) if output is None else (column, output))


def near_work_of(corpus: Corpus, coder: str) -> Q:
    """Keeps at least the sentences that the coder has labelled. It only leads the database to them."""
    theirs = CoderLabel.objects.filter(corpus=corpus, coder=coder).values_list("sentence", flat=True)
    return Q() if theirs[FEW_LABELS:].exists() else Q(sentence__in=theirs)
