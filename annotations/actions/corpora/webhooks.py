"""Setting where a corpus's changes are sent. The trail is handed over, so it holds no part of an address."""

import secrets
from base64 import b64encode
from contextlib import suppress
from urllib.parse import urlsplit

from django.core.exceptions import ValidationError
from django.utils import timezone
from django.utils.translation import gettext as _

from annotations import trail
from annotations.actions.base import action, clean_text
from annotations.models import Action, Entry, Role
from annotations.models.webhook import Webhook
from annotations.permissions import Actor
from annotations.queries.corpora.webhooks import webhook_in, webhooks_of
from annotations.refusals import Conflict, Invalid, NotAllowed

LONGEST_ADDRESS = 2000


def may_set_webhooks(actor: Actor) -> bool:
    """A webhook reaches whatever the server can reach, which is not for one corpus's admin to choose."""
    return actor.user is None or actor.user.is_superuser


def require_may_set_webhooks(actor: Actor) -> None:
    if not may_set_webhooks(actor):
        raise NotAllowed(_("Only a superuser can set a webhook."))


def validate_address(url: str) -> None:
    """Not Django's URLValidator, which refuses a host without a dot, such as a container's name."""
    with suppress(ValueError):
        parts = urlsplit(url)
        is_plain = url.isprintable() and " " not in url and len(url) <= LONGEST_ADDRESS
        if is_plain and parts.scheme in ("http", "https") and parts.hostname and parts.port != 0:
            return
    raise ValidationError(_("This is not a web address. It should look like https://example.org/hook."))


@action(Role.ADMIN)
def add_webhook(actor: Actor, *, url: str, reason: str = "") -> Entry:
    """It gets what happens from here on, and goes by this entry's number."""
    require_may_set_webhooks(actor)
    try:
        validate_address(url)
    except ValidationError as error:
        raise Invalid(error.message) from None
    if webhooks_of(actor.corpus).filter(url=url).exists():
        raise Conflict(_("This address has a webhook already."))
    number = actor.corpus.head + 1
    secret = "whsec_" + b64encode(secrets.token_bytes(32)).decode()
    Webhook.objects.create(corpus=actor.corpus, number=number, entry=number, url=url, secret=secret)
    return trail.append(actor, Action.WEBHOOK_ADDED, new=str(number), reason=clean_text(reason))


@action(Role.ADMIN, when_archived=True)
def remove_webhook(actor: Actor, *, number: int, reason: str = "") -> Entry:
    require_may_set_webhooks(actor)
    webhook_in(actor.corpus, number).delete()
    return trail.append(actor, Action.WEBHOOK_REMOVED, old=str(number), reason=clean_text(reason))


def retry_webhook(actor: Actor, *, number: int) -> None:
    """Goes on from the message that failed, without waiting out the pause."""
    require_may_set_webhooks(actor)
    webhook = webhook_in(actor.corpus, number)
    if webhook.is_failing or webhook.is_stopped:
        Webhook.objects.filter(pk=webhook.pk).update(tries=0, due=timezone.now())
