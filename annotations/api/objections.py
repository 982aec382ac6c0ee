from collections.abc import Iterator
from datetime import datetime
from typing import Annotated, Any, Literal

from django.http import HttpRequest
from ninja import Query, Router, Status
from pydantic import BaseModel, Field

from annotations.actions.corpora.settings import set_decision_days
from annotations.actions.disputes.caseload import assign_objections, decide_objections
from annotations.actions.disputes.objections import (
    add_comment,
    appeal_decision,
    decide_objection,
    file_objection,
    withdraw_objection,
)
from annotations.actions.disputes.reasons import forget_reason, save_reason
from annotations.api.answers import Answer
from annotations.api.base import Bearer, Slug, Write, Written, actor_of, created
from annotations.api.paging import PageIn
from annotations.api.trail import EntryOut, described_entry
from annotations.models import Entry, Objection, Role
from annotations.permissions import DISCUSSANTS, READERS, Actor
from annotations.queries.corpora.sentences import sentence_id_of
from annotations.queries.disputes.case_filters import CaseFilters
from annotations.queries.disputes.cases import CaseRow, case_entries, case_rows, objection_in, objections_of
from annotations.queries.disputes.courses import cases_at, courses_of
from annotations.queries.disputes.reasons import saved_reasons
from annotations.queries.reading import Reading, reading_of

router = Router(tags=["Objections"], auth=Bearer(Role.REVIEWER))


class ObjectionIn(Write):
    question: str | None = Field(None, description="Its name. By default the one that the policy routes on.")
    label: Answer = Field(description="Several labels are a list; an empty one is none of these.")
    justification: str
    model: str = Field("", description="The one whose label you saw, if not `model_output`’s.")


class DecisionIn(Write):
    outcome: Literal["upheld", "rejected"] = Field(
        description="It refers to the proposed label, on appeal too."
    )
    reason: str
    rule_gap: bool = False
    cites: int | None = Field(None, ge=1, le=2**31 - 1, description="The entry of an earlier decision.")


class SeveralIn(Write):
    objections: list[Annotated[int, Field(ge=1, le=2**62)]]


class DecisionsIn(SeveralIn):
    outcome: Literal["upheld", "rejected"]
    reason: str


class AssignmentIn(SeveralIn):
    to: str | None = Field(description="An adjudicator’s name, or null for nobody.")


class DeadlineIn(Write):
    days: int = Field(description="0 sets no limit.")


class ReasonIn(Write):
    entry: int = Field(ge=1, le=2**31 - 1, description="The entry that gave the reason.")


class ReasonOut(BaseModel):
    entry: int
    text: str


class AppealIn(Write):
    justification: str


class CommentIn(Write):
    text: str


class ObjectionOut(BaseModel):
    id: int
    record_id: str
    question: str
    asked: bool = Field(description="False while the question is retired, or ruled out for this sentence.")
    label: str
    status: Objection.Status
    overtaken: bool
    rule_version: int
    filed_at: datetime
    assigned_to: str | None
    due: datetime | None = Field(description="While it waits, if the corpus has a deadline.")
    entry: int = Field(description="The trail entry that this answer describes, or that a write made.")


class CaseOut(ObjectionOut):
    entries: list[EntryOut]


class Span(BaseModel):
    since: int = Field(
        0, ge=0, lt=2**31, description="Only those filed, decided, appealed or withdrawn after this entry."
    )
    as_of: str = Field("", description="An entry’s number, or an ISO date or time.")


class ListedOut(ObjectionOut):
    filed_by: str
    justification: str | None = Field(description="Null once redacted.")
    decided_by: str | None = Field(description="Like `decided_at` and `reason`, of its latest decision.")
    decided_at: datetime | None
    reason: str | None
    reference: str | None = Field(description="The sentence’s, at `entry`.")


class ObjectionPage(BaseModel):
    entry: int = Field(description="Pass it as `as_of` for further pages, and as `since` on the next run.")
    items: list[ListedOut]
    next: int | None


def _fields(row: CaseRow) -> dict[str, Any]:
    case = row.objection
    return {
        **{name: getattr(case, name) for name in ("id", "status", "overtaken", "rule_version", "filed_at")},
        "record_id": case.sentence.record_id,
        "question": row.question.name,
        "asked": row.asked,
        "due": row.due and row.due.time,
        "label": row.question.name_now(case.label),
    }


def _described(actor: Actor, cases: list[Objection]) -> list[dict[str, Any]]:
    return [
        _fields(row)
        | {"assigned_to": case.assigned_to and case.assigned_to.username, "entry": actor.corpus.head}
        for case, row in zip(cases, case_rows(actor.corpus, cases), strict=True)
    ]


def _listed(reading: Reading, cases: list[Objection]) -> Iterator[dict[str, Any]]:
    for row, steps, assigned_to, reference in courses_of(reading, cases):
        decisions = [step for step in steps if step.action in Objection.DECISIONS]
        filing, decision = described_entry(steps[0]), described_entry(decisions[-1]) if decisions else {}
        yield _fields(row) | {
            "entry": reading.entry,
            "assigned_to": assigned_to or None,
            "filed_by": filing["actor"],
            "justification": filing["reason"],
            "decided_by": decision.get("actor"),
            "decided_at": decision.get("time"),
            "reason": decision.get("reason"),
            "reference": reference or None,
        }


def _after(actor: Actor, entry: Entry) -> dict[str, Any]:
    return {**_described(actor, [objection_in(actor.corpus, entry.objection or 0)])[0], "entry": entry.number}


