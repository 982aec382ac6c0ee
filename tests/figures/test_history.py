from collections import Counter
from itertools import combinations, pairwise

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from annotations.queries.corpora.sentences import Selection
from annotations.queries.figures.cell_changes import OUTSIDE, CellChanges
from annotations.queries.figures.history import history
from tests.builders.eventful import live_through_everything
from tests.builders.versions import revise, route_by
from tests.desk import record


def cells_by_record(reading, split):
    sentences = Selection(reading, lambda standing: split in ("all", standing.state.split))[:]
    return {seen.record_id: seen.standing.cell or OUTSIDE for seen in sentences}


@pytest.mark.parametrize("split", ["validation", "test", "all"])
def test_the_history_gives_the_table_of_every_entry(desk, split):
    live_through_everything(desk)
    points = {point.entry: point.cells for point in history(desk.corpus, split)}

    held = (0, 0, 0, 0)
    for entry in range(1, desk.corpus.head + 1):
        held = points.get(entry, held)
        assert held == desk.cells(split, as_of=entry), entry
    assert len(set(points.values())) > 1


@pytest.mark.parametrize("split", ["validation", "all"])
def test_the_changes_between_two_points_are_those_of_comparing_every_sentence(desk, split):
    live_through_everything(desk)
    entries = [1, *(point.entry for point in history(desk.corpus, split))]
    readings = [desk.reading(entry) for entry in entries]
    cells = {reading.entry: cells_by_record(reading, split) for reading in readings}

    for earlier, later in [*pairwise(readings), *list(combinations(readings, 2))[1::9]]:
        was, now = cells[earlier.entry], cells[later.entry]
        expected = {
            name: (was.get(name, OUTSIDE), now[name]) for name in now if was.get(name, OUTSIDE) != now[name]
        }
        changes = CellChanges(earlier, later, split)
        assert {change.seen.record_id: (change.was, change.now) for change in changes[0:20]} == expected
        assert changes.passages == Counter(expected.values())


def test_each_change_names_what_moved_it(desk):
    start = desk.reading()
    desk.decide(desk.object("fp-both", "M_Negative"))
    route_by(desk, threshold=1)
    desk.add([record("late", "Negative Negative", "Negative")])
    revise(desk, target=["Negative", "M_Negative", "P_Neutral"])

    changes = CellChanges(start, desk.reading(), "validation")

    assert {
        each.seen.record_id: [(step.mover, step.cell) for step in each.steps] for each in changes.stream()
    } == {
        "fp-both": [("correction", "tp")],
        "tp-one": [("policy", "fn")],
        "fp-one": [("policy", "tn"), ("rule", "fn")],
        "late": [("new_data", "tp")],
    }
    only = CellChanges(start, desk.reading(), "validation", ("tp", "fn"))
    assert (len(only), [change.seen.record_id for change in only[0:20]]) == (1, ["tp-one"])


def test_a_model_has_no_test_history_before_its_lock(desk):
    live_through_everything(desk)
    by_policy = Counter()
    for point in history(desk.corpus, "test"):
        by_policy[point.versions[1]] += any(point.cells)
    # Policy 3 is the model `tone`, which gains a table at its lock. Policy 5 is `words`, never locked.
    assert (by_policy[3], by_policy[5]) == (1, 0)


def test_more_corrections_cost_no_more_queries(desk):
    def queries():
        with CaptureQueriesContext(connection) as captured:
            history(desk.corpus, "all")
        return len(captured)

    desk.decide(desk.object("tn", "Negative"))
    before = queries()
    for record_id in ("fp-both", "fp-one"):
        desk.decide(desk.object(record_id, "M_Negative"))
    assert queries() <= before
