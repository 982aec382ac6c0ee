from datetime import datetime
from typing import Any

from django.http import HttpRequest
from ninja import Router, Schema, Status
from pydantic import Field

from annotations.actions.corpora import webhooks
from annotations.api.base import Bearer, Slug, Write, Written, actor_of, created
from annotations.models import Role
from annotations.queries.corpora.webhooks import webhook_in, webhooks_of

router = Router(tags=["Webhooks"], auth=Bearer(Role.ADMIN, requires=webhooks.require_may_set_webhooks))


class WebhookIn(Write):
    url: str
    reason: str = ""


class WebhookRemovalIn(Write):
    reason: str = ""


class WebhookAdded(Written):
    id: int
    secret: str = Field(description="What the receiver checks signatures with.")


class WebhookOut(Schema):
    id: int = Field(validation_alias="number")
    host: str
    entry: int = Field(description="It has had every message up to this entry.")
    delivered_at: datetime | None
    failed_at: datetime | None
    failure: str = Field(description="The last one: timeout, tls, connection, or such as “HTTP 500”.")
    is_failing: bool
    is_stopped: bool


@router.get("webhooks", response=list[WebhookOut])
def list_webhooks(request: HttpRequest, corpus: Slug) -> Any:
    """How far each has got, without its address and secret. For a superuser."""
    return webhooks_of(actor_of(request).corpus)


@router.post("webhooks", response={201: WebhookAdded})
def add_webhook(request: HttpRequest, corpus: Slug, body: WebhookIn) -> Any:
    """Send changed references, new objections and decisions to an address. For a superuser."""
    entry = webhooks.add_webhook(actor_of(request, body), url=body.url, reason=body.reason)
    secret = webhook_in(entry.corpus, entry.number).secret
    return Status(201, WebhookAdded(id=entry.number, entry=entry.number, secret=secret))


@router.post("webhooks/{int:number}/removal", response={201: Written})
def remove_webhook(request: HttpRequest, corpus: Slug, number: int, body: WebhookRemovalIn) -> Any:
    """Send nothing more to it. For a superuser."""
    return created(webhooks.remove_webhook(actor_of(request, body), number=number, reason=body.reason))


@router.post("webhooks/{int:number}/retry", response=WebhookOut)
def retry_webhook(request: HttpRequest, corpus: Slug, number: int) -> Any:
    """Go on at once from the message that failed. For a superuser."""
    actor = actor_of(request)
    webhooks.retry_webhook(actor, number=number)
    return webhook_in(actor.corpus, number)
