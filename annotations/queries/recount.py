"""Sentence summaries worked out afresh, by replaying the rows that they summarise."""

import sys
from collections import defaultdict
from collections.abc import Callable, Collection
from dataclasses import dataclass, field
from itertools import groupby
from operator import itemgetter
from typing import Any

from annotations.models import Batch, CoderLabel, Corpus, Entry, Objection, Reference, Review, Sentence, State
from annotations.models.database import among
from annotations.models.summary import Coding, pack_coded


def dispute_status(statuses: Collection[str]) -> str:
    if any(status in Objection.PENDING for status in statuses):
        return "open"
    return "closed" if statuses else ""


@dataclass(slots=True)
class Recounted:
    state: State
    codings: dict[str, Coding] = field(default_factory=dict)
    # What was set here rather than imported, and so outranks any import.
    coders_here: set[str] = field(default_factory=set)
    reference_here: bool = False
    statuses: dict[int, str] = field(default_factory=dict)  # of its objections
    # (entry, state, packed codings): as imported, then after each entry that changed it.
    history: list[tuple[int, State, str]] = field(default_factory=list)

    def take_label(self, here: bool, coder: str, key: str, rule_version: int) -> None:
        if here:
            self.coders_here.add(coder)
        if here or coder not in self.coders_here:
            self.codings[coder] = Coding(coder, key, rule_version)
            if not key:
                del self.codings[coder]

    def take_reference(self, here: bool, key: str, rule_version: int, path: str) -> None:
        if here or not self.reference_here:
            self.reference_here = here
            self.state = self.state.with_reference(key, rule_version, path)

    def take_review(self) -> None:
        self.state = self.state._replace(reviewed=True)

    def take_step(self, objection: int, action: str) -> None:
        self.statuses[objection] = Objection.STATUS_AFTER[action]
        self.state = self.state._replace(dispute=dispute_status(self.statuses.values()))

    def close_entry(self, entry: int) -> None:
        self.state = self.state.with_codings(self.codings.values())
        summary = self.state, pack_coded(self.codings.values())
        if not self.history or self.history[-1][1:] != summary:
            self.history.append((entry, *summary))


def recount(corpus: Corpus, ids: Collection[int], *, with_batch: Batch | None = None) -> dict[int, Recounted]:
    """From the published rows and, after them, those that `with_batch` has staged."""
    if not ids:
        return {}
    entry_of: dict[int | None, Any] = dict(Batch.objects.filter(corpus=corpus).values_list("id", "entry"))
    if with_batch:
        entry_of[with_batch.pk] = sys.maxsize
    these = {"sentence__in": among(ids)}
    events: dict[int, list[tuple[int, Callable[..., None], tuple[Any, ...]]]] = defaultdict(list)

    for model, take in ((CoderLabel, Recounted.take_label), (Reference, Recounted.take_reference)):
        for row in model.objects.filter(**these).order_by("id").values_list("entry", "batch", *model.SEALED):
            if entry := row[0] or entry_of.get(row[1]):
                events[row[2]].append((entry, take, (bool(row[0]), *row[3:])))
    for pk, entry in Review.objects.filter(**these).values_list("sentence", "entry"):
        events[pk].append((entry or 0, Recounted.take_review, ()))
    disputed = dict(Objection.objects.filter(**these).values_list("sentence__record_id", "sentence"))
    entries = Entry.objects.filter(corpus=corpus, record_id__in=among(disputed))
    for record_id, number, objection, action in entries.values_list(
        "record_id", "number", "objection", "action"
    ):
        if action in Objection.STATUS_AFTER:
            events[disputed[record_id]].append((number, Recounted.take_step, (objection, action)))

    found = {}
    for pk, batch, split in Sentence.objects.filter(id__in=among(ids)).values_list("id", "batch", "split"):
        sentence = found[pk] = Recounted(State(batch, split))
        arrival = (entry_of.get(batch) or 0, lambda _sentence: None, ())
        for entry, same_entry in groupby(sorted([arrival, *events[pk]], key=itemgetter(0)), itemgetter(0)):
            for _entry, apply, values in same_entry:
                apply(sentence, *values)
            sentence.close_entry(entry)
    return found
