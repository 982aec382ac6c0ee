"""Sentence summaries worked out afresh, by replaying the rows that they summarise."""

import sys
from collections import defaultdict
from collections.abc import Collection, Iterator
from dataclasses import dataclass, field
from functools import lru_cache
from itertools import groupby
from operator import itemgetter
from typing import Any

import orjson

from annotations.codebook.question import Question
from annotations.models import (
    Action,
    Batch,
    CoderLabel,
    Corpus,
    Entry,
    Objection,
    Reference,
    ReferencePath,
    Review,
    Rule,
    Sentence,
    State,
)
from annotations.models.database import any_of
from annotations.models.erasure import Erasure
from annotations.models.summary import Coding, pack_coded, unpack_state

# No import outranks these. Stored rows without a path are removals that coders here brought about.
DECIDED_HERE = (
    ReferencePath.RECONCILED,
    ReferencePath.OBJECTION,
    ReferencePath.APPEAL,
    ReferencePath.MAJORITY,
    ReferencePath.MODEL,
    "",
)

# An entry's number, the method of Recounted that takes what it did, and that method's arguments.
Event = tuple[Any, ...]


def dispute_status(statuses: Collection[str]) -> str:
    if any(status in Objection.PENDING for status in statuses):
        return "open"
    return "closed" if statuses else ""


@dataclass(slots=True, eq=False)
class Recounted:
    """Sentences with the same past share one, so it is only for reading."""

    state: State
    codings: dict[str, Coding] = field(default_factory=dict)
    # What was set here rather than imported, and so outranks any import.
    coders_here: set[str] = field(default_factory=set)
    reference_here: bool = False
    statuses: dict[int, str] = field(default_factory=dict)  # of its objections
    reviews: dict[int, str] = field(default_factory=dict)  # those that stand: by entry, the model checked
    answers: list[Event] = field(
        default_factory=list
    )  # all that bears on labels and reference, less the withdrawn
    withdrawn: set[int] = field(default_factory=set)  # the entries of the imports that it lost answers of
    # (entry, packed state, packed codings): as imported, then after each entry that changed it.
    history: list[tuple[int, str, str]] = field(default_factory=list)

    @property
    def coded(self) -> str:
        return self.history[-1][2]

    def take_label(self, here: bool, coder: str, key: str, rule_version: int) -> None:
        if here:
            self.coders_here.add(coder)
        if here or coder not in self.coders_here:
            self.codings[coder] = Coding(coder, key, rule_version)
            if not key:
                del self.codings[coder]

    def take_reference(self, here: bool, key: str, rule_version: int, path: str) -> None:
        if here or not self.reference_here:
            alone_here = path == ReferencePath.ONE_CODER and self.codings.keys() <= self.coders_here
            agreed_here = (path == ReferencePath.AGREED or alone_here) and bool(self.coders_here)
            self.reference_here = here and (agreed_here or path in DECIDED_HERE)
            self.state = self.state.with_reference(key, rule_version, path)

    def take_erasure(self, keeps_labels: bool) -> None:
        self.state = self.state._replace(erased=True)
        if not keeps_labels:
            self.codings.clear()
            self.state = self.state.with_reference("", 0, "")

    def take_withdrawal(self, imported: int) -> None:
        """Its answers are replayed without those of that entry."""
        if any(event[0] == imported for event in self.answers):
            self.withdrawn.add(imported)
            self.answers = [event for event in self.answers if event[0] != imported]
            self.codings, self.coders_here, self.reference_here = {}, set(), False
            self.state = self.state.with_reference("", 0, "")
            for _entry, apply, *values in self.answers:
                apply(self, *values)

    def take_premises(self, premises: tuple[tuple[str, int], ...]) -> None:
        self.state = self.state._replace(premises=premises)

    def take_review(self, entry: int, model_name: str) -> None:
        self.reviews[entry] = model_name

    def take_reviews_back(self, *entries: int) -> None:
        for entry in entries:
            self.reviews.pop(entry, None)

    def take_step(self, objection: int, action: str) -> None:
        self.statuses[objection] = Objection.STATUS_AFTER[action]
        self.state = self.state._replace(dispute=dispute_status(self.statuses.values()))

    def close_entry(self, entry: int) -> None:
        checked = next(filter(None, reversed(self.reviews.values())), "")
        self.state = self.state.with_codings(self.codings.values())
        self.state = self.state._replace(reviewed=bool(self.reviews), checked=checked)
        summary = self.state.pack(), pack_coded(self.codings.values())
        if not self.history or self.history[-1][1:] != summary:
            self.history.append((entry, *summary))


