"""Handing sentences out, so that two people do not work on the same one.

The corpus must be locked for each change; skipping and forgetting skips take the lock themselves.
"""

from collections import Counter
from collections.abc import Callable, Collection, Iterable, Iterator
from datetime import datetime, timedelta
from itertools import islice
from typing import Any

from django.db.models import Q, QuerySet
from django.utils import timezone

from annotations.actions.base import corpus_transaction, sentence_in
from annotations.models import Move, Reservation, Review, Role, Sentence
from annotations.models.database import any_of
from annotations.models.per_request import delete_reservation
from annotations.permissions import Actor

HELD_FOR = timedelta(minutes=15)
SKIPPED_FOR = timedelta(hours=8)
HAND = 8
SPARE = 8  # candidates beyond those that are held, for what others take during a search


def hand_out(
    actor: Actor, queue: str, candidates: Iterable[QuerySet[Any, int]], *, skipping: int | None = None
) -> int | None:
    """Holds the first free candidate for the actor, in place of what they held. Skipped ones come last."""
    now = timezone.now()
    mine = {"corpus": actor.corpus, "queue": queue, "user": actor.user}
    if skipping:
        hold(actor, queue, [sentence_in(actor, skipping).pk], skipped=True)
    reservations = Reservation.objects.filter(corpus=actor.corpus, queue=queue)
    reservations.filter(Q(expires__lte=now) | Q(user=actor.user, skipped=False)).delete()
    unavailable = set(
        reservations.filter(Q(user=actor.user) | Q(skipped=False)).values_list("sentence", flat=True)
    )
    for ids in candidates:
        for pk in ids[: len(unavailable) + 1]:
            if pk not in unavailable:
                Reservation.objects.create(**mine, sentence_id=pk, expires=now + HELD_FOR)
                return pk
    # Nothing else is left, so the skipped ones are offered again from the next request on.
    Reservation.objects.filter(**mine).delete()
    return None


def look_and_hand_out(
    actor: Actor,
    role: str,
    queue: str,
    candidates: Callable[[], Iterable[QuerySet[Any, int]]],
    *,
    skipping: int | None = None,
) -> int | None:
    """As `hand_out`. It takes the lock itself, after the search, which may read every sentence."""
    actor.require(role)
    looked_at = actor.corpus.head
    wanted = Reservation.objects.filter(corpus=actor.corpus, queue=queue).count() + SPARE
    first = list(islice((pk for ids in candidates() for pk in ids[:wanted]), wanted))

    def still_waiting() -> Iterator[Any]:
        since = {"corpus": actor.corpus, "entry__gt": looked_at, "sentence__in": any_of(first)}
        steps = (Move, Review) if actor.corpus.head > looked_at else ()
        moved = {
            pk for kind in steps for pk in kind.objects.filter(**since).values_list("sentence", flat=True)
        }
        yield [pk for pk in first if pk not in moved]
        if moved or len(first) == wanted:  # reached only if others took all of them meanwhile
            yield from candidates()

    with corpus_transaction(actor, role):
        return hand_out(actor, queue, still_waiting(), skipping=skipping)


def release(actor: Actor, queue: str, sentence: Sentence) -> None:
    if actor.user:
        delete_reservation(sentence.pk, queue, actor.user.pk)


# A coder holds a hand of several sentences, so that the next one is on the page before a label is saved.
# Its reservations outlive their expiry, as the record that the sentence was offered.


def _live(actor: Actor, queue: str) -> QuerySet[Reservation]:
    return Reservation.objects.filter(corpus=actor.corpus, queue=queue, expires__gt=timezone.now())


def hand_of(actor: Actor, queue: str) -> list[int]:
    held = _live(actor, queue).filter(user=actor.user, skipped=False)
    return list(held.order_by("id").values_list("sentence", flat=True))


def renew_hand(actor: Actor, queue: str) -> list[int]:
    _live(actor, queue).filter(user=actor.user, skipped=False).update(expires=timezone.now() + HELD_FOR)
    return hand_of(actor, queue)


def skipped_by(actor: Actor, queue: str) -> list[int]:
    return list(_live(actor, queue).filter(user=actor.user, skipped=True).values_list("sentence", flat=True))


def held_by_others(actor: Actor, queue: str) -> Counter[int]:
    held = _live(actor, queue).filter(skipped=False).exclude(user=actor.user)
    return Counter(held.values_list("sentence", flat=True))


def was_offered(actor: Actor, queue: str, sentence_id: int) -> bool:
    return Reservation.objects.filter(sentence=sentence_id, queue=queue, user=actor.user).exists()


def hold(actor: Actor, queue: str, ids: Collection[int], *, skipped: bool = False) -> None:
    mine = {"corpus": actor.corpus, "queue": queue, "user": actor.user}
    expires = timezone.now() + (SKIPPED_FOR if skipped else HELD_FOR)
    Reservation.objects.filter(**mine, sentence__in=ids).delete()
    Reservation.objects.bulk_create(
        Reservation(**mine, sentence_id=pk, skipped=skipped, expires=expires) for pk in ids
    )


def recall_hands(actor: Actor, queue: str) -> None:
    """Everyone's. A label for a sentence that is on someone's screen is still saved."""
    _live(actor, queue).update(expires=timezone.now())


def skip_sentence(actor: Actor, queue: str, *, sentence_id: int) -> None:
    """Frees a sentence that was offered to the coder for the others, and keeps it from them for a while."""
    with corpus_transaction(actor, Role.CODER):
        if was_offered(actor, queue, sentence_id):
            hold(actor, queue, [sentence_id], skipped=True)


def unskip_sentence(actor: Actor, queue: str, *, sentence_id: int) -> None:
    with corpus_transaction(actor, Role.CODER):
        if was_offered(actor, queue, sentence_id):
            hold(actor, queue, [sentence_id])


def last_skipped(actor: Actor, queue: str, *, after: datetime | None) -> int | None:
    skips = _live(actor, queue).filter(user=actor.user, skipped=True)
    if after:
        skips = skips.filter(expires__gt=after + SKIPPED_FOR)
    return skips.order_by("id").values_list("sentence", flat=True).last()


def forget_skips(actor: Actor, queue: str) -> None:
    with corpus_transaction(actor, Role.CODER):
        _live(actor, queue).filter(user=actor.user, skipped=True).update(expires=timezone.now())
