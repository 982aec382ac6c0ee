"""All that waits for one coder: their rounds, and the pool as far as those leave it open."""

from collections import Counter
from collections.abc import Collection
from functools import cached_property

from django.db.models import Q, QuerySet

from annotations.models import Assignment, Corpus, Round
from annotations.queries.coding.pool import Pool
from annotations.queries.rounds.training import may_begin
from annotations.queries.rounds.work import Status, assignments_of, pool_is_open, rounds_of


class Workload:
    """Training comes first, and alone. While a normal round is open, the pool adds no new sentences."""

    def __init__(self, corpus: Corpus, coder: str) -> None:
        self._corpus, self._coder = corpus, coder
        open_rounds = list(rounds_of(corpus).filter(closed=False)) if corpus.has_rounds else []
        theirs = [each for each in open_rounds if self._waiting(each).exists()]
        self.rounds = [each for each in theirs if may_begin(corpus, each, coder)]
        self.barred = [each for each in theirs if each not in self.rounds]
        self.training = next((each for each in self.rounds if each.is_training), None)
        if self.training:
            self.rounds = [self.training]

    def _waiting(self, round_: Round) -> QuerySet[Assignment]:
        return assignments_of(self._corpus).filter(round=round_, coder=self._coder, status=Status.WAITING)

    @cached_property
    def _pool(self) -> Pool:
        if not self._corpus.has_rounds:
            return Pool(self._corpus, self._coder)
        theirs = Assignment.objects.filter(round__in=rounds_of(self._corpus), coder=self._coder)
        scored = Q(kind__in=Assignment.SCORED)
        if pool_is_open(self._corpus):
            among = ~Q(sentence__in=theirs.filter(scored).values("sentence"))
        else:
            among = Q(sentence__in=theirs.filter(~scored, status=Status.DONE).values("sentence"))
        return Pool(self._corpus, self._coder, among)

    def __len__(self) -> int:
        assigned = sum(self._waiting(each).count() for each in self.rounds)
        return assigned if self.training else assigned + len(self._pool)

    def offer(self, most: int, *, after: int, held: Counter[int], without: Collection[int]) -> list[int]:
        ids: list[int] = []
        for each in self.rounds:
            in_order = self._waiting(each).order_by("id").values_list("sentence", flat=True)
            ids += [pk for pk in in_order[: most + len(without)] if pk not in without]
        if len(ids) < most and not self.training:
            ids += self._pool.offer(most - len(ids), after=after, held=held, without=[*without, *ids])
        return ids[:most]
