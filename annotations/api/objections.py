from datetime import datetime
from typing import Any, Literal

from django.http import HttpRequest
from ninja import Query, Router, Status
from pydantic import BaseModel, Field

from annotations.actions.disputes.objections import (
    add_comment,
    appeal_decision,
    decide_objection,
    file_objection,
    withdraw_objection,
)
from annotations.api.base import Bearer, Slug, Write, actor_of
from annotations.api.sentences import PageIn
from annotations.api.trail import EntryOut, described_entry
from annotations.models import Entry, Objection, Role
from annotations.permissions import DISCUSSANTS, READERS, Actor
from annotations.queries.corpora.sentences import sentence_id_of
from annotations.queries.disputes.cases import case_entries, case_rows, objection_in, objections_of
from annotations.queries.reading import question_in

router = Router(tags=["Objections"], auth=Bearer(Role.REVIEWER))


class ObjectionIn(Write):
    question: str | None = Field(None, description="Its name. By default the one that the policy routes on.")
    label: str = Field(description="For a question that takes several: `a | b`, or `none of these`.")
    justification: str


class DecisionIn(Write):
    outcome: Literal["upheld", "rejected"] = Field(
        description="It refers to the proposed label, on appeal too."
    )
    reason: str
    rule_gap: bool = False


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
    entry: int = Field(description="The trail entry that this answer describes, or that a write made.")


class CaseOut(ObjectionOut):
    entries: list[EntryOut]


class ObjectionPage(BaseModel):
    items: list[ObjectionOut]
    next: int | None


def _described(actor: Actor, cases: list[Objection]) -> list[dict[str, Any]]:
    return [
        {
            **{
                name: getattr(case, name)
                for name in ("id", "status", "overtaken", "rule_version", "filed_at")
            },
            "record_id": case.sentence.record_id,
            "question": question.name,
            "asked": asked,
            "label": question.name_now(case.label),
            "entry": actor.corpus.head,
        }
        for case, question, asked in case_rows(actor.corpus, cases)
    ]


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
    status: Objection.Status | None = None,
    question: str | None = None,
) -> Any:
    """Oldest first."""
    actor = actor_of(request)
    cases = objections_of(actor.corpus).filter(id__gt=page.after).select_related("sentence").order_by("id")
    if question:
        cases = cases.filter(question=question_in(actor.corpus.rule.codebook, question).key)
    found = list((cases.filter(status=status) if status else cases)[: page.limit + 1])
    return {
        "items": _described(actor, found[: page.limit]),
        "next": found[-2].pk if len(found) > page.limit else None,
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
