"""All that has happened to one sentence, imports included."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

from django.db.models import QuerySet
from django.db.models.functions import Coalesce
from django.utils.translation import gettext as _

from annotations.models import Batch, CoderLabel, Entry, Reference
from annotations.models.statements import compiled
from annotations.queries.entries import entries_of
from annotations.queries.sentences import Seen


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


def _agreements_by_other_entries(seen: Seen) -> Iterable[Event]:
    """A new rule or setting can set many references at once, and so names no sentence."""
    references = {row.entry: row for row in Reference.objects.filter(sentence=seen.id, batch=None)}
    for entry in entries_of(seen.reading.corpus).filter(number__in=list(references), record_id=""):
        row = references[entry.number]
        yield Event(entry, reference=seen.reading.codebook.name_of(row.label), path=row.path)


def timeline(seen: Seen) -> list[Event]:
    corpus, name_of = seen.reading.corpus, seen.reading.codebook.name_of
    removed = _("removed")
    labels = _imported_labels(seen.id)
    references = {row[0]: row[1:] for row in _imported_references(seen.id)}
    events = [Event(entry) for entry in _entries_about(corpus.pk, seen.record_id)]
    for batch in {seen.standing.state.batch, *references, *(batch for batch, *_rest in labels)}:
        key, path = references.get(batch, ("", ""))
        brought = tuple(
            (coder, name_of(label) or removed) for batch_id, coder, label in labels if batch_id == batch
        )
        reference = (name_of(key) or removed) if batch in references else ""
        events += [
            Event(entry, brought, reference, key and path) for entry in _entry_of_batch(corpus.pk, batch)
        ]
    if seen.standing.state.labels:
        events += _agreements_by_other_entries(seen)
    return sorted(events, key=lambda event: event.entry.number)


def label_history(seen: Seen) -> Iterable[tuple[int, str, str, int]]:
    """Each coder label up to the reading's entry, as (entry, coder, label key, rule version)."""
    labels = CoderLabel.objects.filter(sentence=seen.id).annotate(number=Coalesce("entry", "batch__entry"))
    given = labels.filter(number__lte=seen.reading.entry).order_by("number", "id")
    return given.values_list("number", "coder", "label", "rule_version")
