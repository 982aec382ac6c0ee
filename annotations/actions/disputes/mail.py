"""News of cases: marks in the inbox, and letters that repeat it.

A letter holds no free text, which could not be redacted once sent, and no name.
"""

from collections.abc import Iterator
from typing import Any

from django.conf import settings
from django.contrib.auth.models import User
from django.core.exceptions import ValidationError
from django.db import transaction
from django.urls import reverse
from django.utils import translation
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from annotations.actions.base import corpus_transaction
from annotations.actions.erasure import empty_write_ahead_log
from annotations.models import Action, Entry, Mailbox, Notice, Objection, Role
from annotations.models.mailbox import HolderMailbox, Letter
from annotations.models.objection import Unread
from annotations.permissions import READERS, Actor, accounts_among
from annotations.queries.disputes.inbox import deciders_of, holders_of
from annotations.refusals import Invalid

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


def set_holders_address(holder: Actor, *, address: str) -> None:
    """The same for the holder of a notice, whose form has checked it."""
    assert holder.notice
    with corpus_transaction(holder, notice=True):
        forget_holders_address(holder.notice)
        if address:
            language = translation.get_language() or ""
            HolderMailbox.objects.create(notice=holder.notice, address=address, language=language)


def forget_holders_address(notice: Notice) -> None:
    HolderMailbox.objects.filter(notice=notice).delete()
    transaction.on_commit(empty_write_ahead_log, robust=True)


def _brought_it(entry: Entry, objection: Objection) -> set[int]:
    return accounts_among(entry.corpus, (objection.filed_by_id, objection.appealed_by_id))


def _subjects(entry: Entry, objection: Objection) -> dict[int, Any]:
    """What each account is told."""
    corpus = entry.corpus
    if entry.action == Action.COMMENT_ADDED:
        return dict.fromkeys(
            accounts_among(corpus, objection.parties) & holders_of(corpus, *READERS), DISCUSSED
        )
    if entry.action == Action.OBJECTION_ASSIGNED:
        assignee = objection.assigned_to_id
        return dict.fromkeys([assignee] if assignee else deciders_of(corpus, objection), TO_DECIDE)
    subjects = dict.fromkeys(holders_of(corpus, *READERS) & _brought_it(entry, objection), MOVED_ON)
    if objection.pending and (deciders := deciders_of(corpus, objection)):
        subjects |= dict.fromkeys(deciders, TO_DECIDE)
    elif objection.pending:
        subjects |= dict.fromkeys(holders_of(corpus, Role.ADMIN), UNDECIDABLE)
    return subjects


def _letter(subject: Any, entry: Entry, objection: Objection, closing: list[str], **to: int | None) -> Letter:
    news = subject % {"id": objection.pk, "status": objection.status_name}
    where = {"record": entry.record_id, "corpus": entry.corpus.title, "question": entry.facts.get("question")}
    about = gettext("It is about sentence %(record)s of “%(corpus)s”.")
    if where["question"]:
        about = gettext("It is about the question “%(question)s” of sentence %(record)s of “%(corpus)s”.")
    body = "\n\n".join([f"{news}.", about % where, *closing])
    return Letter(corpus=entry.corpus, subject=f"Prigovor: {news}", body=body, **to)


def _letters(entry: Entry, objection: Objection) -> Iterator[Letter]:
    subjects = _subjects(entry, objection)
    case = settings.PUBLIC_URL + reverse("objection", args=[entry.corpus.slug, objection.pk])
    for mailbox in Mailbox.objects.filter(user__in=subjects).exclude(user=entry.user):
        with translation.override(mailbox.language):
            closing = [
                case if settings.PUBLIC_URL else gettext("You will find it under Objections."),
                gettext("To stop these letters, clear your address under “Mail” in your account menu."),
            ]
            yield _letter(subjects[mailbox.user_id], entry, objection, closing, user_id=mailbox.user_id)
    if objection.notice_id and entry.action in Objection.DECISIONS:
        for holders in HolderMailbox.objects.filter(notice=objection.notice_id):
            with translation.override(holders.language):
                closing = [gettext("Open your link to read the reason, or to stop these letters.")]
                yield _letter(MOVED_ON, entry, objection, closing, notice_id=objection.notice_id)


def announce(entry: Entry, objection: Objection) -> None:
    """Tells those whom the entry concerns, except whoever made it. Letters leave once it is committed."""
    if entry.action in Objection.DECISIONS:
        Unread.objects.bulk_create(
            Unread(corpus=entry.corpus, user_id=pk, objection=objection, entry=entry.number)
            for pk in _brought_it(entry, objection) - {entry.user and entry.user.pk}
        )
    elif entry.action == Action.APPEAL_FILED:
        Unread.objects.filter(user=entry.user, objection=objection).delete()
    if settings.EMAIL_HOST:
        Letter.objects.bulk_create(list(_letters(entry, objection)))
