import numpy as np
import pytest

from annotations.stats.simulator import simulate


def test_at_the_defaults_error_rates_are_equal_while_ppv_and_accuracy_differ():
    result = simulate()
    percents = [[round(100 * x, 1) for x in (g.fpr, g.fnr, g.ppv, g.accuracy)] for g in (result.a, result.b)]
    assert percents == [[4.8, 28.9, 78.8, 90.4], [4.8, 28.9, 92.4, 84.4]]


@pytest.mark.parametrize("threshold", [0.2, 0.8])
def test_the_closed_form_matches_drawing_clipped_scores(threshold):
    random = np.random.default_rng(0)
    target = random.random(200_000) < 0.6
    sent = random.normal(np.where(target, 0.7, 0.3), 0.18).clip(0, 1) >= threshold
    cells = np.mean([sent & target, sent & ~target, ~sent & target, ~sent & ~target], axis=1)
    group = simulate(threshold, base_rate_b=0.6).b
    assert [group.tp, group.fp, group.fn, group.tn] == pytest.approx(cells, abs=0.004)


@pytest.mark.parametrize("setting", [{"threshold": 0.9}, {"base_rate_a": 0}, {"base_rate_b": float("nan")}])
def test_a_value_outside_its_slider_is_refused(setting):
    with pytest.raises(ValueError, match="not between"):
        simulate(**setting)
