from collections import Counter
from itertools import combinations

import krippendorff
import numpy as np
import pytest
from scipy.stats import binomtest
from sklearn.metrics import cohen_kappa_score

from annotations.stats import agreement as module
from annotations.stats.agreement import agreement, alpha_by_label
from annotations.stats.coder_pairs import against_others, against_reference, coder_matrix
from annotations.stats.figure import Cause, Figure
from annotations.stats.ratings import Ratings
from tests.stats.coverage import EVEN, RARE, Study, coverage


def ratings(seed, *, coders, sentences=80, labels=5, gaps=0.0):
    """Coder × sentence labels, NaN for a gap."""
    random = np.random.default_rng(seed)
    shape = (coders, sentences)
    usual = random.integers(labels, size=sentences)
    given = np.where(random.random(shape) < 0.7, usual, random.integers(labels, size=shape))
    return np.where(random.random(shape) < gaps, np.nan, given)


def patterns_of(table):
    return Counter(
        tuple((coder, int(label)) for coder, label in enumerate(column) if label == label)
        for column in table.T.tolist()
    )


def four_figures(result):
    return [result.percent, result.kappa, result.alpha, result.ordinal_alpha]


@pytest.mark.parametrize("coders", [2, 3, 7])
@pytest.mark.parametrize("gaps", [0, 0.5])
def test_alpha_and_percent_match_independent_computations(coders, gaps):
    table = ratings(coders, coders=coders, gaps=gaps)
    result = agreement(patterns_of(table), range(-1, 7))
    for figure, level in ((result.alpha, "nominal"), (result.ordinal_alpha, "ordinal")):
        assert figure.value == pytest.approx(krippendorff.alpha(table, level_of_measurement=level))
    given = [column[~np.isnan(column)] for column in table.T]
    shares = [np.mean([a == b for a, b in combinations(labels, 2)]) for labels in given if len(labels) > 1]
    assert (result.n, result.percent.value) == (len(shares), pytest.approx(np.mean(shares)))


def test_kappa_matches_scikit_learn_whichever_coder_a_pattern_names_first():
    table = ratings(1, coders=2)
    patterns = {p[:: -1 if i % 2 else 1]: count for i, (p, count) in enumerate(patterns_of(table).items())}
    patterns[((9, 0),)] = 4
    assert agreement(patterns, range(5)).kappa.value == pytest.approx(cohen_kappa_score(*table))


def test_kappa_is_undefined_when_the_pair_of_coders_changes():
    result = agreement({(("a", 0), ("b", 0)): 3, (("a", 1), ("c", 1)): 3}, [0, 1], intervals=True)
    assert (result.kappa, result.alpha.value) == (Figure(cause=Cause.NOT_TWO_CODERS), 1)


@pytest.mark.parametrize("patterns", [{}, {(("a", 0),): 5, (("b", 1),): 5}, {(("a", 0), ("b", 1)): 0}])
def test_nothing_is_defined_when_coders_share_no_sentence(patterns):
    assert four_figures(agreement(patterns, [0, 1])) == [Figure(cause=Cause.NO_SHARED_SENTENCES)] * 4


@pytest.mark.filterwarnings("error")
def test_only_percent_is_defined_when_everyone_uses_one_label():
    patterns = {(("a", 1), ("b", 1)): 7}
    undefined = Figure(cause=Cause.ONE_LABEL_ONLY)
    percent, *others = four_figures(agreement(patterns, [0, 1, 2], intervals=True))
    assert (percent, others) == (Figure(1, pytest.approx(0.025 ** (1 / 7), abs=0.03), 1), [undefined] * 3)
    assert coder_matrix(patterns).between("a", "b").kappa == undefined


def test_perfect_agreement_claims_no_certainty():
    patterns = {(("a", 0), ("b", 0)): 20, (("a", 1), ("b", 1)): 20}
    kappa = agreement(patterns, [0, 1], intervals=True).kappa
    assert kappa == Figure(1, pytest.approx(2 * 0.025 ** (1 / 40) - 1, abs=0.03), pytest.approx(1))


def test_never_agreeing_on_a_rare_label_does_not_show_agreement_below_chance():
    patterns = {(("a", 0), ("b", 0)): 94, (("a", 0), ("b", 1)): 3, (("a", 1), ("b", 0)): 3}
    percent, *others = four_figures(agreement(patterns, [0, 1], intervals=True))
    assert all(-0.1 < figure.low < figure.value < 0 and 0.4 < figure.high < 0.6 for figure in others)
    assert (percent.low, percent.high) == pytest.approx(binomtest(94, 100).proportion_ci(), abs=0.01)


@pytest.mark.parametrize(
    ("study", "widest"),
    [
        (Study(20, RARE, 0.6), 1.05),
        (Study(30, RARE, 0.9), 0.9),
        (Study(50, RARE, 0.3), 0.9),
        (Study(30, RARE, 0.6, coders=3), 0.85),
        (Study(20, EVEN, 0.6), 0.8),
    ],
    ids=str,
)
def test_intervals_cover_the_true_value(study, widest):
    for name, (covered, width) in coverage(study, runs=400).items():
        assert covered >= 0.93 and width < widest, name


