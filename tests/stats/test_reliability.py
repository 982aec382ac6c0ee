import random
from collections import Counter

import krippendorff
import numpy as np
import pytest
from statsmodels.stats.inter_rater import aggregate_raters, fleiss_kappa

from annotations.stats.agreement import agreement
from annotations.stats.figure import Cause

# Percent, then Fleiss' κ and AC1 with their intervals, from irrCAC 0.4.4:
# CAC(DataFrame(study(...)), categories=labels + unused, digits=8). Its pin of SciPy keeps it out.
IRRCAC = [
    ((1, "ab", "xy", 0), "", 0.74333333, (0.45046449, 0.345, 0.555), (0.51839381, 0.419, 0.618)),
    ((2, "abc", "wxyz", 0), "", 0.62222222, (0.48125042, 0.424, 0.539), (0.50111949, 0.445, 0.557)),
    ((3, "abcde", "xyz", 0.4), "", 0.69636364, (0.52060215, 0.454, 0.587), (0.55564208, 0.492, 0.619)),
    ((4, "abc", "xy", 0.3), "z", 0.75490196, (0.47997628, 0.376, 0.584), (0.67933357, 0.614, 0.745)),
]


def study(seed, coders, labels, gaps):
    draw, rows = random.Random(seed), []
    for _ in range(300):
        true = draw.choices(labels, weights=range(len(labels), 0, -1))[0]
        rows.append(
            {c: true if draw.random() < 0.7 else draw.choice(labels) for c in coders if draw.random() >= gaps}
        )
    return [row for row in rows if len(row) > 1]


def figures(rows, labels):
    return agreement(Counter(tuple(row.items()) for row in rows), list(labels), intervals=True)


@pytest.mark.parametrize(("design", "unused", "percent", "fleiss", "ac1"), IRRCAC)
def test_fleiss_kappa_and_ac1_are_irrcacs_also_with_gaps_and_an_unused_label(
    design, unused, percent, fleiss, ac1
):
    found = figures(study(*design), design[2] + unused)
    assert found.percent.value == pytest.approx(percent, abs=1e-8)
    for figure, (value, *ends) in ((found.fleiss_kappa, fleiss), (found.ac1, ac1)):
        assert figure.value == pytest.approx(value, abs=1e-8)
        assert [figure.low, figure.high] == pytest.approx(ends, abs=0.02)


def test_three_coders_figures_are_those_of_statsmodels_and_krippendorff():
    rows = study(5, "abc", "wxyz", 0)
    table = np.array([["wxyz".index(label) for label in row.values()] for row in rows])
    found = figures(rows, "wxyz")
    assert found.fleiss_kappa.value == pytest.approx(fleiss_kappa(aggregate_raters(table)[0]))
    assert found.alpha.value == pytest.approx(krippendorff.alpha(table.T, level_of_measurement="nominal"))


def test_with_one_label_in_use_only_ac1_is_defined():
    found = figures([dict.fromkeys("abc", "x")] * 7 + [dict.fromkeys("abcdefg", "x")] * 3, "xy")
    assert found.fleiss_kappa.cause == Cause.ONE_LABEL_ONLY
    assert found.ac1.value == 1
    assert found.ac1.low < 0.9
