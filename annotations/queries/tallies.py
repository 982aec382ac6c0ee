"""Counting sentences by where they stand, now or as of an earlier entry.

Counts at one entry give those at any other, by applying or undoing the moves between the two. So a count is
made once, and kept in memory with the hash of its entry. It is used only while the trail has that very hash,
which a rolled-back transaction or a restored backup cannot bring about by chance.
"""

from collections import Counter
from dataclasses import dataclass
from functools import lru_cache
from typing import Any, NamedTuple

from django.db.models import Count, F, Q

from annotations.formats.dataset import SPLITS
from annotations.models import Corpus, Entry, StateGroup
from annotations.models.database import any_of, snapshot
from annotations.models.erasure import Erasure
from annotations.models.summary import unpack_state
from annotations.queries.reading import Predicted, Reading, Standing
from annotations.queries.visible import batches_of, moves_of, summaries_of

# A count is kept only if no move changes its condition, and moves explain all changes of its groups.
LASTING_CONDITIONS = (Q(), *(Q(sentence__split=split) for split in SPLITS))
LASTING_GROUPS = (None, F("sentence__attributes"), F("coded"))
MOST_COUNTS_KEPT, MOST_TALLIES_KEPT = 128, 30_000
# A kept count is renewed this seldom, so that the one before it still serves requests that began earlier.
RENEWED_AFTER_ENTRIES = 25


class Tally(NamedTuple):
    standing: Standing
    sentences: int
    state_group: int
    predicted: Predicted
    by: Any = None


Group = tuple[int, Predicted, Any]  # a tally's state group, predicted and by


class Counted(NamedTuple):
    entry: int
    hash: str
    tallies: dict[Group, Tally]


@dataclass
class _Counting:
    reading: Reading
    where: Q
    by: Any

    @property
    def _needs_sentences(self) -> bool:
        return bool(self.reading.model or self.where or self.by is not None)

    def _grouped(self, state_group: str, by: Any, **moves: int) -> Counter[Group]:
        reading = self.reading
        keys: dict[str, Any] = {"at": F(state_group)} if by is None else {"at": F(state_group), "by": by}
        if reading.model:
            keys["stands_for"] = F("routed")
        rows: Any = summaries_of(reading).filter(self.where).filter(**moves).values(**keys)
        return Counter(
            {
                (row["at"], row.get("stands_for"), row.get("by")): row["n"]
                for row in rows.annotate(n=Count("*"))
            }
        )

    def _stored(self) -> Counter[Group]:
        corpus = self.reading.corpus
        batches = set(batches_of(self.reading).values_list("id", flat=True))
        state_groups = StateGroup.objects.filter(
            corpus=corpus, question=self.reading.question.key, count__gt=0
        ).values_list("id", "packed", "count")
        return Counter(
            {
                (pk, None, None): count
                for pk, packed, count in state_groups
                if unpack_state(packed).batch in batches
            }
        )

    def _moved(self, after: int, up_to: int) -> Counter[Group]:
        """What the moves of these entries added to each group."""
        corpus_id, changes = self.reading.corpus.pk, Counter[Group]()
        if not self._needs_sentences:
            made = moves_of(self.reading).filter(entry__gt=after, entry__lte=up_to)
            visible = made.filter(sentence__lte=self.reading.last_sentence)
            for before, to, moved in visible.values_list("before", "after").annotate(Count("id")):
                changes[before, None, None] -= moved
                changes[to, None, None] += moved
            return changes
        moves = {
            "corpus": corpus_id,
            "question": self.reading.question.key,
            "entry__gt": after,
            "entry__lte": up_to,
        }
        moves = {f"sentence__moves__{lookup}": value for lookup, value in moves.items()}
        for side, apply in (("before", changes.subtract), ("after", changes.update)):
            by = F(f"sentence__moves__coded_{side}") if self.by == F("coded") else self.by
            apply(self._grouped(f"sentence__moves__{side}", by, **moves))
        return changes

    def _with(self, tallies: dict[Group, Tally], changes: dict[Group, int]) -> dict[Group, Tally]:
        changes = {group: change for group, change in changes.items() if change}
        new = {group[0] for group in changes if group not in tallies}
        packed = (
            dict(StateGroup.objects.filter(id__in=any_of(new)).values_list("id", "packed")) if new else {}
        )
        standing = lru_cache(None)(lambda pk, output: self.reading.standing(unpack_state(packed[pk]), output))
        tallies = tallies.copy()
        for group, change in changes.items():
            known = tallies.pop(group, None) or Tally(standing(*group[:2]), 0, *group)
            if known.sentences + change:
                tallies[group] = Tally(known.standing, known.sentences + change, *group)
        return tallies

    def now(self) -> Counted:
        """At the database's latest entry, which may be later than the reading's."""
        with snapshot():
            corpus = Corpus.objects.get(pk=self.reading.corpus.pk)
            # The stored counts lack the sentences that were withdrawn after the reading's entry.
            is_stored = not self._needs_sentences and corpus.withdrawn == self.reading.withdrawn
            counts = self._stored() if is_stored else self._grouped("state_group", self.by)
            return Counted(corpus.head, corpus.head_hash, self._with({}, counts))

    def starting_from(self, counted: Counted) -> dict[Group, Tally]:
        start, end = counted.entry, self.reading.entry
        if start == end:
            return counted.tallies
        if start < end:
            return self._with(counted.tallies, self._moved(start, end))
        return self._with(counted.tallies, {group: -n for group, n in self._moved(end, start).items()})


@lru_cache(MOST_COUNTS_KEPT)
def _kept(*all_that_the_count_depends_on: object) -> list[Counted]:
    """The latest first."""
    return []


def _in_trail(corpus: Corpus, counted: Counted) -> bool:
    entry = Entry.objects.filter(corpus=corpus, number=counted.entry, hash=counted.hash)
    return counted.hash == corpus.head_hash or entry.exists()


def tallies(reading: Reading, *, where: Q | None = None, by: Any = None) -> list[Tally]:
    """Counts that cover every visible sentence once. An action asks before it appends to the trail.

    For the coders' votes they come from the state groups alone, at any corpus size. A model, a `where`
    condition or a `by` expression on the sentence costs one pass over the sentences, unless the count is
    kept. One score of a model stands for all those on the same side of the threshold.
    """
    corpus, where = reading.corpus, where or Q()
    counting = _Counting(reading, where, by)
    lasting = by in LASTING_GROUPS and where in LASTING_CONDITIONS
    sentences = corpus.uid, reading.last_sentence, reading.withdrawn
    erasures = by == F("sentence__attributes") and Erasure.objects.filter(corpus=corpus).count()
    kept = _kept(*sentences, erasures, reading.terms, where, by) if lasting else []
    counted = next((each for each in kept.copy() if _in_trail(corpus, each)), None)
    if counted is None:
        counted = counting.now()
        kept[:] = [counted] if len(counted.tallies) <= MOST_TALLIES_KEPT else []
    found = counting.starting_from(counted)
    if reading.is_current and reading.entry >= counted.entry + RENEWED_AFTER_ENTRIES:
        kept[:] = Counted(corpus.head, corpus.head_hash, found), counted
    return list(found.values())