def test_intervals_depend_on_the_seed_and_not_on_the_order_of_patterns():
    patterns = patterns_of(ratings(2, coders=3))
    first = agreement(patterns, range(5), intervals=True, seed=1)
    assert first == agreement(dict(reversed(patterns.items())), range(5), intervals=True, seed=1)
    assert first != agreement(patterns, range(5), intervals=True, seed=2)


def test_intervals_of_a_large_sample_match_resampling_its_sentences():
    table = ratings(3, coders=2, sentences=1000)
    random = np.random.default_rng(0)
    resamples = [table[:, random.integers(1000, size=1000)] for _ in range(1000)]
    result = agreement(patterns_of(table), range(5), intervals=True)
    for figure, level in ((result.alpha, "nominal"), (result.ordinal_alpha, "ordinal")):
        values = [krippendorff.alpha(each, level_of_measurement=level) for each in resamples]
        assert [figure.low, figure.high] == pytest.approx(np.quantile(values, [0.025, 0.975]), abs=0.015)


def test_the_shortcut_for_very_many_patterns_gives_nearly_the_full_intervals(monkeypatch):
    patterns = patterns_of(ratings(4, coders=2, sentences=15_000, labels=300))
    assert len(patterns) > module.MOST_RESAMPLED_PATTERNS
    quick = agreement(patterns, range(300), intervals=True)
    monkeypatch.setattr(module, "MOST_RESAMPLED_PATTERNS", len(patterns))
    full = agreement(patterns, range(300), intervals=True)
    for near, exact in zip(four_figures(quick), four_figures(full), strict=True):
        assert near.value == exact.value
        assert (near.low, near.high) == pytest.approx(
            (exact.low, exact.high), abs=(exact.high - exact.low) / 8
        )


def test_relabelling_merges_patterns_and_turns_unmapped_labels_into_gaps():
    patterns = {(("a", 0), ("b", 1)): 2, (("a", 1), ("b", 0)): 3, (("a", 2), ("b", 0)): 1}
    assert Ratings.of(patterns).relabelled({0: "x", 1: "x"}) == {
        (("a", "x"), ("b", "x")): 5,
        (("b", "x"),): 1,
    }


def test_each_pair_of_coders_is_compared_on_the_sentences_it_shares():
    table = ratings(5, coders=4, gaps=0.3)
    matrix = coder_matrix(patterns_of(table) + Counter({((4, 0),): 1}))
    assert matrix.between(0, 4).kappa.cause == Cause.NO_SHARED_SENTENCES
    for first, second in combinations(range(4), 2):
        both = table[[first, second]]
        both = both[:, ~np.isnan(both).any(axis=0)]
        pair = matrix.between(second, first)
        assert (pair.n, pair.percent.numerator) == (both.shape[1], sum(both[0] == both[1]))
        assert pair.kappa.value == pytest.approx(cohen_kappa_score(*both))


def test_each_coder_is_compared_with_the_reference():
    reference, *coders = ratings(6, coders=3)
    counts = Counter(
        (i, *pair) for i, given in enumerate(coders) for pair in zip(given, reference, strict=True)
    )
    kappas = [
        pair.kappa.value
        for pair in against_reference(
            {((coder, label), (-1, reference)): n for (coder, label, reference), n in counts.items()}, -1
        ).values()
    ]
    assert kappas == pytest.approx([cohen_kappa_score(given, reference) for given in coders])


@pytest.mark.parametrize(("coders", "gaps"), [(2, 0), (3, 0.3), (7, 0.5)])
def test_alpha_of_each_label_matches_krippendorff(coders, gaps):
    table = ratings(7, coders=coders, gaps=gaps)
    found = alpha_by_label(patterns_of(table), range(6))
    for label in range(5):
        given, alpha = np.where(np.isnan(table), np.nan, table == label), found[label].alpha
        assert alpha.value == pytest.approx(krippendorff.alpha(given, level_of_measurement="nominal"))
        assert alpha.low < alpha.value < alpha.high
    assert found[5].alpha == Figure(cause=Cause.NO_SENTENCES)


def test_each_coder_is_compared_with_every_other_label_of_their_sentences():
    table = ratings(8, coders=4, gaps=0.3)
    for coder, found in against_others(patterns_of(table)).items():
        both = np.hstack([table[[coder, other]] for other in range(4) if other != coder])
        both = both[:, ~np.isnan(both).any(axis=0)]
        assert (found.percent.numerator, found.percent.denominator) == (sum(both[0] == both[1]), len(both.T))
        assert found.kappa.value == pytest.approx(cohen_kappa_score(*both))


def test_more_coders_of_the_same_sentences_do_not_narrow_a_coders_interval():
    def first_of(coders):
        others = [(coder, 0) for coder in range(1, coders)]
        return against_others({((0, 0), *others): 15, ((0, 1), *others): 5})[0].percent

    wilson = binomtest(15, 20).proportion_ci(method="wilson")
    assert [(each.low, each.high) for each in map(first_of, (2, 9))] == [pytest.approx(wilson)] * 2
