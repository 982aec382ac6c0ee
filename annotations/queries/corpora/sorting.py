"""The orders in which a selection of sentences can be listed."""

from typing import Any

from django.db.models import Exists, OuterRef, Q, QuerySet

from annotations.formats.dataset import SPLITS
from annotations.models import Prediction, Sentence, Summary
from annotations.models.database import without_index
from annotations.models.sentence import TextStart
from annotations.queries.reading import Reading, Standing
from annotations.queries.routing import WITHHELD_SPLIT
from annotations.queries.visible import is_visible

COLUMNS = {"record_id": "sentence__record_id", "text": "sentence__folded"}
INDEXED = set(COLUMNS.values())
BY_SCORE = {"predicted": "score", "-predicted": "-score"}


def _is_among(summaries: QuerySet[Summary] | None, column: str) -> Q:
    return Q() if summaries is None else Q(Exists(summaries.filter(sentence=OuterRef(column))))


def in_order_of(
    reading: Reading, column: str, first: int, last: int, *, backwards: bool, among: QuerySet[Summary] | None
) -> list[int]:
    """The ids at these places by one of INDEXED, off its index: among all sentences, or those given."""
    sign, before, onwards = ("-", "gt", "lte") if backwards else ("", "lt", "gte")
    own = Sentence.objects.filter(corpus=reading.corpus).alias(number=without_index("id"))
    sentences = own.filter(is_visible(reading, "number"), _is_among(among, "id")).values_list("id", flat=True)
    if column == COLUMNS["record_id"]:
        return list(sentences.order_by(f"{sign}record_id")[first:last])
    # The index has only the start of each text, so those that start alike are put in order here.
    sentences = sentences.alias(start=TextStart("folded"))
    pk, start = sentences.order_by(f"{sign}start", f"{sign}id").values_list("id", TextStart("folded"))[first]
    alike = sentences.filter(start=start, **{f"id__{before}": pk}).count()
    rest = sentences.filter(**{f"start__{onwards}": start}).order_by(
        f"{sign}start", f"{sign}folded", f"{sign}id"
    )
    return list(rest[alike : alike + last - first])


def in_order_of_score(
    reading: Reading,
    order: str,
    first: int,
    last: int,
    *,
    among: QuerySet[Summary] | None = None,
    sent: bool | None = None,
) -> list[int]:
    """The same off the index of scores, and fewer where those end. `sent` says on which side to start."""
    side = {} if sent is None else {"score__gte" if sent else "score__lt": reading.threshold}
    own = Sentence.objects.filter(is_visible(reading, "id"), pk=OuterRef("sentence"))
    scored = Prediction.objects.filter(
        Exists(own.exclude(split=WITHHELD_SPLIT) if reading.test_withheld else own),
        _is_among(among, "sentence"),
        corpus=reading.corpus,
        batch__in=reading.prediction_batches,
        score__isnull=False,
        **side,
    )
    return list(scored.order_by(BY_SCORE[order], "sentence").values_list("sentence", flat=True)[first:last])


def sorting(reading: Reading, sort: str) -> dict[str, Any]:
    """As `Selection` takes it. `sort` is a column of the list, after a minus to reverse it."""
    name = sort.removeprefix("-")
    sign, prefix = (-1, "-") if sort.startswith("-") else (1, "")
    if name in COLUMNS:
        return {"order": (prefix + COLUMNS[name], prefix + "sentence")}
    if name not in ("split", "reference", "score"):
        return {}
    by_number = name == "score" and reading.model_gives_scores

    question = reading.question

    def rank(standing: Standing) -> tuple[bool, tuple[float, ...]]:
        split, reference = standing.state.split, standing.reference
        score = standing.sent if by_number else standing.score
        values: list[float] | None = None
        if name == "split" and split:
            values = [SPLITS.index(split)]
        elif name == "reference" and reference:
            values = [question.positions[label.key] for label in question.parts_of(reference)]
        elif name == "score" and score is not None:
            values = [score]
        return values is None, tuple(sign * value for value in values or ())

    return {"rank": rank, "order": (prefix + "predicted", "sentence") if by_number else ("sentence",)}
