"""Where a corpus's sentences came from, batch by batch."""

import re
from collections import defaultdict
from dataclasses import dataclass

from django.db.models import QuerySet
from django.utils.translation import gettext

from annotations.formats.dataset import SPLITS
from annotations.models import Action, Batch, Corpus, Entry
from annotations.problems import Problem
from annotations.queries.audit.entries import entries_of
from annotations.queries.reading import Cause, Reading
from annotations.queries.tallies import BY_BATCH, Tally, outlined
from annotations.queries.visible import batches_of


@dataclass
class SplitCounts:
    split: str
    sentences: int
    documents: int | None
    by_group: dict[str, int]
    without_reference: int
    not_asked: int


@dataclass
class BatchPassport:
    batch: Batch
    entry: Entry
    splits: list[SplitCounts]

    @property
    def is_split(self) -> bool:
        return any(row.split for row in self.splits)

    @property
    def has_documents(self) -> bool:
        return any(row.documents for row in self.splits)

    @property
    def notes(self) -> list[str]:
        # A passport is sealed, and the notes in older ones have a command's flag in their words.
        return [
            Problem(**note | {"message": re.sub(r" \(--[a-z-]+\)", "", note["message"])}).describe(gettext)
            for note in self.batch.passport["notes"]
        ]


def label_batches(reading: Reading) -> QuerySet[Batch]:
    """The published imports of sentences and labels, oldest first. A model's predictions are not one."""
    return batches_of(reading).exclude(counts__has_key="predictions").order_by("entry")


def imports_of(corpus: Corpus) -> list[tuple[Entry, Entry | None]]:
    """The entry of every import, also of predictions, with the one that withdrew it."""
    actions = (Action.BATCH_IMPORTED, Action.PREDICTIONS_IMPORTED, Action.IMPORT_WITHDRAWN)
    entries = {entry.number: entry for entry in entries_of(corpus).filter(action__in=actions)}
    withdrawals = {each.imported: entries.pop(each.entry) for each in corpus.withdrawn}
    return [(entry, withdrawals.get(number)) for number, entry in entries.items()]


def _counted(reading: Reading, batch: Batch, split: str, found: list[Tally]) -> SplitCounts:
    question = reading.question
    counts = SplitCounts(
        split, 0, batch.counts["documents"].get(split), dict.fromkeys(question.groups, 0), 0, 0
    )
    for standing, sentences, *_rest in found:
        counts.sentences += sentences
        if standing.cause == Cause.NOT_ASKED:
            counts.not_asked += sentences
        elif standing.reference is None:
            counts.without_reference += sentences
        else:
            for group in {label.group for label in question.parts_of(standing.reference)}:
                counts.by_group[group] += sentences
    return counts


def passports(reading: Reading) -> list[BatchPassport]:
    """Group counts follow today's references, so a correction shows here too."""
    found = defaultdict(list)
    for tally in outlined(reading.by_votes, by=BY_BATCH):
        found[tally.by, tally.standing.state.split].append(tally)
    batches = list(label_batches(reading))
    entries = entries_of(reading.corpus).filter(number__in=label_batches(reading).values("entry"))

    def splits_of(batch: Batch) -> list[SplitCounts]:
        return [
            _counted(reading, batch, split, own) for split in (*SPLITS, "") if (own := found[batch.pk, split])
        ]

    return [
        BatchPassport(batch, entry, splits_of(batch)) for batch, entry in zip(batches, entries, strict=True)
    ]
