"""Notices, and the little that the holder of one may see."""

import re
from dataclasses import dataclass
from datetime import datetime, timedelta

from django.contrib.auth.models import User
from django.db.models import Q, QuerySet
from django.utils import timezone
from django.utils.translation import gettext as _

from annotations.models import Action, Corpus, Entry, Notice, Objection
from annotations.permissions import Actor, require_live
from annotations.queries.corpora.sentences import SentenceView
from annotations.queries.disputes.cases import case_entries
from annotations.refusals import NotFound

# A coder called "a" or "I" cannot be told from the word.
SHORTEST_HIDDEN_NAME = 3


def notices_of(corpus: Corpus) -> QuerySet[Notice]:
    notices = Notice.objects.filter(corpus.withdrawn.spares(), corpus=corpus)
    return notices.select_related("sentence", "corpus").order_by("-id")


def notice_in(corpus: Corpus, notice_id: int) -> Notice:
    for notice in notices_of(corpus).filter(id=notice_id):
        return notice
    raise NotFound(_("There is no such notice in this corpus."))


def holder_of(notice_id: int, token_digest: str) -> Actor:
    """Fetches and authorises together."""
    for notice in Notice.objects.filter(id=notice_id, token_digest=token_digest):
        require_live(notice)
        return Actor(notice.corpus, notice=notice)
    raise NotFound(_("This link is not complete. Copy all of it from the message that you were sent."))


def steps_in_the_last_day(holder: Actor, record_id: str) -> int:
    since = timezone.now() - timedelta(days=1)
    theirs = Entry.objects.filter(corpus=holder.corpus, record_id=record_id, actor=holder.name)
    return theirs.filter(time__gt=since).count()


@dataclass
class HolderEvent:
    """An entry without its actor, so that no template can show one."""

    title: str
    time: datetime
    own: bool
    text: str
    redacted: bool


def _names_in_the_team(seen: SentenceView) -> re.Pattern[str]:
    accounts = User.objects.filter(Q(memberships__corpus=seen.reading.corpus) | Q(is_superuser=True))
    names = {*accounts.values_list("username", flat=True), *(coding.coder for coding in seen.codings)}
    names.update(seen.reading.corpus.received_names)
    longest_first = sorted(
        (name for name in names if len(name) >= SHORTEST_HIDDEN_NAME), key=len, reverse=True
    )
    alternatives = "|".join(map(re.escape, longest_first)) or "(?!)"
    return re.compile(rf"(?<!\w)(?:{alternatives})(?!\w)", re.IGNORECASE)


def own_cases(holder: Actor, seen: SentenceView) -> list[tuple[Objection, list[HolderEvent]]]:
    """The holder's objections, newest first, without the team's discussion and with its names hidden."""
    names = _names_in_the_team(seen)

    def step(entry: Entry) -> HolderEvent:
        # Not by its number, which changes when the corpus is handed over.
        own, text = entry.actor.startswith("notice "), entry.remark.text if entry.reason_digest else ""
        if not own and entry.action == Action.APPEAL_FILED:
            # A reviewer writes an appeal for the team. Only a decision's reason is written for the holder.
            return HolderEvent(entry.title, entry.time, own, "", redacted=False)
        shown = text if own else names.sub("[…]", text)
        return HolderEvent(
            entry.title, entry.time, own, shown, redacted=bool(entry.reason_digest) and not text
        )

    cases = []
    for objection in Objection.objects.filter(sentence=seen.id, notice=holder.notice).order_by("-id"):
        entries = case_entries(holder.corpus, objection).filter(action__in=Objection.STATUS_AFTER)
        cases.append((objection, [step(entry) for entry in entries]))
    return cases
