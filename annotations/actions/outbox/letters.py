"""Sending the letters that wait."""

import logging

from django.core.mail import EmailMessage
from django.db.models import QuerySet
from django.utils import timezone

from annotations.actions.outbox.tries import begin_try
from annotations.models.mailbox import Letter
from annotations.models.outgoing import MOST_TRIES

log = logging.getLogger(__name__)


def due_letters() -> QuerySet[Letter]:
    return Letter.objects.filter(due__lte=timezone.now()).order_by("id")


def send_due_letters() -> None:
    for letter in filter(begin_try, due_letters()):
        try:
            headers = {"Auto-Submitted": "auto-generated"}
            EmailMessage(letter.subject, letter.body, to=letter.addresses, headers=headers).send()
        except Exception as error:
            message = "The mail “%s” was not sent (try %s of %s): %s"
            log.warning(message, letter.subject, letter.tries, MOST_TRIES, error)
            if letter.tries < MOST_TRIES:
                continue
        letter.delete()
