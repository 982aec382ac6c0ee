"""The count beside Objections. Every page shows it, so it is kept until an entry can have changed it."""

from collections.abc import Callable
from functools import lru_cache
from time import monotonic
from typing import NamedTuple

from django.db import connection

from annotations.models import Action, Corpus
from annotations.permissions import Actor

MOST_KEPT = 2000
# Making a superuser or closing an account is in no trail, and can change who is left to decide.
KEPT_FOR_SECONDS = 60
EVERYDAY = (
    Action.SENTENCE_CODED,
    Action.LABEL_UNDONE,
    Action.SENTENCE_RECONCILED,
    Action.REVIEW_CONFIRMED,
    Action.CONFIRMATION_UNDONE,
    Action.COMMENT_ADDED,
    Action.SPOT_CODED,
)


class Counted(NamedTuple):
    entry: int
    hash: str
    expires: float
    cases: int
    has_news: bool


@lru_cache(MOST_KEPT)
def _kept(*whose: object) -> list[Counted]:
    return []


def _still_holds(corpus: Corpus, counted: Counted) -> bool:
    """Whether the trail leads from that very entry to its head by everyday steps alone."""
    if counted.expires < monotonic():
        return False
    if counted.hash == corpus.head_hash:
        return True
    # Plain SQL, since the ORM takes longer to build this than the database to run it.
    with connection.cursor() as cursor:
        cursor.execute(
            "SELECT hash FROM annotations_entry WHERE corpus_id = %s AND number BETWEEN %s AND %s "
            f"AND (number = %s OR action NOT IN ({', '.join(['%s'] * len(EVERYDAY))})) LIMIT 2",
            [corpus.pk, counted.entry, corpus.head, counted.entry, *map(str, EVERYDAY)],
        )
        return cursor.fetchall() == [(counted.hash,)]


def kept_count(actor: Actor, count_cases: Callable[[], int], count_news: Callable[[], int]) -> int:
    corpus = actor.corpus
    kept = _kept(corpus.uid, actor.user and actor.user.pk, actor.roles)
    counted = next((each for each in kept.copy() if _still_holds(corpus, each)), None)
    if counted is None:
        counted = Counted(0, "", monotonic() + KEPT_FOR_SECONDS, count_cases(), has_news=True)
    # News comes only with an entry, but is marked as read without one.
    news = count_news() if counted.has_news else 0
    kept[:] = [counted._replace(entry=corpus.head, hash=corpus.head_hash, has_news=bool(news))]
    return counted.cases + news
