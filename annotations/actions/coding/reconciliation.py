"""Reconciliation: an adjudicator gives a reference to a coded sentence that has none."""

from django.utils.translation import gettext as _

from annotations import trail
from annotations.actions.base import (
    action,
    clean_text,
    corpus_transaction,
    refuse_if_out_of_date,
    sentence_in,
)
from annotations.actions.references import change_reference
from annotations.actions.reservations import hand_out, hold, release
from annotations.actions.summaries import update_summary
from annotations.models import Action, Entry, ReferencePath, Role
from annotations.models.reference import NewReference
from annotations.models.summary import unpack_coded
from annotations.permissions import Actor
from annotations.queries.coding.stages import awaiting_reconciliation, has_contested, why_not_reconcile
from annotations.queries.disputes.standing_reference import reference_without
from annotations.queries.reading import reading_of
from annotations.queries.undo import undoable_reconciliation
from annotations.refusals import Conflict, Invalid

QUEUE = "reconciliation"


def take_next_reconciliation(actor: Actor, *, skipping: int | None = None) -> int | None:
    """The id of the sentence with the widest gap that nobody else holds, now held for this adjudicator."""
    with corpus_transaction(actor, Role.ADJUDICATOR):
        waiting = awaiting_reconciliation(reading_of(actor.corpus)).querysets()
        return hand_out(actor, QUEUE, (queryset for _size, queryset in waiting), skipping=skipping)


@action(Role.ADJUDICATOR)
def reconcile_sentence(actor: Actor, *, sentence_id: int, label: str, reason: str) -> Entry:
    """The label may be neither coder's. A reference that stands is changed only by an objection."""
    sentence = sentence_in(actor, sentence_id)
    refuse_if_out_of_date(actor, sentence)
    reading, state = reading_of(actor.corpus), sentence.state_group.state
    if refusal := why_not_reconcile(actor, sentence.pk, state):
        raise refusal
    if not label:
        raise Invalid(_("Choose the reference label."))
    chosen = reading.label_named(label)
    reason = clean_text(reason, if_missing=_("A reconciliation needs a reason."))
    reference = NewReference(chosen.key, reading.rule.version, ReferencePath.RECONCILED)
    marks = {
        "coded_it_too": any(coding.coder == actor.name for coding in unpack_coded(sentence.coded)),
        "self_decided": bool(state.dispute) and has_contested(actor, sentence.pk),
    }
    release(actor, QUEUE, sentence)
    entry = trail.append(
        actor,
        Action.SENTENCE_RECONCILED,
        sentence=sentence,
        old=reading.codebook.name_now(state.reference),
        new=chosen.name,
        reason=reason,
        details={mark: True for mark, applies in marks.items() if applies},
        rows=[change_reference(sentence, reference)],
    )
    update_summary(entry, sentence, state.with_reference(*reference))
    return entry


@action(Role.ADJUDICATOR)
def undo_reconciliation(actor: Actor, *, sentence_id: int) -> Entry:
    sentence = sentence_in(actor, sentence_id)
    reconciled = undoable_reconciliation(actor, sentence)
    reference = reconciled and reference_without(actor.corpus, sentence, reconciled.number)
    if not reconciled or not reference:
        raise Conflict(
            _("You can undo only your own reconciliation, and only until it is contested or replaced.")
        )
    state, name_now = sentence.state_group.state, actor.corpus.rule.codebook.name_now
    hold(actor, QUEUE, [sentence.pk])
    entry = trail.append(
        actor,
        Action.RECONCILIATION_UNDONE,
        sentence=sentence,
        old=name_now(state.reference),
        new=name_now(reference.key),
        details={"undoes": [reconciled.number]},
        rows=[change_reference(sentence, reference)],
    )
    update_summary(entry, sentence, state.with_reference(*reference))
    return entry
