"""The table at every entry that moved it, from one pass over the moves."""

from collections import defaultdict
from collections.abc import Callable, Collection
from dataclasses import replace
from functools import cache
from itertools import dropwhile
from operator import itemgetter
from typing import Any, NamedTuple

from django.db.models import Count, F, FloatField, OuterRef, Subquery, Value

from annotations.codebook.question import Question
from annotations.models import Batch, Corpus, EvaluationLock, Policy, Rule, State
from annotations.models.summary import unpack_state
from annotations.models.withdrawal import Withdrawn
from annotations.queries.figures.confusion import ALL, counts_in, of_split
from annotations.queries.reading import BY_STATE, Predicted, Reading, reading_of
from annotations.queries.tallies import BY_BATCH, Tally, outlined, packed_states, tallies
from annotations.queries.visible import in_group, moves_of, summaries_of
from annotations.stats.confusion import Table

# Sentences that every rule and policy treats alike: the number of their bare state, and a model's output.
Kind = tuple[int, Predicted]


class Point(NamedTuple):
    entry: int
    table: Table
    versions: tuple[int, int]  # of the rule and the policy

    @property
    def cells(self) -> tuple[int, ...]:
        return self.table.cells


def turning_points(corpus: Corpus, question: Question) -> list[Reading]:
    """The reading at each entry from which labels were read in a new way, oldest first."""
    so_far = {"corpus": corpus, "entry__lte": corpus.head}
    rules, policies = Rule.objects.filter(**so_far), Policy.objects.filter(**so_far)
    locks = EvaluationLock.objects.filter(model__in=policies.values("model"), **so_far)
    entries = {entry for rows in (rules, policies, locks) for entry in rows.values_list("entry", flat=True)}
    readings = (reading_of(corpus, entry) for entry in sorted(filter(None, entries)))
    return [each.on(question.key) for each in readings if each.rule.version >= question.since]


def routed_output(reading: Reading, sentence: str) -> Any:
    """The model's output as tallies have it, for the sentence whose id is in the column `sentence`."""
    if reading.model is None:
        return Value(None, FloatField())
    return Subquery(summaries_of(reading).filter(sentence=OuterRef(sentence)).values(as_routed=F("routed")))


def counts_by_batch(reading: Reading, grain: str, split: str) -> list[Tally]:
    """By state group or by outline. They may cover other splits too."""
    count = tallies if grain == BY_STATE else outlined
    return count(reading, where=of_split(split) if reading.model else None, by=BY_BATCH)


def states_of(reading: Reading, grain: str, ids: Collection[int]) -> dict[int, State]:
    return {pk: unpack_state(packed) for pk, packed in packed_states(reading, grain, ids).items()}


class _Flows:
    """How many sentences of each kind came and went at each entry, under one source of scores."""

    def __init__(self, now: Reading, grain: str, split: str) -> None:
        corpus, left_at = now.corpus, {each.batch: each.entry for each in now.withdrawn}
        now = replace(now, withdrawn=Withdrawn())  # they count up to their withdrawal
        counted, column = counts_by_batch(now, grain, split), in_group(grain)
        moves = moves_of(now).filter(entry__lte=now.entry)
        ends = f"before__{column}", f"after__{column}"
        grouped = moves.values_list("entry", *ends, "before__batch", routed_output(now, "sentence"))
        moved = list(grouped.annotate(moved=Count("id")))
        states = {tally.state_group: tally.standing.state for tally in counted}
        states |= states_of(now, grain, {pk for row in moved for pk in row[1:3]})
        numbers: dict[State, int] = {}
        bare = {
            pk: numbers.setdefault(state.bare, len(numbers))
            for pk, state in states.items()
            if split in (ALL, state.split)
        }
        self.states = list(numbers)
        self.changes: list[tuple[int, Kind, int]] = []

        # Undoing every move leaves the sentences as their batches brought them.
        imported: dict[tuple[int, Kind], int] = defaultdict(int)
        for _standing, count, pk, output, batch in counted:
            if pk in bare:
                imported[batch, (bare[pk], output)] += count
                if left := left_at.get(batch):
                    self.changes.append((left, (bare[pk], output), -count))
        for entry, before, after, batch, output, count in moved:
            if before in bare and bare[before] != bare[after]:
                for kind, change in (((bare[before], output), -count), ((bare[after], output), count)):
                    imported[batch, kind] -= change
                    self.changes.append((entry, kind, change))
        arrived = dict(Batch.objects.filter(corpus=corpus).values_list("id", "entry"))
        self.changes += [
            (arrived[batch] or 0, kind, count) for (batch, kind), count in imported.items() if count
        ]
        self.changes.sort(key=itemgetter(0), reverse=True)
        self.counts: dict[Kind, int] = defaultdict(int)

    def points(self, reading: Reading, end: int) -> list[Point]:
        """From the reading's entry to just before `end`. Calls must go forward in time."""
        changes, counts, versions = self.changes, self.counts, (reading.rule.version, reading.policy.version)
        counted_in: Callable[[Kind], tuple[str, ...]] = cache(
            lambda kind: counts_in(reading, reading.standing(self.states[kind[0]], kind[1]))
        )
        while changes and changes[-1][0] <= reading.entry:
            _entry, kind, count = changes.pop()
            counts[kind] += count
        fields: dict[str, int] = defaultdict(int)
        for kind, count in counts.items():
            for name in counted_in(kind):
                fields[name] += count
        found = [Point(reading.entry, Table(**fields), versions)]
        while changes and changes[-1][0] < end:
            entry, kind, count = changes.pop()
            counts[kind] += count
            for name in counted_in(kind):
                fields[name] += count
            if not (changes and changes[-1][0] == entry):
                table, last = Table(**fields), found[-1].table
                if table != last or table.by_construction != last.by_construction:
                    found.append(Point(entry, table, versions))
        return found


def history(corpus: Corpus, split: str, question: str | int | None = None) -> list[Point]:
    """Oldest first, from the first table that held a sentence. Every later rule and policy has a point."""
    now = reading_of(corpus, question=question)
    turns = turning_points(corpus, now.question)
    flows = cache(
        lambda model, threshold, grain: _Flows(replace(now, model=model, threshold=threshold), grain, split)
    )
    points: list[Point] = []
    for reading, end in zip(turns, [*(turn.entry for turn in turns[1:]), corpus.head + 1], strict=True):
        # Votes are scored from the state alone, so one pass serves all their thresholds.
        threshold = reading.threshold if reading.model else 0
        points += flows(reading.model, threshold, reading.grain).points(reading, end)
    return list(dropwhile(lambda point: not any(point.cells), points))
