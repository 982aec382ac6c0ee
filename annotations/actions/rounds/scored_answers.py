"""Answers to training and gold sentences. They touch no summary, label or reference."""

from collections.abc import Mapping

from django.utils.translation import gettext as _

from annotations import trail
from annotations.codebook.question import NOT_ASKED
from annotations.models import Action, Assignment, Entry, ScoredAnswer, Summary
from annotations.models.summary import Coding
from annotations.permissions import Actor
from annotations.queries.coding.own_labels import in_words
from annotations.queries.coding.stages import is_asked
from annotations.queries.rounds.work import Kind, Status
from annotations.refusals import Conflict


def mark(assignment: Assignment, *, is_done: bool) -> None:
    if assignment.status != Status.DROPPED:
        undone = Status.DROPPED if assignment.round.closed else Status.WAITING
        Assignment.objects.filter(pk=assignment.pk).update(status=Status.DONE if is_done else undone)


def _append(
    actor: Actor, step: str, assignment: Assignment, rows: list[ScoredAnswer], note: str = ""
) -> Entry:
    given = {row.question: Coding(actor.name, row.label, row.rule_version) for row in rows if row.label}
    mark(assignment, is_done=bool(given))
    return trail.append(
        actor,
        step,
        sentence=assignment.sentence,
        new=in_words(actor.corpus.rule.codebook, given),
        reason=note,
        details={"round": assignment.round.number}
        | ({"could_see_labels": True} if actor.sees_labels else {}),
        rows=rows,
    )


def score_answers(
    actor: Actor,
    assignment: Assignment,
    summaries: Mapping[int, Summary],
    new: Mapping[int, Coding],
    note: str,
) -> Entry:
    is_training = assignment.kind == Kind.TRAINING
    if is_training and assignment.status != Status.WAITING:
        raise Conflict(_("In training, only the first answer counts."))
    rows = []
    for key, (_coder, label, version) in new.items():
        state, question = summaries[key].state, actor.corpus.rule.codebook.by_key[key]
        reference = question.read_given(state.reference, state.reference_rule)
        is_scored = label != NOT_ASKED and is_asked(actor.corpus, state)
        right = reference.key if reference and is_scored else ""
        rows.append(
            ScoredAnswer(
                assignment=assignment, question=key, label=label, rule_version=version, reference=right
            )
        )
    return _append(
        actor, Action.TRAINING_ANSWERED if is_training else Action.GOLD_CODED, assignment, rows, note
    )


def undo_scored_answers(actor: Actor, assignment: Assignment) -> Entry:
    """Refuses in the same words as for any label, so that a gold sentence does not stand out."""
    if assignment.kind == Kind.TRAINING:
        raise Conflict(_("In training, only the first answer counts."))
    answers = list(ScoredAnswer.objects.filter(assignment=assignment).order_by("id"))
    latest = [each for each in answers if each.entry == answers[-1].entry]
    steps = Entry.objects.filter(corpus=actor.corpus, action=Action.GOLD_CODED)
    if not latest or not steps.filter(number=latest[0].entry).exists():
        raise Conflict(_("You have no label on this sentence to undo."))
    earlier = {each.question: each for each in answers[: -len(latest)]}
    rows = []
    for answer in latest:
        was = earlier.get(answer.question) or ScoredAnswer(rule_version=answer.rule_version)
        restored = {name: getattr(was, name) for name in ("label", "rule_version", "reference")}
        rows.append(ScoredAnswer(assignment=assignment, question=answer.question, **restored))
    return _append(actor, Action.GOLD_LABEL_UNDONE, assignment, rows)
