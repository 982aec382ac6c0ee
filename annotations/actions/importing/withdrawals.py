"""Withdrawing an import, in one transaction."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field

from django.utils.translation import gettext as _

from annotations import trail
from annotations.actions.base import action, clean_text, refuse_if_missed
from annotations.actions.importing.staging import refuse_while_importing
from annotations.actions.summaries import apply_moves, as_moves
from annotations.models import Action, Entry, Move, Reference, Reservation, Role
from annotations.models.database import insert_rows, snapshot
from annotations.models.per_request import add_to_counts
from annotations.models.summary import MOVE_COLUMNS, groups_of_batch
from annotations.permissions import Actor, actor_in
from annotations.queries.importing.withdrawal_effect import Restoration, WithdrawalEffect
from annotations.queries.visible import published
from annotations.refusals import Conflict


@dataclass
class _Groundwork:
    """The restorations as of an entry. They take a pass over the sentences, so no lock is held for that."""

    # Not in the repr, by which a double submit is known.
    entry: int = field(default=0, repr=False)
    pages: list[list[Restoration]] = field(default_factory=list, repr=False)

    def brought_up_to(self, effect: WithdrawalEffect) -> Iterator[list[Restoration]]:
        meanwhile = Entry.objects.filter(corpus=effect.corpus, number__gt=self.entry)
        outdated = set(effect.relabelled)
        if not meanwhile.filter(record_id="").exists():  # such an entry may bear on any sentence
            named = published(effect.corpus).filter(record_id__in=meanwhile.values("record_id"))
            outdated &= set(named.values_list("id", flat=True))
            yield from ([each for each in page if each.sentence not in outdated] for page in self.pages)
        yield from effect.restorations(sorted(outdated))


def _restore(effect: WithdrawalEffect, groundwork: _Groundwork) -> trail.Seal:
    """Writes the moves and references of the sentences that stay."""
    corpus, seal = effect.corpus, trail.Seal()
    made_by = {"corpus_id": corpus.pk, "entry": effect.withdrawal.entry}
    for page in groundwork.brought_up_to(effect):
        references = [
            (each.sentence, *each.reference, each.after.question) for each in page if each.reference
        ]
        insert_rows(Reference, Reference.sealed_fields(), references, **made_by)
        seal.add(Reference, references)
        rows = [(each.after.question, each.sentence, each.after, each.coded) for each in page]
        insert_rows(Move, MOVE_COLUMNS, as_moves(corpus, rows), **made_by)
    return seal


def withdraw_import(actor: Actor, *, number: int, reason: str) -> Entry:
    """`number` is the import's entry. Refuses if work has come in that the actor's preview did not list."""
    actor.require(Role.ADMIN)
    groundwork = _Groundwork()
    # If it is withdrawn already, only the write can tell a double submit from a second try.
    with snapshot(), suppress(Conflict):
        effect = WithdrawalEffect(actor_in(actor.corpus.slug, actor.user).corpus, number)
        groundwork = _Groundwork(effect.corpus.head, list(effect.restorations(effect.relabelled)))
    return _withdraw(actor, number=number, reason=reason, groundwork=groundwork)


@action(Role.ADMIN)
def _withdraw(actor: Actor, *, number: int, reason: str, groundwork: _Groundwork) -> Entry:
    corpus = actor.corpus
    effect = WithdrawalEffect(corpus, number)
    reason = clean_text(reason, if_missing=_("Say why the import is withdrawn."))
    refuse_while_importing(corpus)
    if actor.seen_entry is not None:
        refuse_if_missed(list(effect.work.filter(number__gt=actor.seen_entry)))
    seal, policy = _restore(effect, groundwork), effect.policy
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
    its_own = groups_of_batch(corpus.pk, effect.batch.pk).values_list("id", "count")
    add_to_counts({group: -count for group, count in its_own})
    Reservation.objects.filter(corpus=corpus, sentence__batch=effect.batch).delete()
    return entry
