"""The step that every change of a reference shares."""

from annotations.models import Objection, Reference, Summary
from annotations.models.reference import NewReference


def change_reference(summary: Summary, new: NewReference) -> Reference:
    """The row for the next entry. Objections that still wait are marked as overtaken, and stay open."""
    its = {"sentence_id": summary.sentence_id, "question": summary.question}
    if new.key != summary.state.reference and summary.state.dispute == "open":
        Objection.objects.filter(**its, status__in=Objection.PENDING).update(overtaken=True)
    return Reference(**its, label=new.key, rule_version=new.rule_version, path=str(new.path))
