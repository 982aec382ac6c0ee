"""An admin's page for members: their roles, their links, and deciding their own cases."""

from typing import Any

from django import forms
from django.conf import settings
from django.contrib import messages
from django.contrib.auth.models import User
from django.db.models import Exists, OuterRef
from django.http import HttpRequest, HttpResponse
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from annotations.actions.accounts.links import (
    issue_joining_link,
    issue_password_link,
    joining_path,
    password_path,
)
from annotations.actions.accounts.members import (
    Namesake,
    account_to_add,
    add_member,
    invite_member,
    set_member,
)
from annotations.actions.corpora.settings import set_self_decision
from annotations.addresses import absolute_url
from annotations.models import Membership, PasswordLink, Role
from annotations.permissions import Actor, outsider_with_password
from annotations.queries.accounts.accounts import origin_of
from annotations.refusals import Invalid, NotFound
from annotations.web.attempts import Attempt
from annotations.web.base import READ_WRITE, WRITE, go, page, show

Shown = dict[str, Any]  # what the page shows after a step; empty when there is only a message


class NewcomerForm(forms.Form):
    name = forms.CharField(
        label=gettext_lazy("User name"), max_length=150, widget=forms.TextInput({"autocomplete": "off"})
    )
    roles = forms.MultipleChoiceField(choices=Role.choices)
    same_person = forms.BooleanField(required=False)


class MemberForm(forms.Form):
    name = forms.CharField(max_length=150)
    roles = forms.MultipleChoiceField(choices=Role.choices, required=False)


def _password_link(request: HttpRequest, actor: Actor, name: str) -> Shown:
    entry = issue_password_link(actor, name=name)
    person = User.objects.get(username=entry.facts["member"])
    return {"link": absolute_url(request, password_path(person, entry)), "link_for": person.username}


def _invite(request: HttpRequest, actor: Actor, chosen: dict[str, Any]) -> Shown:
    name = invite_member(actor, **chosen).facts["member"]
    # The link is a second write, which follows on from the first.
    actor.seen_entry, actor.request_key = None, actor.request_key and f"{actor.request_key} link"
    return _password_link(request, actor, name)


def _find(request: HttpRequest, actor: Actor, chosen: dict[str, Any]) -> Shown:
    person = account_to_add(actor, **chosen)
    return {
        "found": origin_of(person),
        "outsider": outsider_with_password(person, actor.corpus),
        "chosen_roles": [Role(role) for role in chosen["roles"]],
    }


def _add(request: HttpRequest, actor: Actor, chosen: dict[str, Any]) -> Shown:
    name = add_member(actor, **chosen).facts["member"]
    messages.success(request, _("%(name)s is now a member.") % {"name": name})
    return {}


def _offer(request: HttpRequest, actor: Actor, chosen: dict[str, Any]) -> Shown:
    entry = issue_joining_link(actor, **chosen)
    return {
        "link": absolute_url(request, joining_path(entry)),
        "link_for": entry.facts["member"],
        "joins": True,
    }


NEWCOMER_STEPS = {"invite": _invite, "find": _find, "add": _add, "offer": _offer}


def _bring_in(request: HttpRequest, actor: Actor, step: str) -> Shown:
    form = NewcomerForm(request.POST)
    if form.is_valid():
        try:
            shown = NEWCOMER_STEPS[step](request, actor, form.cleaned_data)
            return shown | {"form": form} if step == "find" else shown
        except Invalid as refusal:
            form.add_error("same_person" if isinstance(refusal, Namesake) else "name", str(refusal))
    return {"form": form}


def _change(request: HttpRequest, actor: Actor, step: str) -> Shown:
    form = MemberForm(request.POST)
    if not form.is_valid():
        raise NotFound(_("There is no such active member."))
    name = form.cleaned_data["name"]
    if step == "link":
        return _password_link(request, actor, name)
    link = PasswordLink.objects.filter(user__username=name)
    had_link = link.exists()
    entry = set_member(actor, **form.cleaned_data, active=step != "deactivate")
    messages.success(request, _("Saved: %(name)s.") % {"name": entry.facts["member"]})
    if had_link and step != "deactivate" and not link.exists():
        message = _("The password link for %(name)s was for fewer roles, and has ended. Send them a new one.")
        messages.warning(request, message % {"name": name})
    return {}


@page((Role.ADMIN,), READ_WRITE)
def members(request: HttpRequest, actor: Actor) -> HttpResponse:
    shown: Shown = {}
    with Attempt() as attempt:
        if request.method == "POST":
            step = request.POST.get("step", "")
            shown = (_bring_in if step in NEWCOMER_STEPS else _change)(request, actor, step)
            if not shown:
                return go(actor, "members")
    people = Membership.objects.filter(corpus=actor.corpus).select_related("user__account__password_from")
    elsewhere = Membership.objects.filter(user=OuterRef("user"), active=True).exclude(corpus=actor.corpus)
    context: Shown = {
        "members": people.annotate(works_elsewhere=Exists(elsewhere)).order_by("-active", "user__username"),
        "roles": list(Role),
        "link_days": settings.PASSWORD_RESET_TIMEOUT // 86400,
        "link_name": _("Password link") if settings.PASSWORDS else _("Sign-in link"),
        "form": NewcomerForm(),
    } | shown
    response = show(request, actor, "accounts/members.html", context, refusal=attempt.refusal)
    if context["form"].errors:
        response.status_code = Invalid.status
    return response


@page((Role.ADMIN,), WRITE)
def self_decision(request: HttpRequest, actor: Actor) -> HttpResponse:
    entry = set_self_decision(actor, allowed=request.POST.get("step") == "allow")
    messages.success(request, f"{entry.title}.")
    return go(actor, "members")
