"""A corpus's rounds, what waits in them for whom, and what was coded."""

from collections import defaultdict
from dataclasses import dataclass

from django.db.models import Count, Q, QuerySet
from django.utils.translation import gettext as _

from annotations.models import Assignment, Corpus, Round
from annotations.queries.visible import is_visible
from annotations.refusals import NotFound

Kind, Status = Assignment.Kind, Assignment.Status


def rounds_of(corpus: Corpus) -> QuerySet[Round]:
    return Round.objects.filter(corpus=corpus).order_by("number")


def pool_is_open(corpus: Corpus) -> bool:
    """While a normal round is open, the pool hands out no new sentences."""
    return not (corpus.has_rounds and rounds_of(corpus).filter(closed=False, is_training=False).exists())


def round_in(corpus: Corpus, number: int) -> Round:
    for found in rounds_of(corpus).filter(number=number):
        return found
    raise NotFound(_("There is no such round in this corpus."))


def assignments_of(corpus: Corpus, *, with_dropped: bool = False) -> QuerySet[Assignment]:
    """Of an erased sentence, only finished ones whose labels stay. Narrow them by round or by sentence."""
    stands = Q(sentence__erasure=None) | Q(sentence__erasure__keeps_labels=True, status=Status.DONE)
    standing = Assignment.objects.filter(is_visible(corpus), stands, corpus=corpus)
    return standing if with_dropped else standing.exclude(status=Status.DROPPED)


def assignments_on(corpus: Corpus, sentence_id: int) -> list[Assignment]:
    """Also the dropped ones. The latest comes first."""
    if not corpus.has_rounds:
        return []
    return list(Assignment.objects.filter(sentence=sentence_id).select_related("round").order_by("-id"))


def coded_in(corpus: Corpus, round_: Round) -> QuerySet[Assignment]:
    """Each is a coder and a sentence whose labels belong to the round. A training round has none."""
    return assignments_of(corpus).filter(round=round_, status=Status.DONE).exclude(kind__in=Assignment.SCORED)


@dataclass
class Progress:
    done: int = 0
    waiting: int = 0


def progress_in(corpus: Corpus, round_: Round) -> dict[str, Progress]:
    """By coder."""
    progress = defaultdict(Progress, {coder: Progress() for coder in round_.coders})
    for coder, status, count in (
        assignments_of(corpus).filter(round=round_).values_list("coder", "status").annotate(Count("id"))
    ):
        setattr(progress[coder], status, count)
    return dict(progress)
