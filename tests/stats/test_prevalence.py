import numpy as np
import pytest

from annotations.stats.misses import Stratum
from annotations.stats.prevalence import prevalence, sample_needed

# A frame's sentences by (the model's answer, the true one): yes and yes, yes and no, no and yes, no and no.
GPT_4O_ON_PARLASENT = (441, 57, 119, 719)


def samples(frame, size, draws):
    return np.random.default_rng(0).multivariate_hypergeometric(frame, size, draws).tolist()


def corrected(frame, sample):
    tp, fp, fn, tn = sample
    yes, no = Stratum(sum(frame[:2]), tp + fp, tp + fp, tp), Stratum(sum(frame[2:]), fn + tn, fn + tn, fn)
    return prevalence({True: yes, False: no})


def alone(frame, sample):
    return prevalence({None: Stratum(sum(frame), sum(sample), sum(sample), sample[0] + sample[2])})


def truth_of(frame):
    return (frame[0] + frame[2]) / sum(frame)


def width(figures):
    return np.mean([figure.high - figure.low for figure in figures])


@pytest.mark.parametrize(
    ("frame", "size"),
    [
        (GPT_4O_ON_PARLASENT, 50),
        (GPT_4O_ON_PARLASENT, 200),
        ((70, 100, 30, 9800), 200),
        ((160, 20, 40, 9780), 200),
        ((160, 20, 40, 9780), 1000),
        ((0, 100, 150, 9750), 200),
        ((95, 900, 5, 9000), 200),
    ],
)
def test_intervals_cover_the_true_share_also_of_a_rare_label(frame, size):
    for estimate in (corrected, alone):
        figures = [estimate(frame, sample) for sample in samples(frame, size, 500)]
        assert np.mean([each.low <= truth_of(frame) <= each.high for each in figures]) >= 0.93
        assert np.mean([each.value for each in figures]) == pytest.approx(truth_of(frame), rel=0.1)


def test_it_agrees_with_ppi_python_and_is_no_wider():
    from ppi_py import ppi_mean_ci, ppi_mean_pointestimate

    frame, said, true = GPT_4O_ON_PARLASENT, np.array([1.0, 1, 0, 0]), np.array([1.0, 0, 1, 0])
    drawn, widths = samples(frame, 200, 100), []
    for sample in drawn:
        tp, fp, fn, tn = sample
        labelled, ours = (true.repeat(sample), said.repeat(sample)), corrected(frame, sample)
        best_weight = tp / (tp + fp) - fn / (fn + tn)
        assert ours.value == pytest.approx(
            ppi_mean_pointestimate(*labelled, said.repeat(frame), lam=best_weight).item()
        )
        low, high = ppi_mean_ci(*labelled, said.repeat(np.subtract(frame, sample)), alpha=0.05)
        assert (ours.low, ours.high) == pytest.approx((low.item(), high.item()), abs=0.02)
        widths.append(high.item() - low.item())
    assert np.mean(widths) == pytest.approx(0.101, abs=0.002)
    assert width(corrected(frame, sample) for sample in drawn) == pytest.approx(0.093, abs=0.002)
    assert width(alone(frame, sample) for sample in drawn) == pytest.approx(0.129, abs=0.002)


def test_a_rare_label_that_the_sample_lacks_is_not_ruled_out():
    found = corrected((70, 100, 30, 9800), (0, 2, 0, 198))
    assert (found.value, found.low) == (0, 0)
    assert found.high > 0.02


def test_a_census_is_certain():
    found = corrected(GPT_4O_ON_PARLASENT, GPT_4O_ON_PARLASENT)
    assert (found.low, found.value, found.high) == pytest.approx((560 / 1336,) * 3)


def test_the_interval_holds_whatever_the_unanswered_sentences_are():
    def given(coded, found):
        return prevalence({True: Stratum(500, 50, coded, 30 + found), False: Stratum(500, 50, coded, found)})

    assert (given(40, 0).low, given(40, 0).high) == pytest.approx((given(50, 0).low, given(50, 10).high))


@pytest.mark.parametrize(("margin", "size"), [(0.1, 1336), (0.05, 1336), (0.05, 100_000)])
def test_the_planned_size_gives_the_wanted_precision(margin, size):
    frame = [round(size * share) for share in (0.45, 0.05, 0.05, 0.45)]
    for estimate, error_rate in ((alone, 0.5), (corrected, 0.1)):
        drawn = samples(frame, sample_needed(margin, size, error_rate=error_rate), 12)
        assert width(estimate(frame, sample) for sample in drawn) / 2 == pytest.approx(margin, rel=0.1)


def test_no_plan_needs_more_than_the_frame():
    assert [sample_needed(0.001, size) for size in (1, 2, 30)] == [1, 2, 30]
