from functools import cache

import numpy as np
import pytest
from scipy.stats import hypergeom
from statsmodels.stats.rates import confint_poisson

from annotations.stats.confusion import rate
from annotations.stats.figure import Cause, Figure
from annotations.stats.misses import Bounds, Stratum, estimate_misses

RUNS = 2000
# 95%, less two standard errors of the simulation.
LEAST_COVERAGE = 0.94
# Each stratum is (size, targets in it, drawn).
DESIGNS = {
    "common misses": [(5000, 1000, 200)],
    "rare misses, mostly none found": [(5000, 10, 100)],
    "no misses": [(5000, 0, 100)],
    "most of a small frame": [(134, 9, 100)],
    "proportional strata": [(6000, 120, 120), (3000, 300, 60), (1000, 300, 20)],
    "misses hidden in a thinly sampled stratum": [(50_000, 500, 50), (500, 200, 50)],
    "rare misses in many strata": [(1000, 10, 30)] * 10,
    "one sentence from each stratum": [(100, 50, 1)] * 12,
    "a stratum taken whole": [(20, 7, 20), (900, 45, 60), (400, 4, 40)],
}


@cache
def estimate(*strata):
    return estimate_misses(strata, true_positives=100)


@pytest.mark.parametrize("design", DESIGNS.values(), ids=DESIGNS)
def test_estimates_are_unbiased_and_intervals_cover_as_they_claim(design):
    random = np.random.default_rng(0)
    missed = sum(targets for _, targets, _ in design)
    results = [
        estimate(*(Stratum(size, n, n, random.hypergeometric(k, size - k, n)) for size, k, n in design))
        for _ in range(RUNS)
    ]
    assert np.mean([r.missed.low <= missed <= r.missed.high for r in results]) >= LEAST_COVERAGE
    assert np.mean([r.fnr.low <= missed / (missed + 100) <= r.fnr.high for r in results]) >= LEAST_COVERAGE
    values = [r.missed.value for r in results]
    assert np.mean(values) == pytest.approx(missed, abs=4 * np.std(values) / RUNS**0.5)


def test_the_worst_case_still_covers_when_targets_tend_to_go_uncoded():
    random = np.random.default_rng(0)
    drawn_targets = random.hypergeometric(1000, 4000, 200, size=400)
    results = [
        estimate(Stratum(5000, 200, 200 - skipped, targets - skipped))
        for targets, skipped in zip(drawn_targets, random.binomial(drawn_targets, 0.6), strict=True)
    ]
    assert np.mean([r.missed.high >= 1000 for r in results]) < 0.5
    worst_cases = [r.missed_worst_case for r in results]
    assert np.mean([each.low <= 1000 <= each.high for each in worst_cases]) >= LEAST_COVERAGE


@pytest.mark.parametrize("found", [0, 1, 7, 29, 30])
def test_a_simple_sample_gets_the_exact_hypergeometric_interval(found):
    law = hypergeom(200, np.arange(201), 30)
    plausible = np.flatnonzero((law.cdf(found) > 0.025) & (law.sf(found - 1) > 0.025))
    missed = estimate(Stratum(200, 30, 30, found)).missed
    assert missed == Figure(pytest.approx(found / 30 * 200), plausible[0], plausible[-1])


@pytest.mark.parametrize("found", [0, 4])
def test_equally_weighted_strata_get_the_exact_poisson_interval(found):
    missed = estimate(Stratum(10_000, 100, 100, found), Stratum(5000, 50, 50, found)).missed
    expected = confint_poisson(2 * found, 1 / 100, method="exact-c")
    assert (missed.low, missed.high) == pytest.approx(expected, abs=1)


@pytest.mark.parametrize("found", [1, 99])
def test_the_interval_holds_the_estimate_when_nearly_all_is_coded(found):
    missed = estimate(Stratum(101, 100, 100, found)).missed
    assert missed.low <= missed.value <= missed.high


def test_a_frame_coded_in_full_leaves_no_doubt():
    result = estimate(Stratum(40, 40, 40, 20), Stratum(10, 10, 10, 5), Stratum(0, 0, 0, 0))
    assert (result.missed, result.fnr) == (Figure(25, 25, 25), Figure(0.2, 0.2, 0.2))


def test_non_response_is_counted_and_bounded():
    result = estimate(Stratum(100, 100, 80, 8))
    assert (result.missed.value, result.non_response) == (10, rate(20, 100))
    assert result.missed_worst_case == Bounds(8, 28)


def test_a_stratum_without_answers_leaves_only_the_worst_case():
    result = estimate(Stratum(10, 10, 10, 2), Stratum(50, 5, 0, 0))
    assert result.missed == result.fnr == Figure(cause=Cause.UNCODED_STRATUM)
    assert result.missed_worst_case == Bounds(2, 52)


def test_the_fnr_is_undefined_without_any_target():
    result = estimate_misses([Stratum(10, 10, 10, 0)], true_positives=0)
    assert result.fnr.cause == Cause.NO_TARGETS


def test_impossible_counts_are_refused():
    with pytest.raises(ValueError, match="found ≤ coded"):
        Stratum(size=10, drawn=5, coded=2, found=3)
