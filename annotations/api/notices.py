from datetime import datetime
from typing import Any

from django.http import HttpRequest
from django.urls import reverse
from ninja import Query, Router, Schema, Status
from pydantic import BaseModel, Field

from annotations.actions.disputes.notices import USUAL_DAYS, issue_notice, revoke_notice
from annotations.addresses import absolute_url
from annotations.api.base import Bearer, Slug, Write, Written, actor_of, created
from annotations.api.paging import PageIn
from annotations.models import Role
from annotations.queries.corpora.sentences import sentence_id_of
from annotations.queries.disputes.notices import notices_of

router = Router(tags=["Objections"], auth=Bearer(Role.ADMIN))


class NoticeIn(Write):
    record_id: str = Field(pattern=r"^[^\x00]+$")
    contact: str = Field(description="Who gets it. It stays out of the trail and exports.")
    days: int = USUAL_DAYS
    question: str | None = None


class Issued(BaseModel):
    id: int
    link: str = Field(description="Pass it on. It is not stored.")


class NoticeOut(Schema):
    id: int
    record_id: str = Field(validation_alias="sentence.record_id")
    contact: str
    expires: datetime
    is_live: bool


class NoticePage(BaseModel):
    items: list[NoticeOut]
    next: int | None


@router.get("notices", response=NoticePage)
def list_notices(request: HttpRequest, corpus: Slug, page: Query[PageIn]) -> Any:
    """Oldest first."""
    notices = notices_of(actor_of(request).corpus).filter(id__gt=page.after).order_by("id")
    found, last = page.cut(notices[: page.to_fetch], lambda notice: notice.pk)
    return {"items": found, "next": last}


@router.post("notices", response={201: Issued})
def add_notice(request: HttpRequest, corpus: Slug, body: NoticeIn) -> Any:
    """Make the link with which a person whom a label affects sees that sentence, objects and appeals."""
    actor, given = actor_of(request, body), body.model_dump(exclude={"seen_entry", "record_id"})
    notice, token = issue_notice(actor, sentence_id=sentence_id_of(actor.corpus, body.record_id), **given)
    link = f"{absolute_url(request, reverse('notice', args=[notice.pk]))}#{token}"
    return Status(201, Issued(id=notice.pk, link=link))


@router.post("notices/{int:notice_id}/revocation", response={201: Written})
def revoke_a_notice(request: HttpRequest, corpus: Slug, notice_id: int, body: Write) -> Any:
    """End its link. Objections that came by it are still decided."""
    return created(revoke_notice(actor_of(request, body), notice_id=notice_id))
