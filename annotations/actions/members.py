"""Accounts, and their roles in a corpus."""

from collections.abc import Collection

from django.contrib.auth.models import User
from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _

from annotations import trail
from annotations.actions.base import action
from annotations.models import Action, Entry, Membership, Role
from annotations.permissions import Actor, why_not_issue_password_link
from annotations.refusals import Invalid, NotAllowed, NotFound


def account_named(name: str) -> User:
    """The account with this name in any letter case, made without a password if there is none."""
    name = User.normalize_username(name.strip())
    try:
        User._meta.get_field("username").clean(name, None)
    except ValidationError:
        raise Invalid(
            _("A user name has up to 150 letters, digits and the signs @ . + - _, and no spaces.")
        ) from None
    return User.objects.filter(username__iexact=name).first() or User.objects.create_user(name)


def grant_roles(actor: Actor, person: User, roles: Collection[str], *, active: bool = True) -> Entry:
    """Sets and records the roles. The corpus must be locked."""

    def described(member: Membership) -> str:
        return ", ".join(member.roles) if member.active else "deactivated"

    member, _created = Membership.objects.get_or_create(corpus=actor.corpus, user=person)
    old = described(member)
    member.roles, member.active = [role for role in Role.values if role in roles], active
    member.save()
    return trail.append(
        actor, Action.MEMBER_CHANGED, old=old, new=described(member), details={"member": person.username}
    )


def _require_roles(roles: Collection[str]) -> None:
    if not roles or not set(roles) <= set(Role.values):
        raise Invalid(_("Choose at least one of the roles %(roles)s.") % {"roles": ", ".join(Role.values)})


@action(Role.ADMIN)
def invite_member(actor: Actor, *, name: str, roles: Collection[str]) -> Entry:
    """A name that is taken may be meant for someone else, so a member's roles are never replaced here."""
    _require_roles(roles)
    person = account_named(name)
    if Membership.objects.filter(corpus=actor.corpus, user=person, active=True).exists():
        message = _("%(name)s is already a member. Change their roles in the list, or choose another name.")
        raise Invalid(message % {"name": person.username})
    return grant_roles(actor, person, roles)


@action(Role.ADMIN)
def set_member(actor: Actor, *, name: str, roles: Collection[str], active: bool = True) -> Entry:
    _require_roles(roles)
    person = account_named(name)
    if person == actor.user and not person.is_superuser and not (active and Role.ADMIN in roles):
        raise Invalid(_("You cannot take away your own admin role. Another admin can."))
    return grant_roles(actor, person, roles, active=active)


@action(Role.ADMIN)
def record_password_link(actor: Actor, *, name: str) -> Entry:
    """Such a link lets its holder act as the member, so the trail shows who asked for one."""
    member = Membership.objects.filter(corpus=actor.corpus, user__username=name, active=True).first()
    if member is None:
        raise NotFound(_("There is no such active member."))
    if why_not := why_not_issue_password_link(actor, member.user):
        raise NotAllowed(why_not)
    return trail.append(actor, Action.PASSWORD_LINK_ISSUED, details={"member": name})
