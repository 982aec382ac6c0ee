from typing import Any

from django.http import HttpRequest
from ninja import Query, Router, Status
from pydantic import BaseModel, Field

from annotations.actions.coding.majority import settle_majority, undo_majority
from annotations.api.base import Bearer, Slug, Write, Written, actor_of
from annotations.models import Role, Sentence
from annotations.models.database import any_of
from annotations.queries.coding.majority import Settlement
from annotations.queries.corpora.filters import Filters
from annotations.queries.reading import reading_of

router = Router(tags=["Coder labels"], auth=Bearer(Role.ADJUDICATOR))


class Chosen(BaseModel):
    question: str | None = Field(None, description="By default, the one that the policy routes on.")
    record: list[str] | None = Field(None, description="Only these record ids.")


class PreviewOut(BaseModel):
    references: dict[str, str] = Field(description="What each sentence would get, by record id.")
    ties: int = Field(description="They have no majority, and stay in the queue.")
    for_someone_else: int = Field(description="You contested their label.")
    digest: str


class SettlementIn(Write):
    reason: str
    previewed: str | None = Field(
        None, description="A preview’s `digest`: settle exactly that, or answer 409."
    )


class UndoMajorityIn(Write):
    entry: int = Field(description="The entry that settled them.")


class Settled(Written):
    sentences: int


@router.get("majority", response=PreviewOut)
def get_majority(request: HttpRequest, corpus: Slug, chosen: Query[Chosen], filters: Query[Filters]) -> Any:
    """What settling by majority would do."""
    actor = actor_of(request)
    reading = reading_of(actor.corpus, question=chosen.question)
    preview = Settlement(actor, reading, filters, chosen.record)
    keys = {row[0]: row[1] for row in preview.rows}
    named = Sentence.objects.filter(id__in=any_of(keys)).order_by("id").values_list("id", "record_id")
    return PreviewOut(
        references={record_id: reading.question.name_now(keys[pk]) for pk, record_id in named},
        ties=preview.ties,
        for_someone_else=preview.for_someone_else,
        digest=preview.digest,
    )


@router.post("majority", response={201: Settled})
def settle(
    request: HttpRequest, corpus: Slug, chosen: Query[Chosen], filters: Query[Filters], body: SettlementIn
) -> Any:
    """Settle by majority, with the same parameters as the preview."""
    entry = settle_majority(
        actor_of(request, body),
        question=chosen.question,
        records=chosen.record,
        filters=filters,
        reason=body.reason,
        previewed=body.previewed,
    )
    return Status(201, Settled(entry=entry.number, sentences=entry.facts["sentences"]))


@router.post("undo-majority", response={201: Settled})
def undo_settled(request: HttpRequest, corpus: Slug, body: UndoMajorityIn) -> Any:
    """Take back those of its references that nobody has contested or replaced."""
    entry = undo_majority(actor_of(request, body), number=body.entry)
    return Status(201, Settled(entry=entry.number, sentences=entry.facts["sentences"]))
