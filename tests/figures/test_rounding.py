import pytest

from annotations.queries.spot_checks.estimates import spot_results
from annotations.queries.wording import routing_reason
from annotations.templatetags.prigovor import register
from tests.builders.predictions import predict
from tests.builders.spot_checks import draw
from tests.builders.versions import route_by
from tests.desk import command
from tests.pages import visit, words


@pytest.mark.parametrize(
    ("name", "value", "shown"),
    [
        ("number", 0.9999999, "0.9999999"),
        ("number", 1e-7, "0.0000001"),
        ("number", 100, "100"),
        ("number", 0.0, "0"),
        ("roughly", 3 * 0.1, "0.3"),
        ("percent", 0.9996, ">99.9%"),
        ("percent", 0.0004, "<0.1%"),
        ("percent", 1, "100.0%"),
        ("percent", 0, "0.0%"),
        ("coefficient", 0.9996, ">0.999"),
        ("coefficient", 1 - 1e-16, "1.000"),
        ("coefficient", -1e-17, "0.000"),
    ],
)
def test_no_number_is_rounded_to_an_end(name, value, shown):
    assert register.filters[name](value) == shown


@pytest.mark.parametrize(("threshold", "score"), [(0.5, "0.67"), (0.67, "0.667"), (0.6667, "0.66667")])
def test_a_score_is_shown_on_its_own_side_of_the_threshold(parties, threshold, score):
    route_by(parties, threshold=threshold)
    assert f"scores {score}; the policy sends at {threshold} or more" in routing_reason(parties.see("d"))


def test_so_is_a_models(desk):
    predict(desk, {"tn": 0.59999999})
    route_by(desk, "tone", 0.6)
    assert "scored it 0.59999999; the policy sends at 0.6" in routing_reason(desk.see("tn"))


def test_so_is_a_stratum(parties):
    route_by(parties, threshold=0.67)
    draw(parties, size=3, stratified_by="score")
    assert [row.name for row in spot_results(parties.corpus)[0].strata] == ["0", "0.5", "0.667"]


def test_a_threshold_keeps_all_its_digits(desk):
    route_by(desk, threshold=0.9999999)
    assert "threshold 0.9999999" in command("confusion", "desk")
    for page in ("confusion", "policies", "thresholds", "sensitivity", "report"):
        assert " 0.9999999" in words(visit(desk, page))
