"""Unpublished batches: one at a time per corpus, written in short turns, and cleared if never finished."""

import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from datetime import datetime, timedelta
from typing import Any

from django.db import DatabaseError, connection, transaction
from django.db.models import QuerySet
from django.utils import timezone
from django.utils.translation import gettext as _

from annotations.actions.base import corpus_transaction
from annotations.models import (
    Batch,
    CoderLabel,
    Corpus,
    Entry,
    Move,
    Prediction,
    Reference,
    Role,
    Sentence,
    Summary,
)
from annotations.models.database import any_of, pages_of, refresh_statistics
from annotations.models.search_index import has_unindexed, index_next_span, remove_from_index
from annotations.models.summary import groups_of_batch
from annotations.permissions import Actor
from annotations.refusals import Conflict

# A message, and how many of how many rows are done.
Progress = Callable[[str, int, int], None]

ROWS_PER_TURN = 4000
# An import that stays silent this long is taken for dead. If it is not, its next turn stops it cleanly.
LEASE = timedelta(seconds=10)
# While people are at work, an import leaves them most of the lock and of the processor.
AT_WORK = timedelta(seconds=2)
PAUSE_IN_TURNS, LONGEST_PAUSE_SECONDS = 4, 0.2
CLEARING_PAUSE_SECONDS = 0.03
INDEXING_PAUSE_SECONDS, INDEX_EVERY_SECONDS = 0.1, 3


def no_progress(message: str, done: int, total: int) -> None:
    """For callers that have nobody to tell."""


def _unpublished() -> QuerySet[Batch]:
    return Batch.objects.filter(entry=None)


def _people_are_at_work(since: datetime) -> bool:
    """In any corpus, since SQLite has one lock for all."""
    latest = Entry.objects.order_by("-id").values_list("time", flat=True).first()
    return latest is not None and latest > max(since, timezone.now() - AT_WORK)


@contextmanager
def turn(actor: Actor, batch: Batch) -> Iterator[None]:
    with corpus_transaction(actor, Role.ADMIN):
        start = time.monotonic()
        if not _unpublished().filter(pk=batch.pk, heartbeat__isnull=False).update(heartbeat=timezone.now()):
            raise Conflict(_("This import stalled and was given up. Nothing was stored; start it again."))
        yield
    held = time.monotonic() - start
    # The instance keeps its first heartbeat, and has none once it is published.
    if batch.heartbeat and _people_are_at_work(since=batch.heartbeat):
        time.sleep(min(held * PAUSE_IN_TURNS, LONGEST_PAUSE_SECONDS))


def _clear_away(batch: Batch, after_each_turn: Callable[[], None] = lambda: None) -> None:
    for model in (Move, Prediction, Reference, CoderLabel, Sentence):
        for page in pages_of(
            model.objects.filter(corpus=batch.corpus_id, batch=batch), "id", size=ROWS_PER_TURN
        ):
            rows: Any = model.objects.filter(id__in=any_of([pk for (pk,) in page]))
            with transaction.atomic():
                if model is Sentence:
                    remove_from_index(rows)
                    Summary.objects.filter(sentence__in=rows).delete()
                rows.delete()
            after_each_turn()
            time.sleep(CLEARING_PAUSE_SECONDS)
    with transaction.atomic():
        groups_of_batch(batch.corpus_id, batch.pk).delete()
        Batch.objects.filter(pk=batch.pk).delete()


def _lease() -> tuple[datetime, datetime]:
    # A heartbeat lies in the future once the clock has gone back. A live import soon writes a new one.
    now = timezone.now()
    return now - LEASE, now + LEASE


def _give_up_silent(batches: QuerySet[Batch]) -> QuerySet[Batch]:
    batches.exclude(heartbeat__range=_lease()).update(heartbeat=None)
    return batches.filter(heartbeat=None)


def clear_leftovers() -> None:
    """Removes what killed imports left behind."""
    if _unpublished().exists():
        for batch in _give_up_silent(_unpublished()):
            _clear_away(batch)


def keep_indexing() -> None:
    """For a thread of the server: adds what large imports left over to the search index, in short turns."""
    while connection.vendor == "sqlite":
        with suppress(DatabaseError):  # the next round tries again
            while has_unindexed() and not _unpublished().filter(heartbeat__range=_lease()).exists():
                index_next_span()
                time.sleep(INDEXING_PAUSE_SECONDS)
        time.sleep(INDEX_EVERY_SECONDS)


def refuse_while_importing(corpus: Corpus) -> None:
    """For a write that would outdate what an import has staged. The corpus must be locked."""
    staged = _unpublished().filter(corpus=corpus)
    if _give_up_silent(staged).count() < staged.count():
        raise Conflict(_("An import into this corpus is running. Try again when it has finished."))


def _take_the_floor(actor: Actor, corpus: Corpus, progress: Progress) -> Batch:
    others = _unpublished().filter(corpus=corpus)
    while True:
        with corpus_transaction(actor, Role.ADMIN):
            leftovers = list(_give_up_silent(others))
            if len(leftovers) == others.count():
                batch = Batch.objects.create(corpus=corpus, heartbeat=timezone.now())
                break
        progress(_("Waiting for another import into this corpus"), 0, 0)
        time.sleep(0.5)

    def stay_alive() -> None:
        with turn(actor, batch):
            progress(_("Clearing away an unfinished import"), 0, 0)

    for leftover in leftovers:
        _clear_away(leftover, stay_alive)
    return batch


def _outdates_statistics(batch: Batch) -> bool:
    """They take a pass over the database, which one more small import is not worth."""
    rows = sum(
        batch.counts.get(name, 0) for name in ("sentences", "coder_labels", "references", "predictions")
    )
    imports_have_doubled = Batch.objects.filter(corpus=batch.corpus_id).count().bit_count() == 1
    return imports_have_doubled or 10 * rows >= batch.last_sentence


@contextmanager
def staged_batch(actor: Actor, progress: Progress) -> Iterator[Batch]:
    """A new batch, once other imports are done. Unless the block publishes it, it is cleared away."""
    batch = _take_the_floor(actor, actor.corpus, progress)
    try:
        yield batch
    finally:
        # If the database is what failed, the next import or start clears it away instead.
        with suppress(DatabaseError):
            if _unpublished().filter(pk=batch.pk).update(heartbeat=None):
                _clear_away(batch)
            elif _outdates_statistics(batch):
                refresh_statistics()
