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

from annotations.models import Action, Batch, Entry, State, StateGroup
from annotations.models.database import any_of, snapshot
from annotations.models.summary import unpack_state
from annotations.queries.corpora.sentences import ROWS_PER_READ, SentenceView, see_sentences
from annotations.queries.figures.confusion import ALL, of_split
from annotations.queries.figures.history import counts_by_batch, routed_output, states_of, turning_points
from annotations.queries.reading import BY_STATE, Predicted, Reading, reading_of
from annotations.queries.tallies import tallies
from annotations.queries.visible import in_group, moves_of, summaries_of, with_output, with_state_group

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
        self._grain = later.grain if earlier.grain == later.grain and not earlier.model else BY_STATE
        self._arrived = dict(Batch.objects.filter(corpus=later.corpus).values_list("id", "entry"))
        self._moves = moves_of(later).filter(entry__gt=earlier.entry, entry__lte=later.entry)

        # Sentences without a move in between are found by their state group, the others one by one.
        unmoved, moved = self._counts(split), list(self._moved())
        states = states_of(
            later, self._grain, {row[0] for row in unmoved} | {pk for row in moved for pk in row[1:3]}
        )
        cell_then = cache(lambda pk, output: _cell(earlier, states[pk], output))
        cell_now = cache(lambda pk, output: _cell(later, states[pk], output))

        def passage_of(before: int, after: int, batch: int, old: Predicted, new: Predicted) -> Passage | None:
            if split not in (ALL, states[before].split):
                return None
            was = cell_then(before, old) if self._arrival(batch) <= earlier.entry else OUTSIDE
            now = OUTSIDE if batch in self._left else cell_now(after, new)
            return None if was == now else (was, now)

        self._moved_ids = []
        for sentence, before, after, batch, old, new in moved:
            unmoved[after, batch, old, new] -= 1
            if self._keeps(passage_of(before, after, batch, old, new), 1):
                self._moved_ids.append(sentence)
        self._unmoved: dict[tuple[Predicted, Predicted], set[tuple[int, int]]] = defaultdict(set)
        for (pk, batch, old, new), count in unmoved.items():
            if count and self._keeps(passage_of(pk, pk, batch, old, new), count):
                self._unmoved[old, new].add((pk, batch))

    def _arrival(self, batch: int) -> int:
        return self._arrived[batch] or 0

    def _keeps(self, passage: Passage | None, count: int) -> bool:
        """Counts it, whether or not it is listed."""
        if passage:
            self.passages[passage] += count
        return passage is not None and self.passage in (None, passage)

    def _outputs(self, sentence: str) -> dict[str, Any]:
        return {"old": routed_output(self.earlier, sentence), "new": routed_output(self.later, sentence)}

    def _counts(self, split: str) -> Counter[tuple[int, int, Predicted, Predicted]]:
        """By state group or outline, batch, and the earlier and the later output."""
        if self.earlier.model:
            counted = tallies(self.later, where=of_split(split), by=routed_output(self.earlier, "sentence"))
            return Counter(
                {(t.state_group, t.standing.state.batch, t.by, t.predicted): t.sentences for t in counted}
            )
        counted = counts_by_batch(self.later, self._grain, split)
        return Counter({(t.state_group, t.by, None, t.predicted): t.sentences for t in counted})

    def _moved(self) -> Iterator[tuple[Any, ...]]:
        """Each sentence with where it was first and last, its batch, and the earlier and the later output."""
        column, outputs = in_group(self._grain), self._outputs("sentence").values()
        ends = f"before__{column}", f"after__{column}"
        first: dict[int, int] = {}
        last: dict[int, Any] = {}
        for sentence, before, *rest in self._moves.order_by("entry").values_list(
            "sentence", *ends, "after__batch", *outputs
        ):
            first.setdefault(sentence, before)
            last[sentence] = rest
        return ((sentence, first[sentence], *rest) for sentence, rest in last.items())

    @cached_property
    def _state_groups(self) -> dict[tuple[Predicted, Predicted], set[int]]:
        column, found = in_group(self._grain), {}
        its = StateGroup.objects.filter(corpus=self.later.corpus, question=self.later.question.key)
        for outputs, kinds in self._unmoved.items():
            groups = its.filter(Q((f"{column}__in", any_of({pk for pk, _batch in kinds}))))
            found[outputs] = {row[0] for row in groups.values_list("pk", column, "batch") if row[1:] in kinds}
        return found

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
        moves: dict[int, dict[int, tuple[State, State]]] = defaultdict(dict)
        own = self._moves.filter(sentence__in=any_of(ids)).order_by("entry")
        for sentence, entry, before, after in own.values_list(
            "sentence", "entry", "before__packed", "after__packed"
        ):
            moves[sentence][entry or 0] = unpack_state(before), unpack_state(after)
        outputs: Callable[[int], dict[int, Predicted]] = cache(lambda entry: self._predictions(entry, ids))
        replayed = []
        for seen in see_sentences(self.later, ids):
            moved, arrival = moves[seen.id], self._arrival(seen.standing.state.batch)
            state = next(iter(moved.values()))[0] if moved else seen.standing.state
            turn, cells, left = self.earlier.entry, {}, self._left.get(state.batch)
            for entry in sorted({*self._readings, *moved, max(arrival, turn), left or turn}):
                turn = entry if entry in self._readings else turn
                state = moved[entry][1] if entry in moved else state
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
