"""Who is calling, and what every write takes and answers."""

from typing import Any

from django.contrib.auth.models import User
from django.http import HttpRequest
from ninja import Path, Status
from ninja.security import HttpBearer
from pydantic import BaseModel, ConfigDict, Field

from annotations.actions.accounts.tokens import token_digest
from annotations.models import Entry
from annotations.permissions import SIGNED_IN, Actor, actor_in

Slug = Path[str]  # the corpus, which the mount of each router names


class Bearer(HttpBearer):
    """Takes a personal token. Given roles, it also settles the corpus, so 403 and 404 come before 422."""

    def __init__(self, *roles: str) -> None:
        super().__init__()
        self.access = roles or SIGNED_IN

    def authenticate(self, request: HttpRequest, token: str) -> User | Actor | None:
        holders = User.objects.filter(
            tokens__digest=token_digest(token), tokens__revoked=False, is_active=True
        )
        for user in holders:
            if self.access == SIGNED_IN:
                return user
            assert request.resolver_match
            actor = actor_in(request.resolver_match.kwargs["corpus"], user)
            actor.require(*self.access)
            return actor
        return None


class Write(BaseModel):
    # A misspelt field would otherwise be dropped in silence.
    model_config = ConfigDict(extra="forbid")

    seen_entry: int | None = Field(
        None, ge=0, lt=2**31, description="Refuse with 409 if things changed after it."
    )


class Written(BaseModel):
    entry: int = Field(description="The number of the trail entry that records this.")


def actor_of(request: Any, write: Write | None = None) -> Actor:
    actor: Actor = request.auth
    if write:
        actor.seen_entry = write.seen_entry
        actor.request_key = request.headers.get("Idempotency-Key", "")
    return actor


def created(entry: Entry) -> Any:
    return Status(201, Written(entry=entry.number))
