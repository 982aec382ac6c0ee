import json

import pytest

from annotations.actions.classifiers.evaluation_locks import lock_evaluation
from annotations.models import EvaluationLock
from annotations.queries.classifiers.evaluation import locked_test
from annotations.queries.figures.confusion import confusion
from annotations.refusals import Conflict, Invalid, NotAllowed, NotFound
from annotations.stats.confusion import Table
from tests.builders.predictions import SCORES, lock, predict
from tests.desk import command, record


def caveats(desk, **variations):
    return " ".join(confusion(desk.reading(**variations), "test").caveats)


def test_the_test_split_is_withheld_until_the_lock(desk):
    predict(desk)
    assert confusion(desk.reading(model="tone"), "test").excluded_by == {"withheld": 1}
    entry = lock(desk)
    assert desk.cells("test", model="tone") == (1, 0, 0, 0)
    assert desk.cells("test", model="tone", as_of=entry.number - 1) == (0, 0, 0, 0)
    assert desk.faults() == []


def test_a_lock_opens_one_version_under_one_name(desk):
    predict(desk)
    predict(desk, model="twin")
    lock(desk)
    predict(desk, SCORES | {"in-test": 0.1})
    assert [sum(desk.cells("test", model=name)) for name in ("tone@1", "tone", "twin")] == [1, 0, 0]


def test_a_result_is_recorded_once(desk):
    predict(desk)
    lock(desk)
    predict(desk)
    with pytest.raises(Conflict, match="only once"):
        lock(desk, threshold=0.9)
    assert EvaluationLock.objects.get().threshold == 0.5


def test_locking_the_same_test_predictions_under_another_name_is_owned_up_to(desk):
    predict(desk)
    lock(desk)
    assert "1 lock has been opened" in caveats(desk, model="tone")
    predict(desk, SCORES | {"tn": 0.3}, model="twin")
    lock(desk, "twin")
    assert "opened before as tone@1" in caveats(desk, model="twin")
    assert "2 locks have been opened" in caveats(desk, model="tone")
    assert "opened before" not in caveats(desk, model="tone")


def test_another_threshold_or_target_is_marked_as_not_the_locked_result(desk):
    predict(desk)
    lock(desk)
    assert "not the locked result" not in caveats(desk, model="tone")
    assert "not the locked result" in caveats(desk, model="tone", threshold=0.9)
    assert "not the locked result" in caveats(desk, model="tone", target=["Positive"])


def test_another_path_is_mentioned_only_where_there_is_one(desk):
    predict(desk)
    lock(desk)
    assert "another path" not in caveats(desk, model="tone")
    desk.add([record("alone", "Negative", "Negative", split="test")._replace(path="one_coder")])
    assert "another path" in caveats(desk, model="tone")


def test_a_later_correction_shows_beside_the_result_and_does_not_replace_it(desk):
    predict(desk)
    lock(desk)
    desk.decide(desk.object("in-test", "Positive"))
    test = locked_test(desk.reading(model="tone", threshold=0.99))
    assert (test.then.table, test.now.confusion.table, test.corrections) == (Table(tp=1), Table(fp=1), 1)
    answer = json.loads(command("confusion", "desk", "--model", "tone", "--split", "test", "--json"))
    assert (answer["locked"]["tp"], answer["tp"], answer["locks_opened"]) == (1, 0, 1)
    printed = command("confusion", "desk", "--model", "tone", "--split", "test")
    assert printed.index("TP 1, FP 0") < printed.index("after later changes") < printed.index("TP 0, FP 1")


@pytest.mark.parametrize(
    ("by", "changes", "refusal"),
    [
        ("auditor", {}, NotAllowed),
        ("admin", {"reason": " "}, Invalid),
        ("admin", {"threshold": 1.5}, Invalid),
        ("admin", {"threshold": float("nan")}, Invalid),
        ("admin", {"model": ""}, Invalid),
        ("admin", {"model": "other"}, NotFound),
        ("admin", {"model": "no-test"}, Invalid),
    ],
)
def test_a_refused_lock_opens_nothing(desk, by, changes, refusal):
    predict(desk)
    predict(desk, {"tn": 0.1}, model="no-test")
    with pytest.raises(refusal):
        lock_evaluation(desk.actor(by), **{"model": "tone", "threshold": 0.5, "reason": "Chosen."} | changes)
    assert not EvaluationLock.objects.exists()
