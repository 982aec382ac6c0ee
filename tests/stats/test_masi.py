from collections import Counter
from itertools import permutations

import krippendorff
import numpy as np
import pytest

from annotations.stats import masi
from annotations.stats.agreement import alpha_by_label, set_agreement
from annotations.stats.figure import Cause

LABELS = range(5)
SHARES = np.array([0.4, 0.3, 0.2, 0.1, 0.05])


def distance(first, second):
    """As Passonneau (2006) defines it."""
    if first == second:
        return 0
    monotonicity = 2 / 3 if first < second or second < first else 1 / 3
    return 1 - len(first & second) / len(first | second) * monotonicity


def naive_alpha(sentences):
    units = [list(each.values()) for each in sentences if len(each) > 1]
    answers = [answer for unit in units for answer in unit]
    observed = sum(distance(*pair) / (len(unit) - 1) for unit in units for pair in permutations(unit, 2))
    return 1 - observed / (sum(distance(*pair) for pair in permutations(answers, 2)) / (len(answers) - 1))


def study(seed, sentences=60, coders=3, gaps=0.2, care=0.8):
    """For each sentence, the coders' answers."""
    random = np.random.default_rng(seed)
    shape = (sentences, coders, len(LABELS))
    usual = random.random((sentences, 1, len(LABELS))) < SHARES
    ticks = np.where(random.random(shape) < care, usual, random.random(shape) < SHARES)
    return [
        {
            coder: frozenset(np.flatnonzero(row).tolist())
            for coder, row in enumerate(rows)
            if random.random() >= gaps
        }
        for rows in ticks
    ]


def patterns_of(sentences):
    return Counter(tuple(each.items()) for each in sentences)


@pytest.mark.parametrize(("seed", "coders"), [(0, 2), (1, 3), (2, 6)])
def test_masi_alpha_is_that_of_its_definition(seed, coders, monkeypatch):
    monkeypatch.setattr(masi, "MOST_PAIRS_AT_ONCE", 100)
    sentences = study(seed, coders=coders)
    result = set_agreement(patterns_of(sentences), LABELS, intervals=True)
    assert result.masi_alpha.value == pytest.approx(naive_alpha(sentences))
    assert result.masi_alpha.low < result.masi_alpha.value < result.masi_alpha.high
    assert result.ordinal_alpha.cause == Cause.NOT_A_SCALE


def test_a_labels_alpha_is_that_of_ticking_it_or_not():
    sentences = study(3)
    for label, found in alpha_by_label(patterns_of(sentences), LABELS, set).items():
        table = [
            [label in each[coder] if coder in each else np.nan for each in sentences] for coder in range(3)
        ]
        expected = krippendorff.alpha(np.array(table, float), level_of_measurement="nominal")
        assert found.alpha.value == pytest.approx(expected)


def test_without_disagreement_or_variety():
    def masi_alpha(*answers):
        sentences = [{0: frozenset(each), 1: frozenset(each)} for each in answers]
        return set_agreement(patterns_of(sentences), LABELS, intervals=True).masi_alpha

    assert masi_alpha([], [0, 1], [0]).value == 1
    assert masi_alpha([], []).cause == Cause.ONE_LABEL_ONLY
    assert masi_alpha().cause == Cause.NO_SHARED_SENTENCES


def test_the_interval_covers_the_value_of_a_large_study():
    true = set_agreement(patterns_of(study(0, 20_000)), LABELS).masi_alpha.value
    found = [
        set_agreement(patterns_of(study(n, 30)), LABELS, intervals=True).masi_alpha for n in range(1, 61)
    ]
    assert sum(each.low <= true <= each.high for each in found) >= 54
