import pytest
from statsmodels.stats.proportion import proportion_confint

from annotations.stats.confusion import Table, TableRate, cell_of, rate


@pytest.mark.parametrize("denominator", [1, 2, 7, 150, 1_000_000])
def test_wilson_intervals_match_statsmodels(denominator):
    for numerator in {0, 1, denominator // 3, denominator - 1, denominator}:
        share = rate(numerator, denominator)
        expected = proportion_confint(numerator, denominator, method="wilson")
        assert (share.low, share.high) == pytest.approx(expected, abs=1e-12)
        assert 0 <= share.low <= share.value <= share.high <= 1


def test_a_rate_over_nothing_is_undefined():
    assert Table(fp=3, tn=4).rates["fnr"] == TableRate(None, 0, 0, None, None, None)


def test_each_rate_has_its_own_denominator():
    rates = Table(tp=1, fp=2, fn=4, tn=8).rates
    assert {name: (each.numerator, each.denominator) for name, each in rates.items()} == {
        "sensitivity": (1, 5),
        "specificity": (8, 10),
        "fpr": (2, 10),
        "fnr": (4, 5),
        "ppv": (1, 3),
        "accuracy": (9, 15),
    }


def test_routing_and_reference_decide_the_cell():
    cells = [cell_of(sent=sent, target=target) for sent in (True, False) for target in (True, False)]
    assert cells == ["tp", "fp", "fn", "tn"]
