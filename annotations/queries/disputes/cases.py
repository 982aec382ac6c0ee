"""Objections, and what deciding them would do."""

from collections.abc import Collection
from dataclasses import dataclass
from datetime import datetime, timedelta
from functools import cached_property
from typing import NamedTuple

from django.db.models import QuerySet
from django.utils import timezone
from django.utils.translation import gettext as _

from annotations.codebook.question import Question
from annotations.models import (
    Action,
    Corpus,
    Entry,
    Erasure,
    Notice,
    Objection,
    ReferencePath,
    State,
    Summary,
)
from annotations.models.reference import NewReference
from annotations.permissions import Actor
from annotations.queries.audit.entries import entries_of
from annotations.queries.classifiers.outputs import awaits_checking, outputs_of, under_dispute
from annotations.queries.coding.stages import is_asked
from annotations.queries.corpora.sentences import SentenceView
from annotations.queries.disputes.dependants import effects_of
from annotations.queries.disputes.standing_reference import reference_without
from annotations.queries.reading import Reading, Standing, reading_of
from annotations.refusals import NotFound

UPHELD, REJECTED = "upheld", "rejected"


def objections_of(corpus: Corpus) -> QuerySet[Objection]:
    return Objection.objects.filter(corpus.withdrawn.spares(), corpus=corpus)


def listed(cases: QuerySet[Objection]) -> QuerySet[Objection]:
    """With what a list shows of each. Not a join, which would fetch the text of every case to sort them."""
    return cases.prefetch_related("sentence", "filed_by", "assigned_to")


def time_to_decide(corpus: Corpus) -> timedelta:
    return timedelta(days=corpus.decision_days)


class Due(NamedTuple):
    time: datetime
    missed: bool


def due_of(corpus: Corpus, objection: Objection) -> Due | None:
    """An appeal starts the time afresh."""
    if corpus.archived or not (corpus.decision_days and objection.pending):
        return None
    time = objection.status_since + time_to_decide(corpus)
    return Due(time, time < timezone.now())


class CaseRow(NamedTuple):
    """An objection among others, which may be about other questions."""

    objection: Objection
    question: Question
    asked: bool  # False while the question is retired, or ruled out for the sentence
    due: Due | None
    erased: bool


def case_rows(corpus: Corpus, cases: Collection[Objection]) -> list[CaseRow]:
    codebook = corpus.rule.codebook
    always_asked = {each.key for each in codebook.questions if not each.when}
    in_doubt = [case.sentence_id for case in cases if case.question not in always_asked]
    unasked = {
        (summary.sentence_id, summary.question)
        for summary in Summary.objects.filter(sentence__in=in_doubt).select_related("state_group")
        if is_asked(corpus, summary.state) is False
    }
    erasures = Erasure.objects.filter(sentence__in=[case.sentence_id for case in cases])
    erased = set(erasures.values_list("sentence", flat=True))
    return [
        CaseRow(
            case,
            codebook.by_key[case.question],
            (case.sentence_id, case.question) not in unasked,
            due_of(corpus, case),
            case.sentence_id in erased,
        )
        for case in cases
    ]


class Brief(NamedTuple):
    """What it takes to decide a case among others."""

    row: CaseRow
    reference: str
    steps: list[Entry]


def in_brief(corpus: Corpus, cases: Collection[Objection]) -> list[Brief]:
    summaries = Summary.objects.filter(sentence__in=[case.sentence_id for case in cases])
    references = {
        (each.sentence_id, each.question): each.state.reference
        for each in summaries.select_related("state_group")
    }
    entries = entries_of(corpus).filter(record_id__in=[case.sentence.record_id for case in cases])
    steps = [entry for entry in entries if entry.action in Objection.STATUS_AFTER]
    return [
        Brief(
            row,
            references[row.objection.sentence_id, row.objection.question],
            [step for step in steps if step.objection == row.objection.pk],
        )
        for row in case_rows(corpus, cases)
    ]


def objection_in(corpus: Corpus, objection_id: int, *, notice: Notice | None = None) -> Objection:
    """To the holder of a notice, other people's objections look as if they did not exist."""
    cases = objections_of(corpus).filter(notice=notice) if notice else objections_of(corpus)
    for objection in cases.filter(id=objection_id).select_related("sentence"):
        return objection
    for pk in Objection.objects.filter(corpus=corpus, id=objection_id).values_list("sentence", flat=True):
        if not notice and (withdrawal := corpus.withdrawn.of_sentence(pk)):
            message = _(
                "This objection left with the import that entry %(number)s withdrew. The trail keeps it."
            )
            raise NotFound(message % {"number": withdrawal.entry})
    raise NotFound(_("There is no such objection in this corpus."))


def case_entries(corpus: Corpus, objection: Objection) -> QuerySet[Entry]:
    return entries_of(corpus).filter(record_id=objection.sentence.record_id, objection=objection.pk)


def why_not_appeal(actor: Actor, objection: Objection, state: State) -> str:
    """A case has one appeal, so nobody spends that of the side that lost. Empty when this person may."""
    if state.erased:
        return _("The sentence’s text was erased, so the decision cannot be appealed.")
    holder_lost = objection.notice_id and objection.status == Objection.Status.REJECTED
    if holder_lost and not actor.notice:
        return _("This objection came from outside the team, and only its author can appeal its rejection.")
    if actor.notice and not holder_lost:
        return _("Your objection was upheld, so there is nothing to appeal.")
    return ""


