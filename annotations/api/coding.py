from typing import Any

from django.http import HttpRequest
from django.utils.translation import gettext as _
from ninja import Router, Status
from pydantic import BaseModel, Field

from annotations.actions.coding.labels import code_offered_sentence, take_sentences, undo_label
from annotations.actions.coding.reconciliation import reconcile_sentence, undo_reconciliation
from annotations.api.answers import Answer
from annotations.api.base import Bearer, Slug, Write, Written, actor_of, created
from annotations.models import Action, Role, Sentence
from annotations.models.sentence import unpack_context
from annotations.queries.coding.neighbours import neighbours_of
from annotations.queries.coding.pool import questions_for
from annotations.queries.corpora.sentences import sentence_id_of
from annotations.queries.rounds.training import lessons_in, score_in
from annotations.queries.rounds.work import round_in
from annotations.refusals import Invalid

router = Router(tags=["Coder labels"], auth=Bearer(Role.CODER))


class ToCode(BaseModel):
    record_id: str
    text: str
    context: dict[str, str]
    before: list[str] = Field(description="Its neighbours in its document, where an admin shows them.")
    after: list[str]
    questions: list[str] = Field(
        description="Those to answer. One whose condition rests on another of them is answered only if "
        "your answer to that one calls for it."
    )


class Lesson(BaseModel):
    question: str
    reference: str | None
    reason: str


class Labelled(Written):
    training: list[Lesson] | None = Field(None, description="Only in a training round.")
    score: int | None = Field(None, description="In percent, after a training round’s last answer.")


class LabelIn(Write):
    label: str = Field("", description="Instead of `answers`: answers the policy’s question alone.")
    answers: dict[str, Answer] = Field(
        {},
        description="By question. Several labels are a list; an empty one is none of these.",
    )
    note: str = ""


class OnQuestion(Write):
    question: str | None = None


class ReconciliationIn(OnQuestion):
    label: Answer
    reason: str
    cites: int | None = Field(None, ge=1, le=2**62, description="The entry of an earlier decision.")


@router.post("coding/hand", response=list[ToCode])
def take_hand(request: HttpRequest, corpus: Slug) -> Any:
    """The next sentences for you to code, your rounds' first. They are held for you for a while."""
    actor = actor_of(request)
    ids = take_sentences(actor)
    sentences = Sentence.objects.only("record_id", "text", "context").in_bulk(ids)
    questions = questions_for(actor.corpus, actor.name, ids)
    return [
        {
            "record_id": sentences[pk].record_id,
            "text": sentences[pk].text,
            "context": dict(unpack_context(sentences[pk].context)),
            "questions": [question.name for question in questions[pk]],
            **neighbours_of(actor.corpus, pk)._asdict(),
        }
        for pk in ids
    ]


@router.post("sentences/{path:record_id}/labels", response={201: Labelled}, exclude_unset=True)
def add_label(request: HttpRequest, corpus: Slug, record_id: str, body: LabelIn) -> Any:
    """Give your label. Someone who codes blind labels only the sentences that were handed to them."""
    actor = actor_of(request, body)
    sentence_id = sentence_id_of(actor.corpus, record_id)
    if bool(body.label) == bool(body.answers):
        raise Invalid(_("Give either “label” or “answers”."))
    entry = code_offered_sentence(
        actor, sentence_id=sentence_id, label=body.label, answers=body.answers, note=body.note
    )
    answer: dict[str, Any] = {"entry": entry.number}
    if entry.action == Action.TRAINING_ANSWERED:
        lessons = lessons_in(actor.corpus, actor.name, sentence_id)
        answer["training"] = [
            {
                "question": each.question.name,
                "reference": each.reference and each.reference.name,
                "reason": each.reason,
            }
            for each in lessons
        ]
        score = score_in(actor.corpus, round_in(actor.corpus, entry.facts["round"]), actor.name)
        answer |= {"score": score.percent} if score.is_final else {}
    return Status(201, answer)


@router.post("sentences/{path:record_id}/undo", response={201: Written})
def undo(request: HttpRequest, corpus: Slug, record_id: str, body: Write) -> Any:
    """Take your latest label back."""
    actor = actor_of(request, body)
    return created(undo_label(actor, sentence_id=sentence_id_of(actor.corpus, record_id)))


@router.post(
    "sentences/{path:record_id}/reconciliation", auth=Bearer(Role.ADJUDICATOR), response={201: Written}
)
def reconcile(request: HttpRequest, corpus: Slug, record_id: str, body: ReconciliationIn) -> Any:
    """Set the reference of a coded sentence that has none."""
    actor = actor_of(request, body)
    sentence_id = sentence_id_of(actor.corpus, record_id)
    return created(
        reconcile_sentence(
            actor,
            sentence_id=sentence_id,
            label=body.label,
            reason=body.reason,
            question=body.question,
            cites=body.cites,
        )
    )


@router.post(
    "sentences/{path:record_id}/undo-reconciliation", auth=Bearer(Role.ADJUDICATOR), response={201: Written}
)
def undo_reconciled(request: HttpRequest, corpus: Slug, record_id: str, body: OnQuestion) -> Any:
    """Take your reconciliation back, unless it has been contested or replaced."""
    actor = actor_of(request, body)
    return created(
        undo_reconciliation(
            actor, sentence_id=sentence_id_of(actor.corpus, record_id), question=body.question
        )
    )
