from typing import Any

from django.http import HttpRequest
from ninja import Query, Router
from pydantic import BaseModel, Field

from annotations.actions.disputes.reviews import confirm_sentence, undo_confirmation
from annotations.api.base import Bearer, Slug, Write, Written, actor_of, created
from annotations.api.figures import ReadingIn
from annotations.api.paging import PageIn
from annotations.api.reviews import OutputOut, model_outputs
from annotations.models import Role
from annotations.permissions import READERS
from annotations.queries.corpora.filters import Filters
from annotations.queries.corpora.sentences import SentenceView, see_sentence, sentence_id_of
from annotations.queries.corpora.timeline import label_history
from annotations.queries.reading import Cause, reading_of

router = Router(tags=["Sentences"], auth=Bearer(*READERS))


class ReviewIn(Write):
    question: str | None = Field(None, description="By default, the one that the policy routes on.")


class ConfirmationIn(ReviewIn):
    model: str = Field("", description="Whose label becomes a missing reference; else `model_output`’s.")


class AnswersOut(BaseModel):
    asked: bool = Field(description="False once an earlier question’s reference rules this one out.")
    labels: dict[str, str] = Field(
        description="Each coder’s latest answer: a label, `a | b`, `none of these` or `not asked`."
    )
    reference: str | None
    path: str | None
    prediction: float | str | None = Field(description="The output of the model that scores, if one does.")
    score: float | None = Field(description="Like `sent` and `cell`, null without a target.")
    sent: bool | None
    cell: str | None
    reviewed: bool
    dispute: str | None


class SentenceOut(AnswersOut):
    record_id: str
    text: str
    document: str | None
    split: str | None
    context: dict[str, str]
    attributes: dict[str, str]
    model_output: OutputOut | None = Field(description="Of `model`, the policy’s, or the latest with labels.")


class GivenLabel(BaseModel):
    entry: int
    coder: str
    label: str | None
    rule_version: int


class SentenceAt(SentenceOut):
    label_history: list[GivenLabel] = Field(
        description="Every label that a coder gave it, oldest first. A null label takes one back."
    )
    question: str
    answers: dict[str, AnswersOut] = Field(description="Under every question, by its name.")
    entry: int


class SentencePage(BaseModel):
    entry: int
    question: str
    items: list[SentenceOut]
    next: int | None = Field(
        description="Pass it as `after`, with `as_of` set to `entry`. Null on the last page."
    )
    total: int | None = Field(description="Only with `total=true`.")


def _answers(seen: SentenceView) -> dict[str, Any]:
    standing, state, question = seen.standing, seen.standing.state, seen.reading.question
    return {
        "asked": standing.cause != Cause.NOT_ASKED,
        "labels": {coder: question.name_given(key, version) for coder, key, version in seen.codings},
        "reference": question.name_given(state.reference, state.reference_rule) or None,
        "path": state.shown_path or None,
        "prediction": question.name_now(seen.predicted)
        if isinstance(seen.predicted, str)
        else seen.predicted,
        "score": standing.score,
        "sent": standing.sent,
        "cell": standing.cell or None,
        "reviewed": state.reviewed,
        "dispute": state.dispute or None,
    }


def _described(seen: SentenceView, outputs: dict[int, OutputOut]) -> dict[str, Any]:
    return {
        "record_id": seen.record_id,
        "text": seen.text,
        "document": seen.document or None,
        "split": seen.standing.state.split or None,
        "context": dict(seen.context),
        "attributes": seen.attributes,
        "model_output": outputs.get(seen.id),
        **_answers(seen),
    }


@router.get("sentences", response=SentencePage)
def list_sentences(
    request: HttpRequest,
    corpus: Slug,
    filters: Query[Filters],
    reading: Query[ReadingIn],
    page: Query[PageIn],
    total: bool = False,
) -> Any:
    """Sentences in import order, with the filters of the sentence list."""
    read = reading.of(actor_of(request).corpus)
    selection = filters.select(read)
    found, last = page.cut(selection.following(page.after, page.to_fetch), lambda seen: seen.id)
    outputs = model_outputs(read, found)
    return {
        "entry": read.entry,
        "question": read.question.name,
        "items": [_described(seen, outputs) for seen in found],
        "next": last,
        "total": len(selection) if total else None,
    }


@router.post("sentences/{path:record_id}/reviews", auth=Bearer(Role.REVIEWER), response={201: Written})
def confirm(request: HttpRequest, corpus: Slug, record_id: str, body: ConfirmationIn) -> Any:
    """Confirm a sentence in review. Where it has no reference, a model’s label becomes that."""
    actor = actor_of(request, body)
    return created(
        confirm_sentence(
            actor,
            sentence_id=sentence_id_of(actor.corpus, record_id),
            question=body.question,
            model=body.model,
        )
    )


@router.post("sentences/{path:record_id}/undo-review", auth=Bearer(Role.REVIEWER), response={201: Written})
def undo_review(request: HttpRequest, corpus: Slug, record_id: str, body: ReviewIn) -> Any:
    """Take your confirmation back."""
    actor = actor_of(request, body)
    return created(
        undo_confirmation(actor, sentence_id=sentence_id_of(actor.corpus, record_id), question=body.question)
    )


@router.get("sentences/{path:record_id}", response=SentenceAt)
def get_sentence(
    request: HttpRequest, corpus: Slug, record_id: str, as_of: str = "", question: str = ""
) -> Any:
    """One sentence. Its `entry` is what a write takes as `seen_entry`."""
    reading = reading_of(actor_of(request).corpus, as_of, question)
    seen = see_sentence(reading, record_id=record_id)
    history = [
        GivenLabel(
            entry=entry, coder=coder, label=reading.question.name_of(key) or None, rule_version=version
        )
        for entry, coder, key, version in label_history(seen)
    ]
    return {
        **_described(seen, model_outputs(reading, [seen])),
        "label_history": history,
        "question": reading.question.name,
        "answers": {each.reading.question.name: _answers(each) for each in seen.under_every_question},
        "entry": reading.entry,
    }
