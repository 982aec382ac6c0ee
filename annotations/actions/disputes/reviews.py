"""Reviewing: taking a sentence from the queue, confirming it, and taking that back."""

from collections.abc import Callable, Sequence
from typing import Any

from django.utils.translation import gettext as _

from annotations import trail
from annotations.actions.base import (
    action,
    at_issue,
    refuse_if_missed,
    refuse_if_out_of_date,
    sentence_in,
)
from annotations.actions.references import change_reference
from annotations.actions.reservations import hold, look_and_hand_out, release
from annotations.actions.summaries import Change, summarise_afresh, update_summaries
from annotations.codebook.question import Label
from annotations.models import Action, Entry, Recorded, ReferencePath, Review, Role, Sentence, Summary
from annotations.models.reference import NewReference
from annotations.permissions import Actor
from annotations.queries.audit.entries import entries_of
from annotations.queries.classifiers.outputs import (
    Output,
    awaits_checking,
    label_to_confirm,
    outputs_of,
    under_review,
)
from annotations.queries.coding.stages import refuse_unless_asked
from annotations.queries.corpora.sentences import Selection, see_sentence
from annotations.queries.disputes.chosen_queue import ReviewQueue
from annotations.queries.disputes.review_order import Order
from annotations.queries.disputes.review_queue import unreviewed_in
from annotations.queries.disputes.standing_reference import reference_without
from annotations.queries.reading import Reading, reading_of
from annotations.queries.undo import (
    confirmations_to_undo,
    key_if_named,
    own_steps,
    undoable_confirmation,
    undoable_together,
)
from annotations.refusals import Conflict, Invalid

QUEUE = "review"
MOST_AT_ONCE = 100
CHANGE_OUTPUTS = (Action.PREDICTIONS_IMPORTED, Action.IMPORT_WITHDRAWN, Action.EVALUATION_LOCKED)


def take_next_review(
    actor: Actor,
    *,
    skipping: int | None = None,
    after: int = 0,
    question: str = "",
    model: str = "",
    order: str = Order.AGE,
) -> int | None:
    """The id of a waiting sentence that nobody is reviewing, now held for this reviewer."""

    def waiting() -> list[Any]:
        queue = ReviewQueue(reading_of(actor.corpus, question=question), model, order)
        every = list(queue.waiting.ids())
        if queue.reading.model and after and order == Order.AGE:
            # No index leads to what a model sends, so this spares a walk through all that is done.
            return [*(ids.filter(sentence__gt=after) for ids in every), *every]
        return every

    return look_and_hand_out(actor, Role.REVIEWER, QUEUE, waiting, skipping=skipping)


def take_next_listed(
    actor: Actor, listed: Callable[[], Selection], *, skipping: int | None = None
) -> int | None:
    """As `take_next_review`, from any list of sentences and in its order."""
    return look_and_hand_out(
        actor, Role.REVIEWER, QUEUE, lambda: unreviewed_in(listed()).ids(), skipping=skipping
    )


def question_of_review(actor: Actor, question: str | None, model: str) -> str | None:
    """A named model brings its question, or another model's label would be taken in its place."""
    if not model:
        return question
    asked = reading_of(actor.corpus, question=question)
    its = asked.varied(model=model).question
    if question and its != asked.question:
        message = _("%(model)s predicts “%(name)s”, which is another question.")
        raise Invalid(message % {"model": model, "name": its.name})
    return its.name


def _output_to_check(reading: Reading, summary: Summary, model: str) -> tuple[Output | None, Label | None]:
    """The model's output that is in view for want of a reference, and what confirming it would store."""
    if summary.state.reference:
        return None, None
    shown = under_review(reading, model)
    output = outputs_of(shown, [summary.sentence_id]).get(summary.sentence_id)
    if not (output and awaits_checking(shown, summary.state)):
        return None, None
    return output, label_to_confirm(shown, summary.state, output)


def _refuse_if_not_in_view(actor: Actor, summary: Summary, model: str, label: Label | None) -> None:
    if actor.seen_entry is None or summary.state.reference:
        return
    later = entries_of(actor.corpus).filter(number__gt=actor.seen_entry, action__in=CHANGE_OUTPUTS)
    if missed := list(later):
        then = reading_of(actor.corpus, actor.seen_entry, summary.question)
        if _output_to_check(then, summary, model)[1] != label:
            refuse_if_missed(missed)


def _review(
    actor: Actor, reading: Reading, sentence: Sentence, checked: Output | None, *, confirmed: bool
) -> Review:
    """The row that records what this reviewer was shown."""
    release(actor, QUEUE, sentence)
    return Review(
        sentence=sentence,
        question=reading.question.key,
        reviewer=actor.user,
        confirmed=confirmed,
        rule_version=reading.rule.version,
        policy_version=reading.policy.version,
        score=see_sentence(reading, id=sentence.pk).standing.score if reading.is_routed else None,
        model_name=checked.model.name if checked else "",
    )


