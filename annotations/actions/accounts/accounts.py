"""Making accounts, and shutting out whoever had one before. Nothing here needs a mail server."""

from datetime import timedelta

from django.contrib.auth.models import User
from django.core.exceptions import ValidationError
from django.core.signing import BadSignature, TimestampSigner
from django.db import IntegrityError, transaction
from django.urls import reverse
from django.utils.translation import gettext as _

from annotations.models import Account, Mailbox, PasswordLink, Token
from annotations.models.account import folded
from annotations.queries.accounts.accounts import find_account
from annotations.refusals import Invalid, NotFound

FIRST_ADMIN_LINK_LASTS = timedelta(hours=24)


def _name_taken(name: str) -> Invalid:
    message = _(
        "There is already an account called %(name)s. Choose another name for a new person, "
        "or add the existing account."
    )
    return Invalid(message % {"name": name})


def create_account(name: str, *, made_by: User | None = None) -> User:
    """It has no password yet."""
    name = User.normalize_username(name.strip())
    try:
        User._meta.get_field("username").clean(name, None)
    except ValidationError:
        raise Invalid(
            _("A user name has up to 150 letters, digits and the signs @ . + - _, and no spaces.")
        ) from None
    if taken := find_account(name):
        raise _name_taken(taken.username)
    try:
        with transaction.atomic():
            person = User.objects.create_user(name)
            Account.objects.create(
                user=person, folded_name=folded(name), made_by=made_by.username if made_by else ""
            )
    except IntegrityError:
        raise _name_taken(name) from None
    return person


def account_for_update(person: User) -> User:
    """Read afresh. Two corpora's locks do not keep their writes to one account apart."""
    return User.objects.select_for_update(no_key=True).get(pk=person.pk)


def hand_over(person: User, password: str | None) -> None:
    """Sets the password, and ends all that the account's last holder could still use."""
    # Django ends the sessions that began under another password.
    person.set_password(password)
    person.save(update_fields=["password"])
    Account.objects.filter(user=person).update(issuer="", subject="", known_as="")
    Token.objects.filter(user=person).update(revoked=True)
    Mailbox.objects.filter(user=person).delete()
    PasswordLink.objects.filter(user=person).delete()
    PasswordLink.objects.filter(entry__user=person).delete()
    Account.objects.filter(password_from__user=person).update(giver_in_doubt=True)


def take_over(person: User) -> None:
    """For the operator: afterwards nobody can use the account until they get a new link."""
    hand_over(person, None)
    Account.objects.filter(user=person).update(password_from=None, giver_in_doubt=False)


def make_superuser(person: User) -> None:
    User.objects.filter(pk=person.pk).update(is_superuser=True)
    PasswordLink.objects.filter(user=person).delete()


def _signer() -> TimestampSigner:
    return TimestampSigner(salt="first-admin", sep=".")


def has_admin() -> bool:
    return User.objects.filter(is_superuser=True).exists()


def first_admin_path() -> str:
    return reverse("first_admin", args=[_signer().sign("admin")])


def check_first_admin_link(token: str) -> None:
    try:
        _signer().unsign(token, max_age=FIRST_ADMIN_LINK_LASTS)
    except BadSignature:
        raise NotFound(_("This link has expired. Start Prigovor again to get a new one.")) from None
    if has_admin():
        raise NotFound(_("This link has been used. Sign in instead."))


@transaction.atomic
def create_first_admin(token: str, *, name: str, password: str) -> User:
    check_first_admin_link(token)
    person = create_account(name)
    person.is_superuser = True
    person.set_password(password)
    person.save()
    return person
