"""Keeping the summaries in step with the rows, in the same transaction."""

from collections import Counter
from collections.abc import Collection, Iterable
from hashlib import sha256
from typing import NamedTuple

from django.db import connection
from django.db.models import Count

from annotations.actions.outlines import describe
from annotations.codebook.question import Question
from annotations.models import Batch, Corpus, Entry, Move, Objection, Policy, Rule, State, StateGroup, Summary
from annotations.models.database import any_of, insert_rows, pages_of
from annotations.models.per_request import add_to_counts, save_summary, state_group_ids
from annotations.models.summary import DESCRIPTION_COLUMNS, MOVE_COLUMNS, Coding, pack_coded
from annotations.queries.recount import recount
from annotations.queries.visible import is_visible

Row = tuple[int, int, State, str]  # a question, a sentence, and its state and packed codings


class Change(NamedTuple):
    summary: Summary
    state: State
    codings: Collection[Coding] | None = None  # None leaves the coders' labels as they are


def _digest(state: State) -> str:
    return sha256(state.pack().encode()).hexdigest()


def state_groups_for(
    corpus: Corpus, states: Iterable[State], founding: tuple[Rule, Policy] | None = None
) -> dict[State, int]:
    """Each state's state group id, made where it is new. The corpus must be locked.

    `founding` is what a new corpus will start with, since it has no rule while its first import is staged.
    """
    wanted = {_digest(state): state for state in states}
    known = StateGroup.objects.filter(corpus=corpus, digest__in=any_of(wanted)).values_list("digest", "id")
    ids = dict(known)
    if missing := {digest: state for digest, state in wanted.items() if digest not in ids}:
        described = describe(corpus, missing.values(), *(founding or (corpus.rule, corpus.policy)))
        rows = [
            (digest, state.pack(), state.question, 0, *description)
            for (digest, state), description in zip(missing.items(), described, strict=True)
        ]
        columns = ("digest", "packed", "question", "count", *DESCRIPTION_COLUMNS)
        insert_rows(StateGroup, columns, rows, corpus_id=corpus.pk)
        ids = dict(known.all())
    return {state: ids[digest] for digest, state in wanted.items()}


def insert_summaries(corpus: Corpus, question: int, rows: list[tuple[int, int, str]]) -> None:
    """Each row has a sentence, its state group and its packed codings. No count changes."""
    groups = StateGroup.objects.filter(id__in=any_of({row[1] for row in rows}))
    outlines = dict(groups.values_list("id", "outline"))
    insert_rows(
        Summary,
        ("sentence_id", "state_group_id", "coded", "outline_id"),
        [(pk, group, coded, outlines[group]) for pk, group, coded in rows],
        corpus_id=corpus.pk,
        question=question,
    )


def _move(entry: Entry, summary: Summary, state: State, coded: str) -> None:
    before = summary.state_group_id
    [after] = (
        state_group_ids(entry.corpus_id, _digest(state)) or state_groups_for(entry.corpus, [state]).values()
    )
    move = (summary.question, summary.sentence_id, before, after, summary.coded, coded)
    insert_rows(Move, MOVE_COLUMNS, [move], corpus_id=entry.corpus_id, entry=entry.number)
    save_summary(summary.pk, after, coded)
    if before != after:
        add_to_counts({before: -1, after: 1})


def update_summaries(entry: Entry, changes: Iterable[Change]) -> None:
    """Records where `entry` left one sentence, also under the questions that rest on the changed ones."""
    changed: dict[int | None, Change] = {change.summary.question: change for change in changes}
    for key, question in entry.corpus.rule.codebook.by_key.items():
        change, parent = changed.get(key), changed.get(question.parent)
        if parent and parent.state.as_premises != parent.summary.state.as_premises:
            if change is None:
                summary = Summary.objects.get(sentence=parent.summary.sentence_id, question=key)
                change = Change(summary, summary.state)
            change = changed[key] = change._replace(
                state=change.state._replace(premises=parent.state.as_premises)
            )
        if change:
            summary, state, codings = change
            coded = summary.coded if codings is None else pack_coded(codings)
            state = state if codings is None else state.with_codings(codings)
            if (state, coded) != (summary.state, summary.coded):
                _move(entry, summary, state, coded)


