from typing import Any

from django.contrib.auth.models import User
from django.db import transaction
from django.http import HttpRequest
from django.utils.translation import gettext as _
from ninja import Router, Status
from pydantic import BaseModel, Field

from annotations.actions.accounts.links import issue_password_link, password_path
from annotations.actions.accounts.members import add_member, invite_member, set_member
from annotations.addresses import absolute_url
from annotations.api.base import Bearer, Slug, Write, Written, actor_of, created
from annotations.models import Role
from annotations.refusals import NotAllowed

router = Router(tags=["Members"], auth=Bearer(Role.ADMIN))


class MemberOut(BaseModel):
    name: str
    roles: list[Role]
    active: bool


class NewcomerIn(Write):
    name: str = Field(max_length=150, pattern=r"^[^\x00]+$")
    roles: list[Role]
    same_person: bool = Field(False, description="The imported coder of this name is this person.")


class MemberIn(Write):
    roles: list[Role]
    active: bool = True


class Invited(Written):
    link: str = Field(description="Pass it on. It sets their password, once.")


@router.get("members", response=list[MemberOut])
def list_members(request: HttpRequest, corpus: Slug) -> Any:
    """Also the deactivated."""
    members = actor_of(request).corpus.memberships.select_related("user").order_by("user__username")
    return [MemberOut(name=each.user.username, roles=each.roles, active=each.active) for each in members]


@router.post("members", response={201: Written})
def add_a_member(request: HttpRequest, corpus: Slug, body: NewcomerIn) -> Any:
    """Add or reactivate an account that exists."""
    return created(
        add_member(actor_of(request, body), **body.model_dump(exclude={"seen_entry"}, mode="json"))
    )


@router.post("members/{name}", response={201: Written})
def change_member(request: HttpRequest, corpus: Slug, name: str, body: MemberIn) -> Any:
    """Set a member’s roles, or deactivate them."""
    changes = body.model_dump(exclude={"seen_entry"}, mode="json")
    return created(set_member(actor_of(request, body), name=name, **changes))


@router.post("invitations", response={201: Invited})
def invite(request: Any, corpus: Slug, body: NewcomerIn) -> Any:
    """Make an account for a new person. Not for a limited token, since the account would outreach it."""
    if request.token.corpus_id or request.token.expires:
        raise NotAllowed(_("A token that is limited to one corpus, or expires, cannot make accounts."))
    actor = actor_of(request, body)
    with transaction.atomic():
        name = invite_member(actor, **body.model_dump(exclude={"seen_entry"}, mode="json")).facts["member"]
        # The link is a second write, which follows on from the first.
        actor.seen_entry, actor.request_key = None, actor.request_key and f"{actor.request_key} link"
        entry = issue_password_link(actor, name=name)
    link = absolute_url(request, password_path(User.objects.get(username=name), entry))
    return Status(201, Invited(entry=entry.number, link=link))
