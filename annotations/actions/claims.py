"""Handing sentences out, so that two people do not work on the same one. The corpus must be locked."""

from collections.abc import Iterable
from datetime import timedelta

from django.db.models import Q, QuerySet
from django.utils import timezone

from annotations.models import Claim, Sentence
from annotations.permissions import Actor

HELD_FOR = timedelta(minutes=15)
SKIPPED_FOR = timedelta(hours=8)


def hand_out(
    actor: Actor, queue: str, candidates: Iterable[QuerySet[Sentence]], *, skipping: Sentence | None = None
) -> int | None:
    """Holds the first free candidate for the actor, in place of what they held. Skipped ones come last."""
    now = timezone.now()
    claims = Claim.objects.filter(corpus=actor.corpus, queue=queue)
    mine = {"corpus": actor.corpus, "queue": queue, "user": actor.user}
    stale = Q(expires__lte=now) | Q(user=actor.user, skipped=False)
    claims.filter((stale | Q(user=actor.user, sentence=skipping)) if skipping else stale).delete()
    if skipping:
        Claim.objects.create(**mine, sentence=skipping, skipped=True, expires=now + SKIPPED_FOR)
    unavailable = claims.filter(Q(skipped=False) | Q(user=actor.user)).values("sentence")
    for sentences in candidates:
        for pk in sentences.exclude(id__in=unavailable).values_list("id", flat=True)[:1]:
            Claim.objects.create(**mine, sentence_id=pk, expires=now + HELD_FOR)
            return pk
    # Nothing else is left, so the skipped ones are offered again from the next request on.
    claims.filter(user=actor.user).delete()
    return None


def release(actor: Actor, queue: str, sentence: Sentence) -> None:
    Claim.objects.filter(sentence=sentence, queue=queue, user=actor.user).delete()
