from collections import Counter

import numpy as np
import pytest
from scipy.stats import binomtest, bootstrap
from sklearn.metrics import f1_score

from annotations.stats.paired import macro_f1, mcnemar


def counts_of(references, answers):
    return Counter(
        (frozenset([one]), frozenset([other])) for one, other in zip(references, answers, strict=True)
    )


@pytest.mark.parametrize(("first", "second"), [(211, 127), (0, 6), (5, 5), (3, 4), (40_000, 41_000)])
def test_mcnemars_p_is_the_exact_binomial_one(first, second):
    assert mcnemar(first, second) == pytest.approx(binomtest(first, first + second).pvalue)


def test_models_that_never_differ_give_no_evidence():
    assert mcnemar(0, 0) == 1


def test_macro_f1_is_scikit_learns_and_its_interval_is_near_a_plain_bootstraps():
    random = np.random.default_rng(0)
    references = random.choice(3, 500, p=[0.6, 0.3, 0.1])
    answers = np.where(random.random(500) < 0.7, references, random.choice(3, 500))
    found = macro_f1(counts_of(references, answers))
    assert found.value == pytest.approx(f1_score(references, answers, average="macro"))

    def plain(true, said):
        return np.mean(2 * np.bincount(true[true == said]) / (np.bincount(true) + np.bincount(said)))

    interval = bootstrap((references, answers), plain, paired=True, n_resamples=1000, rng=random)
    assert (found.low, found.high) == pytest.approx(tuple(interval.confidence_interval), abs=0.01)


def test_ten_right_answers_do_not_make_macro_f1_certain():
    found = macro_f1(counts_of("aaaaabbbbb", "aaaaabbbbb"))
    assert (found.value, found.high) == (1, 1)
    assert found.low < 0.75
