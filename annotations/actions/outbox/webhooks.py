"""Bringing a webhook up to its corpus's last entry, a message at a time, as Standard Webhooks has it."""

import logging
from http import HTTPStatus
from itertools import islice
from typing import Any

import orjson
from django.db.models import F, QuerySet
from django.utils import timezone

from annotations.actions.outbox.tries import begin_try, update_unless_taken
from annotations.models import Entry
from annotations.models.outgoing import MOST_TRIES
from annotations.models.webhook import Failure, Webhook
from annotations.queries.corpora.webhooks import Message, messages_of

log = logging.getLogger(__name__)

# To connect, and then for the answer. Both must fit in the first pause, after which another server may try.
TIMEOUT_SECONDS = 15
ENTRIES_PER_TURN = 1000
GONE = f"HTTP {HTTPStatus.GONE.value}"


def due_webhooks() -> QuerySet[Webhook]:
    return Webhook.objects.filter(due__lte=timezone.now(), tries__lt=MOST_TRIES, entry__lt=F("corpus__head"))


def _post(webhook: Webhook, message_id: str, message: Message) -> str:
    """The failure, or nothing. The answer's body is not read."""
    import requests
    import standardwebhooks

    body, now = orjson.dumps(message, option=orjson.OPT_UTC_Z), timezone.now()
    headers = {
        "Content-Type": "application/json",
        "User-Agent": "Prigovor",
        "webhook-id": message_id,
        "webhook-timestamp": str(int(now.timestamp())),
        "webhook-signature": standardwebhooks.Webhook(webhook.secret).sign(message_id, now, body.decode()),
    }
    try:
        with requests.post(
            webhook.url, body, headers=headers, timeout=TIMEOUT_SECONDS, allow_redirects=False, stream=True
        ) as answer:
            return "" if 200 <= answer.status_code < 300 else f"HTTP {answer.status_code}"
    except requests.Timeout:
        return Failure.TIMEOUT
    except requests.exceptions.SSLError:
        return Failure.TLS
    except (OSError, ValueError):  # the second for a host name that cannot be encoded
        return Failure.CONNECTION


def _progress(webhook: Webhook) -> dict[str, Any]:
    """It is stored with the next try, so that a message costs one write."""
    return {"entry": webhook.entry, "sent": webhook.sent, "delivered_at": webhook.delivered_at}


def _record_failure(webhook: Webhook, failure: str) -> None:
    message = "Webhook %s of %s was not delivered (try %s of %s): %s"
    log.warning(message, webhook.number, webhook.corpus.slug, webhook.tries, MOST_TRIES, failure)
    tries = MOST_TRIES if failure == GONE else webhook.tries
    update_unless_taken(webhook, failure=failure, failed_at=timezone.now(), tries=tries)


def send_messages(webhook: Webhook) -> None:
    """Stops at the first failure, so that none overtakes another."""
    corpus = webhook.corpus
    entries = Entry.objects.filter(corpus=corpus, number__range=(webhook.entry + 1, corpus.head))
    for entry in entries.order_by("number")[:ENTRIES_PER_TURN]:
        entry.corpus = corpus
        for message in islice(messages_of(entry), webhook.sent, None):
            if not begin_try(webhook, **_progress(webhook)):
                return
            # Not by the entry's number, which comes again after a backup is restored.
            if failure := _post(webhook, f"msg_{entry.hash[:32]}_{webhook.sent}", message):
                _record_failure(webhook, failure)
                return
            webhook.sent, webhook.tries, webhook.delivered_at = webhook.sent + 1, 0, timezone.now()
        webhook.entry, webhook.sent = entry.number, 0
    update_unless_taken(webhook, tries=0, due=timezone.now(), **_progress(webhook))
