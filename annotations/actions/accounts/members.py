"""Who is a member of a corpus, and with which roles."""

from collections.abc import Collection

from django.contrib.auth.models import User
from django.utils.translation import gettext as _

from annotations import trail
from annotations.actions.accounts.accounts import account_for_update, create_account
from annotations.actions.base import action, refuse_if_missed
from annotations.models import Action, Entry, Membership, PasswordLink, Role
from annotations.models.per_request import roles_held
from annotations.permissions import Actor, outsider_with_password, require_open
from annotations.queries.accounts.accounts import entries_about, find_account, imported_namesake
from annotations.refusals import Conflict, Invalid, NotAllowed, NotFound


class Namesake(Invalid):
    """An imported coder has this name, and nobody has said that they are the same person."""


def grant_roles(
    actor: Actor, person: User, roles: Collection[str], *, active: bool = True, reason: str = ""
) -> Entry:
    """Sets and records the roles. The corpus must be locked."""

    def described(member: Membership) -> str:
        return ", ".join(member.roles) if member.active else "deactivated"

    member, _created = Membership.objects.get_or_create(corpus=actor.corpus, user=person)
    if not (active and member.active and set(roles) <= set(member.roles)):
        # The link was given for the account as it was.
        PasswordLink.objects.filter(user=person).delete()
    old = described(member)
    member.roles, member.active = [role for role in Role.values if role in roles], active
    member.save()
    return trail.append(
        actor,
        Action.MEMBER_CHANGED,
        old=old,
        new=described(member),
        reason=reason,
        details={"member": person.username},
    )


def _require_roles(roles: Collection[str]) -> None:
    if not roles or not set(roles) <= set(Role.values):
        raise Invalid(_("Choose at least one of the roles %(roles)s.") % {"roles": ", ".join(Role.values)})


def _refuse_if_changed(actor: Actor, person: User) -> None:
    if actor.seen_entry is not None:
        refuse_if_missed(entries_about(actor.corpus, person, Action.MEMBER_CHANGED, after=actor.seen_entry))


def _coder_name(actor: Actor, name: str, same_person: bool) -> str:
    """Labels are kept by name, so a member takes over those of the imported coder who has theirs."""
    coder = imported_namesake(actor.corpus, name)
    if coder and not same_person:
        message = _(
            "This corpus has imported labels from a coder called %(name)s. If that is the same person, "
            "say so, and the labels count as theirs. Someone else needs an account with another name."
        )
        raise Namesake(message % {"name": coder})
    return coder or name


def refuse_unconfirmed_namesake(actor: Actor) -> None:
    """A superuser can code without having been added, which is when members are asked."""
    person = actor.user
    if not (person and person.is_superuser) or actor.corpus.memberships.filter(user=person).exists():
        return
    if imported_namesake(actor.corpus, person.username) == person.username:
        message = _(
            "This corpus has imported labels from a coder called %(name)s. If they are yours, add your "
            "account under Members and say so. If not, code from an account with another name."
        )
        raise Conflict(message % {"name": person.username})


def account_to_add(actor: Actor, *, name: str, roles: Collection[str], same_person: bool) -> User:
    """The existing account of this name. Refuses if it cannot be added or reactivated as asked."""
    _require_roles(roles)
    person = find_account(name)
    if person is None:
        raise Invalid(_("There is no account called %(name)s. Invite them as a new person.") % {"name": name})
    _refuse_if_changed(actor, person)
    member = actor.corpus.memberships.filter(user=person).first()
    if member and member.active:
        message = _("%(name)s is already a member. Change their roles in the list, or choose another name.")
        raise Invalid(message % {"name": person.username})
    # Labels under another spelling stay another coder's, whatever the answer.
    if not member and imported_namesake(actor.corpus, person.username) == person.username:
        _coder_name(actor, person.username, same_person)
    return person


@action(Role.ADMIN)
def invite_member(actor: Actor, *, name: str, roles: Collection[str], same_person: bool = False) -> Entry:
    """Makes a new account. A name that is taken may be someone else's, so it is refused."""
    _require_roles(roles)
    if not find_account(name):
        name = _coder_name(actor, name.strip(), same_person)
    return grant_roles(actor, create_account(name, made_by=actor.user), roles)


@action(Role.ADMIN)
def add_member(actor: Actor, *, name: str, roles: Collection[str], same_person: bool = False) -> Entry:
    """Adds or reactivates an existing account, unless an outsider may know its password."""
    person = account_for_update(account_to_add(actor, name=name, roles=roles, same_person=same_person))
    if outsider := outsider_with_password(person, actor.corpus):
        message = _("%(outsider)s may know this account’s password, so it has to join by a link.")
        raise NotAllowed(message % {"outsider": outsider})
    return grant_roles(actor, person, roles)


def active_member(actor: Actor, name: str) -> Membership:
    person = find_account(name)
    if person:
        _refuse_if_changed(actor, person)
    member = actor.corpus.memberships.filter(user=person, active=True).first()
    if member is None:
        raise NotFound(_("There is no such active member."))
    return member


@action(Role.ADMIN, when_archived=True)
def set_member(actor: Actor, *, name: str, roles: Collection[str], active: bool = True) -> Entry:
    """Changes or deactivates an active member. The command line may name any account, or a new one."""
    _require_roles(roles)
    person = active_member(actor, name).user if actor.user else find_account(name) or create_account(name)
    if person == actor.user and not person.is_superuser and not (active and Role.ADMIN in roles):
        raise Invalid(_("You cannot take away your own admin role. Another admin can."))
    if active and not set(roles) <= set(roles_held(actor.corpus.pk, person.pk)):
        require_open(actor.corpus)
    return grant_roles(actor, person, roles, active=active)
