"""A corpus's webhooks, and what they say of an entry.

A message is made from rows that never change, so it is the same at every try. It holds no free text,
which could not be redacted once sent, and no name.
"""

from collections.abc import Iterator
from functools import cache
from itertools import islice
from typing import Any

from django.db.models import QuerySet
from django.utils.translation import gettext as _

from annotations.codebook.codebook import Codebook
from annotations.models import Action, Corpus, Entry, Move, Objection, Rule, State, StateGroup, Summary
from annotations.models.database import any_of, pages_of
from annotations.models.webhook import Webhook
from annotations.refusals import NotFound

CHANGES_PER_MESSAGE = 1000

Message = dict[str, Any]


def webhooks_of(corpus: Corpus) -> QuerySet[Webhook]:
    return Webhook.objects.filter(corpus=corpus).order_by("number")


def webhook_in(corpus: Corpus, number: int) -> Webhook:
    for webhook in webhooks_of(corpus).filter(number=number):
        return webhook
    raise NotFound(_("This corpus has no webhook %(number)s.") % {"number": number})


def _steps(entry: Entry) -> Iterator[list[Any]]:
    """Pages of (key, record id, question, state group before, after). A withdrawn sentence has no after."""
    moves = Move.objects.filter(corpus=entry.corpus_id, entry=entry.number)
    yield from pages_of(moves, "id", "sentence__record_id", "question", "before", "after")
    for withdrawal in entry.corpus.withdrawn:
        if withdrawal.entry == entry.number:
            span = (withdrawal.after_sentence + 1, withdrawal.last_sentence)
            gone = Summary.objects.filter(corpus=entry.corpus_id, sentence__id__range=span)
            for page in pages_of(gone, "id", "sentence__record_id", "question", "state_group"):
                yield [(*row, None) for row in page]


def _reference_name(state: State | None, codebook: Codebook) -> str | None:
    if state is None or not state.reference:
        return None
    question = codebook.by_key[state.question]
    is_ruled_out = question.when and codebook.applies(question, state.premises) is False
    return None if is_ruled_out else question.name_now(state.reference)


def _reference_changes(entry: Entry, codebook: Codebook) -> Iterator[dict[str, str | None]]:
    name_of = cache(lambda state: _reference_name(state, codebook))
    for page in _steps(entry):
        groups = StateGroup.objects.filter(id__in=any_of({pk for row in page for pk in row[3:] if pk}))
        states: dict[int | None, State] = {group.pk: group.state for group in groups}
        for _key, record_id, question, before, after in page:
            old, new = name_of(states[before]), name_of(states.get(after))
            if old != new:
                yield {
                    "record_id": record_id,
                    "question": codebook.by_key[question].name,
                    "old": old,
                    "new": new,
                    "path": new and states[after].shown_path,
                }


def _events(entry: Entry) -> Iterator[tuple[str, Message]]:
    codebook = Rule.objects.get(corpus=entry.corpus_id, version=entry.rule_version).codebook
    if entry.action == Action.RULE_PUBLISHED:
        yield "rule.published", {}
    if entry.action in (Action.OBJECTION_FILED, *Objection.DECISIONS):
        question, is_new = codebook.by_key[entry.question], entry.action == Action.OBJECTION_FILED
        case = {
            "objection": entry.objection,
            "record_id": entry.record_id,
            "question": question.name,
            "proposed": entry.new_value if is_new else entry.facts["proposed"],
            "status": str(Objection.STATUS_AFTER[entry.action]),
        }
        yield "objection.filed" if is_new else "objection.decided", case
    changes = _reference_changes(entry, codebook)
    while part := list(islice(changes, CHANGES_PER_MESSAGE)):
        yield "reference.changed", {"changes": part}


def messages_of(entry: Entry) -> Iterator[Message]:
    shared = {
        "corpus": entry.corpus.slug,
        "entry": entry.number,
        "action": entry.action,
        "rule_version": entry.rule_version,
    }
    for kind, data in _events(entry):
        yield {"type": kind, "timestamp": entry.time, "data": shared | data}
