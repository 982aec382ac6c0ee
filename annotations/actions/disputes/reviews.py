"""Reviewing: taking a sentence from the queue, confirming it, and taking that back."""

from collections.abc import Callable

from django.utils.translation import gettext as _

from annotations import trail
from annotations.actions.base import action, at_issue, corpus_transaction, refuse_if_out_of_date, sentence_in
from annotations.actions.reservations import hand_out, hold, release
from annotations.actions.summaries import Change, summarise_afresh, update_summaries
from annotations.models import Action, Entry, Review, Role, Sentence
from annotations.permissions import Actor
from annotations.queries.coding.stages import refuse_unless_asked
from annotations.queries.corpora.sentences import Selection, see_sentence
from annotations.queries.disputes.review_queue import awaiting_review, unreviewed_in
from annotations.queries.reading import Reading, reading_of
from annotations.queries.undo import key_if_named, own_steps, undoable_confirmation
from annotations.refusals import Conflict

QUEUE = "review"


def take_next_review(actor: Actor, *, skipping: int | None = None, after: int = 0) -> int | None:
    """The id of a sent sentence that nobody has reviewed or is reviewing, now held for this reviewer."""
    with corpus_transaction(actor, Role.REVIEWER):
        reading = reading_of(actor.corpus)
        waiting = list(awaiting_review(reading).ids())
        if reading.model and after:
            # No index leads to what a model sends, so this spares a walk through all that is done.
            waiting = [*(ids.filter(sentence__gt=after) for ids in waiting), *waiting]
        return hand_out(actor, QUEUE, waiting, skipping=skipping)


def take_next_listed(
    actor: Actor, listed: Callable[[], Selection], *, skipping: int | None = None
) -> int | None:
    """As `take_next_review`, from any list of sentences and in its order."""
    with corpus_transaction(actor, Role.REVIEWER):
        return hand_out(actor, QUEUE, unreviewed_in(listed()).ids(), skipping=skipping)


def review_of(actor: Actor, reading: Reading, sentence: Sentence, *, confirmed: bool) -> Review:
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
    )


@action(Role.REVIEWER)
def confirm_sentence(actor: Actor, *, sentence_id: int, question: str | None = None) -> Entry:
    reading, summary = at_issue(actor, sentence_id, question)
    refuse_if_out_of_date(actor, summary.sentence)
    refuse_unless_asked(actor.corpus, summary.state)
    reference = reading.question.name_now(summary.state.reference)
    review = review_of(actor, reading, summary.sentence, confirmed=True)
    entry = trail.append(
        actor,
        Action.REVIEW_CONFIRMED,
        sentence=summary.sentence,
        question=reading.question,
        old=reference,
        new=reference,
        details={"score": review.score},
        rows=[review],
    )
    update_summaries(entry, [Change(summary, summary.state._replace(reviewed=True))])
    return entry


@action(Role.REVIEWER)
def undo_confirmation(actor: Actor, *, sentence_id: int, question: str | None = None) -> Entry:
    """Of the named question, or else the latest. The sentence waits again, unless another review stands."""
    sentence = sentence_in(actor, sentence_id)
    latest = undoable_confirmation(actor, sentence, key_if_named(actor.corpus, question))
    if latest is None:
        raise Conflict(_("You have no confirmation of this sentence to undo."))
    reading, summary = at_issue(actor, sentence_id, latest.question)
    undone = [each.number for each in own_steps(actor, sentence, Action.REVIEW_CONFIRMED, latest.question)]
    hold(actor, QUEUE, [sentence.pk])
    entry = trail.append(
        actor,
        Action.CONFIRMATION_UNDONE,
        sentence=sentence,
        question=reading.question,
        details={"undoes": undone},
    )
    summarise_afresh(entry, summary)
    return entry
