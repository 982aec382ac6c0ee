"""An admin's page for members, their roles and their password links."""

from typing import Any

from django.conf import settings
from django.contrib import messages
from django.contrib.auth.models import User
from django.http import HttpRequest, HttpResponse
from django.urls import path
from django.utils.translation import gettext as _

from annotations.actions.accounts import password_path
from annotations.actions.members import record_password_link, set_member
from annotations.models import Membership, Role
from annotations.permissions import Actor, why_not_issue_password_link
from annotations.web.attempts import Attempt
from annotations.web.base import READ_WRITE, absolute_url, go, page, show


def _change(request: HttpRequest, actor: Actor) -> User | None:
    """Does what the form asks, and returns the person who needs a password link, if anyone does."""
    name, step = request.POST.get("name", ""), request.POST.get("step")
    if step == "link":
        record_password_link(actor, name=name)
        return User.objects.get(username=name)
    entry = set_member(actor, name=name, roles=request.POST.getlist("roles"), active=step != "deactivate")
    person = User.objects.get(username=entry.facts["member"])
    if (
        step == "invite"
        and not person.has_usable_password()
        and not why_not_issue_password_link(actor, person)
    ):
        actor.request_key = ""
        record_password_link(actor, name=person.username)
        return person
    messages.success(request, _("Saved: %(name)s.") % {"name": person.username})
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
    people = Membership.objects.filter(corpus=actor.corpus).select_related("user")
    context["members"] = people.order_by("-active", "user__username")
    return show(request, actor, "members.html", context, refusal=attempt.refusal)


corpus_routes = [path("members/", members, name="members")]
