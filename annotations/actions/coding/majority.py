"""Settling many sentences by their coders' majority, in one entry."""

from collections.abc import Sequence

from django.utils.translation import gettext as _

from annotations.actions.base import action, clean_text, refuse_if_out_of_date
from annotations.actions.coding.agreements import append_with_references
from annotations.models import Action, Entry, Role
from annotations.models.summary import unpack_coded
from annotations.permissions import Actor
from annotations.queries.coding.majority import Settlement, rows_to_undo, undoable_settlement
from annotations.queries.corpora.filters import Filters
from annotations.queries.reading import reading_of
from annotations.refusals import Conflict


@action(Role.ADJUDICATOR)
def settle_majority(
    actor: Actor,
    *,
    reason: str,
    question: str | None = None,
    filters: Filters | None = None,
    records: Sequence[str] | None = None,
    previewed: str | None = None,
) -> Entry:
    """With the digest of a preview, it settles exactly what that showed, or nothing."""
    refuse_if_out_of_date(actor)
    reading = reading_of(actor.corpus, question=question)
    settlement = Settlement(actor, reading, filters or Filters(), records)
    if previewed not in (None, settlement.digest):
        raise Conflict(
            _("The sentences have changed since the preview, so nothing was saved. Check it again.")
        )
    if not settlement.rows:
        raise Conflict(_("No sentence here has a majority that you can settle."))
    reason = clean_text(reason, if_missing=_("A reconciliation needs a reason."))
    coded = (unpack_coded(coded) for _pk, _group, coded in settlement.summaries)
    marks = {
        "coded_it_too": any(coding.coder == actor.name for codings in coded for coding in codings),
        "self_decided": not set(settlement.contested).isdisjoint(row[0] for row in settlement.rows),
    }
    return append_with_references(
        actor,
        Action.MAJORITY_SETTLED,
        settlement.rows,
        question=reading.question,
        reason=reason,
        details={"sentences": len(settlement.rows)} | {mark: True for mark in marks if marks[mark]},
    )


@action(Role.ADJUDICATOR)
def undo_majority(actor: Actor, *, number: int) -> Entry:
    """Takes back those references of the entry that nobody has contested or replaced."""
    if settled := undoable_settlement(actor, number):
        reading = reading_of(actor.corpus, question=settled.question)
        if rows := rows_to_undo(reading, settled):
            details = {"undoes": [number], "sentences": len(rows)}
            return append_with_references(
                actor, Action.MAJORITY_UNDONE, rows, question=reading.question, details=details
            )
    raise Conflict(
        _("You can undo only your own reconciliation, and only until it is contested or replaced.")
    )
