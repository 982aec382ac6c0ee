"""Withdrawing an import, in one transaction."""

from django.utils.translation import gettext as _

from annotations import trail
from annotations.actions.base import action, clean_text, refuse_if_missed
from annotations.actions.importing.staging import refuse_while_importing
from annotations.actions.summaries import apply_moves, as_moves
from annotations.models import Action, Entry, Move, Reference, Reservation, Role
from annotations.models.database import insert_rows
from annotations.models.summary import MOVE_COLUMNS, groups_of_batch
from annotations.permissions import Actor
from annotations.queries.importing.withdrawal_effect import WithdrawalEffect


def _restore(effect: WithdrawalEffect) -> trail.Seal:
    """Writes the moves and references of the sentences that stay."""
    corpus, seal = effect.corpus, trail.Seal()
    made_by = {"corpus_id": corpus.pk, "entry": effect.withdrawal.entry}
    for page in effect.restorations():
        references = [
            (each.sentence, *each.reference, each.after.question) for each in page if each.reference
        ]
        insert_rows(Reference, Reference.sealed_fields(), references, **made_by)
        seal.add(Reference, references)
        rows = [(each.after.question, each.sentence, each.after, each.coded) for each in page]
        insert_rows(Move, MOVE_COLUMNS, as_moves(corpus, rows), **made_by)
    return seal


@action(Role.ADMIN)
def withdraw_import(actor: Actor, *, number: int, reason: str) -> Entry:
    """`number` is the import's entry. Refuses if work has come in that the actor's preview did not list."""
    corpus = actor.corpus
    effect = WithdrawalEffect(corpus, number)
    reason = clean_text(reason, if_missing=_("Say why the import is withdrawn."))
    refuse_while_importing(corpus)
    if actor.seen_entry is not None:
        refuse_if_missed(list(effect.work.filter(number__gt=actor.seen_entry)))
    seal, policy = _restore(effect), effect.policy
    corpus.withdrawals = effect.corpus_after.withdrawals
    corpus.save(update_fields=["withdrawals"])
    corpus.policy = policy or corpus.policy
    entry = trail.append(
        actor,
        Action.IMPORT_WITHDRAWN,
        old=effect.model.full_name if effect.model else effect.batch.file_names,
        reason=reason,
        details={"entry": number, "sentences": effect.sentences, "relabelled": len(effect.relabelled)},
        rows=[policy] if policy else [],
        seal=seal,
    )
    apply_moves(entry)
    groups_of_batch(corpus.pk, effect.batch.pk).update(count=0)
    Reservation.objects.filter(corpus=corpus, sentence__batch=effect.batch).delete()
    return entry