@lru_cache(maxsize=5000)
def _replay(batch: int, split: str, question: int, arrival: int, *events: Event) -> Recounted:
    sentence = Recounted(State(batch, split, question=question))
    in_order = sorted([(arrival, lambda _sentence: None), *events], key=itemgetter(0))
    # What its parent went through before the question was added is all there at the start.
    for entry, same_entry in groupby(in_order, lambda event: max(event[0], arrival)):
        for event in same_entry:
            _entry, apply, *values = event
            apply(sentence, *values)
            if apply in (Recounted.take_label, Recounted.take_reference, Recounted.take_erasure):
                sentence.answers.append(event)
        sentence.close_entry(entry)
    return sentence


def _reviews_and_cases(corpus: Corpus, these: dict[str, Any]) -> Iterator[tuple[int, Event]]:
    # Steps are matched by review and by objection, since a withdrawn sentence may have had the record id.
    record_ids, reviewed, filings = set(), {}, {}
    named = ("sentence", "sentence__record_id", "entry")
    for pk, record_id, entry, model in Review.objects.filter(**these).values_list(*named, "model_name"):
        record_ids.add(record_id)
        reviewed[entry] = pk
        yield pk, (entry, Recounted.take_review, entry, model)
    for pk, record_id, entry, objection in Objection.objects.filter(**these).values_list(*named, "id"):
        record_ids.add(record_id)
        filings[objection] = pk, entry
    entries = Entry.objects.filter(corpus=corpus, record_id__in=any_of(record_ids))
    for number, objection, action, details in entries.values_list("number", "objection", "action", "details"):
        if objection in filings and action in Objection.STATUS_AFTER:
            pk, filed = filings[objection]
            yield pk, (number, Recounted.take_step, objection, action)
            if action == Action.OBJECTION_WITHDRAWN:
                yield pk, (number, Recounted.take_reviews_back, filed)
        elif action == Action.CONFIRMATION_UNDONE:
            for undone in reviewed.keys() & orjson.loads(details)["undoes"]:
                yield reviewed[undone], (number, Recounted.take_reviews_back, undone)


def recount(
    corpus: Corpus, ids: Collection[int], question: Question, *, with_batch: Batch | None = None
) -> dict[int, Recounted]:
    """From the published rows and, after them, those that `with_batch` has staged."""
    if not ids:
        return {}
    entry_of: dict[int | None, Any] = dict(Batch.objects.filter(corpus=corpus).values_list("id", "entry"))
    if with_batch:
        entry_of[with_batch.pk] = sys.maxsize
    these = {"sentence__in": any_of(ids), "question": question.key}
    events: dict[int, list[Event]] = defaultdict(list)

    for model, take in ((CoderLabel, Recounted.take_label), (Reference, Recounted.take_reference)):
        rows = model.objects.filter(**these).order_by("sentence", "id")
        for here, batch, pk, first, second, third in rows.values_list("entry", "batch", *model.SEALED):
            if entry := here or entry_of.get(batch):
                events[pk].append((entry, take, bool(here), first, second, third))
    for pk, event in _reviews_and_cases(corpus, these):
        events[pk].append(event)
    erasures = Erasure.objects.filter(sentence__in=any_of(ids))
    for pk, entry, keeps_labels in erasures.values_list("sentence", "entry", "keeps_labels"):
        events[pk].append((entry, Recounted.take_erasure, keeps_labels))
    withdrawn = corpus.withdrawn
    withdrawals = [(each.entry, Recounted.take_withdrawal, each.imported) for each in withdrawn]
    for pk, its in events.items() if withdrawn else ():
        its += withdrawals
        if own := withdrawn.of_sentence(pk):  # from then on, it stays as it was
            its[:] = (event for event in its if event[0] < own.entry)
    if question.parent is not None:
        parents = recount(corpus, ids, corpus.rule.codebook.by_key[question.parent], with_batch=with_batch)
        for pk, parent in parents.items():
            for entry, packed, _coded in parent.history:
                events[pk].append((entry, Recounted.take_premises, unpack_state(packed).as_premises))
    added_at = Rule.objects.get(corpus=corpus, version=question.since).entry if question.since > 1 else 0
    gone = withdrawn.by(added_at).batches  # those never had the question
    sentences = Sentence.objects.filter(id__in=any_of(ids)).values_list("id", "batch", "split")
    return {
        pk: _replay(batch, split, question.key, max(entry_of.get(batch) or 0, added_at), *events[pk])
        for pk, batch, split in sentences
        if batch not in gone
    }
