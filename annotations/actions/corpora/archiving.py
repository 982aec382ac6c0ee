"""Changing a corpus's title, archiving it and reopening it."""

from django.utils.translation import gettext as _

from annotations import trail
from annotations.actions.base import action, clean_text, refuse_if_missed
from annotations.models import Action, Entry, Reservation, Role
from annotations.permissions import Actor
from annotations.queries.audit.entries import entries_of
from annotations.refusals import Conflict, Invalid

LONGEST_TITLE = 200


def _change(actor: Actor, step: Action, field: str, value: object, reason: str, **words: str) -> Entry:
    if getattr(actor.corpus, field) == value:
        raise Conflict(_("That is already how it is set."))
    if actor.seen_entry is not None:
        refuse_if_missed(list(entries_of(actor.corpus).filter(number__gt=actor.seen_entry, action=step)))
    reason = clean_text(reason, if_missing=_("Give a reason. It goes in the audit trail."))
    setattr(actor.corpus, field, value)
    actor.corpus.save(update_fields=[field])
    return trail.append(actor, step, reason=reason, old=words.get("old", ""), new=words.get("new", ""))


@action(Role.ADMIN)
def rename_corpus(actor: Actor, *, title: str, reason: str) -> Entry:
    """The name in addresses and commands stays."""
    title = " ".join(clean_text(title).split())
    if not 1 <= len(title) <= LONGEST_TITLE:
        raise Invalid(_("A title has 1 to %(most)s characters.") % {"most": LONGEST_TITLE})
    return _change(actor, Action.CORPUS_RENAMED, "title", title, reason, old=actor.corpus.title, new=title)


@action(Role.ADMIN, when_archived=True)
def set_archived(actor: Actor, *, archived: bool, reason: str) -> Entry:
    """An import that is under way stops at its next turn, and stores nothing."""
    step = Action.CORPUS_ARCHIVED if archived else Action.CORPUS_REOPENED
    entry = _change(actor, step, "archived", archived, reason)
    Reservation.objects.filter(corpus=actor.corpus).delete()
    return entry
