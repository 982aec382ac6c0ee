"""A corpus's settings: how it is coded, and whether a party may decide a case."""

from collections.abc import Callable

from django.utils.translation import gettext as _

from annotations.actions.base import action, refuse_if_missed
from annotations.actions.coding.agreements import append_with_agreements
from annotations.models import Action, Entry, Role
from annotations.permissions import Actor
from annotations.queries.audit.entries import entries_of
from annotations.queries.coding.agreed import CodingTerms
from annotations.refusals import Conflict, Invalid

MOST_CODERS = 20
MOST_NEIGHBOURS = 5
MOST_DECISION_DAYS = 365


def _change_setting(actor: Actor, name: str, value: int, in_words: Callable[[int], str]) -> Entry:
    if actor.seen_entry is not None:
        later = entries_of(actor.corpus).filter(number__gt=actor.seen_entry, action=Action.SETTING_CHANGED)
        refuse_if_missed([entry for entry in later if entry.facts["setting"] == name])
    before = CodingTerms(actor.corpus.rule, actor.corpus.coders_per_sentence)
    old, new = in_words(getattr(actor.corpus, name)), in_words(value)
    setattr(actor.corpus, name, value)
    actor.corpus.save(update_fields=[name])
    return append_with_agreements(
        actor, Action.SETTING_CHANGED, before, old=old, new=new, details={"setting": name}
    )


@action(Role.ADMIN)
def set_coders_per_sentence(actor: Actor, *, coders: int) -> Entry:
    """With fewer, the sentences whose labels then suffice and agree get their reference."""
    if not 1 <= coders <= MOST_CODERS:
        raise Invalid(_("A sentence goes to between 1 and %(most)s coders.") % {"most": MOST_CODERS})
    return _change_setting(actor, "coders_per_sentence", coders, lambda n: f"coders per sentence {n}")


@action(Role.ADMIN)
def set_codes_referenced(actor: Actor, *, on: bool) -> Entry:
    """Whether coders also get the sentences whose reference came from an import or an objection."""
    return _change_setting(
        actor, "codes_referenced", on, lambda on: f"referenced sentences {'coded' if on else 'not coded'}"
    )


@action(Role.ADMIN)
def set_neighbours(actor: Actor, *, neighbours: int) -> Entry:
    """How many sentences on each side of it in its document are shown with a sentence."""
    if not 0 <= neighbours <= MOST_NEIGHBOURS:
        raise Invalid(_("At most %(most)s neighbours are shown on each side.") % {"most": MOST_NEIGHBOURS})
    return _change_setting(actor, "neighbours", neighbours, lambda n: f"neighbours shown {n}")


@action(Role.ADMIN)
def set_decision_days(actor: Actor, *, days: int) -> Entry:
    """How long a decision on an objection or an appeal may take. 0 sets no limit."""
    if not 0 <= days <= MOST_DECISION_DAYS:
        raise Invalid(_("A decision may take at most %(most)s days.") % {"most": MOST_DECISION_DAYS})
    return _change_setting(
        actor,
        "decision_days",
        days,
        lambda n: f"days for a decision {n}" if n else "no deadline for decisions",
    )


@action(Role.ADMIN)
def set_self_decision(actor: Actor, *, allowed: bool) -> Entry:
    """For a corpus that one person runs: lets a party to a case decide it."""
    if actor.corpus.allows_self_decision == allowed:
        raise Conflict(_("That is already how it is set."))
    return _change_setting(
        actor,
        "allows_self_decision",
        allowed,
        lambda on: f"self-decision {'allowed' if on else 'not allowed'}",
    )
