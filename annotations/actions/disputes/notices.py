"""Notice to a person whom a label affects: the life of their link, and erasing their contact."""

import secrets
from datetime import timedelta

from django.utils import timezone
from django.utils.crypto import salted_hmac
from django.utils.http import urlsafe_base64_encode
from django.utils.translation import gettext as _

from annotations import trail
from annotations.actions.accounts.tokens import token_digest
from annotations.actions.base import action, at_issue, clean_text
from annotations.actions.disputes.mail import forget_holders_address
from annotations.actions.erasure import wipe
from annotations.models import Action, Entry, Notice, Role
from annotations.permissions import Actor
from annotations.queries.coding.stages import refuse_unless_asked
from annotations.queries.disputes.notices import notice_in
from annotations.refusals import Conflict, Invalid

USUAL_DAYS, MOST_DAYS = 90, 365


def _token_for(actor: Actor) -> str:
    """Derived from the request, so that the answer to a double submit still shows the link that works."""
    request = f"{actor.corpus.uid} {actor.name} {actor.request_key or secrets.token_urlsafe()}"
    return urlsafe_base64_encode(salted_hmac("notice", request, algorithm="sha256").digest())


def _record_link(actor: Actor, notice: Notice, *, token: str, days: int) -> Entry:
    if not 1 <= days <= MOST_DAYS:
        raise Invalid(_("A link lasts between 1 and %(most)s days.") % {"most": MOST_DAYS})
    rows = [] if notice.pk else [notice]
    notice.token_digest, notice.revoked = token_digest(token), False
    notice.expires = timezone.now() + timedelta(days=days)
    notice.save()
    if actor.user:
        notice.issuers.add(actor.user)
    details = {"notice": notice.pk, "expires": notice.expires.isoformat(timespec="seconds")}
    return trail.append(
        actor,
        Action.NOTICE_ISSUED,
        sentence=notice.sentence,
        question=actor.corpus.rule.codebook.by_key[notice.question],
        details=details,
        rows=rows,
    )


@action(Role.ADMIN)
def _issue(
    actor: Actor, *, sentence_id: int, contact: str, days: int, token: str, question: str | None
) -> Entry:
    _reading, summary = at_issue(actor, sentence_id, question)
    refuse_unless_asked(actor.corpus, summary.state)
    contact = clean_text(contact, if_missing=_("Say who gets this notice."))
    notice = Notice(
        corpus=actor.corpus, sentence=summary.sentence, question=summary.question, contact=contact
    )
    return _record_link(actor, notice, token=token, days=days)


@action(Role.ADMIN)
def _renew(actor: Actor, *, notice_id: int, token: str) -> Entry:
    return _record_link(actor, notice_in(actor.corpus, notice_id), token=token, days=USUAL_DAYS)


def issue_notice(
    actor: Actor, *, sentence_id: int, contact: str, days: int = USUAL_DAYS, question: str | None = None
) -> tuple[Notice, str]:
    """The notice and its token, which is stored nowhere."""
    token = _token_for(actor)
    entry = _issue(actor, sentence_id=sentence_id, contact=contact, days=days, token=token, question=question)
    return notice_in(actor.corpus, entry.facts["notice"]), token


def renew_notice(actor: Actor, *, notice_id: int) -> tuple[Notice, str]:
    """Replaces a link that was lost or has ended, so that its holder can still follow their case."""
    token = _token_for(actor)
    _renew(actor, notice_id=notice_id, token=token)
    return notice_in(actor.corpus, notice_id), token


@action(Role.ADMIN, when_archived=True)
def revoke_notice(actor: Actor, *, notice_id: int) -> Entry:
    """Objections that came by the link stay, and are still decided."""
    notice = notice_in(actor.corpus, notice_id)
    if notice.revoked:
        raise Conflict(_("This link is already revoked."))
    Notice.objects.filter(pk=notice.pk).update(revoked=True)
    return trail.append(actor, Action.NOTICE_REVOKED, sentence=notice.sentence, details={"notice": notice.pk})


@action(Role.ADMIN, when_archived=True)
def erase_contact(actor: Actor, *, notice_id: int) -> Entry:
    """The link keeps working: asking to be forgotten does not cost anyone their appeal."""
    notice = notice_in(actor.corpus, notice_id)
    if not notice.contact:
        raise Conflict(_("This contact is already erased."))
    wipe(notice, contact="")
    forget_holders_address(notice)
    return trail.append(actor, Action.CONTACT_ERASED, sentence=notice.sentence, details={"notice": notice.pk})
