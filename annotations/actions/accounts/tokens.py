"""Personal API tokens. They belong to an account rather than a corpus, so they are in no trail."""

import secrets
from datetime import timedelta
from hashlib import sha256

from django.contrib.auth.models import User
from django.utils import timezone
from django.utils.crypto import salted_hmac
from django.utils.translation import gettext as _

from annotations.models import Token
from annotations.permissions import actor_in
from annotations.refusals import Conflict, Invalid

LONGEST_NAME, MOST_DAYS = 100, 3650


def token_digest(secret: str) -> str:
    """A plain hash is enough, since the secret is long and random."""
    return sha256(secret.encode(errors="replace")).hexdigest()


def issue_token(
    person: User,
    *,
    name: str,
    corpus: str = "",
    read_only: bool = False,
    days: int | None = None,
    request_key: str = "",
) -> str:
    """The secret is derived from the request, so that a double submit makes one token and still shows it."""
    if not 0 < len(name.strip()) <= LONGEST_NAME:
        raise Invalid(_("Give the token a name of up to %(most)s characters.") % {"most": LONGEST_NAME})
    if days is not None and not 1 <= days <= MOST_DAYS:
        raise Invalid(_("A token lasts between 1 and %(most)s days.") % {"most": MOST_DAYS})
    limits = {
        "corpus": actor_in(corpus, person).corpus if corpus else None,
        "read_only": read_only,
        "expires": timezone.now() + timedelta(days=days) if days else None,
    }
    asked = (name, corpus, read_only, days)
    request = f"{person.pk} {person.password} {request_key or secrets.token_hex()} {asked}"
    # Hex, so that it never starts with a hyphen that a shell command would take for a flag.
    secret = salted_hmac("token", request, algorithm="sha256").hexdigest()
    token, _created = Token.objects.get_or_create(
        user=person, name=name.strip(), digest=token_digest(secret), defaults=limits
    )
    if token.revoked:
        raise Conflict(_("This token was revoked. Create a new one."))
    return secret


def revoke_token(person: User, *, token_id: int) -> None:
    Token.objects.filter(user=person, id=token_id).update(revoked=True)
