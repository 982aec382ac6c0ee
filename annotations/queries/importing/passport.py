"""Where a corpus's sentences came from, batch by batch."""

import re
from collections import Counter
from dataclasses import dataclass

from django.db.models import QuerySet
from django.utils.translation import gettext

from annotations.formats.dataset import SPLITS
from annotations.models import Batch, Entry, ModelVersion
from annotations.problems import Problem
from annotations.queries.audit.entries import entries_of
from annotations.queries.reading import Reading
from annotations.queries.tallies import tallies


@dataclass
class SplitCounts:
    split: str
    sentences: int
    documents: int | None
    by_group: dict[str, int]
    without_reference: int


@dataclass
class BatchPassport:
    batch: Batch
    entry: Entry
    splits: list[SplitCounts]

    @property
    def notes(self) -> list[str]:
        # A passport is sealed, and the notes in older ones have a command's flag in their words.
        return [
            Problem(**note | {"message": re.sub(r" \(--[a-z-]+\)", "", note["message"])}).describe(gettext)
            for note in self.batch.passport["notes"]
        ]


def label_batches(reading: Reading) -> QuerySet[Batch]:
    """The published imports of sentences and labels, oldest first. A model's predictions are not one."""
    of_models = ModelVersion.objects.filter(corpus=reading.corpus).values("predictions_batch")
    published = Batch.objects.filter(corpus=reading.corpus, entry__lte=reading.entry)
    return published.exclude(id__in=of_models).order_by("entry")


def passports(reading: Reading) -> list[BatchPassport]:
    """Group counts follow today's references, so a correction shows here too."""
    counts: Counter[tuple[int, str, str | None]] = Counter()
    for tally in tallies(reading.by_votes):
        state, reference = tally.standing.state, tally.standing.reference
        counts[state.batch, state.split, reference.group if reference else None] += tally.sentences
    batches = list(label_batches(reading))
    entries = entries_of(reading.corpus).filter(number__in=label_batches(reading).values("entry"))

    def splits_of(batch: Batch) -> list[SplitCounts]:
        rows = []
        for split in (*SPLITS, ""):
            by_group = {group: counts[batch.pk, split, group] for group in reading.question.groups}
            without = counts[batch.pk, split, None]
            if size := sum(by_group.values()) + without:
                rows.append(SplitCounts(split, size, batch.counts["documents"].get(split), by_group, without))
        return rows

    return [
        BatchPassport(batch, entry, splits_of(batch)) for batch, entry in zip(batches, entries, strict=True)
    ]
