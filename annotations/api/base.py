"""Who is calling, and what every write takes and answers."""

from collections.abc import Callable
from typing import Any

from django.contrib.auth.models import User
from django.utils.translation import gettext as _
from ninja import Path, Status
from ninja.errors import AuthenticationError
from ninja.security import HttpBearer
from pydantic import BaseModel, ConfigDict, Field

from annotations.actions.accounts.tokens import token_digest
from annotations.models import Corpus, Entry, Token
from annotations.models.per_request import live_tokens
from annotations.permissions import SIGNED_IN, Actor, actor_in
from annotations.refusals import NotAllowed

Slug = Path[str]  # the corpus, which the mount of each router names


class Bearer(HttpBearer):
    """Takes a personal token, and holds it to its limits. Every route has one.

    Given roles, it also settles the corpus, so 403 and 404 come before 422. A token for one corpus is
    refused where the address names none, unless the route `heeds_limit` itself. `requires` is a further
    check of the caller. A subclass would be a second scheme, for which the reference asks for a second token.
    """

    def __init__(
        self, *roles: str, heeds_limit: bool = False, requires: Callable[[Any], None] | None = None
    ) -> None:
        super().__init__()
        self.access, self.heeds_limit, self.requires = roles or SIGNED_IN, heeds_limit, requires

    def authenticate(self, request: Any, token: str) -> User | Actor | None:
        for found in live_tokens(token_digest(token)):
            slug = request.resolver_match.kwargs.get("corpus")
            self._hold_to_limits(found, request.method, slug)
            request.token = found
            caller = found.user
            if self.access != SIGNED_IN:
                caller = actor_in(slug, found.user)
                caller.require(*self.access)
            if self.requires:
                self.requires(caller)
            return caller
        return None

    def _hold_to_limits(self, token: Token, method: str, slug: str | None) -> None:
        if token.has_expired:
            raise AuthenticationError(message=_("This token has expired. Create a new one."))
        only = None if self.heeds_limit else token.corpus_id
        if only and not Corpus.objects.filter(pk=only, slug=slug).exists():
            raise NotAllowed(_("This token is limited to one corpus, and opens nothing outside it."))
        if token.read_only and method != "GET":
            raise NotAllowed(_("This token can only read."))


class Sent(BaseModel):
    """A request's body."""

    # A misspelt field would otherwise be dropped in silence. Ids and labels are often numbers in a frame.
    model_config = ConfigDict(extra="forbid", coerce_numbers_to_str=True)


class Write(Sent):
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
