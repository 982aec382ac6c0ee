"""Reconciliation: an adjudicator gives a reference to a coded sentence that has none."""

from itertools import chain

from django.utils.translation import gettext as _

from annotations import trail
from annotations.actions.base import (
    action,
    at_issue,
    clean_text,
    corpus_transaction,
    refuse_if_out_of_date,
    sentence_in,
    summaries_in,
)
from annotations.actions.references import change_reference
from annotations.actions.reservations import hand_out, hold, release
from annotations.actions.summaries import Change, update_summaries
from annotations.models import Action, Entry, ReferencePath, Role, Summary
from annotations.models.reference import NewReference
from annotations.permissions import Actor
from annotations.queries.coding.stages import (
    awaiting_reconciliation,
    awaits_reconciliation,
    has_contested,
    refuse_if_erased,
    why_not_reconcile,
)
from annotations.queries.disputes.precedent import citation
from annotations.queries.disputes.standing_reference import reference_without
from annotations.queries.reading import reading_of
from annotations.queries.undo import key_if_named, undoable_reconciliation
from annotations.refusals import Conflict, Invalid

QUEUE = "reconciliation"


def take_next_reconciliation(
    actor: Actor, *, skipping: int | None = None, after: int | None = None, question: str | None = None
) -> int | None:
    """The id of the sentence with the widest gap that nobody else holds, now held for this adjudicator.

    The sentence that they have just read, `after`, comes first while another of its questions waits.
    """
    with corpus_transaction(actor, Role.ADJUDICATOR):
        reading = reading_of(actor.corpus, question=question)
        readings = [reading] if question else reading.every_question
        waiting = (ids for each in readings for ids in awaiting_reconciliation(each).ids())
        its = summaries_in(actor, after).values() if after and len(readings) > 1 else ()
        due = [each.pk for each in its if awaits_reconciliation(actor.corpus, each.state)]
        same = Summary.objects.filter(pk__in=due).values_list("sentence", flat=True)
        return hand_out(actor, QUEUE, chain([same], waiting), skipping=skipping)


@action(Role.ADJUDICATOR)
def reconcile_sentence(
    actor: Actor,
    *,
    sentence_id: int,
    label: str,
    reason: str,
    question: str | None = None,
    cites: int | None = None,
) -> Entry:
    """The label may be neither coder's. A reference that stands is changed only by an objection."""
    reading, summary = at_issue(actor, sentence_id, question)
    sentence, state = summary.sentence, summary.state
    refuse_if_out_of_date(actor, sentence)
    if refusal := why_not_reconcile(actor, sentence.pk, state):
        raise refusal
    if not label:
        raise Invalid(_("Choose the reference label."))
    chosen = reading.label_named(label)
    reason = clean_text(reason, if_missing=_("A reconciliation needs a reason."))
    reference = NewReference(chosen.key, reading.rule.version, ReferencePath.RECONCILED)
    marks = {
        "coded_it_too": any(coding.coder == actor.name for coding in summary.codings),
        "self_decided": bool(state.dispute) and has_contested(actor, sentence.pk, summary.question),
    }
    release(actor, QUEUE, sentence)
    entry = trail.append(
        actor,
        Action.SENTENCE_RECONCILED,
        sentence=sentence,
        question=reading.question,
        old=reading.question.name_now(state.reference),
        new=chosen.name,
        reason=reason,
        details={mark: True for mark, applies in marks.items() if applies}
        | citation(actor.corpus, summary.question, cites),
        rows=[change_reference(summary, reference)],
    )
    update_summaries(entry, [Change(summary, state.with_reference(*reference))])
    return entry


@action(Role.ADJUDICATOR)
def undo_reconciliation(actor: Actor, *, sentence_id: int, question: str | None = None) -> Entry:
    """Unless a question is named, the adjudicator's latest on the sentence."""
    sentence = sentence_in(actor, sentence_id)
    reconciled = undoable_reconciliation(actor, sentence, key_if_named(actor.corpus, question))
    reading, summary = at_issue(actor, sentence_id, reconciled.question if reconciled else None)
    refuse_if_erased(summary.state)
    reference = reconciled and reference_without(actor.corpus, summary, reconciled.number)
    if not reconciled or not reference:
        raise Conflict(
            _("You can undo only your own reconciliation, and only until it is contested or replaced.")
        )
    state, name_now = summary.state, reading.question.name_now
    hold(actor, QUEUE, [sentence.pk])
    entry = trail.append(
        actor,
        Action.RECONCILIATION_UNDONE,
        sentence=sentence,
        question=reading.question,
        old=name_now(state.reference),
        new=name_now(reference.key),
        details={"undoes": [reconciled.number]},
        rows=[change_reference(summary, reference)],
    )
    update_summaries(entry, [Change(summary, state.with_reference(*reference))])
    return entry
