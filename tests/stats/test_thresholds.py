from collections import Counter

import numpy as np
import pytest
from sklearn import metrics
from sklearn.calibration import calibration_curve

from annotations.stats.confusion import Table, rate
from annotations.stats.figure import Cause
from annotations.stats.thresholds import (
    at_threshold,
    calibration,
    cheapest,
    points,
    precision_recall,
    roc,
    rounded,
    sweep_scores,
    within_capacity,
)

VOTES = sweep_scores([(0.5, True, 2), (1, True, 8), (0, False, 20), (0.5, False, 4), (1, None, 6)])


def scored(size=400, digits=2):
    random = np.random.default_rng(0)
    scores = random.beta(2, 3, size).round(digits)
    targets = random.random(size) < scores
    counts = Counter(zip(scores.tolist(), targets.tolist(), strict=True))
    return targets, scores, sweep_scores([(1, None, 9), *((*key, n) for key, n in counts.items())])


def test_every_threshold_gives_the_table_of_scikit_learn():
    targets, scores, sweep = scored(digits=1)
    assert [point.threshold for point in points(sweep)] == sorted({*scores, 1})
    for point in (*points(sweep), at_threshold(sweep, 0.55)):
        tn, fp, fn, tp = metrics.confusion_matrix(targets, scores >= point.threshold).ravel()
        assert point.table == Table(tp, fp, fn, tn)


def test_sentences_without_a_reference_add_to_the_load_and_not_to_the_table():
    point = at_threshold(VOTES, 0.5)
    assert (point.table, point.load, point.caught_at_random) == (Table(10, 4, 0, 20), rate(20, 40), 5)


@pytest.mark.parametrize(
    ("capacity", "threshold"), [(0, None), (13, None), (14, 1), (19, 1), (20, 0.5), (99, 0)]
)
def test_a_capacity_gives_the_lowest_threshold_that_fits(capacity, threshold):
    point = within_capacity(VOTES, capacity)
    assert point.threshold == threshold
    assert point.load.numerator <= capacity


@pytest.mark.parametrize(("fp_cost", "fn_cost"), [(1, 1), (1, 5), (7, 2), (0, 1), (1, 0)])
def test_the_cheapest_threshold_is_the_highest_that_no_other_beats(fp_cost, fn_cost):
    targets, scores, sweep = scored()
    costs = {
        t: fp_cost * np.sum((scores >= t) & ~targets) + fn_cost * np.sum((scores < t) & targets)
        for t in [np.inf, *sorted(set(scores), reverse=True)]
    }
    best = min(costs, key=costs.get)
    choice = cheapest(sweep, fp_cost=fp_cost, fn_cost=fn_cost)
    assert (choice.point.threshold, choice.cost) == (None if best == np.inf else best, costs[best])


def test_rounding_does_not_break_a_tie_in_cost():
    sweep = sweep_scores([(1, True, 3), (1, False, 1)])
    assert cheapest(sweep, fp_cost=0.3, fn_cost=0.1).point.threshold is None


def test_curves_match_scikit_learn():
    targets, scores, sweep = scored()
    assert roc(sweep).area.value == pytest.approx(metrics.roc_auc_score(targets, scores))
    fpr, tpr, _ = metrics.roc_curve(targets, scores, drop_intermediate=False)
    assert set(roc(sweep).points) == set(zip(fpr, tpr, strict=True))
    curve = precision_recall(sweep)
    assert curve.area.value == pytest.approx(metrics.average_precision_score(targets, scores))
    precision, recall, _ = metrics.precision_recall_curve(targets, scores)
    assert set(curve.points) == set(zip(recall[:-1], precision[:-1], strict=True))


def test_thinning_keeps_the_ends_the_shape_and_the_area():
    targets, scores, sweep = scored(size=20_000, digits=9)
    curve = roc(sweep, most=50)
    x, y = np.transpose(curve.points)
    assert (len(x), curve.points[0], curve.points[-1]) == (50, (0, 0), (1, 1))
    assert curve.area.value == pytest.approx(metrics.roc_auc_score(targets, scores))
    assert np.trapezoid(y, x) == pytest.approx(curve.area.value, abs=0.002)
    thinned = points(sweep, most=50)
    assert len(thinned) <= 50
    assert (thinned[0].threshold, thinned[-1].threshold) == (scores.min(), 1)


def test_calibration_matches_scikit_learn():
    targets, scores, sweep = scored(digits=9)
    result = calibration(sweep)
    observed, mean_scores = calibration_curve(targets, scores, n_bins=10)
    assert [each.observed.value for each in result.bins] == pytest.approx(observed)
    assert [each.mean_score for each in result.bins] == pytest.approx(mean_scores)
    assert result.brier.value == pytest.approx(metrics.brier_score_loss(targets, scores))


def test_a_score_on_an_edge_falls_in_the_bin_that_starts_there():
    result = calibration(sweep_scores((score, True, 1) for score in (0, 0.3, 0.6, 0.7, 1)))
    assert [each.low for each in result.bins] == [0, 0.3, 0.6, 0.7, 0.9]


@pytest.mark.parametrize(
    ("target", "cause"), [(None, Cause.NO_REFERENCES), (False, Cause.NO_TARGETS), (True, Cause.ONLY_TARGETS)]
)
def test_curves_need_both_outcomes(target, cause):
    sweep = sweep_scores([(0.2, target, 3), (0.9, target, 3)])
    assert roc(sweep).area.cause == precision_recall(sweep).area.cause == cause


def test_without_scores_nothing_is_sent_or_chosen():
    sweep = sweep_scores([])
    assert (points(sweep), at_threshold(sweep, 0.5).table) == ((), Table())
    assert within_capacity(sweep, 10).threshold is None
    assert (
        cheapest(sweep, fp_cost=1, fn_cost=1).cause == calibration(sweep).brier.cause == Cause.NO_REFERENCES
    )


@pytest.mark.parametrize("number", [-1, float("nan"), float("inf")])
def test_impossible_scores_and_costs_are_refused(number):
    with pytest.raises(ValueError, match="between 0 and 1"):
        sweep_scores([(number, True, 1)])
    with pytest.raises(ValueError, match="cost"):
        cheapest(VOTES, fp_cost=1, fn_cost=number)


def test_a_threshold_is_rounded_down_only_as_far_as_it_sends_the_same():
    sweep = sweep_scores([(2 / 3, True, 1), (0.6129, True, 1), (0.612, False, 1)])
    assert [rounded(sweep, point).threshold for point in points(sweep)] == [0.61, 0.6129, 0.66]
