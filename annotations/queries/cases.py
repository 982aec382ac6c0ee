"""Objections, and what deciding them would do."""

from dataclasses import dataclass

from django.db.models import QuerySet
from django.utils.translation import gettext as _

from annotations.formats.codebook import Label
from annotations.models import Action, Corpus, Entry, Objection, Reference, ReferencePath
from annotations.models.reference import NewReference
from annotations.queries.entries import entries_of
from annotations.queries.reading import Standing
from annotations.queries.sentences import Seen
from annotations.refusals import NotFound

UPHELD, REJECTED = "upheld", "rejected"


def objections_of(corpus: Corpus) -> QuerySet[Objection]:
    return Objection.objects.filter(corpus=corpus)


def objection_in(corpus: Corpus, objection_id: int) -> Objection:
    for objection in objections_of(corpus).filter(id=objection_id).select_related("sentence"):
        return objection
    raise NotFound(_("There is no such objection in this corpus."))


def case_entries(corpus: Corpus, objection: Objection) -> QuerySet[Entry]:
    return entries_of(corpus).filter(record_id=objection.sentence.record_id, objection=objection.pk)


def reference_after(corpus: Corpus, objection: Objection, outcome: str) -> NewReference | None:
    """The reference that this outcome of a waiting case would set, or None if it leaves it as it is."""
    on_appeal = objection.status == Objection.Status.APPEALED
    upholding = (
        case_entries(corpus, objection).filter(action=Action.OBJECTION_UPHELD).first() if on_appeal else None
    )
    if outcome == UPHELD and not upholding:
        label = corpus.rule.codebook.read(objection.label)
        path = ReferencePath.APPEAL if on_appeal else ReferencePath.OBJECTION
        return NewReference(label.key, corpus.rule.version, path) if label else None
    if outcome == REJECTED and upholding:
        set_here = Reference.objects.filter(sentence=objection.sentence_id, entry__isnull=False)
        if set_here.latest("entry").entry == upholding.number:
            earlier = upholding.facts["earlier_reference"]
            return NewReference(earlier["label"], earlier["rule_version"], ReferencePath.APPEAL)
    return None


@dataclass
class Case:
    """An objection as its page shows it."""

    objection: Objection
    seen: Seen
    entries: list[Entry]

    @property
    def proposed(self) -> Label | None:
        return self.seen.reading.codebook.read(self.objection.label)

    def _standing_after(self, outcome: str) -> Standing:
        reading, standing = self.seen.reading, self.seen.standing
        reference = reference_after(reading.corpus, self.objection, outcome)
        return (
            reading.standing(standing.state.with_reference(*reference), self.seen.predicted)
            if reference
            else standing
        )

    @property
    def if_upheld(self) -> Standing:
        return self._standing_after(UPHELD)

    @property
    def if_rejected(self) -> Standing:
        return self._standing_after(REJECTED)
