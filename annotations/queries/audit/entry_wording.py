"""Prigovor's own words in the trail are hashed and exported in English, and translated for pages."""

from django.utils.translation import gettext_lazy as _

from annotations.models import Action, Entry, Role
from annotations.queries.figures.report import ReportQuestion

PHRASES = {
    **dict(Role.choices),
    **dict(ReportQuestion.choices),
    "command line": _("command line"),
    "deactivated": _("deactivated"),
    "no deadline for decisions": _("no deadline for decisions"),
    "self-decision allowed": _("self-decision allowed"),
    "self-decision not allowed": _("self-decision not allowed"),
    "referenced sentences coded": _("referenced sentences coded"),
    "referenced sentences not coded": _("referenced sentences not coded"),
}
NUMBERED_PHRASES = {
    "notice": _("notice %(id)s"),
    "rule": _("rule %(version)s"),
    "policy": _("policy %(version)s"),
    "days for a decision": _("days for a decision %(id)s"),
    "neighbours shown": _("neighbours shown %(id)s"),
    "coders per sentence": _("coders per sentence %(id)s"),
}
# The values of other entries are people's own names for labels, files and models.
WORDED_BY_PRIGOVOR = {
    Action.MEMBER_CHANGED,
    Action.SETTING_CHANGED,
    Action.RULE_PUBLISHED,
    Action.POLICY_PUBLISHED,
    Action.REPORT_ANSWERED,
}


def _in_words(phrase: str) -> str:
    start, _space, number = phrase.rpartition(" ")
    if start in NUMBERED_PHRASES:
        return NUMBERED_PHRASES[start] % {"id": number, "version": number}
    return str(PHRASES.get(phrase, phrase))


def actor_name(entry: Entry) -> str:
    """Only an actor without an account has a space in their name."""
    return _in_words(entry.actor) if " " in entry.actor else entry.actor


def value_in(value: str, entry: Entry) -> str:
    """An entry's old or new value."""
    return ", ".join(map(_in_words, value.split(", "))) if entry.action in WORDED_BY_PRIGOVOR else value
