"""Checking what is kept beside the sealed rows: title, state and settings, and who had a hand in a case."""

from collections.abc import Iterator
from typing import Any

from django.db.models import Exists, OuterRef

from annotations.models import Action, Corpus, Entry, Notice, Objection
from annotations.queries.audit.renumbering import Renumbering

SETTINGS = ("coders_per_sentence", "codes_referenced", "neighbours", "allows_self_decision", "decision_days")
ABOUT_THE_CORPUS = (
    Action.CORPUS_CREATED,
    Action.CORPUS_RENAMED,
    Action.CORPUS_ARCHIVED,
    Action.CORPUS_REOPENED,
    Action.CORPUS_RECEIVED,
    Action.NAME_LINKED,
    Action.SETTING_CHANGED,
)
PARTIES = {
    "filed_by": (Action.OBJECTION_FILED,),
    "decided_by": (Action.OBJECTION_UPHELD, Action.OBJECTION_REJECTED),
    "appealed_by": (Action.APPEAL_FILED,),
}

Found = Iterator[tuple[int | None, str]]  # an entry's number, and what is wrong


def _setting(words: str) -> int:
    last = words.rpartition(" ")[2]
    return int(last) if last.isdecimal() else {"no", "not"}.isdisjoint(words.split())


def _as_the_trail_has_it(corpus: Corpus) -> dict[str, Any]:
    told = {name: getattr(Corpus(), name) for name in (*SETTINGS, "archived", "received_names")}
    for entry in Entry.objects.filter(corpus=corpus, action__in=ABOUT_THE_CORPUS).order_by("number"):
        facts = entry.facts
        match entry.action:
            case Action.CORPUS_CREATED if "title" in facts:
                told["title"] = facts["title"]
            case Action.CORPUS_RENAMED:
                told["title"] = entry.new_value
            case Action.CORPUS_ARCHIVED | Action.CORPUS_REOPENED:
                told["archived"] = entry.action == Action.CORPUS_ARCHIVED
            case Action.CORPUS_RECEIVED:
                told.setdefault("title", facts["title"])
                told["received_names"] = {
                    name: {"ids": ids, "account": None} for name, ids in facts["names"].items()
                }
            case Action.NAME_LINKED:
                told["received_names"][facts["name"]]["account"] = facts["account"]
            case Action.SETTING_CHANGED if facts["setting"] in SETTINGS:
                told[facts["setting"]] = _setting(entry.new_value)
    return told


def _party_faults(corpus: Corpus) -> Found:
    by_people = Entry.objects.filter(corpus=corpus).exclude(actor__contains=" ")
    for number in by_people.filter(user=None).values_list("number", flat=True):
        yield number, "it has lost its account."
    for party, actions in PARTIES.items():
        stored = Objection.objects.filter(pk=OuterRef("objection"), **{party: OuterRef("user")})
        for number in by_people.filter(~Exists(stored), action__in=actions).values_list("number", flat=True):
            yield number, "its objection is stored with other parties than it had."
    ids = Renumbering(corpus)
    issuers = set(Notice.objects.filter(corpus=corpus).values_list("id", "issuers"))
    for entry in by_people.filter(action=Action.NOTICE_ISSUED):
        if (entry.facts["notice"] + ids.raised_since(entry.number, "Notice"), entry.user_id) not in issuers:
            yield entry.number, "its notice is stored without this issuer."


def corpus_faults(corpus: Corpus) -> Found:
    for name, value in _as_the_trail_has_it(corpus).items():
        if getattr(corpus, name) != value:
            yield None, f"The corpus’s “{name}” is not what the trail says."
    yield from _party_faults(corpus)
