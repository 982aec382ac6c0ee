"""Keeping the summaries in step with the rows, in the same transaction."""

from collections.abc import Iterable, Mapping
from hashlib import sha256
from typing import Any

from django.db import connection
from django.db.models import QuerySet

from annotations.models import Corpus, Entry, Move, Profile, Sentence, State
from annotations.models.database import among, insert_rows
from annotations.models.statements import compiled, insert, update
from annotations.models.summary import Coding, pack_coded
from annotations.queries.recount import recount


def _digest(state: State) -> str:
    return sha256(state.pack().encode()).hexdigest()


@compiled
def _profile_with(corpus_id: int, digest: str) -> QuerySet[Profile, Any]:
    return Profile.objects.filter(corpus=corpus_id, digest=digest).values_list("id")


def profiles_for(corpus: Corpus, states: Iterable[State]) -> dict[State, int]:
    """Each state's profile id, made where it is new. The corpus must be locked."""
    wanted = {_digest(state): state for state in states}
    known = Profile.objects.filter(corpus=corpus, digest__in=among(wanted)).values_list("digest", "id")
    ids = dict(known)
    if missing := [
        (corpus.pk, digest, state.pack(), 0) for digest, state in wanted.items() if digest not in ids
    ]:
        insert_rows(Profile, ("corpus_id", "digest", "packed", "count"), missing)
        ids = dict(known.all())
    return {state: ids[digest] for digest, state in wanted.items()}


def add_to_counts(changes: Mapping[int, int]) -> None:
    with connection.cursor() as cursor:
        cursor.executemany(
            "UPDATE annotations_profile SET count = count + %s WHERE id = %s",
            [(change, profile) for profile, change in changes.items() if change],
        )


def update_summary(
    entry: Entry, sentence: Sentence, state: State, codings: Iterable[Coding] | None = None
) -> None:
    """Records that `entry` left the sentence in `state` and, where given, with these coder labels."""
    coded = sentence.coded
    if codings is not None:
        codings = list(codings)
        state, coded = state.with_codings(codings), pack_coded(codings)
    if (state, coded) == (sentence.profile.state, sentence.coded):
        return
    known = _profile_with(entry.corpus.pk, _digest(state))
    before, after = sentence.profile_id, known[0][0] if known else profiles_for(entry.corpus, [state])[state]
    move = Move(
        corpus=entry.corpus,
        entry=entry.number,
        sentence=sentence,
        before_id=before,
        after_id=after,
        coded_before=sentence.coded,
        coded_after=coded,
    )
    insert(move)
    update(Sentence, sentence.pk, profile=after, coded=coded)
    if before != after:
        add_to_counts({before: -1, after: 1})


def summarise_afresh(entry: Entry, sentence: Sentence) -> None:
    """For a step whose effect depends on which earlier ones still stand."""
    update_summary(entry, sentence, recount(entry.corpus, [sentence.pk])[sentence.pk].state)
