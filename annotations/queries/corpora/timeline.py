"""All that has happened to one sentence, imports included."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field

from django.db.models.functions import Coalesce
from django.utils.translation import gettext as _

from annotations.codebook.question import NONE_OF_THESE, NOT_ASKED, Question
from annotations.models import Batch, CoderLabel, Entry, Reference, ReferencePath
from annotations.queries.audit.entries import entries_of
from annotations.queries.corpora.sentences import SentenceView
from annotations.queries.visible import entries_about


@dataclass
class Brought:
    """What an entry about many sentences brought for this one, under one question."""

    question: str  # empty where the rule never had another
    labels: list[tuple[str, str]] = field(default_factory=list)  # (coder, label name)
    reference: str = ""
    path: str = ""


@dataclass
class Event:
    entry: Entry
    brought: list[Brought] = field(default_factory=list)


def _name(question: Question, key: str) -> str:
    name = question.name_of(key)
    return _(name) if key in (NONE_OF_THESE, NOT_ASKED) else name or _("removed")


def timeline(seen: SentenceView) -> list[Event]:
    """Under every question."""
    corpus = seen.reading.corpus
    questions, entries = seen.reading.codebook.by_key, entries_of(corpus)
    brought: dict[int | None, dict[int, Brought]] = defaultdict(dict)

    def at(number: int | None, key: int) -> Brought:
        return brought[number].setdefault(key, Brought(questions[key].name if len(questions) > 1 else ""))

    imported = CoderLabel.objects.filter(sentence=seen.id, entry=None).order_by("question", "id")
    for number, key, coder, label in imported.values_list("batch__entry", "question", "coder", "label"):
        at(number, key).labels.append((coder, _name(questions[key], label)))
    references = Reference.objects.filter(sentence=seen.id).order_by("question", "id")
    for number, key, label, path in references.values_list(
        Coalesce("entry", "batch__entry"), "question", "label", "path"
    ):
        its = at(number, key)
        its.reference, its.path = _name(questions[key], label), label and path
    arrival = Batch.objects.get(id=seen.standing.state.batch).entry
    for its in brought.get(arrival, {}).values():
        if its.path == ReferencePath.AGREED and len(its.labels) == 1:
            its.path = ReferencePath.ONE_CODER
    events = [Event(entry) for entry in entries_about(corpus, seen.id, seen.record_id)]
    withdrawals = [each.entry for each in corpus.withdrawn if each.imported in (arrival, *brought)]
    # An import, or a rule that makes coders agree, changes many sentences and names none.
    numbers = set(filter(None, (arrival, *brought, *withdrawals))) - {event.entry.number for event in events}
    events += (Event(each, [*brought[each.number].values()]) for each in entries.filter(number__in=numbers))
    return sorted(events, key=lambda event: event.entry.number)


def label_history(seen: SentenceView) -> Iterable[tuple[int, str, str, int]]:
    """Each coder label up to the reading's entry, as (entry, coder, label key, rule version)."""
    labels = CoderLabel.objects.filter(sentence=seen.id, question=seen.reading.question.key).annotate(
        number=Coalesce("entry", "batch__entry")
    )
    given = labels.filter(number__lte=seen.reading.entry).exclude(batch__in=seen.reading.withdrawn.batches)
    return given.order_by("number", "id").values_list("number", "coder", "label", "rule_version")
