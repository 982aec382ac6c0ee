"""Accounts that sign in through an identity provider. Only the issuer and the subject say who someone is."""

import re
from dataclasses import asdict, dataclass
from itertools import chain, count

from django.contrib.auth.models import User
from django.db import transaction
from django.utils.translation import gettext as _

from annotations.actions.accounts.accounts import (
    account_for_update,
    check_first_admin_link,
    create_account,
    hand_over,
    make_superuser,
    take_over,
)
from annotations.actions.accounts.links import use_password_link
from annotations.models import Account
from annotations.models.account import folded
from annotations.queries.accounts.accounts import names_in_use
from annotations.refusals import Conflict, NotAllowed

LONGEST_SUGGESTED_NAME = 60


@dataclass(frozen=True)
class Identity:
    issuer: str
    subject: str
    known_as: str


def _holder(identity: Identity) -> User | None:
    return User.objects.filter(account__issuer=identity.issuer, account__subject=identity.subject).first()


def _free_name(wish: str) -> str:
    """Labels and entries are kept by name, so a name that anyone has worked under is never given out."""
    stem = re.sub(r"[^\w.+-]+", ".", User.normalize_username(wish.partition("@")[0]))
    stem, taken = stem[:LONGEST_SUGGESTED_NAME].strip(".+-") or "user", names_in_use()
    return next(
        name for name in chain([stem], (f"{stem}-{n}" for n in count(2))) if folded(name) not in taken
    )


def _require_active(person: User) -> None:
    if not person.is_active:
        raise NotAllowed(_("This account cannot sign in."))


@transaction.atomic
def sign_on(identity: Identity, *, wished_name: str) -> User:
    """The identity's account. A newcomer gets one, with no role."""
    person = _holder(identity) or create_account(_free_name(wished_name))
    _require_active(person)
    Account.objects.filter(user=person).update(**asdict(identity))
    return person


@transaction.atomic
def sign_on_as_first_admin(identity: Identity, token: str, *, wished_name: str) -> User:
    check_first_admin_link(token)
    make_superuser(person := sign_on(identity, wished_name=wished_name))
    return person


def _bind(person: User, identity: Identity) -> User:
    """The account must have just been handed over, so that the identity is the only way into it."""
    if holder := _holder(identity):
        holder = account_for_update(holder)
        _require_active(holder)
        if holder.is_superuser or holder.memberships.exists():
            message = _("That sign-on belongs to the account %(name)s, and cannot open a second one.")
            raise Conflict(message % {"name": holder.username})
        # They tried the provider's button first, which gave them an empty account.
        take_over(holder)
        User.objects.filter(pk=holder.pk).update(is_active=False)
    bound = asdict(identity) | {"password_from": None, "giver_in_doubt": False}
    Account.objects.update_or_create(user=person, defaults=bound)
    return person


@transaction.atomic
def sign_on_by_link(identity: Identity, person: User, token: str) -> User:
    return _bind(use_password_link(person, token, password=None), identity)


@transaction.atomic
def move_to_sign_on(identity: Identity, person: User) -> User:
    """For the account's signed-in owner, who has just given its password."""
    checked, person = person.password, account_for_update(person)
    if person.password != checked:
        raise Conflict(_("This attempt to sign in has expired. Start again."))
    hand_over(person, None)
    return _bind(person, identity)
