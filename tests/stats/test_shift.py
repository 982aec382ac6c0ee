from collections import Counter

import numpy as np
import pytest
from scipy.stats import ks_2samp

from annotations.stats.confusion import rate
from annotations.stats.figure import Cause, Figure
from annotations.stats.shift import Shift, label_shift, number_shift


def test_the_label_gap_is_the_share_gained_by_the_labels_that_grew():
    shift = label_shift({"a": 5, "b": 3, "c": 2}, {"a": 6, "b": 10, "d": 4})
    assert shift == Shift(Figure(pytest.approx(0.4)), ("b", "d"), rate(3, 10), rate(14, 20))


@pytest.mark.parametrize("later_mean", [70, 90])
def test_the_number_gap_is_the_kolmogorov_smirnov_distance(later_mean):
    random = np.random.default_rng(0)
    before, after = random.poisson(80, 300), random.poisson(later_mean, 200)
    shift = number_shift(Counter(before), Counter(after))
    assert shift.gap.value == pytest.approx(ks_2samp(before, after).statistic)
    assert (shift.before, shift.after) == (
        rate(sum(before >= shift.at), 300),
        rate(sum(after >= shift.at), 200),
    )


@pytest.mark.parametrize("measure", [label_shift, number_shift])
def test_the_gap_runs_from_zero_to_one_and_needs_two_batches(measure):
    same = measure({1: 1, 2: 2}, {1: 10, 2: 20})
    assert (same.gap.value, same.at) == (0, None)
    assert measure({1: 3}, {2: 5}).gap.value == 1
    assert measure({}, {1: 1}).gap.cause == measure({}, {}).gap.cause == Cause.NO_SENTENCES
