"""The sentences that one coder may still be offered, and which questions they are asked about each."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable
from functools import reduce
from operator import or_
from typing import Any

from django.db.models import Q, QuerySet

from annotations.codebook.question import NOT_ASKED, Question
from annotations.models import Assignment, Corpus, StateGroup, Summary
from annotations.models.database import any_of, has_member
from annotations.models.summary import pack_label, unpack_state
from annotations.queries.coding.stages import is_asked, labels_missing, stale_labels
from annotations.queries.visible import is_visible


class Pool:
    """Sentences that lack an answer which this coder has not given, and those that they have to recode."""

    def __init__(self, corpus: Corpus, coder: str, among: Q | None = None) -> None:
        """`among` narrows those that lack an answer."""
        self._corpus, self._among = corpus, among or Q()
        # The state groups imply the corpus. Naming it too would make SQLite walk all of its sentences.
        self._published = Summary.objects.filter(is_visible(corpus))
        self._missing: dict[int, int] = {}  # by state group
        self._begun: list[int] = []
        self._lacking: Counter[int] = Counter()  # by question
        stale: dict[int, set[str]] = defaultdict(set)
        stale_groups: dict[int, list[int]] = defaultdict(list)
        state_groups = StateGroup.objects.filter(corpus=corpus, count__gt=0)
        for state_group, packed, count in state_groups.values_list("id", "packed", "count"):
            state = unpack_state(packed)
            if missing := labels_missing(corpus, state):
                self._missing[state_group] = missing
                self._lacking[state.question] += count
                if state.labels:
                    self._begun.append(state_group)
            if (labels := stale_labels(corpus, state)) and is_asked(corpus, state):
                stale[state.question].update(pack_label(*label) for label in labels)
                stale_groups[state.question].append(state_group)
        self._labelled = has_member("coded", coder)
        own_stale = (
            Q(state_group__in=any_of(stale_groups[key])) & has_member("coded", coder, stale[key])
            for key in stale
        )
        self._to_recode = reduce(or_, own_stale, Q(pk__in=[]))
        self._questions = {*self._lacking, *stale}

    def _open(self, full: Collection[int] = ()) -> Q:
        lacking = Q(state_group__in=any_of(self._missing)) & ~self._labelled & ~Q(id__in=any_of(full))
        return (lacking & self._among) | self._to_recode

    def __len__(self) -> int:
        if len(self._questions) > 1 or self._among:
            return self._published.filter(self._open()).values("sentence").distinct().count()
        done = self._published.filter(self._labelled, state_group__in=any_of(self._begun)).count()
        return self._lacking.total() - done + self._published.filter(self._to_recode).count()

    def offer(self, most: int, *, after: int, held: Counter[int], without: Collection[int]) -> list[int]:
        """In import order from `after`, and then from the start. What other coders hold counts as labels.

        Going on from `after` spares a coder who is far ahead the search through all their own work.
        """
        reserved = Summary.objects.filter(sentence__in=any_of(held)).values_list(
            "id", "sentence", "state_group"
        )
        full = [pk for pk, sentence, group in reserved if held[sentence] >= self._missing.get(group, 0)]
        free = self._published.filter(self._open(full), corpus=self._corpus).exclude(
            sentence__in=any_of(without)
        )

        def first(summaries: QuerySet[Any], number: int) -> list[int]:
            ids = summaries.order_by("sentence").values_list("sentence", flat=True)
            return sorted({pk for key in self._questions for pk in ids.filter(question=key)[:number]})[
                :number
            ]

        ids = first(free.filter(sentence__gt=after), most)
        if after and len(ids) < most:
            ids += first(free.filter(sentence__lte=after), most - len(ids))
        return ids


def _to_ask(corpus: Corpus, coder: str, summaries: dict[int, Summary]) -> Iterable[Question]:
    asked = set()
    for question in corpus.rule.codebook.questions:
        state = summaries[question.key].state
        own = next((each for each in summaries[question.key].codings if each.coder == coder), None)
        follows = bool(question.when) and question.parent in asked and is_asked(corpus, state) is not False
        if own and own.key != NOT_ASKED:
            is_due = question.needs_recoding(own.key, own.rule_version) and bool(
                follows or is_asked(corpus, state)
            )
        else:
            is_due = follows or labels_missing(corpus, state) > 0
        if is_due:
            asked.add(question.key)
            yield question


def questions_for(corpus: Corpus, coder: str, ids: Collection[int]) -> dict[int, list[Question]]:
    """For each sentence what is missing, or every question where nothing is or a round gives it.

    One whose parent is listed too is asked only if the coder's own answer to that calls for it.
    """
    codebook = corpus.rule.codebook
    if not codebook.has_several:
        return {pk: list(codebook.questions) for pk in ids}
    summaries: dict[int, dict[int, Summary]] = defaultdict(dict)
    for summary in Summary.objects.filter(sentence__in=any_of(ids)).select_related("state_group"):
        summaries[summary.sentence_id][summary.question] = summary
    asked = {pk: list(_to_ask(corpus, coder, summaries[pk])) or list(codebook.questions) for pk in ids}
    if corpus.has_rounds:
        given = Assignment.objects.filter(
            sentence__in=any_of(ids), coder=coder, status=Assignment.Status.WAITING
        )
        asked |= {pk: list(codebook.questions) for pk in given.values_list("sentence", flat=True)}
    return asked
