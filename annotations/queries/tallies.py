"""Counting sentences by where they stand, now or as of an earlier entry.

Counts at one entry give those at any other, by applying or undoing the moves between the two. So a count is
made once, and kept in memory with the hash of its entry. It is used only while the trail has that very hash,
which a rolled-back transaction or a restored backup cannot bring about by chance.
"""

from collections import Counter
from collections.abc import Collection, Iterable
from dataclasses import dataclass
from functools import lru_cache
from typing import Any, NamedTuple

from django.db.models import Count, F, Q, Sum

from annotations.formats.dataset import SPLITS
from annotations.models import Corpus, Entry, StateGroup
from annotations.models.database import any_of, snapshot, without_index
from annotations.models.erasure import Erasure
from annotations.models.summary import Outline
from annotations.queries.reading import BY_OUTLINE, BY_STATE, Predicted, Reading, Standing
from annotations.queries.visible import batches_of, in_group, moves_of, summaries_of

# Counting by a column of the state group reads no sentence.
OF_GROUP = {F(f"state_group__{column}"): column for column in ("batch", "majority", "packed")}
BY_BATCH, BY_MAJORITY, BY_PACKED = OF_GROUP
# A count is kept only if no move changes its condition, and moves explain all changes of its groups.
LASTING_CONDITIONS = (Q(), *(Q(sentence__split=split) for split in SPLITS))
LASTING_GROUPS = (None, F("sentence__attributes"), F("coded"), *OF_GROUP)
MOST_COUNTS_KEPT, MOST_TALLIES_KEPT = 128, 30_000
# Beside the latest count, two are renewed only this seldom, to serve requests that began earlier.
RENEWED_AFTER_ENTRIES = 25


class Tally(NamedTuple):
    standing: Standing
    sentences: int
    state_group: int  # or, from `outlined`, what the reading's `grain` names
    predicted: Predicted
    by: Any = None


Group = tuple[int, Predicted, Any]  # a tally's state group, predicted and by


class Counted(NamedTuple):
    entry: int
    hash: str
    tallies: dict[Group, Tally]


Among = tuple[tuple[str, Any], ...]  # lookups on the state group, with their values


def among_groups(among: Among, path: str = "") -> Q:
    return Q(
        *((path + lookup, any_of(value) if lookup.endswith("__in") else value) for lookup, value in among)
    )


def packed_states(reading: Reading, grain: str, ids: Collection[int]) -> dict[int, str]:
    """By state group or by outline."""
    rows = StateGroup.objects if grain == BY_STATE else Outline.objects.filter(terms=reading.outline_terms)
    return dict(rows.filter(id__in=any_of(ids)).values_list("id", "packed"))


@dataclass
class _Counting:
    reading: Reading
    grain: str
    where: Q
    by: Any
    among: Among

    @property
    def _needs_sentences(self) -> bool:
        return bool(self.reading.model or self.where or (self.by is not None and self.by not in OF_GROUP))

    def _keys(self, path: str) -> dict[str, Any]:
        """Of the state group at the end of that path."""
        by = F(path + OF_GROUP[self.by]) if self.by in OF_GROUP else self.by
        return {"at": F(path + in_group(self.grain))} | ({} if by is None else {"by": by})

    @staticmethod
    def _counted(rows: Any, keys: dict[str, Any], size: Any) -> Counter[Group]:
        grouped = rows.values(**keys).annotate(n=size)
        return Counter({(row["at"], row.get("stands_for"), row.get("by")): row["n"] for row in grouped})

    def _of_sentences(self, keys: dict[str, Any], condition: Q) -> Counter[Group]:
        output = {"stands_for": F("routed")} if self.reading.model else {}
        rows = summaries_of(self.reading).filter(self.where).filter(condition)
        return self._counted(rows, keys | output, Count("*"))

    def _at_head(self, corpus: Corpus) -> Counter[Group]:
        reading = self.reading
        # The stored counts lack the sentences that were withdrawn after the reading's entry.
        if self._needs_sentences or corpus.withdrawn != reading.withdrawn:
            # In import order, the rows that are joined to the summaries lie side by side.
            keys = self._keys("state_group__") | {"at": without_index(self.grain)}
            return self._of_sentences(keys, among_groups(self.among, "state_group__"))
        its = Q(corpus=corpus, question=reading.question.key, count__gt=0)
        if corpus.last_sentence != reading.last_sentence:
            its &= Q(batch__in=batches_of(reading))
        elif self.grain == BY_OUTLINE and self.by is None and not self.among:
            return Counter(
                {(pk, None, None): n for pk, n in Outline.objects.filter(its).values_list("id", "count")}
            )
        return self._counted(
            StateGroup.objects.filter(its, among_groups(self.among)), self._keys(""), Sum("count")
        )

    def _moved(self, after: int, up_to: int) -> Counter[Group]:
        """What the moves of these entries added to each group."""
        reading, changes = self.reading, Counter[Group]()
        span = {"entry__gt": after, "entry__lte": up_to}
        sides: dict[str, Any] = {"before": changes.subtract, "after": changes.update}
        if self._needs_sentences:
            its = {"corpus": reading.corpus.pk, "question": reading.question.key, **span}
            made = Q(**{f"sentence__moves__{lookup}": value for lookup, value in its.items()})
            for side, apply in sides.items():
                path = f"sentence__moves__{side}__"
                coded = {"by": F(f"sentence__moves__coded_{side}")} if self.by == F("coded") else {}
                apply(self._of_sentences(self._keys(path) | coded, made & among_groups(self.among, path)))
            return changes
        moves = moves_of(reading).filter(sentence__lte=reading.last_sentence, **span)
        if self.among:
            for side, apply in sides.items():
                among = moves.filter(among_groups(self.among, f"{side}__"))
                apply(self._counted(among, self._keys(f"{side}__"), Count("*")))
            return changes
        # The usual case, in one statement.
        columns = in_group(self.grain), OF_GROUP.get(self.by)
        ends = (f"{side}__{column}" for column in filter(None, columns) for side in sides)
        for before, to, *by, moved in moves.values_list(*ends).annotate(Count("id")):
            was, becomes = by or (None, None)
            changes[before, None, was] -= moved
            changes[to, None, becomes] += moved
        return changes

    def _with(self, tallies: dict[Group, Tally], changes: dict[Group, int]) -> dict[Group, Tally]:
        changes = {group: change for group, change in changes.items() if change}
        if not changes:
            return tallies
        new = {group[0] for group in changes if group not in tallies}
        packed = packed_states(self.reading, self.grain, new) if new else {}
        standing = self.reading.standing_of_packed
        tallies = tallies.copy()
        for group, change in changes.items():
            known = tallies.pop(group, None)
            if sentences := change + (known.sentences if known else 0):
                stands = known.standing if known else standing(packed[group[0]], group[1])
                tallies[group] = Tally(stands, sentences, *group)
        return tallies

    def now(self) -> Counted:
        """At the database's latest entry, which may be later than the reading's."""
        with snapshot():
            corpus = Corpus.objects.get(pk=self.reading.corpus.pk)
            return Counted(corpus.head, corpus.head_hash, self._with({}, self._at_head(corpus)))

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


