"""A corpus's rounds, what waits in them for whom, and what was coded."""

from collections import Counter

from django.db.models import Count, Exists, OuterRef, QuerySet
from django.utils.translation import gettext as _

from annotations.models import Corpus
from annotations.models.round import Assignment, Round
from annotations.queries.visible import published
from annotations.refusals import NotFound

Kind, Status = Assignment.Kind, Assignment.Status


def rounds_of(corpus: Corpus) -> QuerySet[Round]:
    return Round.objects.filter(corpus=corpus).order_by("number")


def round_in(corpus: Corpus, number: int) -> Round:
    for found in rounds_of(corpus).filter(number=number):
        return found
    raise NotFound(_("There is no such round in this corpus."))


def assignments_of(corpus: Corpus) -> QuerySet[Assignment]:
    """Those that wait or are done."""
    stands = Exists(published(corpus).filter(pk=OuterRef("sentence")))
    return Assignment.objects.filter(stands, status__in=(Status.WAITING, Status.DONE))


def coded_in(corpus: Corpus, round_: Round) -> QuerySet[Assignment]:
    """Each is a coder and a sentence whose labels belong to the round. A training round has none."""
    return assignments_of(corpus).filter(round=round_, status=Status.DONE).exclude(kind__in=Assignment.SCORED)


def waiting_by_coder(corpus: Corpus) -> Counter[str]:
    waiting = assignments_of(corpus).filter(round__in=rounds_of(corpus), status=Status.WAITING)
    return Counter(dict(waiting.values_list("coder").annotate(Count("id"))))
