"""An admin's page for members: their roles, their password links, and deciding their own cases."""

from typing import Any

from django.conf import settings
from django.contrib import messages
from django.contrib.auth.models import User
from django.http import HttpRequest, HttpResponse
from django.urls import path
from django.utils.translation import gettext as _

from annotations.actions.accounts import password_path
from annotations.actions.members import invite_member, record_password_link, set_member
from annotations.actions.settings import set_self_decision
from annotations.models import Membership, Role
from annotations.permissions import Actor, why_not_issue_password_link
from annotations.web.attempts import Attempt
from annotations.web.base import READ_WRITE, WRITE, absolute_url, go, page, show


def _invite(request: HttpRequest, actor: Actor, name: str, roles: list[str]) -> User | None:
    person = User.objects.get(username=invite_member(actor, name=name, roles=roles).facts["member"])
    if person.has_usable_password() or why_not_issue_password_link(actor, person):
        message = _("%(name)s has an account already, and is now a member.")
        messages.success(request, message % {"name": person.username})
        return None
    actor.request_key = ""
    record_password_link(actor, name=person.username)
    return person


def _change(request: HttpRequest, actor: Actor) -> User | None:
    """Does what the form asks, and returns the person who needs a password link, if anyone does."""
    name, step = request.POST.get("name", ""), request.POST.get("step")
    if step == "link":
        record_password_link(actor, name=name)
        return User.objects.get(username=name)
    roles = request.POST.getlist("roles")
    if step == "invite":
        return _invite(request, actor, name, roles)
    entry = set_member(actor, name=name, roles=roles, active=step != "deactivate")
    messages.success(request, _("Saved: %(name)s.") % {"name": entry.facts["member"]})
    return None


@page((Role.ADMIN,), READ_WRITE)
def members(request: HttpRequest, actor: Actor) -> HttpResponse:
    context: dict[str, Any] = {"roles": list(Role), "link_days": settings.PASSWORD_RESET_TIMEOUT // 86400}
    with Attempt() as attempt:
        if request.method == "POST":
            person = _change(request, actor)
            if person is None:
                return go(actor, "members")
            context |= {"link": absolute_url(request, password_path(person)), "link_for": person.username}
    if attempt.refusal and request.POST.get("step") == "invite":
        context["invited"] = {"name": request.POST.get("name"), "roles": request.POST.getlist("roles")}
    people = Membership.objects.filter(corpus=actor.corpus).select_related("user")
    context["members"] = people.order_by("-active", "user__username")
    return show(request, actor, "members.html", context, refusal=attempt.refusal)


@page((Role.ADMIN,), WRITE)
def self_decision(request: HttpRequest, actor: Actor) -> HttpResponse:
    entry = set_self_decision(actor, allowed=request.POST.get("step") == "allow")
    messages.success(request, f"{entry.title}.")
    return go(actor, "members")


corpus_routes = [
    path("members/", members, name="members"),
    path("members/self-decision/", self_decision, name="self_decision"),
]
