"""Reading the audit trail: as pages show it, and as CSV."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Any

from django.db.models import QuerySet
from django.db.models.functions import Coalesce

from annotations import trail
from annotations.formats.safe_csv import csv_chunks
from annotations.models import Batch, CoderLabel, Corpus, Entry, Reference
from annotations.models.database import pages_of
from annotations.models.statements import compiled
from annotations.queries.sentences import Seen

# Readable columns first, then what a check of the chain needs.
CSV_COLUMNS = (
    "number",
    "time",
    "actor",
    "action",
    "record_id",
    "old_value",
    "new_value",
    "reason",
    "rule_version",
    "policy_version",
    "objection",
    "details",
    "redacted_by",
    "reason_salt",
    "reason_digest",
    "rows_digest",
    "format",
    "corpus",
    "previous_hash",
    "hash",
)


def entries_of(corpus: Corpus) -> QuerySet[Entry]:
    return Entry.objects.filter(corpus=corpus).select_related("remark").order_by("number")


@dataclass
class EntryRange:
    """The whole trail, newest first. Entries are numbered without gaps, so a slice needs no counting."""

    corpus: Corpus

    def __len__(self) -> int:
        return self.corpus.head

    def __getitem__(self, span: slice) -> list[Entry]:
        head = self.corpus.head
        return list(
            entries_of(self.corpus).filter(number__range=(head - span.stop + 1, head - span.start)).reverse()
        )


def trail_csv(corpus: Corpus, entries: QuerySet[Entry] | None = None) -> Iterator[bytes]:
    """The whole trail up to the corpus's head, or those of its entries that a filter kept."""
    chosen = (entries_of(corpus) if entries is None else entries).filter(number__lte=corpus.head)
    extras = {
        "hash": "hash",
        "reason": "remark__text",
        "reason_salt": "remark__salt",
        "redacted_by": "remark__redacted_by",
    }
    names = [*trail.HASHED, *extras, "format", "corpus"]
    order = [names.index(column) for column in CSV_COLUMNS]
    constants = (trail.FORMAT, str(corpus.uid))

    def rows() -> Iterator[list[str]]:
        for page in pages_of(chosen, *trail.HASHED, *extras.values()):
            for row in page:
                texts = trail.as_texts((*row, *constants))
                yield [texts[position] for position in order]

    return csv_chunks(CSV_COLUMNS, rows())


@dataclass
class Event:
    """An entry on a sentence's timeline. For an import, with what it brought for this sentence."""

    entry: Entry
    labels: tuple[tuple[str, str], ...] = ()  # (coder, label name)
    reference: str = ""
    path: str = ""


@compiled
def _imported_labels(sentence_id: int) -> QuerySet[CoderLabel, Any]:
    labels = CoderLabel.objects.filter(sentence=sentence_id, batch__isnull=False)
    return labels.order_by("id").values_list("batch", "coder", "label")


@compiled
def _imported_references(sentence_id: int) -> QuerySet[Reference, Any]:
    references = Reference.objects.filter(sentence=sentence_id, batch__isnull=False)
    return references.values_list("batch", "label", "path")


@compiled
def _entries_about(corpus: Any, record_id: str) -> QuerySet[Entry]:
    return entries_of(corpus).filter(record_id=record_id)


@compiled
def _entry_of_batch(corpus: Any, batch_id: int) -> QuerySet[Entry]:
    return entries_of(corpus).filter(number__in=Batch.objects.filter(id=batch_id).values("entry"))


def timeline(seen: Seen) -> list[Event]:
    corpus, name_of = seen.reading.corpus, seen.reading.codebook.name_of
    labels = _imported_labels(seen.id)
    references = {row[0]: row[1:] for row in _imported_references(seen.id)}
    events = [Event(entry) for entry in _entries_about(corpus.pk, seen.record_id)]
    for batch in {seen.standing.state.batch, *references, *(batch for batch, *_ in labels)}:
        key, path = references.get(batch, ("", ""))
        brought = tuple((coder, name_of(label)) for batch_id, coder, label in labels if batch_id == batch)
        events += [Event(entry, brought, name_of(key), path) for entry in _entry_of_batch(corpus.pk, batch)]
    return sorted(events, key=lambda event: event.entry.number)


def label_history(seen: Seen) -> Iterable[tuple[int, str, str, int]]:
    """Each coder label up to the reading's entry, as (entry, coder, label key, rule version)."""
    labels = CoderLabel.objects.filter(sentence=seen.id).annotate(number=Coalesce("entry", "batch__entry"))
    given = labels.filter(number__lte=seen.reading.entry).order_by("number", "id")
    return given.values_list("number", "coder", "label", "rule_version")
