import secrets
from dataclasses import asdict
from datetime import date
from hashlib import sha256
from typing import Any
from urllib.parse import unquote_plus

from django.http import HttpRequest
from ninja import Query, Router, Status
from pydantic import BaseModel, Field

from annotations.actions.rounds.rounds import add_round, close_round, hand_over_work
from annotations.api.base import Bearer, Slug, Write, Written, actor_of, created
from annotations.models import Corpus, Role, Round
from annotations.permissions import READERS
from annotations.queries.corpora.filters import Filters
from annotations.queries.corpora.progress import Stages, stages_of
from annotations.queries.reading import reading_of
from annotations.queries.rounds.plans import Plan
from annotations.queries.rounds.work import Progress, progress_in, round_in, rounds_of

router = Router(tags=["Rounds"], auth=Bearer(Role.ADMIN))


class RoundIn(Write):
    name: str
    coders: tuple[str, ...]
    size: int | None = Field(None, description="Of a random sample. By default, every free sentence.")
    overlap: float = Field(0.0, description="The share that is coded more than once.")
    seed: int | None = Field(None, description="By default, random.")
    due: date | None = None
    gold: int = Field(0, description="Referenced sentences to mix in.")
    training: bool = False
    pass_mark: int | None = Field(None, description="Of a training round, in percent.")
    gate: int | None = Field(None, description="The number of a training round to pass first.")


class RoundOut(BaseModel):
    number: int
    name: str
    entry: int
    frame: int = Field(description="The sentences from which it was drawn.")
    size: int
    overlapping: int
    gold: int
    seed: int
    due: date | None
    is_training: bool
    pass_mark: int | None
    gate: int | None
    closed: bool
    coders: dict[str, Progress]


class HandOverIn(Write):
    giver: str
    taker: str


def _described(corpus: Corpus, round_: Round) -> dict[str, Any]:
    stored = {name: getattr(round_, name) for name in RoundOut.model_fields}
    return stored | {"coders": progress_in(corpus, round_)}


@router.get("progress", auth=Bearer(*READERS), response=Stages)
def get_progress(request: HttpRequest, corpus: Slug) -> Any:
    """How far coding, reconciliation, review and decisions have come, as on the overview."""
    return asdict(stages_of(reading_of(actor_of(request).corpus)))


@router.get("rounds", response=list[RoundOut])
def list_rounds(request: HttpRequest, corpus: Slug) -> Any:
    """With each coder’s progress."""
    held = actor_of(request).corpus
    return [_described(held, each) for each in rounds_of(held)]


@router.post("rounds", response={201: RoundOut})
def add_a_round(request: HttpRequest, corpus: Slug, filters: Query[Filters], body: RoundIn) -> Any:
    """Deal sentences to coders. The sentence list’s filters, as parameters, narrow what is drawn from."""
    actor, given = actor_of(request, body), body.model_dump(exclude={"seen_entry"})
    if body.seed is None:  # from the key, so that a repeated request is the same request
        source = f"{actor.corpus.uid} {body.name} {actor.request_key or secrets.token_hex()}"
        given["seed"] = int.from_bytes(sha256(source.encode()).digest()) % 1_000_000
    if request.GET:
        given["among"] = tuple(pk for ids in filters.select(reading_of(actor.corpus)).ids() for pk in ids)
    entry = add_round(actor, plan=Plan(**given), listed_as=unquote_plus(request.GET.urlencode()))
    return Status(201, _described(actor.corpus, round_in(actor.corpus, entry.facts["round"])))


@router.post("rounds/{int:number}/hand-over", response={201: Written})
def hand_work_over(request: HttpRequest, corpus: Slug, number: int, body: HandOverIn) -> Any:
    """Give one coder’s unfinished sentences to another."""
    return created(hand_over_work(actor_of(request, body), number=number, giver=body.giver, taker=body.taker))


@router.post("rounds/{int:number}/closing", response={201: Written})
def close_a_round(request: HttpRequest, corpus: Slug, number: int, body: Write) -> Any:
    """Its labels stay, and its unfinished sentences are free again."""
    return created(close_round(actor_of(request, body), number=number))
