"""Blind coding: taking sentences from the pool, labelling them, and taking a label back."""

from typing import Any

from django.utils.translation import gettext as _

from annotations import trail
from annotations.actions import reservations
from annotations.actions.accounts.members import refuse_unconfirmed_namesake
from annotations.actions.base import (
    action,
    clean_text,
    corpus_transaction,
    refuse_if_rule_changed,
    sentence_in,
)
from annotations.actions.references import change_reference
from annotations.actions.summaries import update_summary
from annotations.models import Action, CoderLabel, Entry, Move, Recorded, Role, Sentence
from annotations.models.summary import Coding, unpack_coded
from annotations.permissions import Actor
from annotations.queries.coding.agreed import reference_by_agreement
from annotations.queries.coding.pool import Pool
from annotations.queries.coding.stages import coding_steps
from annotations.queries.disputes.standing_reference import reference_before_recoding
from annotations.queries.reading import reading_of
from annotations.refusals import Conflict, NotAllowed

QUEUE = "coding"


def take_sentences(actor: Actor, *, most: int = reservations.HAND) -> list[int]:
    """The ids of the sentences that are now held for this coder, in the order in which to code them."""
    with corpus_transaction(actor, Role.CODER):
        refuse_unconfirmed_namesake(actor)
        hand = reservations.renew_hand(actor, QUEUE)
        if len(hand) < most:
            offered = Pool(actor.corpus, actor.name).offer(
                most - len(hand),
                after=hand[-1] if hand else 0,
                held=reservations.held_by_others(actor, QUEUE),
                without=hand + reservations.skipped_by(actor, QUEUE),
            )
            reservations.hold(actor, QUEUE, offered)
            hand += offered
        return hand


def _own(actor: Actor, coded: str) -> Coding | None:
    return next((coding for coding in unpack_coded(coded) if coding.coder == actor.name), None)


def _record_label(actor: Actor, step: str, sentence: Sentence, new: Coding | None, note: str = "") -> Entry:
    """One entry, also when the reference moves: coders can tell the trail's length from their forms."""
    corpus, state = actor.corpus, sentence.state_group.state
    codebook, version = corpus.rule.codebook, corpus.rule.version
    old = _own(actor, sentence.coded)
    codings = [coding for coding in unpack_coded(sentence.coded) if coding != old] + ([new] if new else [])
    coder, key, given_under = new or Coding(actor.name, "", version)
    rows: list[Recorded] = [CoderLabel(sentence=sentence, coder=coder, label=key, rule_version=given_under)]
    details: dict[str, Any] = {"could_see_labels": True} if actor.sees_labels else {}
    needed = corpus.coders_per_sentence
    if reference := reference_by_agreement(codebook, version, state, codings, coders_needed=needed):
        if not reference.key:
            reference = reference_before_recoding(codebook, sentence) or reference
        rows.append(change_reference(sentence, reference))
        details["reference"] = {
            "old": codebook.name_given(state.reference, state.reference_rule),
            "new": "" if codebook.needs_recoding(*reference[:2]) else codebook.name_now(reference.key),
        }
        state = state.with_reference(*reference)
    entry = trail.append(
        actor,
        step,
        sentence=sentence,
        old=codebook.name_now(old.key) if old else "",
        new=codebook.name_now(key),
        reason=note,
        details=details,
        rows=rows,
    )
    update_summary(entry, sentence, state, codings)
    return entry


@action(Role.CODER)
def code_sentence(actor: Actor, *, sentence_id: int, label: str, note: str = "") -> Entry:
    """The entry's details can name the reference, so they are not for the coder's eyes."""
    refuse_unconfirmed_namesake(actor)
    sentence = sentence_in(actor, sentence_id)
    refuse_if_rule_changed(actor)
    coding = Coding(actor.name, reading_of(actor.corpus).label_named(label).key, actor.corpus.rule.version)
    reservations.release(actor, QUEUE, sentence)
    return _record_label(actor, Action.SENTENCE_CODED, sentence, coding, clean_text(note))


def code_offered_sentence(actor: Actor, *, sentence_id: int, label: str, note: str = "") -> Entry:
    """Whoever codes blind does not choose which sentences get their vote. The trail marks the others."""
    if not (
        actor.sees_labels
        or reservations.was_offered(actor, QUEUE, sentence_id)
        or CoderLabel.objects.filter(sentence=sentence_id, coder=actor.name).exists()
    ):
        raise NotAllowed(_("This sentence was not handed to you."))
    return code_sentence(actor, sentence_id=sentence_id, label=label, note=note)


@action(Role.CODER)
def undo_label(actor: Actor, *, sentence_id: int) -> Entry:
    """Takes back the coder's latest label. If that had replaced one of theirs, the earlier one returns."""
    sentence = sentence_in(actor, sentence_id)
    given = coding_steps(actor.corpus, sentence).get(actor.name)
    if given is None:
        raise Conflict(_("You have no label on this sentence to undo."))
    before = Move.objects.filter(sentence=sentence, entry=given.number).values_list("coded_before", flat=True)
    reservations.hold(actor, QUEUE, [sentence.pk])
    return _record_label(actor, Action.LABEL_UNDONE, sentence, _own(actor, before.first() or sentence.coded))
