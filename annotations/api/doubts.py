from datetime import datetime
from typing import Any

from django.http import HttpRequest
from django.utils.translation import gettext as _
from ninja import Query, Router, Status
from pydantic import BaseModel, Field

from annotations.actions.doubts.jobs import last_job, start_once
from annotations.actions.importing.job_kinds import RANKING, TEXT_MODEL
from annotations.api.base import Bearer, Slug, actor_of
from annotations.api.paging import PageIn
from annotations.models import Job, Role
from annotations.permissions import DISCUSSANTS, READERS
from annotations.queries.doubts.standing_doubts import StandingDoubts, ranking_of
from annotations.queries.reading import reading_of
from annotations.refusals import Conflict

router = Router(tags=["Worth a second look"], auth=Bearer(*READERS))


class DoubtOut(BaseModel):
    rank: int
    record_id: str
    reference: str
    suggested: str | None = Field(description="Null when no source speaks for another answer.")
    reasons: list[str]


class DoubtPage(BaseModel):
    items: list[DoubtOut]
    next: int | None


class RunOut(BaseModel):
    status: str = Field(description="running, done, failed or interrupted")
    message: str
    done: int
    total: int


class RankingOut(BaseModel):
    as_of: int | None = Field(
        description="The entry at which the references were ranked. Null if they are not."
    )
    time: datetime | None
    ranking: RunOut | None = Field(description="The latest job that ranks them.")
    text_model: RunOut | None = Field(description="The latest job that stores the built-in model.")


def _state(request: HttpRequest, question: str | None) -> RankingOut:
    reading = reading_of(actor_of(request).corpus, question=question)
    ranking = ranking_of(reading)

    def run(job: Job | None) -> RunOut | None:
        return (
            RunOut(status=job.outlook, message=job.message, done=job.done, total=job.total) if job else None
        )

    return RankingOut(
        as_of=ranking.as_of if ranking else None,
        time=ranking.time if ranking else None,
        ranking=run(last_job(reading, RANKING)),
        text_model=run(last_job(reading, TEXT_MODEL)),
    )


@router.get("second-look", response=DoubtPage)
def list_doubts(
    request: HttpRequest,
    corpus: Slug,
    page: Query[PageIn],
    question: str | None = None,
    with_reviewed: bool = False,
) -> Any:
    """Most doubtful first, after rank `after`. Answers 409 until the references are ranked."""
    reading = reading_of(actor_of(request).corpus, question=question)
    doubts = StandingDoubts(reading, with_reviewed=with_reviewed)
    if doubts.ranking is None:
        message = _("The references have not been ranked under the present rule and imports.")
        raise Conflict(f"{message} {_('POST second-look/rank starts a ranking.')}")
    found, last = page.cut(doubts.following(page.after, page.to_fetch), lambda doubt: doubt.rank)
    return {
        "items": [{"rank": each.rank, **each.verdict.described(reading.question)} for each in found],
        "next": last,
    }


@router.get("second-look/status", response=RankingOut)
def get_ranking(request: HttpRequest, corpus: Slug, question: str | None = None) -> Any:
    """When the references were ranked, and how far the jobs are."""
    return _state(request, question)


@router.post("second-look/rank", response={202: RankingOut}, auth=Bearer(*DISCUSSANTS))
def start_ranking(request: HttpRequest, corpus: Slug, question: str | None = None) -> Any:
    """Rank the references afresh, in the background."""
    start_once(actor_of(request), RANKING, question)
    return Status(202, _state(request, question))


@router.post("second-look/text-model", response={202: RankingOut}, auth=Bearer(Role.ADMIN))
def add_text_model(request: HttpRequest, corpus: Slug, question: str | None = None) -> Any:
    """Store the built-in text model's output as the model `built-in`, in the background."""
    start_once(actor_of(request), TEXT_MODEL, question)
    return Status(202, _state(request, question))
