import unicodedata

from django.conf import settings
from django.db import models

from annotations.models.recorded import link


def folded(name: str) -> str:
    """The same for names that differ only in letter case or Unicode form."""
    return unicodedata.normalize("NFKC", unicodedata.normalize("NFKC", name).casefold())


class Account(models.Model):
    """Where an account came from, and who besides its owner may know its password.

    Whoever is given a password link can use it themselves. An account without this row is the operator's.
    """

    user = models.OneToOneField(
        settings.AUTH_USER_MODEL, models.DO_NOTHING, primary_key=True, related_name="account"
    )
    # Keeps two requests from taking one name at the same moment.
    folded_name = models.TextField(unique=True, null=True)  # noqa: DJ001
    made_by = models.TextField(default="")  # an account's name; empty for the command line
    # The entry that gave an admin the link behind the password. None if a superuser or the operator got it.
    password_from = link("annotations.Entry", null=True)
    # That admin's own account may have changed hands since, so its roles say nothing about who had the link.
    giver_in_doubt = models.BooleanField(default=False)
    # Who signs in to it at an identity provider. Such an account has no password.
    issuer = models.TextField(default="")
    subject = models.TextField(default="")
    known_as = models.TextField(default="")  # the provider's name and address for them, only ever shown

    class Meta:
        constraints = [
            models.UniqueConstraint(
                fields=["issuer", "subject"], condition=~models.Q(issuer=""), name="one_account_per_identity"
            )
        ]


class PasswordLink(models.Model):
    """An account's one live password link. Deleting the row kills the link."""

    user = models.OneToOneField(
        settings.AUTH_USER_MODEL, models.DO_NOTHING, primary_key=True, related_name="+"
    )
    entry = link("annotations.Entry", null=True)  # None on the command line
    salt = models.CharField(max_length=32)