def summarise_afresh(entry: Entry, summary: Summary) -> None:
    """For a step whose effect depends on which earlier ones still stand."""
    question = entry.corpus.rule.codebook.by_key[summary.question]
    [recounted] = recount(entry.corpus, [summary.sentence_id], question).values()
    update_summaries(entry, [Change(summary, recounted.state)])


def moves_to_make(
    corpus: Corpus, ids: Collection[int], changed: Collection[int], *, with_batch: Batch | None = None
) -> list[Row]:
    """What many sentences' rows call for, under the changed questions and those that rest on them.

    Each is a row of MOVE_COLUMNS but for its states, which `as_moves` looks up under the lock.
    """
    rows, affected = [], set(changed)
    for key, question in corpus.rule.codebook.by_key.items():
        if key in affected or question.parent in affected:
            affected.add(key)
            after = recount(corpus, ids, question, with_batch=with_batch)
            rows += [(key, pk, each.state, each.coded) for pk, each in after.items()]
    return rows


def as_moves(corpus: Corpus, rows: list[Row]) -> list[tuple[int, int, int, int, str, str]]:
    groups = state_groups_for(corpus, {state for _key, _pk, state, _coded in rows})
    summaries = Summary.objects.filter(sentence__in=any_of({row[1] for row in rows}))
    now = {row[:2]: row[2:] for row in summaries.values_list("question", "sentence", "state_group", "coded")}
    return [
        (key, pk, now[key, pk][0], groups[state], now[key, pk][1], coded)
        for key, pk, state, coded in rows
        if now[key, pk] != (groups[state], coded)
    ]


def apply_moves(entry: Entry) -> None:
    """Brings summaries, counts and waiting objections up to the moves that were written for an entry."""
    moves = Move.objects.filter(corpus=entry.corpus_id, entry=entry.number)
    changes: Counter[int] = Counter()
    for before, after, size in moves.values_list("before", "after").annotate(Count("id")):
        changes[before] -= size
        changes[after] += size
    add_to_counts(changes)
    waiting = Objection.objects.filter(corpus=entry.corpus_id, status__in=Objection.PENDING)
    contested = Move.objects.filter(sentence__in=any_of(list(waiting.values_list("sentence", flat=True))))
    for move in contested.filter(entry=entry.number).select_related("before", "after"):
        if move.before.state.reference != move.after.state.reference:
            waiting.filter(sentence=move.sentence_id, question=move.question).update(overtaken=True)
    with connection.cursor() as cursor:
        cursor.execute(
            """UPDATE annotations_summary
               SET state_group_id = move.after_id, coded = move.coded_after,
                 outline_id = (SELECT outline_id FROM annotations_stategroup WHERE id = move.after_id)
               FROM annotations_move AS move
               WHERE move.sentence_id = annotations_summary.sentence_id
                 AND move.question = annotations_summary.question
                 AND move.corpus_id = %s AND move.entry = %s""",
            [entry.corpus_id, entry.number],
        )


def add_summaries(corpus: Corpus, question: Question) -> None:
    """For a new question, under which every sentence starts without an answer."""
    model = question.parent or 0
    groups = list(StateGroup.objects.filter(corpus=corpus, question=model, count__gt=0))
    premises = {each.pk: () if question.parent is None else each.state.as_premises for each in groups}
    states = {
        each.pk: State(
            each.state.batch,
            each.state.split,
            question=question.key,
            premises=premises[each.pk],
            erased=each.state.erased,
        )
        for each in groups
    }
    new, counts = state_groups_for(corpus, states.values()), Counter[int]()
    summaries = Summary.objects.filter(is_visible(corpus), corpus=corpus, question=model)
    for page in pages_of(summaries, "sentence", "state_group"):
        rows = [(pk, new[states[group]], pack_coded(())) for pk, group in page]
        insert_summaries(corpus, question.key, rows)
        counts.update(row[1] for row in rows)
    add_to_counts(counts)
