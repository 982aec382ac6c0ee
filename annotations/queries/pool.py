"""The sentences that one coder may still be offered."""

from collections import Counter
from collections.abc import Collection

from django.db.models import Q, QuerySet

from annotations.models import Corpus, Profile, Sentence
from annotations.models.database import among, has_member
from annotations.models.summary import pack_label, unpack_state
from annotations.queries.coding import labels_missing, stale_labels


class Pool:
    """Sentences that lack labels and have none from this coder, and those that the coder has to recode."""

    def __init__(self, corpus: Corpus, coder: str) -> None:
        self._corpus = corpus
        self._missing: dict[int, int] = {}  # by profile
        self._begun: list[int] = []
        self._lacking = 0
        stale, stale_profiles = set(), []
        profiles = Profile.objects.filter(corpus=corpus, count__gt=0)
        for profile, packed, count in profiles.values_list("id", "packed", "count"):
            state = unpack_state(packed)
            if missing := labels_missing(corpus, state):
                self._missing[profile] = missing
                self._lacking += count
                if state.labels:
                    self._begun.append(profile)
            if labels := stale_labels(corpus.rule.codebook, state):
                stale.update(labels)
                stale_profiles.append(profile)
        self._labelled = has_member("coded", coder)
        own_stale = has_member("coded", coder, [pack_label(*label) for label in stale])
        self._to_recode = Q(profile__in=among(stale_profiles)) & own_stale

    def __len__(self) -> int:
        # The profiles imply the corpus. Naming it too would make SQLite walk all of its sentences.
        published = Sentence.objects.filter(id__lte=self._corpus.last_sentence)
        done = published.filter(self._labelled, profile__in=among(self._begun)).count()
        return self._lacking - done + published.filter(self._to_recode).count()

    def _free(self, claims: Counter[int]) -> QuerySet[Sentence]:
        claimed = Sentence.objects.filter(id__in=among(claims)).values_list("id", "profile")
        full = [pk for pk, profile in claimed if claims[pk] >= self._missing.get(profile, 0)]
        lacking = Q(profile__in=among(self._missing)) & ~self._labelled & ~Q(id__in=among(full))
        published = Sentence.objects.filter(corpus=self._corpus, id__lte=self._corpus.last_sentence)
        return published.filter(lacking | self._to_recode)

    def offer(self, most: int, *, after: int, claims: Counter[int], without: Collection[int]) -> list[int]:
        """In import order from `after`, and then from the start. Other coders' `claims` count as labels.

        Going on from `after` spares a coder who is far ahead the search through all their own work.
        """
        free = self._free(claims).exclude(id__in=among(without)).order_by("id").values_list("id", flat=True)
        ids = list(free.filter(id__gt=after)[:most])
        if after and len(ids) < most:
            ids += free.filter(id__lte=after)[: most - len(ids)]
        return ids
