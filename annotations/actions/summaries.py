"""Keeping the summaries in step with the rows, in the same transaction."""

from collections.abc import Iterable
from hashlib import sha256

from annotations.models import Corpus, Entry, Move, Sentence, State, StateGroup
from annotations.models.database import any_of, insert_rows
from annotations.models.per_request import add_to_counts
from annotations.models.summary import Coding, pack_coded
from annotations.queries.recount import recount


def _digest(state: State) -> str:
    return sha256(state.pack().encode()).hexdigest()


def state_groups_for(corpus: Corpus, states: Iterable[State]) -> dict[State, int]:
    """Each state's state group id, made where it is new. The corpus must be locked."""
    wanted = {_digest(state): state for state in states}
    known = StateGroup.objects.filter(corpus=corpus, digest__in=any_of(wanted)).values_list("digest", "id")
    ids = dict(known)
    if missing := [
        (corpus.pk, digest, state.pack(), 0) for digest, state in wanted.items() if digest not in ids
    ]:
        insert_rows(StateGroup, ("corpus_id", "digest", "packed", "count"), missing)
        ids = dict(known.all())
    return {state: ids[digest] for digest, state in wanted.items()}


def update_summary(
    entry: Entry, sentence: Sentence, state: State, codings: Iterable[Coding] | None = None
) -> None:
    """Records that `entry` left the sentence in `state` and, where given, with these coder labels."""
    coded = sentence.coded
    if codings is not None:
        codings = list(codings)
        state, coded = state.with_codings(codings), pack_coded(codings)
    if (state, coded) == (sentence.state_group.state, sentence.coded):
        return
    before, after = sentence.state_group_id, state_groups_for(entry.corpus, [state])[state]
    Move.objects.create(
        corpus=entry.corpus,
        entry=entry.number,
        sentence=sentence,
        before_id=before,
        after_id=after,
        coded_before=sentence.coded,
        coded_after=coded,
    )
    Sentence.objects.filter(pk=sentence.pk).update(state_group=after, coded=coded)
    if before != after:
        add_to_counts({before: -1, after: 1})


def summarise_afresh(entry: Entry, sentence: Sentence) -> None:
    """For a step whose effect depends on which earlier ones still stand."""
    update_summary(entry, sentence, recount(entry.corpus, [sentence.pk])[sentence.pk].state)
