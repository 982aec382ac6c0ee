"""How far the work on a corpus has come, by stage and by coder."""

from dataclasses import dataclass
from datetime import datetime

from django.db.models import Count, Max, Q

from annotations.models import Action, Corpus, Entry, Membership, ReferencePath, Role
from annotations.queries.coding.stages import awaits_reconciliation, has_sound_reference, labels_missing
from annotations.queries.disputes.cases import objections_of
from annotations.queries.disputes.inbox import pending
from annotations.queries.disputes.review_queue import review_progress
from annotations.queries.reading import Reading
from annotations.queries.tallies import tallies


@dataclass
class Stage:
    done: int = 0
    total: int = 0

    @property
    def left(self) -> int:
        return self.total - self.done

    def add(self, sentences: int, *, done: bool) -> None:
        self.total += sentences
        self.done += sentences if done else 0


@dataclass
class Stages:
    coding: Stage
    reconciliation: Stage
    references: Stage
    review: Stage
    objections: Stage


def stages_of(reading: Reading) -> Stages:
    corpus = reading.corpus
    coding, reconciliation, references = Stage(), Stage(), Stage()
    for tally in tallies(reading):
        state = tally.standing.state
        coding.add(tally.sentences, done=not labels_missing(corpus, state))
        references.add(tally.sentences, done=has_sound_reference(corpus, state))
        waits = awaits_reconciliation(corpus, state)
        if waits or state.path == ReferencePath.RECONCILED:
            reconciliation.add(tally.sentences, done=not waits)
    reviewed, filed = review_progress(reading), objections_of(corpus).count()
    review = Stage(int(reviewed.numerator), int(reviewed.denominator))
    return Stages(coding, reconciliation, references, review, Stage(filed - pending(corpus).count(), filed))


@dataclass
class CoderProgress:
    coder: str
    labels: int = 0  # given here, less those undone
    last_active: datetime | None = None


def progress_by_coder(corpus: Corpus, *, only: str = "") -> list[CoderProgress]:
    """Everyone who has coded here, and the coders who have yet to begin."""
    steps = Entry.objects.filter(corpus=corpus, action__in=(Action.SENTENCE_CODED, Action.LABEL_UNDONE))
    members = Membership.objects.filter(corpus=corpus, active=True).values_list("user__username", "roles")
    found = {name: CoderProgress(name) for name, roles in members if Role.CODER in roles}
    standing = Count("id") - 2 * Count("id", filter=Q(action=Action.LABEL_UNDONE))
    counted = (
        (steps.filter(actor=only) if only else steps)
        .values_list("actor")
        .annotate(n=standing, last=Max("time"))
    )
    found |= {row[0]: CoderProgress(*row) for row in counted}
    return [found.get(only, CoderProgress(only))] if only else [found[name] for name in sorted(found)]
