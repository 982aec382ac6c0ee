from typing import Any

from django.http import HttpRequest
from ninja import Router, Status
from pydantic import Field

from annotations.actions.spot_checks.drawing import close_spot_check, draw_spot_check
from annotations.api.base import Bearer, Slug, Write, Written, actor_of, created
from annotations.models import Role
from annotations.permissions import READERS
from annotations.queries.spot_checks.estimates import shown_result, spot_results
from annotations.queries.spot_checks.exports import design_json, estimate_json
from annotations.queries.spot_checks.frames import Design
from annotations.refusals import Invalid
from annotations.stats.sampling import Allocation

router = Router(tags=["Spot checks"], auth=Bearer(*READERS))


class DrawIn(Write):
    size: int
    seed: int
    from_all: bool = Field(False, description="Else from the sentences that were not sent.")
    question: str = Field("", description="With `from_all`.")
    split: str = Design.split
    stratified_by: str = Field("", description="`score`, `batch` or `attribute:NAME`.")
    allocation: Allocation = Allocation.PROPORTIONAL
    coders: int | None = Field(None, description="For each sentence; by default, as the corpus has it.")
    reason: str = ""


class Drawn(Written):
    number: int


class ClosingSpotIn(Write):
    reason: str = Field("", description="Needed while sentences are unsettled.")


@router.get("spot-checks", response=list[dict[str, Any]])
def list_spot_checks(request: HttpRequest, corpus: Slug) -> Any:
    """How each was drawn, and how far its coding has come."""
    return [design_json(result) for result in spot_results(actor_of(request).corpus)]


@router.post("spot-checks", auth=Bearer(Role.ADMIN), response={201: Drawn})
def draw_a_spot_check(request: HttpRequest, corpus: Slug, body: DrawIn) -> Any:
    """Draw a sample, which coders then code blind on the pages."""
    actor = actor_of(request, body)
    if body.question and not body.from_all:
        raise Invalid("“question” goes with “from_all”. What was not sent depends on the policy’s question.")
    given = body.model_dump(exclude={"seen_entry", "reason"}, exclude_none=True, mode="json")
    design = Design(**{"coders": actor.corpus.coders_per_sentence, **given})
    entry = draw_spot_check(actor, design=design, reason=body.reason)
    return Status(201, Drawn(entry=entry.number, number=entry.facts["spot_check"]))


@router.get("spot-checks/{int:number}", response=dict[str, Any])
def get_spot_check(request: HttpRequest, corpus: Slug, number: int) -> Any:
    """With its estimates: the misses, or for a sample of all sentences the prevalences and accuracies."""
    return estimate_json(shown_result(actor_of(request).corpus, number))


@router.post("spot-checks/{int:number}/closing", auth=Bearer(Role.ADMIN), response={201: Written})
def close_a_spot_check(request: HttpRequest, corpus: Slug, number: int, body: ClosingSpotIn) -> Any:
    """End its coding."""
    return created(close_spot_check(actor_of(request, body), number=number, reason=body.reason))
