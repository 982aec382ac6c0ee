"""The step that every change of a reference shares."""

from annotations.models import Objection, Reference, Sentence
from annotations.models.reference import NewReference


def change_reference(sentence: Sentence, new: NewReference) -> Reference:
    """The row for the next entry. Objections that still wait are marked as overtaken, and stay open."""
    if new.key != sentence.state_group.state.reference:
        Objection.objects.filter(sentence=sentence, status__in=Objection.PENDING).update(overtaken=True)
    return Reference(sentence=sentence, label=new.key, rule_version=new.rule_version, path=str(new.path))