def objecting_review(actor: Actor, reading: Reading, summary: Summary, model: str, proposed: Label) -> Review:
    checked, label = _output_to_check(reading, summary, model)
    if label == proposed:
        message = _("%(label)s is the model’s label. Confirm it, or propose another label.")
        raise Invalid(message % {"label": proposed.name})
    return _review(actor, reading, summary.sentence, checked, confirmed=False)


def upholding_reviews(actor: Actor, summary: Summary) -> list[Review]:
    """Where no reviewer has checked the model, as after a notice, the adjudicator does so by upholding."""
    if summary.state.reference or summary.state.checked:
        return []
    reading = reading_of(actor.corpus, question=summary.question)
    checked, _label = _output_to_check(reading, summary, "")
    return [_review(actor, reading, summary.sentence, checked, confirmed=False)] if checked else []


def _confirm(actor: Actor, sentence_id: int, question: str | None, model: str, **facts: object) -> Entry:
    reading, summary = at_issue(actor, sentence_id, question_of_review(actor, question, model))
    refuse_if_out_of_date(actor, summary.sentence)
    refuse_unless_asked(actor.corpus, summary.state)
    checked, label = _output_to_check(reading, summary, model)
    _refuse_if_not_in_view(actor, summary, model, label)
    review = _review(actor, reading, summary.sentence, checked, confirmed=True)
    rows: list[Recorded] = [review]
    state = summary.state._replace(reviewed=True, checked=review.model_name or summary.state.checked)
    if checked and label:
        reference = NewReference(label.key, reading.rule.version, ReferencePath.MODEL)
        rows.append(change_reference(summary, reference))
        state, facts["model"] = state.with_reference(*reference), checked.model.full_name
    entry = trail.append(
        actor,
        Action.REVIEW_CONFIRMED,
        sentence=summary.sentence,
        question=reading.question,
        old=reading.question.name_now(summary.state.reference),
        new=reading.question.name_now(state.reference),
        details={"score": review.score, **facts},
        rows=rows,
    )
    update_summaries(entry, [Change(summary, state)])
    return entry


@action(Role.REVIEWER)
def confirm_sentence(
    actor: Actor, *, sentence_id: int, question: str | None = None, model: str = ""
) -> Entry:
    """Where there is no reference, the label of the model under review becomes it."""
    return _confirm(actor, sentence_id, question, model)


@action(Role.REVIEWER)
def confirm_sentences(
    actor: Actor, *, sentence_ids: Sequence[int], question: str | None = None, model: str = ""
) -> Entry:
    """All or none, with an entry for each. The first is returned."""
    ids = list(dict.fromkeys(sentence_ids))
    if not 1 <= len(ids) <= MOST_AT_ONCE:
        raise Invalid(_("Confirm 1 to %(most)s sentences at a time.") % {"most": MOST_AT_ONCE})
    together = actor.corpus.head + 1, actor.corpus.head + len(ids)
    entries = [_confirm(actor, pk, question, model, together=together) for pk in ids]
    return entries[0]


def _undo(actor: Actor, sentence: Sentence, question: int) -> Entry:
    reading, summary = at_issue(actor, sentence.pk, question)
    undone = confirmations_to_undo(actor, sentence, question)
    change: dict[str, Any] = {}
    for step in undone:
        if "model" in step.facts and (restored := reference_without(actor.corpus, summary, step.number)):
            old, new = map(reading.question.name_now, (summary.state.reference, restored.key))
            change = {"old": old, "new": new, "rows": [change_reference(summary, restored)]}
    entry = trail.append(
        actor,
        Action.CONFIRMATION_UNDONE,
        sentence=sentence,
        question=reading.question,
        details={"undoes": [step.number for step in undone]},
        **change,
    )
    summarise_afresh(entry, summary)
    return entry


@action(Role.REVIEWER)
def undo_confirmation(actor: Actor, *, sentence_id: int, question: str | None = None) -> Entry:
    """Of the named question, or else the latest. The sentence waits again, unless another review stands."""
    sentence, key = sentence_in(actor, sentence_id), key_if_named(actor.corpus, question)
    latest = undoable_confirmation(actor, sentence, key)
    if latest is None and own_steps(actor, sentence, Action.REVIEW_CONFIRMED, key):
        raise Conflict(
            _("The reference that you set has since been confirmed, contested or erased, so it stays.")
        )
    if latest is None:
        raise Conflict(_("You have no confirmation of this sentence to undo."))
    hold(actor, QUEUE, [sentence.pk])
    return _undo(actor, sentence, latest.question)


@action(Role.REVIEWER)
def undo_confirmations(actor: Actor, *, number: int) -> Entry:
    """Those made together with that entry which can still be undone. The first new entry is returned."""
    undone = [_undo(actor, sentence, step.question) for sentence, step in undoable_together(actor, number)]
    if not undone:
        raise Conflict(_("You have no confirmation of these sentences to undo."))
    return undone[0]