def _contested_upholding(corpus: Corpus, objection: Objection) -> Entry | None:
    """The first decision, where it upheld the objection and is now under appeal."""
    if objection.status != Objection.Status.APPEALED:
        return None
    return case_entries(corpus, objection).filter(action=Action.OBJECTION_UPHELD).first()


def outcome_without_change(corpus: Corpus, objection: Objection) -> str:
    """The one that leaves the reference alone. It is all that remains once the text is erased."""
    return UPHELD if _contested_upholding(corpus, objection) else REJECTED


def _checked_label(corpus: Corpus, objection: Objection, state: State) -> NewReference | None:
    """A model's label that stood in for the reference stands when an objection to it fails."""
    if state.reference or state.erased or not state.checked or is_asked(corpus, state) is False:
        return None
    shown = under_dispute(reading_of(corpus, question=objection.question), state)
    output = outputs_of(shown, [objection.sentence_id]).get(objection.sentence_id)
    label = output.label if output and awaits_checking(shown, state) else None
    if label is None or label == shown.question.read(objection.label):
        return None
    return NewReference(label.key, corpus.rule.version, ReferencePath.MODEL)


def reference_after(corpus: Corpus, objection: Objection, outcome: str) -> NewReference | None:
    """The reference that this outcome of a waiting case would set, or None if it leaves it as it is."""
    upholding = _contested_upholding(corpus, objection)
    if outcome == UPHELD and not upholding:
        label = corpus.rule.codebook.by_key[objection.question].read(objection.label)
        on_appeal = objection.status == Objection.Status.APPEALED
        path = ReferencePath.APPEAL if on_appeal else ReferencePath.OBJECTION
        return NewReference(label.key, corpus.rule.version, path) if label else None
    if outcome == UPHELD:
        return None
    summary = Summary.objects.get(sentence=objection.sentence_id, question=objection.question)
    if not upholding:
        return _checked_label(corpus, objection, summary.state)
    restored = reference_without(corpus, summary, upholding.number)
    if restored and not restored.key:
        return _checked_label(corpus, objection, summary.state.with_reference(*restored)) or restored
    # Mere agreement or a majority stays that, or a table of it would pass for one that someone checked.
    if restored and restored.path not in (ReferencePath.AGREED, ReferencePath.MAJORITY):
        return restored._replace(path=ReferencePath.APPEAL)
    return restored


class Ruling(NamedTuple):
    """One way of deciding a waiting case."""

    value: str
    button: str
    key: str
    standing: Standing
    effects: list[str]  # on the questions that rest on this one


@dataclass
class Case:
    """An objection as its page shows it."""

    objection: Objection
    seen: SentenceView
    answers: list[SentenceView]  # under every question
    entries: list[Entry]

    @property
    def steps(self) -> list[Entry]:
        return [entry for entry in self.entries if entry.action in Objection.STATUS_AFTER]

    @property
    def comments(self) -> list[Entry]:
        return [entry for entry in self.entries if entry.action == Action.COMMENT_ADDED]

    @property
    def reading_at_filing(self) -> Reading:
        return reading_of(self.seen.reading.corpus, self.objection.entry, self.objection.question)

    @cached_property
    def _upholding(self) -> Entry | None:
        return _contested_upholding(self.seen.reading.corpus, self.objection)

    @cached_property
    def _references(self) -> dict[str, NewReference | None]:
        corpus = self.seen.reading.corpus
        return {outcome: reference_after(corpus, self.objection, outcome) for outcome in (UPHELD, REJECTED)}

    @property
    def reference_moved_on(self) -> bool:
        """Whether an appeal comes too late to change the reference."""
        return bool(self._upholding) and not self._references[REJECTED]

    def _standing_after(self, outcome: str) -> Standing:
        seen, reference = self.seen, self._references[outcome]
        state = seen.standing.state
        return seen.reading.standing(state.with_reference(*reference) if reference else state, seen.predicted)

    def _appeal_buttons(self, reversed_to: State) -> tuple[str, str]:
        """Named by their result, since "uphold" could mean the objection, the decision or the appeal."""
        name_now = self.seen.reading.question.name_now
        now, then = name_now(self.seen.standing.state.reference), name_now(reversed_to.reference)
        if now == then:
            return _("Keep the decision"), _("Reverse the decision")
        keep = _("Keep %(label)s") % {"label": now} if now else _("Keep it without a reference")
        if not then:
            return keep, _("Remove the reference")
        return keep, (_("Restore %(label)s") if self._upholding else _("Change to %(label)s")) % {
            "label": then
        }

    def _ruling(self, outcome: str, button: str, key: str) -> Ruling:
        after = self._standing_after(outcome)
        return Ruling(outcome, button, key, after, effects_of(self.seen, self.answers, after.state))

    @property
    def outcomes(self) -> list[Ruling]:
        if not self.seen.standing.state.erased:
            return self._rulings()
        remaining = outcome_without_change(self.seen.reading.corpus, self.objection)
        return [each for each in self._rulings() if each.value == remaining]

    def _rulings(self) -> list[Ruling]:
        if self.objection.status == Objection.Status.OPEN:
            return [self._ruling(UPHELD, _("Uphold"), "u"), self._ruling(REJECTED, _("Reject"), "x")]
        kept, changed = (UPHELD, REJECTED) if self._upholding else (REJECTED, UPHELD)
        keep, reverse = self._appeal_buttons(self._standing_after(changed).state)
        return [self._ruling(kept, keep, "k"), self._ruling(changed, reverse, "v")]
