"""Cases as they stood at an entry, for a script that follows the decisions. Their steps say how."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from copy import copy
from typing import Any, NamedTuple

from django.db.models import Case, OuterRef, QuerySet, Subquery, TextField, Value, When
from django.utils import timezone

from annotations.models import Action, Corpus, Entry, Move, Objection
from annotations.models.database import any_of
from annotations.models.summary import unpack_state
from annotations.queries.audit.entries import entries_of
from annotations.queries.coding.stages import is_asked
from annotations.queries.corpora.sentences import SentenceView, see_sentences
from annotations.queries.disputes.case_filters import NOBODY, CaseFilters
from annotations.queries.disputes.cases import CaseRow, due_of, time_to_decide
from annotations.queries.reading import Reading

Place = tuple[int, int]  # a sentence and a question


class Course(NamedTuple):
    row: CaseRow
    steps: list[Entry]  # from its filing on
    assigned_to: str
    reference: str


def _corpus_at(reading: Reading) -> Corpus:
    """A copy, with all that a case depends on turned back."""
    then = copy(reading.corpus)
    then.head, then.rule, then.withdrawals = reading.entry, reading.rule, list(reading.withdrawn)
    changes = (Action.SETTING_CHANGED, Action.CORPUS_ARCHIVED, Action.CORPUS_REOPENED)
    for later in entries_of(then).filter(number__gt=reading.entry, action__in=changes).reverse():
        if later.action != Action.SETTING_CHANGED:
            then.archived = later.action == Action.CORPUS_REOPENED
        elif later.facts["setting"] == "decision_days":
            then.decision_days = int("".join(filter(str.isdecimal, later.old_value)) or 0)
    return then


def _events(reading: Reading) -> QuerySet[Entry]:
    actions = [*Objection.STATUS_AFTER, Action.OBJECTION_ASSIGNED]
    return entries_of(reading.corpus).filter(action__in=actions, number__lte=reading.entry)


def _earlier_cases(reading: Reading, filters: CaseFilters) -> QuerySet[Objection]:
    """A case's own columns are today's, so the filters on those ask its latest entries instead."""
    then = _corpus_at(reading)
    events = _events(reading).filter(record_id=OuterRef("sentence__record_id"), objection=OuterRef("id"))
    latest_step = events.exclude(action=Action.OBJECTION_ASSIGNED).reverse()[:1]
    assignee = Case(
        When(action=Action.OBJECTION_ASSIGNED, then="new_value"), default=Value(""), output_field=TextField()
    )
    lasting = filters.model_copy(update={"status": None, "assigned_to": "", "overdue": False})
    cases = lasting.select(then).alias(
        step=Subquery(latest_step.values("action")),
        step_time=Subquery(latest_step.values("time")),
        assignee=Subquery(events.reverse().values_list(assignee)[:1]),
    )

    def steps_to(*statuses: str) -> list[str]:
        return [step for step, status in Objection.STATUS_AFTER.items() if status in statuses]

    if filters.status:
        cases = cases.filter(step__in=steps_to(filters.status))
    if filters.assigned_to:
        cases = cases.filter(assignee="" if filters.assigned_to == NOBODY else filters.assigned_to)
    if filters.overdue:
        waiting = steps_to(*Objection.PENDING) if then.decision_days and not then.archived else []
        cases = cases.filter(step__in=waiting, step_time__lt=timezone.now() - time_to_decide(then))
    return cases


def cases_at(reading: Reading, filters: CaseFilters, *, since: int) -> QuerySet[Objection]:
    """With `since`, only those that took a step after that entry."""
    cases = filters.select(reading.corpus) if reading.is_current else _earlier_cases(reading, filters)
    if since:
        steps = _events(reading).filter(number__gt=since).exclude(action=Action.OBJECTION_ASSIGNED)
        cases = cases.filter(id__in=steps.values("objection"))
    return cases.filter(entry__lte=reading.entry)


def _sentences(reading: Reading, cases: Sequence[Objection]) -> dict[Place, SentenceView]:
    return {
        (seen.id, key): seen
        for key in {case.question for case in cases}
        for seen in see_sentences(
            reading.on(key).by_votes, [case.sentence_id for case in cases if case.question == key]
        )
    }


def _changes_of_reference(reading: Reading, cases: Sequence[Objection]) -> dict[Place, list[int]]:
    moves = Move.objects.filter(
        sentence__in=any_of({case.sentence_id for case in cases}), entry__lte=reading.entry
    )
    entries: dict[Place, list[Any]] = defaultdict(list)
    for sentence, question, entry, before, after in moves.values_list(
        "sentence", "question", "entry", "before__packed", "after__packed"
    ):
        if unpack_state(before).reference != unpack_state(after).reference:
            entries[sentence, question].append(entry)
    return entries


def _is_overtaken(steps: list[Entry], changes: list[int]) -> bool:
    """Whether the reference changed while it waited. A decision takes that into account."""
    last = steps[-1]
    if last.action == Action.OBJECTION_WITHDRAWN:
        return any(steps[0].number < entry < last.number for entry in changes)
    return last.action not in Objection.DECISIONS and any(entry > last.number for entry in changes)


def courses_of(reading: Reading, cases: Sequence[Objection]) -> Iterator[Course]:
    then, sentences, changes = (
        _corpus_at(reading),
        _sentences(reading, cases),
        _changes_of_reference(reading, cases),
    )
    events: dict[int | None, list[Entry]] = defaultdict(list)
    for event in _events(reading).filter(objection__in=any_of([case.pk for case in cases])):
        events[event.objection].append(event)
    for case in map(copy, cases):
        place, latest = (case.sentence_id, case.question), events[case.pk][-1]
        steps = [event for event in events[case.pk] if event.action != Action.OBJECTION_ASSIGNED]
        case.status, case.status_since = Objection.STATUS_AFTER[steps[-1].action], steps[-1].time
        case.overtaken = _is_overtaken(steps, changes[place])
        state, question = sentences[place].standing.state, sentences[place].reading.question
        asked = is_asked(then, state._replace(erased=False)) is not False
        yield Course(
            CaseRow(case, question, asked, due_of(then, case), state.erased),
            steps,
            latest.new_value if latest.action == Action.OBJECTION_ASSIGNED else "",
            question.name_given(state.reference, state.reference_rule),
        )
