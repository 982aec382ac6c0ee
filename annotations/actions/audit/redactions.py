"""Removing free text from the trail and from the rule, without breaking the chain."""

import re

from django.utils.translation import gettext as _

from annotations import trail
from annotations.actions.base import action, clean_text
from annotations.actions.copies import copies_of, strike_from_scraps
from annotations.actions.erasure import rewrite, wipe
from annotations.models import Action, Entry, Role, Rule, Sentence
from annotations.permissions import Actor
from annotations.queries.audit.entries import entries_of
from annotations.queries.audit.quotations import Words, rules_without
from annotations.queries.audit.resealing import Edits, Resealed
from annotations.refusals import Conflict, Invalid, NotFound


def entry_with_text(actor: Actor, number: int) -> Entry:
    for entry in entries_of(actor.corpus).filter(number=number).exclude(reason_digest=""):
        if entry.remark.redacted_by:
            redaction = entries_of(actor.corpus).get(number=entry.remark.redacted_by)
            raise Conflict(_("This text is already redacted."), [redaction])
        return entry
    raise NotFound(_("There is no entry %(number)s with text to redact.") % {"number": number})


@action(Role.ADMIN, when_archived=True)
def redact_text(actor: Actor, *, number: int, reason: str) -> Entry:
    entry = entry_with_text(actor, number)
    reason = clean_text(reason, if_missing=_("A redaction needs a reason."))
    if re.search(rf"(?<!\w){re.escape(entry.remark.text)}(?!\w)", reason):
        raise Invalid(_("The reason stays in the trail, so it must not repeat the text."))
    return redact(actor, entry, reason)


def redact(actor: Actor, entry: Entry, reason: str) -> Entry:
    """The salt goes too: without it, a guess at the text cannot be tested against the entry's digest."""
    sentence = Sentence.objects.filter(corpus=actor.corpus, record_id=entry.record_id).first()
    redaction = trail.append(
        actor, Action.TEXT_REDACTED, sentence=sentence, reason=reason, details={"entry": entry.number}
    )
    wipe(entry.remark, text="", salt="", redacted_by=redaction.number)
    return redaction


def reason_without(words: Words, reason: str, *, if_missing: str) -> str:
    reason = clean_text(reason, if_missing=if_missing)
    if words.telling.occur_in(reason):
        raise Invalid(_("The reason stays in the trail, so it must not repeat the text."))
    return reason


@action(Role.ADMIN, when_archived=True)
def redact_rule(actor: Actor, *, passage: str, reason: str) -> Entry:
    """From the instructions, prompts, definitions and examples of every version. Names stay."""
    words = Words([clean_text(passage)])
    reason = reason_without(words, reason, if_missing=_("A redaction needs a reason."))
    rules = rules_without(actor.corpus, words)
    if not rules:
        raise Invalid(_("No version of the rule has this passage."))
    edits: Edits = {Rule: {rule.pk: {"content": content} for rule, content in rules.items()}}
    details = {"rules": [rule.version for rule in rules], "resealed": Resealed(actor.corpus).after(edits)}
    entry = trail.append(actor, Action.TEXT_REDACTED, reason=reason, details=details)
    rewrite(edits)
    strike_from_scraps(words)
    copies_of(actor.corpus, words).delete()
    return entry
