"""The reasons that a corpus's adjudicators have saved, to use again."""

from annotations.models import Remark, Role
from annotations.models.objection import SavedReason
from annotations.permissions import Actor


def saved_reasons(actor: Actor) -> dict[int, str]:
    """By the entry that first gave each. One that was redacted is gone."""
    if not actor.has_role(Role.ADJUDICATOR):
        return {}
    numbers = SavedReason.objects.filter(corpus=actor.corpus).values("entry")
    remarks = Remark.objects.filter(entry__corpus=actor.corpus, entry__number__in=numbers, redacted_by=None)
    return dict(remarks.order_by("text").values_list("entry__number", "text"))
