"""Mail about cases. It repeats the inbox, so a letter that cannot be sent is logged and dropped.

A letter holds no free text, which could not be redacted once sent, and no name.
"""

import logging
import threading
from functools import cache
from queue import Queue
from typing import Any

from django.conf import settings
from django.contrib.auth.models import User
from django.core.exceptions import ValidationError
from django.core.mail import EmailMessage
from django.db import transaction
from django.urls import reverse
from django.utils import translation
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from annotations.models import Action, Entry, Mailbox, Objection, Role
from annotations.permissions import READERS
from annotations.queries.disputes.inbox import deciders_of, holders_of
from annotations.refusals import Invalid

log = logging.getLogger(__name__)

TO_DECIDE = _("Objection %(id)s waits for your decision")
UNDECIDABLE = _("Nobody may decide objection %(id)s")
MOVED_ON = _("Objection %(id)s is now %(status)s")
DISCUSSED = _("Objection %(id)s has a new comment")


def set_mail_address(person: User, address: str) -> None:
    """An empty address stops the mail. Letters come in the language that is active now."""
    mailbox = Mailbox(user=person, address=address.strip(), language=translation.get_language() or "")
    if not mailbox.address:
        Mailbox.objects.filter(user=person).delete()
        return
    try:
        mailbox.clean_fields(exclude=["user", "language"])
    except ValidationError:
        raise Invalid(gettext("This is not a mail address. It should look like name@example.org.")) from None
    mailbox.save()


def _send_from(letters: Queue[EmailMessage]) -> None:
    while True:
        letter = letters.get()
        try:
            letter.send()
        except Exception as error:
            log.warning("The mail “%s” was not sent: %s", letter.subject, error)
        letters.task_done()


@cache
def outbox() -> Queue[EmailMessage]:
    """Its thread is a daemon, so that a mail server that hangs cannot keep Prigovor from stopping."""
    letters: Queue[EmailMessage] = Queue()
    threading.Thread(target=_send_from, args=[letters], daemon=True).start()
    return letters


def _subjects(entry: Entry, objection: Objection) -> dict[int, Any]:
    """What each account is told."""
    corpus = entry.corpus
    if entry.action == Action.COMMENT_ADDED:
        return dict.fromkeys(objection.parties & holders_of(corpus, *READERS), DISCUSSED)
    brought_it = {objection.filed_by_id, objection.appealed_by_id}
    subjects = dict.fromkeys(holders_of(corpus, *READERS) & brought_it, MOVED_ON)
    if objection.pending and (deciders := deciders_of(corpus, objection)):
        subjects |= dict.fromkeys(deciders, TO_DECIDE)
    elif objection.pending:
        subjects |= dict.fromkeys(holders_of(corpus, Role.ADMIN), UNDECIDABLE)
    return subjects


def _letter(address: str, subject: Any, entry: Entry, objection: Objection) -> EmailMessage:
    news = subject % {"id": objection.pk, "status": objection.status_name}
    where = {"record": entry.record_id, "corpus": entry.corpus.title, "question": entry.facts.get("question")}
    about = gettext("It is about sentence %(record)s of “%(corpus)s”.")
    if where["question"]:
        about = gettext("It is about the question “%(question)s” of sentence %(record)s of “%(corpus)s”.")
    case = reverse("objection", args=[entry.corpus.slug, objection.pk])
    paragraphs = [
        f"{news}.",
        about % where,
        settings.PUBLIC_URL + case if settings.PUBLIC_URL else gettext("You will find it under Objections."),
        gettext("To stop these letters, clear your address under “Mail” in your account menu."),
    ]
    return EmailMessage(
        f"Prigovor: {news}",
        "\n\n".join(paragraphs),
        to=[address],
        headers={"Auto-Submitted": "auto-generated"},
    )


def announce(entry: Entry, objection: Objection) -> None:
    """Once the entry is committed, writes to those whom it concerns, except whoever made it."""

    def post() -> None:
        subjects = _subjects(entry, objection)
        for mailbox in Mailbox.objects.filter(user__in=subjects).exclude(user=entry.user):
            with translation.override(mailbox.language):
                outbox().put(_letter(mailbox.address, subjects[mailbox.user_id], entry, objection))

    if settings.EMAIL_HOST:
        transaction.on_commit(post, robust=True)
