"""The links that admins pass on: one sets a password, and one lets an existing account join a corpus.

An admin can use a link instead of passing it on. So a password opens only the corpora that its link's giver
runs, and those that the account has joined since.
"""

import secrets
from collections.abc import Collection

from django.conf import settings
from django.contrib.auth.models import User
from django.contrib.auth.tokens import PasswordResetTokenGenerator
from django.core.signing import BadSignature, TimestampSigner
from django.db import transaction
from django.urls import reverse
from django.utils.http import urlsafe_base64_encode
from django.utils.translation import gettext as _

from annotations import trail
from annotations.actions.accounts.accounts import account_for_update, hand_over
from annotations.actions.accounts.members import account_to_add, active_member, grant_roles
from annotations.actions.base import action, corpus_transaction
from annotations.actions.importing.jobs import discard_job
from annotations.models import Account, Action, Entry, Job, PasswordLink, Role
from annotations.permissions import EVERYONE, Actor, administers, why_not_issue_password_link
from annotations.queries.accounts.accounts import entries_about, origin_of
from annotations.refusals import Conflict, NotAllowed, NotFound


class LinkTokens(PasswordResetTokenGenerator):
    """Django's tokens, which work once and for PASSWORD_RESET_TIMEOUT, tied to the account's live link."""

    def _make_hash_value(self, user: User, timestamp: int) -> str:
        return super()._make_hash_value(user, timestamp) + PasswordLink.objects.get(user=user).salt

    def check_token(self, user: User | None, token: str | None) -> bool:
        link = PasswordLink.objects.filter(user=user).first()
        if link is None or why_not_issue_password_link(link.entry and link.entry.user, link.user):
            return False
        still_admin = link.entry is None or administers(link.entry.user, link.entry.corpus)
        return still_admin and super().check_token(user, token)


link_tokens = LinkTokens()


def _no_longer_works() -> NotFound:
    return NotFound(_("This link no longer works"))


def _note_giver(person: User, entry: Entry | None) -> None:
    by_admin = entry and entry.user and not entry.user.is_superuser
    given = {"password_from": entry if by_admin else None, "giver_in_doubt": False}
    Account.objects.update_or_create(user=person, defaults=given)


def renew_password_link(person: User, entry: Entry | None = None) -> None:
    """Kills the link before it. Without an entry, this is the operator's."""
    PasswordLink.objects.update_or_create(
        user=person, defaults={"entry": entry, "salt": secrets.token_hex(16)}
    )
    if not person.has_usable_password():
        _note_giver(person, entry)


def password_path(person: User, entry: Entry | None = None) -> str:
    """The link that this entry gave. A form that is sent again must not get someone else's newer link."""
    if not PasswordLink.objects.filter(user=person, entry=entry).exists():
        raise Conflict(_("That link no longer works. Ask for a new one."))
    uid = urlsafe_base64_encode(str(person.pk).encode())
    return reverse("set_password", args=[uid, link_tokens.make_token(person)])


@action(Role.ADMIN, when_archived=True)
def issue_password_link(actor: Actor, *, name: str) -> Entry:
    """Such a link lets its holder act as the member, so the trail shows who asked for one."""
    person = account_for_update(active_member(actor, name).user)
    if why_not := why_not_issue_password_link(actor.user, person):
        raise NotAllowed(why_not)
    entry = trail.append(actor, Action.PASSWORD_LINK_ISSUED, details={"member": person.username})
    renew_password_link(person, entry)
    return entry


@transaction.atomic
def use_password_link(person: User, token: str, *, password: str | None) -> User:
    """Deactivates the account in the corpora that the link's giver does not run. Their admins let it back."""
    person = account_for_update(person)
    if not link_tokens.check_token(person, token):
        raise _no_longer_works()
    # An import that founds a corpus would hand it to the account's new holder.
    for job in Job.objects.filter(user=person):
        if job.outlook == Job.Status.RUNNING:
            raise Conflict(_("This account is running an import. Try again when it has finished."))
        if job.status == Job.Status.WAITING:
            discard_job(job)
    entry = PasswordLink.objects.get(user=person).entry
    why = _("The password was set by a link from another corpus’s admin.")
    for member in person.memberships.filter(active=True).order_by("corpus"):
        if entry and not administers(entry.user, member.corpus):
            with corpus_transaction(actor := Actor(member.corpus, person), *EVERYONE, when_archived=True):
                grant_roles(actor, person, member.roles, active=False, reason=why)
    hand_over(person, password)
    _note_giver(person, entry)
    return person


def _signer() -> TimestampSigner:
    return TimestampSigner(salt="join", sep=".")


@action(Role.ADMIN)
def issue_joining_link(
    actor: Actor, *, name: str, roles: Collection[str], same_person: bool = False
) -> Entry:
    """Joining takes both this link and the password, so neither corpus's admin can do it alone."""
    person = account_to_add(actor, name=name, roles=roles, same_person=same_person)
    if not settings.PASSWORDS:
        raise NotAllowed(_("Passwords are off here. Add this account once it has moved to single sign-on."))
    details = {"member": person.username, "joins_as": sorted(roles)}
    return trail.append(actor, Action.PASSWORD_LINK_ISSUED, details=details)


def joining_path(entry: Entry) -> str:
    return reverse("join", args=[_signer().sign(str(entry.pk))])


def live_offer(person: User, token: str) -> Entry | None:
    """The entry behind this person's joining link, while it is the corpus's last word about them."""
    try:
        offer = Entry.objects.get(pk=_signer().unsign(token, max_age=settings.PASSWORD_RESET_TIMEOUT))
    except (BadSignature, Entry.DoesNotExist):
        return None
    steps = Action.MEMBER_CHANGED, Action.PASSWORD_LINK_ISSUED
    overtaken = entries_about(offer.corpus, person, *steps, after=offer.number)
    theirs = offer.facts.get("member") == person.username and "joins_as" in offer.facts
    if origin_of(person).issuer:
        return None
    return offer if theirs and not overtaken and administers(offer.user, offer.corpus) else None


def use_joining_link(person: User, token: str, *, password: str) -> User:
    """The new password shuts out whoever knew the old one."""
    offer = live_offer(person, token)
    if offer is None:
        raise _no_longer_works()
    with corpus_transaction(actor := Actor(offer.corpus, offer.user), Role.ADMIN):
        checked, person = person.password, account_for_update(person)
        if person.password != checked or not live_offer(person, token):
            raise _no_longer_works()
        grant_roles(actor, person, offer.facts["joins_as"])
        hand_over(person, password)
    return person
