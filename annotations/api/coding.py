from typing import Any

from django.http import HttpRequest
from ninja import Router
from pydantic import BaseModel

from annotations.actions.coding.labels import code_offered_sentence, take_sentences, undo_label
from annotations.actions.coding.reconciliation import reconcile_sentence, undo_reconciliation
from annotations.api.base import Bearer, Slug, Write, Written, actor_of, created
from annotations.models import Role, Sentence
from annotations.queries.corpora.sentences import sentence_id_of

router = Router(tags=["Coder labels"], auth=Bearer(Role.CODER))


class ToCode(BaseModel):
    record_id: str
    text: str


class LabelIn(Write):
    label: str
    note: str = ""


class ReconciliationIn(Write):
    label: str
    reason: str


@router.post("coding/hand", response=list[ToCode])
def take_hand(request: HttpRequest, corpus: Slug) -> Any:
    """The next sentences for you to code. They are held for you for a while."""
    ids = take_sentences(actor_of(request))
    sentences = Sentence.objects.only("record_id", "text").in_bulk(ids)
    return [ToCode(record_id=sentences[pk].record_id, text=sentences[pk].text) for pk in ids]


@router.post("sentences/{path:record_id}/labels", response={201: Written})
def add_label(request: HttpRequest, corpus: Slug, record_id: str, body: LabelIn) -> Any:
    """Give your label. Someone who codes blind labels only the sentences that were handed to them."""
    actor = actor_of(request, body)
    sentence_id = sentence_id_of(actor.corpus, record_id)
    return created(code_offered_sentence(actor, sentence_id=sentence_id, label=body.label, note=body.note))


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
    return created(reconcile_sentence(actor, sentence_id=sentence_id, label=body.label, reason=body.reason))


@router.post(
    "sentences/{path:record_id}/undo-reconciliation", auth=Bearer(Role.ADJUDICATOR), response={201: Written}
)
def undo_reconciled(request: HttpRequest, corpus: Slug, record_id: str, body: Write) -> Any:
    """Take your reconciliation back, unless it has been contested or replaced."""
    actor = actor_of(request, body)
    return created(undo_reconciliation(actor, sentence_id=sentence_id_of(actor.corpus, record_id)))
