"""Sending the letters that wait. They are stored, so they outlast a restart and a mail server's bad day."""

import logging
import threading
from datetime import timedelta
from functools import cache

from django.core.mail import EmailMessage
from django.db import DatabaseError, connection
from django.utils import timezone

from annotations.models.mailbox import Letter

log = logging.getLogger(__name__)

# The pause doubles each time, so the last try comes after nearly three days.
FIRST_PAUSE, MOST_TRIES = timedelta(minutes=1), 13
LOOK_EVERY_SECONDS = 60


def send_due_letters() -> None:
    for letter in Letter.objects.filter(due__lte=timezone.now()).order_by("id"):
        its = Letter.objects.filter(pk=letter.pk)
        again = timezone.now() + FIRST_PAUSE * 2**letter.tries
        # Of several servers, the one that counts the try makes it.
        if not its.filter(tries=letter.tries).update(tries=letter.tries + 1, due=again):
            continue
        try:
            headers = {"Auto-Submitted": "auto-generated"}
            EmailMessage(letter.subject, letter.body, to=letter.addresses, headers=headers).send()
        except Exception as error:
            log.warning(
                "The mail “%s” was not sent (try %s of %s): %s",
                letter.subject,
                letter.tries + 1,
                MOST_TRIES,
                error,
            )
            if letter.tries + 1 < MOST_TRIES:
                continue
        its.delete()


def _keep_sending(bell: threading.Event) -> None:
    while True:
        bell.wait(LOOK_EVERY_SECONDS)
        bell.clear()
        try:
            send_due_letters()
        except DatabaseError as error:
            log.warning("The mail that waits could not be read: %s", error)
        connection.close()


@cache
def _bell() -> threading.Event:
    """Its thread is a daemon, so that a mail server that hangs cannot keep Prigovor from stopping."""
    bell = threading.Event()
    threading.Thread(target=_keep_sending, args=[bell], daemon=True).start()
    return bell


def send_soon() -> None:
    _bell().set()
