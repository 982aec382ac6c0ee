"""Saving a reason for reuse. It changes no label, so it is no entry."""

from django.utils.translation import gettext as _

from annotations.actions.base import corpus_transaction
from annotations.models import Remark, Role
from annotations.models.objection import SavedReason
from annotations.permissions import Actor
from annotations.queries.disputes.reasons import saved_reasons
from annotations.refusals import NotFound


def save_reason(actor: Actor, *, number: int) -> None:
    with corpus_transaction(actor, Role.ADJUDICATOR):
        remark = Remark.objects.filter(
            entry__corpus=actor.corpus, entry__number=number, redacted_by=None
        ).first()
        if remark is None:
            raise NotFound(_("That entry has no reason."))
        if remark.text not in saved_reasons(actor).values():
            SavedReason.objects.create(corpus=actor.corpus, entry=number)


def forget_reason(actor: Actor, *, number: int) -> None:
    with corpus_transaction(actor, Role.ADJUDICATOR):
        SavedReason.objects.filter(corpus=actor.corpus, entry=number).delete()
