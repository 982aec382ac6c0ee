"""What each person has done in a corpus, as its trail tells, and who its coders are."""

from collections import Counter, defaultdict
from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import datetime

from django.contrib.auth.models import User
from django.db.models import Count, Exists, Max, OuterRef, Q

from annotations.models import Action, Corpus, Entry, Membership, Role
from annotations.permissions import name_in
from annotations.queries.rounds.work import rounds_of
from annotations.queries.undo import UNDONE_BY

# A gold sentence counts as any other, or a coder's own count would give it away.
CODING = (Action.SENTENCE_CODED, Action.GOLD_CODED, Action.SPOT_CODED)


@dataclass
class Work:
    name: str
    steps: Counter[str] = field(default_factory=Counter)  # by action
    last_active: datetime | None = None

    @property
    def labels(self) -> int:
        return sum(self.steps[action] for action in CODING)


def work_in(corpus: Corpus, actions: tuple[str, ...] = tuple(Action), *, only: str = "") -> dict[str, Work]:
    """By name. A step that can be taken back counts once for its sentence, and only while it stands."""
    entries = Entry.objects.filter(Q(actor=only) if only else Q(), corpus=corpus)
    undoing = {UNDONE_BY[action]: action for action in actions if action in UNDONE_BY}
    steps: dict[str, Counter[str]] = defaultdict(Counter)
    times: dict[str, list[datetime]] = defaultdict(list)
    grouped = entries.filter(action__in={*actions, *undoing}).values_list("actor", "action")
    sentences = Count("record_id", distinct=True)
    for name, action, total, distinct, last in grouped.annotate(Count("id"), sentences, Max("time")):
        steps[name][action] = distinct if action in UNDONE_BY else total
        times[name].append(last)
    for undo in undoing.keys() & {action for each in steps.values() for action in each}:
        same = Entry.objects.filter(corpus=corpus, record_id=OuterRef("record_id"), actor=OuterRef("actor"))
        redone = same.filter(action=undoing[undo], number__gt=OuterRef("number"))
        for name, undone in (
            entries.filter(~Exists(redone), action=undo).values_list("actor").annotate(sentences)
        ):
            steps[name][undoing[undo]] -= undone
    return {name: Work(name, steps[name], max(times[name])) for name in steps}


def chosen_coders(corpus: Corpus, coding: Mapping[str, Work] | None = None) -> set[str]:
    """A founder or a superuser may code without having asked to, and counts only with a label or in a round.

    `coding` spares a caller who has `work_in(corpus, CODING)` a second pass over the trail.
    """
    members = Membership.objects.filter(corpus=corpus, active=True, user__is_active=True).select_related(
        "user"
    )
    given = {name_in(corpus, each.user) for each in members if Role.CODER in each.roles}
    founder = set(Entry.objects.filter(corpus=corpus, number=1).values_list("actor", flat=True))
    superusers = {name_in(corpus, user) for user in User.objects.filter(is_superuser=True, is_active=True)}
    coding = work_in(corpus, CODING) if coding is None else coding
    joined = {name for name, work in coding.items() if work.labels}
    joined.update(*rounds_of(corpus).values_list("coders", flat=True))
    return (given - founder) | ((given | superusers) & joined)
