"""The course that cases had taken by an entry, for a script that follows the decisions."""

from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from django.db.models import OuterRef, QuerySet, Subquery

from annotations.models import Entry, Objection
from annotations.models.database import any_of
from annotations.queries.audit.entries import entries_of
from annotations.queries.corpora.sentences import see_sentences
from annotations.queries.disputes.case_filters import CaseFilters
from annotations.queries.reading import Reading


class Course(NamedTuple):
    steps: list[Entry]  # from its filing on
    reference: str


def _steps(reading: Reading) -> QuerySet[Entry]:
    return entries_of(reading.corpus).filter(action__in=Objection.STATUS_AFTER, number__lte=reading.entry)


def cases_at(reading: Reading, filters: CaseFilters, *, since: int) -> QuerySet[Objection]:
    """With `since`, only those that took a step after that entry."""
    if filters.status and not reading.is_current:
        own = _steps(reading).filter(record_id=OuterRef("sentence__record_id"), objection=OuterRef("id"))
        leading_to_it = [step for step, status in Objection.STATUS_AFTER.items() if status == filters.status]
        cases = filters.model_copy(update={"status": None}).select(reading.corpus)
        cases = cases.alias(last=Subquery(own.reverse().values("action")[:1])).filter(last__in=leading_to_it)
    else:
        cases = filters.select(reading.corpus)
    if since:
        cases = cases.filter(id__in=_steps(reading).filter(number__gt=since).values("objection"))
    return cases.filter(entry__lte=reading.entry)


def courses_of(reading: Reading, cases: Sequence[Objection]) -> list[Course]:
    steps: dict[int | None, list[Entry]] = defaultdict(list)
    for step in _steps(reading).filter(objection__in=any_of([case.pk for case in cases])):
        steps[step.objection].append(step)
    references = {}
    for each in reading.every_question:
        key = each.question.key
        for seen in see_sentences(
            each.by_votes, [case.sentence_id for case in cases if case.question == key]
        ):
            state = seen.standing.state
            references[seen.id, key] = each.question.name_given(state.reference, state.reference_rule)
    return [Course(steps[case.pk], references.get((case.sentence_id, case.question), "")) for case in cases]
