"""All that has happened to one sentence, imports included."""

from collections.abc import Iterable
from dataclasses import dataclass

from django.db.models.functions import Coalesce
from django.utils.translation import gettext as _

from annotations.models import Batch, CoderLabel, Entry, Reference
from annotations.queries.audit.entries import entries_of
from annotations.queries.corpora.sentences import SentenceView


@dataclass
class Event:
    """An entry on a sentence's timeline. For an import, with what it brought for this sentence."""

    entry: Entry
    labels: tuple[tuple[str, str], ...] = ()  # (coder, label name)
    reference: str = ""
    path: str = ""


def timeline(seen: SentenceView) -> list[Event]:
    corpus, name_of, removed = seen.reading.corpus, seen.reading.question.name_of, _("removed")
    number, its = (
        Coalesce("entry", "batch__entry"),
        {"sentence": seen.id, "question": seen.reading.question.key},
    )
    imported = CoderLabel.objects.filter(**its, entry=None).order_by("id")
    labels = list(imported.values_list("batch__entry", "coder", "label"))
    set_at = Reference.objects.filter(**its).values_list(number, "label", "path")
    references = {entry: (name_of(key) or removed, key and path) for entry, key, path in set_at}
    arrival = Batch.objects.get(id=seen.standing.state.batch).entry
    entries = entries_of(corpus)
    events = [Event(entry) for entry in entries.filter(record_id=seen.record_id)]
    # An import, or a rule that makes coders agree, changes many sentences and names none.
    numbers = {arrival, *references, *(row[0] for row in labels)} - {None, *(e.entry.number for e in events)}
    for entry in entries.filter(number__in=numbers):
        brought = tuple((coder, name_of(key) or removed) for at, coder, key in labels if at == entry.number)
        events.append(Event(entry, brought, *references.get(entry.number, ())))
    return sorted(events, key=lambda event: event.entry.number)


def label_history(seen: SentenceView) -> Iterable[tuple[int, str, str, int]]:
    """Each coder label up to the reading's entry, as (entry, coder, label key, rule version)."""
    labels = CoderLabel.objects.filter(sentence=seen.id, question=seen.reading.question.key).annotate(
        number=Coalesce("entry", "batch__entry")
    )
    given = labels.filter(number__lte=seen.reading.entry).order_by("number", "id")
    return given.values_list("number", "coder", "label", "rule_version")
