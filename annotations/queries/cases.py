"""Objections, and what deciding them would do."""

from dataclasses import dataclass

from django.db.models import QuerySet
from django.utils.translation import gettext as _

from annotations.models import Action, Corpus, Entry, Notice, Objection, Reference, ReferencePath
from annotations.models.reference import NewReference
from annotations.queries.entries import entries_of
from annotations.queries.reading import Reading, Standing, reading_of
from annotations.queries.sentences import Seen
from annotations.refusals import NotFound

UPHELD, REJECTED = "upheld", "rejected"


def objections_of(corpus: Corpus) -> QuerySet[Objection]:
    return Objection.objects.filter(corpus=corpus)


def listed(cases: QuerySet[Objection]) -> QuerySet[Objection]:
    """With what a list shows of each. Not a join, which would fetch the text of every case to sort them."""
    return cases.prefetch_related("sentence", "filed_by")


def objection_in(corpus: Corpus, objection_id: int, *, notice: Notice | None = None) -> Objection:
    """To the holder of a notice, other people's objections look as if they did not exist."""
    cases = objections_of(corpus).filter(notice=notice) if notice else objections_of(corpus)
    for objection in cases.filter(id=objection_id).select_related("sentence"):
        return objection
    raise NotFound(_("There is no such objection in this corpus."))


def case_entries(corpus: Corpus, objection: Objection) -> QuerySet[Entry]:
    return entries_of(corpus).filter(record_id=objection.sentence.record_id, objection=objection.pk)


def _contested_upholding(corpus: Corpus, objection: Objection) -> Entry | None:
    """The first decision, where it upheld the objection and is now under appeal."""
    if objection.status != Objection.Status.APPEALED:
        return None
    return case_entries(corpus, objection).filter(action=Action.OBJECTION_UPHELD).first()


def _reference_set_since(objection: Objection, entry: Entry) -> bool:
    return Reference.objects.filter(sentence=objection.sentence_id, entry__gt=entry.number).exists()


def reference_after(corpus: Corpus, objection: Objection, outcome: str) -> NewReference | None:
    """The reference that this outcome of a waiting case would set, or None if it leaves it as it is."""
    upholding = _contested_upholding(corpus, objection)
    if outcome == UPHELD and not upholding:
        label = corpus.rule.codebook.read(objection.label)
        on_appeal = objection.status == Objection.Status.APPEALED
        path = ReferencePath.APPEAL if on_appeal else ReferencePath.OBJECTION
        return NewReference(label.key, corpus.rule.version, path) if label else None
    if outcome == REJECTED and upholding and not _reference_set_since(objection, upholding):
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
    def steps(self) -> list[Entry]:
        return [entry for entry in self.entries if entry.action in Objection.STATUS_AFTER]

    @property
    def comments(self) -> list[Entry]:
        return [entry for entry in self.entries if entry.action == Action.COMMENT_ADDED]

    @property
    def reading_at_filing(self) -> Reading:
        return reading_of(self.seen.reading.corpus, self.objection.entry)

    @property
    def reference_moved_on(self) -> bool:
        """Whether an appeal comes too late to undo the correction that it contests."""
        upholding = _contested_upholding(self.seen.reading.corpus, self.objection)
        return upholding is not None and _reference_set_since(self.objection, upholding)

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
