"""Removing free text from the trail without breaking its chain."""

import re

from django.utils.translation import gettext as _

from annotations import trail
from annotations.actions.base import action, clean_text
from annotations.actions.erasure import wipe
from annotations.models import Action, Entry, Role, Sentence
from annotations.permissions import Actor
from annotations.queries.audit.entries import entries_of
from annotations.refusals import Conflict, Invalid, NotFound


def entry_with_text(actor: Actor, number: int) -> Entry:
    for entry in entries_of(actor.corpus).filter(number=number).exclude(reason_digest=""):
        if entry.remark.redacted_by:
            redaction = entries_of(actor.corpus).get(number=entry.remark.redacted_by)
            raise Conflict(_("This text is already redacted."), [redaction])
        return entry
    raise NotFound(_("There is no entry %(number)s with text to redact.") % {"number": number})


@action(Role.ADMIN)
def redact_text(actor: Actor, *, number: int, reason: str) -> Entry:
    """The salt goes too: without it, a guess at the text cannot be tested against the entry's digest."""
    entry = entry_with_text(actor, number)
    reason = clean_text(reason, if_missing=_("A redaction needs a reason."))
    sentence = Sentence.objects.filter(corpus=actor.corpus, record_id=entry.record_id).first()
    if re.search(rf"(?<!\w){re.escape(entry.remark.text)}(?!\w)", reason):
        raise Invalid(_("The reason stays in the trail, so it must not repeat the text."))
    redaction = trail.append(
        actor, Action.TEXT_REDACTED, sentence=sentence, reason=reason, details={"entry": number}
    )
    wipe(entry.remark, text="", salt="", redacted_by=redaction.number)
    return redaction
