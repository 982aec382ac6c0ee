"""The sentences that one coder may still be offered."""

from collections import Counter
from collections.abc import Collection

from django.db.models import Q, QuerySet

from annotations.models import Corpus, Sentence, StateGroup
from annotations.models.database import any_of, has_member
from annotations.models.summary import pack_label, unpack_state
from annotations.queries.coding.stages import labels_missing, stale_labels


class Pool:
    """Sentences that lack labels and have none from this coder, and those that the coder has to recode."""

    def __init__(self, corpus: Corpus, coder: str) -> None:
        self._corpus = corpus
        self._missing: dict[int, int] = {}  # by state group
        self._begun: list[int] = []
        self._lacking = 0
        stale, stale_state_groups = set(), []
        state_groups = StateGroup.objects.filter(corpus=corpus, count__gt=0)
        for state_group, packed, count in state_groups.values_list("id", "packed", "count"):
            state = unpack_state(packed)
            if missing := labels_missing(corpus, state):
                self._missing[state_group] = missing
                self._lacking += count
                if state.labels:
                    self._begun.append(state_group)
            if labels := stale_labels(corpus.rule.codebook, state):
                stale.update(labels)
                stale_state_groups.append(state_group)
        self._labelled = has_member("coded", coder)
        own_stale = has_member("coded", coder, [pack_label(*label) for label in stale])
        self._to_recode = Q(state_group__in=any_of(stale_state_groups)) & own_stale

    def __len__(self) -> int:
        # The state groups imply the corpus. Naming it too would make SQLite walk all of its sentences.
        published = Sentence.objects.filter(id__lte=self._corpus.last_sentence)
        done = published.filter(self._labelled, state_group__in=any_of(self._begun)).count()
        return self._lacking - done + published.filter(self._to_recode).count()

    def _free(self, held: Counter[int]) -> QuerySet[Sentence]:
        reserved = Sentence.objects.filter(id__in=any_of(held)).values_list("id", "state_group")
        full = [pk for pk, state_group in reserved if held[pk] >= self._missing.get(state_group, 0)]
        lacking = Q(state_group__in=any_of(self._missing)) & ~self._labelled & ~Q(id__in=any_of(full))
        published = Sentence.objects.filter(corpus=self._corpus, id__lte=self._corpus.last_sentence)
        return published.filter(lacking | self._to_recode)

    def offer(self, most: int, *, after: int, held: Counter[int], without: Collection[int]) -> list[int]:
        """In import order from `after`, and then from the start. Other coders' `held` count as labels.

        Going on from `after` spares a coder who is far ahead the search through all their own work.
        """
        free = self._free(held).exclude(id__in=any_of(without)).order_by("id").values_list("id", flat=True)
        ids = list(free.filter(id__gt=after)[:most])
        if after and len(ids) < most:
            ids += free.filter(id__lte=after)[: most - len(ids)]
        return ids