@router.post("sentences/{path:record_id}/objections", response={201: ObjectionOut})
def object_to_sentence(request: HttpRequest, corpus: Slug, record_id: str, body: ObjectionIn) -> Any:
    """Propose another reference label."""
    actor = actor_of(request, body)
    sentence_id = sentence_id_of(actor.corpus, record_id)
    entry = file_objection(actor, sentence_id=sentence_id, **body.model_dump(exclude={"seen_entry"}))
    return Status(201, _after(actor, entry))


@router.get("objections", auth=Bearer(*READERS), response=ObjectionPage)
def list_objections(
    request: HttpRequest,
    corpus: Slug,
    page: Query[PageIn],
    filters: Query[CaseFilters],
    span: Query[Span],
) -> Any:
    """Oldest first."""
    reading = reading_of(actor_of(request).corpus, span.as_of)
    cases = cases_at(reading, filters, since=span.since).filter(id__gt=page.after).order_by("id")
    found, last = page.cut(cases.select_related("sentence")[: page.to_fetch], lambda case: case.pk)
    return {
        "entry": reading.entry,
        "items": list(_listed(reading, found)),
        "next": last,
    }


@router.get("objections/{int:objection_id}", auth=Bearer(*READERS), response=CaseOut)
def get_objection(request: HttpRequest, corpus: Slug, objection_id: int) -> Any:
    """A case, with its justification, discussion, decision and appeal."""
    actor = actor_of(request)
    objection = objection_in(actor.corpus, objection_id)
    entries = [described_entry(entry) for entry in case_entries(actor.corpus, objection)]
    return {**_described(actor, [objection])[0], "entries": entries}


@router.post("objections/{int:objection_id}/decision", auth=Bearer(Role.ADJUDICATOR), response=ObjectionOut)
def decide(request: HttpRequest, corpus: Slug, objection_id: int, body: DecisionIn) -> Any:
    """Decide an objection, or its appeal."""
    actor = actor_of(request, body)
    decision = body.model_dump(exclude={"seen_entry"})
    return _after(actor, decide_objection(actor, objection_id=objection_id, **decision))


@router.post("objections/{int:objection_id}/appeal", response=ObjectionOut)
def appeal(request: HttpRequest, corpus: Slug, objection_id: int, body: AppealIn) -> Any:
    """Appeal a decision, for a third person to decide. Only a notice’s holder appeals their rejection."""
    actor = actor_of(request, body)
    return _after(actor, appeal_decision(actor, objection_id=objection_id, justification=body.justification))


@router.post("objections/{int:objection_id}/withdrawal", response=ObjectionOut)
def withdraw(request: HttpRequest, corpus: Slug, objection_id: int, body: Write) -> Any:
    """Withdraw your own open objection."""
    actor = actor_of(request, body)
    return _after(actor, withdraw_objection(actor, objection_id=objection_id))


@router.post(
    "objections/{int:objection_id}/comments",
    auth=Bearer(*DISCUSSANTS),
    response={201: ObjectionOut},
)
def comment(request: HttpRequest, corpus: Slug, objection_id: int, body: CommentIn) -> Any:
    """Add to a case’s discussion."""
    actor = actor_of(request, body)
    return Status(201, _after(actor, add_comment(actor, objection_id=objection_id, text=body.text)))


def _these(actor: Actor, ids: list[int]) -> list[dict[str, Any]]:
    cases = objections_of(actor.corpus).filter(id__in=ids).select_related("sentence", "assigned_to")
    return _described(actor, list(cases.order_by("id")))


@router.post("objections/decisions", auth=Bearer(Role.ADJUDICATOR), response=list[ObjectionOut])
def decide_several(request: HttpRequest, corpus: Slug, body: DecisionsIn) -> Any:
    """Decide them alike, with one reason. If one is refused, none is decided."""
    actor = actor_of(request, body)
    decide_objections(actor, objection_ids=body.objections, outcome=body.outcome, reason=body.reason)
    return _these(actor, body.objections)


@router.post("objections/assignments", auth=Bearer(Role.ADJUDICATOR, Role.ADMIN), response=list[ObjectionOut])
def assign(request: HttpRequest, corpus: Slug, body: AssignmentIn) -> Any:
    """Put waiting cases in one adjudicator’s inbox."""
    actor = actor_of(request, body)
    assign_objections(actor, objection_ids=body.objections, to=body.to or "")
    return _these(actor, body.objections)


@router.post("objections/deadline", auth=Bearer(Role.ADMIN), response={201: Written})
def set_deadline(request: HttpRequest, corpus: Slug, body: DeadlineIn) -> Any:
    """Set how many days a decision may take."""
    return created(set_decision_days(actor_of(request, body), days=body.days))


@router.get("reasons", auth=Bearer(Role.ADJUDICATOR), response=list[ReasonOut])
def list_reasons(request: HttpRequest, corpus: Slug) -> Any:
    """The saved reasons."""
    return [ReasonOut(entry=number, text=text) for number, text in saved_reasons(actor_of(request)).items()]


@router.post("reasons", auth=Bearer(Role.ADJUDICATOR), response=list[ReasonOut])
def keep_reason(request: HttpRequest, corpus: Slug, body: ReasonIn) -> Any:
    """Save an entry’s reason for reuse."""
    save_reason(actor_of(request), number=body.entry)
    return list_reasons(request, corpus)


@router.post("reasons/removal", auth=Bearer(Role.ADJUDICATOR), response=list[ReasonOut])
def drop_reason(request: HttpRequest, corpus: Slug, body: ReasonIn) -> Any:
    """Take a reason off that list."""
    forget_reason(actor_of(request), number=body.entry)
    return list_reasons(request, corpus)
