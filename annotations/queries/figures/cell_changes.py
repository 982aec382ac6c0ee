"""The sentences that are in another cell at one entry than at an earlier one, and what moved each."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import cache, cached_property
from itertools import pairwise
from typing import Any, NamedTuple

from django.db import models
from django.db.models import F, Q, QuerySet
from django.utils.translation import gettext_lazy as _

from annotations.models import Action, Batch, Entry, State
from annotations.models.database import any_of, snapshot
from annotations.queries.corpora.sentences import ROWS_PER_READ, SentenceView, see_sentences
from annotations.queries.figures.confusion import ALL, of_split, split_tallies
from annotations.queries.figures.history import routed_output, states_of, turning_points
from annotations.queries.reading import Predicted, Reading, reading_of
from annotations.queries.tallies import tallies
from annotations.queries.visible import moves_of, summaries_of, with_output, with_state_group

OUTSIDE = "none"  # in no cell: left out of the table, not imported yet, or withdrawn
Passage = tuple[str, str]  # a sentence's cell at the earlier entry and at the later one


class Mover(models.TextChoices):
    CORRECTION = "correction", _("Correction")
    RULE = "rule", _("Rule")
    POLICY = "policy", _("Policy")
    NEW_DATA = "new_data", _("New data")
    LOCK = "lock", _("Test opened")
    WITHDRAWAL = "withdrawal", _("Import withdrawn")
    ERASURE = "erasure", _("Text erased")


MOVERS: dict[str, Mover] = {
    Action.OBJECTION_UPHELD: Mover.CORRECTION,
    Action.UPHELD_ON_APPEAL: Mover.CORRECTION,
    Action.REJECTED_ON_APPEAL: Mover.CORRECTION,
    Action.LABEL_UNDONE: Mover.CORRECTION,
    Action.RECONCILIATION_UNDONE: Mover.CORRECTION,
    Action.MAJORITY_UNDONE: Mover.CORRECTION,
    Action.RULE_PUBLISHED: Mover.RULE,
    Action.POLICY_PUBLISHED: Mover.POLICY,
    Action.EVALUATION_LOCKED: Mover.LOCK,
    Action.IMPORT_WITHDRAWN: Mover.WITHDRAWAL,
    Action.TEXT_ERASED: Mover.ERASURE,
}


class CellMove(NamedTuple):
    """An entry that moved a sentence, and the cell that it left it in."""

    entry: int
    action: Action
    cell: str

    @property
    def mover(self) -> Mover:
        return MOVERS.get(self.action, Mover.NEW_DATA)


class CellChange(NamedTuple):
    seen: SentenceView  # at the later entry
    was: str
    steps: list[CellMove]

    @property
    def now(self) -> str:
        return self.steps[-1].cell


def same_question_at(later: Reading, entry: int) -> Reading:
    """Before the question was added, no sentence was in a cell."""
    then = reading_of(later.corpus, entry)
    if later.question.key in then.codebook.by_key:
        return then.on(later.question.key)
    return replace(
        later,
        entry=entry,
        last_sentence=then.last_sentence,
        withdrawn=then.withdrawn,
        target=frozenset(),
        model=None,
    )


def _cell(reading: Reading, state: State, predicted: Predicted) -> str:
    return reading.standing(state, predicted).cell or OUTSIDE


class CellChanges:
    """Has a length, and slices, in import order. `passage` keeps only those from one cell to one other."""

    def __init__(self, earlier: Reading, later: Reading, split: str, passage: Passage | None = None) -> None:
        # A withdrawal in between explains a change, so its sentences are kept in view.
        self._left = {each.batch: each.entry for each in later.withdrawn}
        later = replace(later, withdrawn=earlier.withdrawn)
        self.earlier, self.later, self.passage = earlier, later, passage
        self.passages: Counter[Passage] = Counter()
        self._states = states_of(later)
        self._arrived = dict(Batch.objects.filter(corpus=later.corpus).values_list("id", "entry"))
        self._moves = moves_of(later).filter(entry__gt=earlier.entry, entry__lte=later.entry)

        @cache
        def passage_of(before: int, after: int, old: Predicted, new: Predicted) -> Passage | None:
            state = self._states[before]
            if split not in (ALL, state.split):
                return None
            was = _cell(earlier, state, old) if self._arrival(state) <= earlier.entry else OUTSIDE
            now = OUTSIDE if state.batch in self._left else _cell(later, self._states[after], new)
            return None if was == now else (was, now)

        # Sentences without a move in between are found by their state group, the others one by one.
        unmoved = self._counts(split)
        self._moved_ids = []
        for sentence, before, after, old, new in self._moved():
            unmoved[after, old, new] -= 1
            if self._keeps(passage_of(before, after, old, new), 1):
                self._moved_ids.append(sentence)
        self._state_groups: dict[tuple[Predicted, Predicted], set[int]] = defaultdict(set)
        for (state_group, old, new), count in unmoved.items():
            if count and self._keeps(passage_of(state_group, state_group, old, new), count):
                self._state_groups[old, new].add(state_group)

    def _arrival(self, state: State) -> int:
        return self._arrived[state.batch] or 0

    def _keeps(self, passage: Passage | None, count: int) -> bool:
        """Counts it, whether or not it is listed."""
        if passage:
            self.passages[passage] += count
        return passage is not None and self.passage in (None, passage)

    def _outputs(self, sentence: str) -> dict[str, Any]:
        return {"old": routed_output(self.earlier, sentence), "new": routed_output(self.later, sentence)}

    def _counts(self, split: str) -> Counter[tuple[int, Predicted, Predicted]]:
        counts: Counter[tuple[int, Predicted, Predicted]] = Counter()
        if self.earlier.model:
            counted = tallies(self.later, where=of_split(split), by=routed_output(self.earlier, "sentence"))
        else:
            counted = split_tallies(self.later, split)
        for tally in counted:
            counts[tally.state_group, tally.by, tally.predicted] += tally.sentences
        return counts

    def _moved(self) -> Iterator[tuple[int, int, int, Predicted, Predicted]]:
        outputs = self._outputs("sentence").values()
        moves = self._moves.order_by("entry").values_list("sentence", "before", "after", *outputs)
        first: dict[int, int] = {}
        last = {}
        for sentence, before, *rest in moves:
            first.setdefault(sentence, before)
            last[sentence] = rest
        return ((sentence, first[sentence], after, old, new) for sentence, (after, old, new) in last.items())

    def __len__(self) -> int:
        return self.passages[self.passage] if self.passage else self.passages.total()

    def _ids(self) -> QuerySet[Any, int]:
        unmoved = Q(pk__in=[])
        for (old, new), state_groups in self._state_groups.items():
            condition = with_state_group(self.later, state_groups, as_of=True)
            condition &= with_output(self.earlier, old, "old")
            unmoved |= condition & with_output(self.later, new, "new")
        sentences = summaries_of(self.later.by_votes).alias(**self._outputs("sentence"))
        listed = (unmoved & ~Q(sentence__in=self._moves.values("sentence"))) | Q(
            sentence__in=any_of(self._moved_ids)
        )
        return sentences.filter(listed).order_by("sentence").values_list("sentence", flat=True)

    def __getitem__(self, span: slice) -> list[CellChange]:
        return self._explain(list(self._ids()[span]))

    def stream(self) -> Iterator[CellChange]:
        """All of them in flat memory, with a snapshot for each read."""
        after = 0
        while True:
            with snapshot():
                changes = self._explain(list(self._ids().filter(sentence__gt=after)[:ROWS_PER_READ]))
            if not changes:
                return
            after = changes[-1].seen.id
            yield from changes

    @cached_property
    def _readings(self) -> dict[int, Reading]:
        first, last = self.earlier.entry, self.later.entry
        turns = {
            turn.entry: turn
            for turn in turning_points(self.later.corpus, self.later.question)
            if first < turn.entry <= last
        }
        return {first: self.earlier, **turns}

    def _explain(self, ids: list[int]) -> list[CellChange]:
        """Replays each sentence through its own moves and the rules and policies in between."""
        moves: dict[int, dict[int, tuple[int, int]]] = defaultdict(dict)
        own = self._moves.filter(sentence__in=any_of(ids)).order_by("entry")
        for sentence, entry, before, after in own.values_list("sentence", "entry", "before", "after"):
            moves[sentence][entry or 0] = before, after
        outputs: Callable[[int], dict[int, Predicted]] = cache(lambda entry: self._predictions(entry, ids))
        replayed = []
        for seen in see_sentences(self.later, ids):
            moved, arrival = moves[seen.id], self._arrival(seen.standing.state)
            state = self._states[next(iter(moved.values()))[0]] if moved else seen.standing.state
            turn, cells, left = self.earlier.entry, {}, self._left.get(state.batch)
            for entry in sorted({*self._readings, *moved, max(arrival, turn), left or turn}):
                turn = entry if entry in self._readings else turn
                state = self._states[moved[entry][1]] if entry in moved else state
                cell = _cell(self._readings[turn], state, outputs(turn).get(seen.id))
                cells[entry] = cell if arrival <= entry < (left or entry + 1) else OUTSIDE
            steps = [(entry, cell) for (_, was), (entry, cell) in pairwise(cells.items()) if cell != was]
            replayed.append((seen, cells[self.earlier.entry], steps))
        numbers = {entry for _seen, _was, steps in replayed for entry, _cell in steps}
        entries = Entry.objects.filter(corpus=self.later.corpus, number__in=any_of(numbers))
        actions = {number: Action(action) for number, action in entries.values_list("number", "action")}
        return [
            CellChange(seen, was, [CellMove(entry, actions[entry], cell) for entry, cell in steps])
            for seen, was, steps in replayed
        ]

    def _predictions(self, turn: int, ids: list[int]) -> dict[int, Predicted]:
        reading = replace(
            self._readings[turn], last_sentence=self.later.last_sentence, withdrawn=self.later.withdrawn
        )
        if reading.model is None:
            return {}
        return dict(
            summaries_of(reading).filter(sentence__in=any_of(ids)).values_list("sentence", F("predicted"))
        )