def is_in_trail(corpus: Corpus, entry: int, its_hash: str) -> bool:
    return (
        its_hash == corpus.head_hash
        or Entry.objects.filter(corpus=corpus, number=entry, hash=its_hash).exists()
    )


def _tallies(counting: _Counting) -> list[Tally]:
    reading, grain, where, by, among = vars(counting).values()
    corpus = reading.corpus
    lasting = by in LASTING_GROUPS and where in LASTING_CONDITIONS
    sentences = corpus.uid, reading.last_sentence, reading.withdrawn
    erasures = by == F("sentence__attributes") and Erasure.objects.filter(corpus=corpus).count()
    outlines = grain == BY_OUTLINE and (corpus.rule.version, corpus.policy.version)
    kept = _kept(*sentences, erasures, outlines, reading.terms, where, by, among) if lasting else []
    counted = next((each for each in kept.copy() if is_in_trail(corpus, each.entry, each.hash)), None)
    if counted is None:
        counted = counting.now()
        kept[:] = [counted] if len(counted.tallies) <= MOST_TALLIES_KEPT else []
    found = counting.starting_from(counted)
    if (earlier := kept.copy()) and reading.is_current and reading.entry > counted.entry:
        latest, standby = Counted(corpus.head, corpus.head_hash, found), earlier[1:] or earlier
        is_due = reading.entry >= standby[0].entry + RENEWED_AFTER_ENTRIES
        kept[:] = (latest, latest, standby[0]) if is_due else (latest, *standby)
    return list(found.values())


def tallies(reading: Reading, *, where: Q | None = None, by: Any = None, among: Among = ()) -> list[Tally]:
    """Counts that cover every visible sentence once. An action asks before it appends to the trail.

    There is one for each state, and in a crowd that is nearly one for each sentence: prefer `outlined`.
    A model, a `where` condition or a `by` expression on the sentence costs one pass over the sentences,
    unless the count is kept. One score of a model stands for all those on the same side of the threshold.
    """
    return _tallies(_Counting(reading, BY_STATE, where or Q(), by, among))


def outlined(reading: Reading, *, where: Q | None = None, by: Any = None, among: Among = ()) -> list[Tally]:
    """As `tallies`, but few at any size and shape: ask their standings only what an outline tells.

    That is all but the batch, the premises, and which labels the coders chose.
    """
    return _tallies(_Counting(reading, reading.grain, where or Q(), by, among))


def has_many_states(reading: Reading) -> bool:
    """So many that no count by state, or by anything finer, is kept."""
    its = StateGroup.objects.filter(corpus=reading.corpus, question=reading.question.key)
    return its[MOST_TALLIES_KEPT:].exists()


def outlines_of(reading: Reading, counted: Iterable[Tally]) -> Among:
    """Narrows a finer count to the sentences behind these from `outlined`."""
    return ((f"{in_group(reading.grain)}__in", tuple(sorted({tally.state_group for tally in counted}))),)
