"""Checking that the chain is whole, and that what is stored is what the trail says."""

import heapq
from collections import Counter, defaultdict
from collections.abc import Iterator
from itertools import groupby, islice, pairwise, starmap
from operator import itemgetter
from typing import Any, NamedTuple

from django.apps import apps
from django.db.models import Count

from annotations import trail
from annotations.codebook.question import Question
from annotations.formats.folding import fold_all
from annotations.models import (
    Action,
    Batch,
    Corpus,
    Entry,
    Importable,
    Move,
    Objection,
    Recorded,
    StateGroup,
    Summary,
)
from annotations.models.database import any_of, pages_of
from annotations.models.search_index import finds_all
from annotations.models.sentence import fingerprint
from annotations.queries.audit.corpus_faults import corpus_faults
from annotations.queries.audit.outlines import outlines_are_sound
from annotations.queries.audit.resealing import Resealed
from annotations.queries.importing.withdrawals import withdrawn_in_trail
from annotations.queries.recount import recount
from annotations.queries.rounds.soundness import unsound_rounds
from annotations.queries.spot_checks.frames import draws_again
from annotations.queries.spot_checks.items import spot_checks_of
from annotations.queries.visible import ever_published, is_visible

FIRST_PREVIOUS_HASH = "0" * 64
OBJECTIONS_PER_READ = 5000
TABLE_NAMES = {"CoderLabel": "coder labels", "Policy": "routing policies", "Batch": "batches"}


class Fault(NamedTuple):
    entry: int | None
    problem: str

    def __str__(self) -> str:
        return f"Entry {self.entry}: {self.problem}" if self.entry else self.problem


def _chain_faults(corpus: Corpus, resealed: Resealed) -> Iterator[Fault]:
    entries = Entry.objects.filter(corpus=corpus)
    redactions = {
        entry.number: entry.facts.get("entry") for entry in entries.filter(action=Action.TEXT_REDACTED)
    }
    digest_at = trail.HASHED.index("reason_digest")
    last_number, last_hash = 0, FIRST_PREVIOUS_HASH
    for page in pages_of(
        entries, *trail.HASHED, "hash", "remark__salt", "remark__text", "remark__redacted_by"
    ):
        for *hashed, stored_hash, salt, text, redacted_by in page:
            number, previous_hash = hashed[:2]
            if number != last_number + 1:
                yield Fault(last_number + 1, "it is missing from the trail.")
            elif previous_hash != last_hash:
                yield Fault(number, "it does not follow from the entry before it.")
            if trail.hash_of(str(corpus.uid), trail.as_texts(resealed.ids.as_hashed(hashed))) != stored_hash:
                yield Fault(number, "its content does not match its hash.")
            if redacted_by and (text or redactions.get(redacted_by) != number):
                yield Fault(number, "its reason is marked as redacted, but no entry records that.")
            elif not redacted_by and hashed[digest_at] != (
                "" if text is None else trail.reason_digest(salt, text)
            ):
                yield Fault(number, "its reason is not the one that was recorded.")
            last_number, last_hash = number, stored_hash
    if last_number < corpus.head:
        yield Fault(last_number + 1, "it is missing: the trail has been cut short.")
    elif (last_number, last_hash) != (corpus.head, corpus.head_hash):
        yield Fault(min(last_number, corpus.head + 1), "it is not where the corpus says that the trail ends.")


def _recorded_models() -> list[type[Recorded]]:
    return [model for model in apps.get_models() if issubclass(model, Recorded)]


def _batch_seals(corpus: Corpus, resealed: Resealed) -> dict[int | None, trail.Seal]:
    """The seal of each import's rows, by its entry. Under None, rows that claim no origin at all."""
    entry_of = dict(Batch.objects.filter(corpus=corpus).values_list("id", "entry"))
    seals: dict[int | None, trail.Seal] = defaultdict(trail.Seal)
    for model in _recorded_models():
        rows = model.objects.filter(corpus=corpus, entry=None)
        if issubclass(model, Importable):
            for page in pages_of(rows, "pk", "batch", *model.sealed_fields()):
                for batch, run in groupby(page, itemgetter(1)):
                    staged = batch in entry_of and entry_of[batch] is None
                    if not staged:
                        number = entry_of.get(batch)
                        seals[number].add(model, resealed.as_sealed(model, (row[2:] for row in run), number))
        elif model is not Batch:
            seals[None].add(model, rows.values_list(*model.sealed_fields()))
    return seals


def _row_faults(corpus: Corpus, resealed: Resealed) -> Iterator[Fault]:
    def rows_of(model: type[Recorded]) -> Iterator[tuple[int, Any, Any]]:
        rows = model.objects.filter(corpus=corpus, entry__isnull=False).order_by("entry", "pk")
        return (
            (row[0], model, row[1:]) for row in rows.values_list("entry", *model.sealed_fields()).iterator()
        )

    def differing(seal: str, recorded: str) -> str:
        tables = {part.partition(":")[0] for part in set(seal.split()) ^ set(recorded.split())}
        return " and ".join(TABLE_NAMES.get(table, f"{table.lower()}s") for table in sorted(tables))

    seals = _batch_seals(corpus, resealed)
    if strays := differing(str(seals.pop(None, "")), ""):
        yield Fault(None, f"There are {strays} that no entry made.")
    entries = Entry.objects.filter(corpus=corpus).order_by("number").values_list("number", "rows_digest")
    streams = [
        ((number, None, digest) for number, digest in entries.iterator()),
        *map(rows_of, _recorded_models()),
    ]
    for number, items in groupby(heapq.merge(*streams, key=itemgetter(0)), itemgetter(0)):
        seal, recorded = seals.pop(number, None) or trail.Seal(), ""
        for _number, model, content in items:
            if model is None:
                recorded = resealed.in_force(number, content)
            else:
                seal.add(model, resealed.as_sealed(model, [content], number))
        if str(seal) != recorded and (tables := differing(str(seal), recorded)):
            yield Fault(number, f"the stored {tables} are not the ones that it recorded.")


