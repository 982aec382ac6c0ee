"""Reviewing: taking a sentence from the queue, confirming it, and taking that back."""

from django.utils.translation import gettext as _

from annotations import trail
from annotations.actions.base import action, corpus_transaction, refuse_if_out_of_date, sentence_in
from annotations.actions.reservations import hand_out, hold, release
from annotations.actions.summaries import summarise_afresh, update_summary
from annotations.models import Action, Entry, Review, Role, Sentence
from annotations.permissions import Actor
from annotations.queries.corpora.sentences import see_sentence
from annotations.queries.disputes.review_queue import awaiting_review
from annotations.queries.reading import reading_of
from annotations.queries.undo import own_steps
from annotations.refusals import Conflict

QUEUE = "review"


def take_next_review(actor: Actor, *, skipping: int | None = None, after: int = 0) -> int | None:
    """The id of a sent sentence that nobody has reviewed or is reviewing, now held for this reviewer."""
    with corpus_transaction(actor, Role.REVIEWER):
        reading = reading_of(actor.corpus)
        waiting = [sentences for _size, sentences in awaiting_review(reading).querysets()]
        if reading.model and after:
            # No index leads to what a model sends, so this spares a walk through all that is done.
            waiting = [*(sentences.filter(id__gt=after) for sentences in waiting), *waiting]
        return hand_out(actor, QUEUE, waiting, skipping=skipping)


def review_of(actor: Actor, sentence: Sentence, *, confirmed: bool) -> Review:
    """The row that records what this reviewer was shown."""
    release(actor, QUEUE, sentence)
    return Review(
        sentence=sentence,
        reviewer=actor.user,
        confirmed=confirmed,
        rule_version=actor.corpus.rule.version,
        policy_version=actor.corpus.policy.version,
        score=see_sentence(reading_of(actor.corpus), id=sentence.pk).standing.score,
    )


@action(Role.REVIEWER)
def confirm_sentence(actor: Actor, *, sentence_id: int) -> Entry:
    sentence = sentence_in(actor, sentence_id)
    refuse_if_out_of_date(actor, sentence)
    state = sentence.state_group.state
    reference = actor.corpus.rule.codebook.name_now(state.reference)
    review = review_of(actor, sentence, confirmed=True)
    entry = trail.append(
        actor,
        Action.REVIEW_CONFIRMED,
        sentence=sentence,
        old=reference,
        new=reference,
        details={"score": review.score},
        rows=[review],
    )
    update_summary(entry, sentence, state._replace(reviewed=True))
    return entry


@action(Role.REVIEWER)
def undo_confirmation(actor: Actor, *, sentence_id: int) -> Entry:
    """The sentence waits for review again, unless another review of it stands."""
    sentence = sentence_in(actor, sentence_id)
    confirmations = [entry.number for entry in own_steps(actor, sentence, Action.REVIEW_CONFIRMED)]
    if not confirmations:
        raise Conflict(_("You have no confirmation of this sentence to undo."))
    hold(actor, QUEUE, [sentence.pk])
    entry = trail.append(
        actor, Action.CONFIRMATION_UNDONE, sentence=sentence, details={"undoes": confirmations}
    )
    summarise_afresh(entry, sentence)
    return entry
