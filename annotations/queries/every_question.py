"""The sentences of which something holds under any question, as the corpus stands now."""

from collections.abc import Callable
from functools import lru_cache
from typing import NamedTuple

from annotations.models import Corpus, Move, State, Summary
from annotations.models.database import any_of
from annotations.models.summary import Outline, unpack_state
from annotations.queries.tallies import MOST_COUNTS_KEPT, is_in_trail
from annotations.queries.visible import is_visible

Holds = Callable[[Corpus, State], object]  # asks only what an outline tells
MOST_MOVES_FOLLOWED = 1000


class Found(NamedTuple):
    state: State
    sentences: int


def outlines_where(corpus: Corpus, holds: Holds, question: int | None = None) -> dict[int, Found]:
    keys = [each.key for each in corpus.rule.codebook.questions if question in (None, each.key)]
    rows = Outline.objects.filter(corpus=corpus, question__in=keys, count__gt=0).values_list(
        "id", "packed", "count"
    )
    return {
        pk: Found(state, count) for pk, packed, count in rows if holds(corpus, state := unpack_state(packed))
    }


@lru_cache(MOST_COUNTS_KEPT)
def _kept(*all_that_the_count_depends_on: object) -> list[tuple[int, str, int]]:
    """An entry, its hash and the count at it."""
    return []


def _gained_since(corpus: Corpus, holds: Holds, entry: int) -> int | None:
    """None where too much has moved for this to be quicker than counting afresh."""
    made = Move.objects.filter(is_visible(corpus), corpus=corpus, entry__gt=entry, entry__lte=corpus.head)
    moves = list(made.values_list("id", "sentence", "question", "before__packed")[: MOST_MOVES_FOLLOWED + 1])
    if len(moves) > MOST_MOVES_FOLLOWED:
        return None
    summaries = Summary.objects.filter(sentence__in=any_of({move[1] for move in moves}))
    now = {row[:2]: row[2] for row in summaries.values_list("sentence", "question", "state_group__packed")}
    then = now | {move[1:3]: move[3] for move in sorted(moves, reverse=True)}
    asked = {question.key for question in corpus.rule.codebook.questions}
    after, before = (
        {pk for (pk, key), packed in states.items() if key in asked and holds(corpus, unpack_state(packed))}
        for states in (now, then)
    )
    return len(after) - len(before)


def sentences_where(corpus: Corpus, holds: Holds, counted: dict[int, Found] | None = None) -> int:
    """Each once. Where several questions have such sentences, the count is kept and follows the moves."""
    counted = outlines_where(corpus, holds) if counted is None else counted
    if len({each.state.question for each in counted.values()}) < 2:
        return sum(each.sentences for each in counted.values())
    terms = corpus.rule.version, corpus.coders_per_sentence, corpus.codes_referenced
    kept = _kept(corpus.uid, corpus.last_sentence, corpus.withdrawn, terms, holds)
    for entry, its_hash, count in kept.copy():
        if entry == corpus.head and its_hash == corpus.head_hash:
            return count
        if (
            entry < corpus.head
            and is_in_trail(corpus, entry, its_hash)
            and (gained := _gained_since(corpus, holds, entry)) is not None
        ):
            count += gained
            break
    else:
        summaries = Summary.objects.filter(is_visible(corpus), outline__in=any_of(counted))
        count = summaries.values("sentence").distinct().count()
    # Outside a transaction, the summaries may have been ahead of the corpus.
    if Corpus.objects.filter(pk=corpus.pk, head=corpus.head).exists():
        kept[:] = [(corpus.head, corpus.head_hash, count)]
    return count
