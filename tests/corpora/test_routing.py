import pytest

from annotations.actions.classifiers.predictions import import_predictions
from annotations.formats.dataset import Predictions
from annotations.models import Prediction, Summary
from annotations.queries.routing import is_withheld, side_in_sql, unless_withheld
from annotations.stats.confusion import is_sent
from tests.desk import SMALL

SCORES = [0.0, 0.1, 0.1 + 0.2, 0.3, 0.5, 2 / 3, 0.67, 0.9999999, 1.0]


@pytest.mark.parametrize("threshold", SCORES)
def test_python_and_sql_send_the_same_scores(desk, threshold):
    rows = [(each.record_id, score, 1) for each, score in zip(SMALL, SCORES, strict=True)]
    import_predictions(desk.actor(), Predictions("m", "score", rows, []))
    in_sql = dict(Prediction.objects.values_list("score", side_in_sql("score", threshold)))
    assert in_sql == {score: threshold if is_sent(score, threshold) else 0 for score in SCORES}


@pytest.mark.parametrize("test_is_open", [False, True])
def test_python_and_sql_withhold_the_same_splits(desk, test_is_open):
    shown = Summary.objects.values_list(
        "sentence__split", unless_withheld("coded", test_is_open=test_is_open)
    )
    withheld = {split for split, value in shown if value is None}
    assert withheld == {each.split for each in SMALL if is_withheld(each.split, test_is_open=test_is_open)}
    assert withheld == (set() if test_is_open else {"test"})
