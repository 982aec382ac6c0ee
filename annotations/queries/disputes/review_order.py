"""The review queue by score or by doubt. A model's order is read off an index, and never sorted whole."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from django.db import models
from django.db.models import Exists, F, OuterRef, QuerySet
from django.db.models.functions import Abs
from django.utils.translation import gettext_lazy as _

from annotations.models import Batch, Prediction
from annotations.queries.corpora.sentences import Selection, SentenceView, see_sentences
from annotations.queries.reading import Reading


class Order(models.TextChoices):
    AGE = "age", _("Oldest first")
    SCORE = "score", _("Highest score first")
    DOUBT = "doubt", _("Most doubtful first")


@dataclass
class _Ids:
    """Of the waiting sentences, by the output of the reading's model. Those without that output come last."""

    reading: Reading
    waiting: Selection
    order: str
    by_confidence: bool
    has_unsent: bool

    def _walks(self, rows: QuerySet[Prediction]) -> list[QuerySet[Any]]:
        """Each has a `place` that rises along it, and follows an index in one direction, ties too."""
        threshold = self.reading.threshold
        if self.by_confidence:
            rows, sign = rows.filter(confidence__isnull=False), 1 if self.order == Order.DOUBT else -1
            rising = rows.annotate(place=sign * F("confidence")).order_by("confidence", "sentence")
            return [rising if sign > 0 else rising.reverse()]
        rows = rows.filter(score__isnull=False).order_by("-score", "sentence")
        if self.order == Order.SCORE:
            return [rows.annotate(place=-F("score"))]
        rows = rows.annotate(place=Abs(F("score") - threshold))
        return [
            rows.filter(score__gte=threshold).reverse(),
            *[rows.filter(score__lt=threshold)] * self.has_unsent,
        ]

    def __getitem__(self, span: slice) -> list[int]:
        start, stop, _step = span.indices(len(self.waiting))
        rows = Prediction.objects.filter(
            corpus=self.reading.corpus, batch__in=self.reading.prediction_batches
        )
        ids: list[int] = []
        for _size, summaries in self.waiting.querysets():
            waits = Exists(summaries.filter(sentence=OuterRef("sentence")))
            walks = (walk.filter(waits).values_list("place", "sentence") for walk in self._walks(rows))
            found = sorted((row for walk in walks for row in walk[:stop]), key=lambda row: row[0])
            ids += (pk for _place, pk in found)
            if len(ids) < stop:
                placed = rows.filter(sentence=OuterRef("sentence"), confidence__isnull=False)
                ids += summaries.exclude(Exists(placed)).values_list("sentence", flat=True)[: stop - len(ids)]
        return ids[start:stop]


@dataclass
class ByOutput:
    """In place of a `Selection`: it has a length, slices and `ids`."""

    _ids: _Ids

    @property
    def reading(self) -> Reading:
        return self._ids.waiting.reading

    def __len__(self) -> int:
        return len(self._ids.waiting)

    def __getitem__(self, span: slice) -> list[SentenceView]:
        return see_sentences(self.reading, self._ids[span])

    def ids(self) -> Iterator[Any]:
        yield self._ids


def orders_for(reading: Reading) -> list[tuple[str, Any]]:
    """Those that the reading's source of scores can give."""
    if reading.model is None or reading.model_gives_scores:
        return list(Order.choices)
    sure = [(Order.SCORE.value, _("Most confident first")), (Order.DOUBT.value, _("Least confident first"))]
    return [Order.choices[0], *(sure if _gives_confidences(reading) else ())]


def _gives_confidences(reading: Reading) -> bool:
    return Batch.objects.filter(id__in=reading.prediction_batches, counts__has_key="confidences").exists()


def in_order(reading: Reading, waiting: Selection, order: str, *, has_unsent: bool) -> Selection | ByOutput:
    """Doubt in being sent is nearness to the threshold. Doubt in a label is a low confidence, if given."""
    if order == Order.AGE:
        return waiting
    if reading.model is None:
        # All of them are sent, so the lowest score is the nearest to the threshold.
        sign = -1 if order == Order.SCORE else 1
        waiting.rank = lambda standing: sign * (standing.score or 0)
        return waiting
    doubts_label = has_unsent and order == Order.DOUBT and _gives_confidences(reading)
    return ByOutput(_Ids(reading, waiting, order, doubts_label or not reading.model_gives_scores, has_unsent))
