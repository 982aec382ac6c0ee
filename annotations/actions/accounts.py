"""One-time links that make the first admin and set passwords. None needs a mail server."""

from datetime import timedelta

from django.contrib.auth.models import User
from django.contrib.auth.tokens import default_token_generator
from django.core.signing import BadSignature, TimestampSigner
from django.db import transaction
from django.urls import reverse
from django.utils.http import urlsafe_base64_encode
from django.utils.translation import gettext as _

from annotations.refusals import NotFound

FIRST_ADMIN_LINK_LASTS = timedelta(hours=24)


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
def create_first_admin(token: str, person: User) -> None:
    check_first_admin_link(token)
    person.is_superuser = True
    person.save()


def password_path(person: User) -> str:
    """Works once, since the token covers the current password, and for PASSWORD_RESET_TIMEOUT."""
    uid = urlsafe_base64_encode(str(person.pk).encode())
    return reverse("set_password", args=[uid, default_token_generator.make_token(person)])