def _objection_faults(corpus: Corpus) -> Iterator[Fault]:
    steps = Entry.objects.filter(corpus=corpus, action__in=Objection.STATUS_AFTER).order_by(
        "objection", "number"
    )
    told: Iterator[Any] = steps.values_list("objection", "number", "action").iterator()
    last_steps = ([*same][-1] for _objection, same in groupby(told, itemgetter(0)))
    while page := list(islice(last_steps, OBJECTIONS_PER_READ)):
        stored = Objection.objects.filter(corpus=corpus, id__in=any_of([step[0] for step in page]))
        statuses = dict(stored.values_list("id", "status"))
        for pk, number, action in page:
            if pk in statuses and statuses[pk] != Objection.STATUS_AFTER[action]:
                yield Fault(
                    number, f"objection {pk} is stored as “{statuses[pk]}”, which is not what it says."
                )


def _stored_moves(ids: list[int], question: Question) -> dict[int, list[tuple[Any, ...]]]:
    moves = Move.objects.filter(
        sentence__in=any_of(ids), question=question.key, entry__isnull=False
    ).order_by("id")
    by_sentence = defaultdict(list)
    for row in moves.values_list(
        "sentence", "entry", "before__packed", "coded_before", "after__packed", "coded_after"
    ):
        if row[2:4] != row[4:6]:
            by_sentence[row[0]].append(row[1:])
    return by_sentence


def _question_faults(corpus: Corpus, question: Question, record_ids: dict[int, str]) -> Iterator[Fault]:
    ids = list(record_ids)
    recounted, moves = recount(corpus, ids, question), _stored_moves(ids, question)
    summaries = Summary.objects.filter(
        sentence__in=any_of(ids), question=question.key, corpus=corpus, state_group__question=question.key
    )
    stored = {row[0]: row[1:] for row in summaries.values_list("sentence", "state_group__packed", "coded")}
    for pk, each in sorted(recounted.items()):
        record_id, history = record_ids[pk], each.history
        if history[-1][1:] != stored.get(pk):
            yield Fault(None, f"Sentence {record_id}: its summary does not match its labels and reference.")
        elif moves[pk] != [(after[0], *before[1:], *after[1:]) for before, after in pairwise(history)]:
            yield Fault(
                None, f"Sentence {record_id}: its history, from which earlier figures come, was edited."
            )


def _summary_faults(corpus: Corpus) -> Iterator[Fault]:
    for page in pages_of(
        ever_published(corpus), "id", "record_id", "text", "folded", "erasure", "fingerprint"
    ):
        for (_pk, record_id, text, folded, erasure, found_by), expected in zip(
            page, fold_all([row[2] for row in page]), strict=False
        ):
            if folded != ("" if erasure else expected) or found_by != fingerprint(text):
                yield Fault(None, f"Sentence {record_id}: its text and its search form differ.")
        for question in corpus.rule.codebook.by_key.values():
            yield from _question_faults(corpus, question, {row[0]: row[1] for row in page})
    summaries = Summary.objects.filter(is_visible(corpus), corpus=corpus)
    counted = Counter(dict(summaries.values_list("state_group").annotate(Count("id"))))
    if counted != Counter(dict(StateGroup.objects.filter(corpus=corpus).values_list("id", "count"))):
        yield Fault(None, "The stored counts do not add up to the sentences.")
    elif not outlines_are_sound(corpus):
        yield Fault(None, "The outlines, by which lists and tables count, do not match the sentences.")
    if corpus.withdrawn != withdrawn_in_trail(corpus):
        yield Fault(None, "The imports that count as withdrawn are not the ones that the trail names.")
    current = (corpus.rule.version, corpus.policy.version)
    last = Entry.objects.filter(corpus=corpus, number=corpus.head).values_list(
        "rule_version", "policy_version"
    )
    if last and last[0] != current:
        yield Fault(corpus.head, "the corpus uses another rule or policy version than it names.")


def _search_faults(corpus: Corpus) -> Iterator[Fault]:
    """An edited index could keep a sentence out of every search."""
    if not finds_all(ever_published(corpus)):
        yield Fault(None, "The search index does not match the sentences.")


def _spot_check_faults(corpus: Corpus, resealed: Resealed) -> Iterator[Fault]:
    for check in spot_checks_of(corpus):
        if check.number not in resealed.spot_checks and not draws_again(check):
            yield Fault(check.entry, f"spot check {check.number} is not what its frame and seed give.")


def faults_in(corpus: Corpus) -> Iterator[Fault]:
    """The chain's faults come first, in order. Run it inside a snapshot."""
    resealed = Resealed(corpus)
    yield from _chain_faults(corpus, resealed)
    yield from _row_faults(corpus, resealed)
    yield from starmap(Fault, corpus_faults(corpus))
    yield from _objection_faults(corpus)
    yield from _summary_faults(corpus)
    yield from _search_faults(corpus)
    yield from _spot_check_faults(corpus, resealed)
    for each in unsound_rounds(corpus):
        yield Fault(
            each.entry, f"what is stored as done or closed in round {each.number} is not what was recorded."
        )
