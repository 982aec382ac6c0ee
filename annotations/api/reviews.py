from typing import Any

from django.http import HttpRequest
from ninja import Query, Router
from pydantic import BaseModel, Field

from annotations.actions.disputes.reviews import MOST_AT_ONCE, confirm_sentences, undo_confirmations
from annotations.api.base import Bearer, Slug, Write, Written, actor_of, created
from annotations.models import Role
from annotations.permissions import READERS
from annotations.queries.classifiers.outputs import label_to_confirm, outputs_of, under_review
from annotations.queries.corpora.sentences import SentenceView, sentence_id_of
from annotations.queries.disputes.chosen_queue import ReviewQueue
from annotations.queries.disputes.review_order import Order
from annotations.queries.reading import Reading, reading_of

router = Router(tags=["Sentences"], auth=Bearer(*READERS))


class OutputOut(BaseModel):
    model: str
    label: str | None = Field(description="Or a group.")
    score: float | None = Field(description="For the target.")
    confidence: float | None = Field(description="In its own label.")
    rationale: str | None
    becomes_reference: bool = Field(description="If a reviewer confirms the sentence.")


class WaitingOut(BaseModel):
    record_id: str
    text: str
    model_output: OutputOut | None


class QueueIn(BaseModel):
    question: str = ""
    model: str = Field("", description="Its labels that need checking, in place of what the policy sends.")
    order: Order = Order.AGE
    limit: int = Field(MOST_AT_ONCE, ge=1, le=5000)


class QueueOut(BaseModel):
    entry: int
    total: int
    items: list[WaitingOut]


class ReviewsIn(Write):
    record_ids: list[str] = Field(min_length=1, max_length=MOST_AT_ONCE)
    question: str | None = None
    model: str = Field(
        "", description="Whose label becomes a missing reference; by default `model_output`’s."
    )


class UndoIn(Write):
    entry: int = Field(ge=1, lt=2**31)


def model_outputs(reading: Reading, listed: list[SentenceView]) -> dict[int, OutputOut]:
    """By sentence, what the model under review said."""
    shown = under_review(reading)
    outputs = outputs_of(shown, [seen.id for seen in listed])
    return {
        seen.id: OutputOut(
            model=output.model.full_name,
            label=output.name or None,
            score=output.score,
            confidence=output.confidence,
            rationale=output.rationale or None,
            becomes_reference=bool(label_to_confirm(shown, seen.standing.state, output)),
        )
        for seen in listed
        if (output := outputs.get(seen.id))
    }


@router.get("review-queue", response=QueueOut)
def review_queue(request: HttpRequest, corpus: Slug, chosen: Query[QueueIn]) -> Any:
    """The first sentences that wait for review. It holds none of them for you."""
    reading = reading_of(actor_of(request).corpus, question=chosen.question)
    queue = ReviewQueue(reading, chosen.model, chosen.order)
    listed = queue.waiting[: chosen.limit]
    outputs = model_outputs(queue.reading, listed)
    items = [
        WaitingOut(record_id=seen.record_id, text=seen.text, model_output=outputs.get(seen.id))
        for seen in listed
    ]
    return QueueOut(entry=reading.entry, total=len(queue.waiting), items=items)


@router.post("reviews", auth=Bearer(Role.REVIEWER), response={201: Written})
def confirm_together(request: HttpRequest, corpus: Slug, body: ReviewsIn) -> Any:
    """Confirm several sentences, all or none. Each gets an entry, and the answer names the first."""
    actor = actor_of(request, body)
    ids = [sentence_id_of(actor.corpus, record_id) for record_id in body.record_ids]
    return created(confirm_sentences(actor, sentence_ids=ids, question=body.question, model=body.model))


@router.post("reviews/undo", auth=Bearer(Role.REVIEWER), response={201: Written})
def undo_together(request: HttpRequest, corpus: Slug, body: UndoIn) -> Any:
    """Take back the confirmations that you made together with that entry."""
    return created(undo_confirmations(actor_of(request, body), number=body.entry))
