import html
import re
from datetime import timedelta

import pytest
from django.utils import timezone

from annotations.actions.locks import lock_evaluation
from tests.builders.eventful import live_through_everything
from tests.builders.predictions import predict
from tests.builders.versions import revise, route_by
from tests.desk import Desk, record
from tests.web.pages import cells, downloaded, visit, words

PAGES = ["confusion", "sensitivity", "thresholds", "history", "cell_changes", "agreement", "subgroups"]


@pytest.fixture
def parties(db):
    left, hostile = (("party", "Left"),), (("party", "=<b>x</b>"),)
    return Desk.with_small_corpus(
        [
            record("a", "Negative Negative", "Negative", attributes=left),
            record("b", "Negative Positive", "Positive", attributes=left),
            record("c", "Positive Positive", "Negative", attributes=hostile),
            record("d", "Negative Negative Positive", "Positive"),
        ]
    )


def assert_counts_open_as_many_sentences(desk, page, **params):
    shown = visit(desk, page, **params).text
    links = re.findall(r'href="([^"]*/sentences/\?[^"]*)">(?:<b>[^<]*</b><small>|<b>)?(\d+)[ <]', shown)
    assert links
    client = desk.client("auditor")
    for url, size in set(links):
        listed = client.get(html.unescape(url)).context["table"].page.paginator.count
        assert listed == int(size), url


@pytest.mark.parametrize(
    ("page", "params"),
    [
        ("thresholds", {"capacity": 3, "fp_cost": 1, "fn_cost": 2}),
        ("thresholds", {"model": "tone", "split": "all"}),
        ("sensitivity", {"part": "both"}),
        ("history", {}),
        ("agreement", {"split": "all"}),
        ("agreement", {"split": "all", "level": "groups"}),
        ("batch_shift", {}),
    ],
)
def test_counts_open_their_sentences(desk, page, params):
    live_through_everything(desk)
    assert_counts_open_as_many_sentences(desk, page, **params)


def test_history_is_plotted_against_time_with_its_policies_marked(desk, monkeypatch):
    later = timezone.now() + timedelta(days=10)
    monkeypatch.setattr(timezone, "now", lambda: later)
    route_by(desk, threshold=1)
    chart = visit(desk, "history").context["chart"]
    assert ">policy 2<" in chart
    assert re.search(r">\d+ [A-Z][a-z]{2}<", chart)


def test_the_counts_of_a_subgroup_open_its_sentences(parties):
    assert_counts_open_as_many_sentences(parties, "subgroups")


def test_a_pair_of_coders_opens_the_sentences_on_which_both_labels_count(desk):
    revise(desk, drop={"P_Neutral": None})
    page = visit(desk, "agreement")
    listed = visit(desk, "sentences", split="validation", coder=["a", "b"]).context["table"].page
    assert page.context["heat_map"][0][1][1][1].n == listed.paginator.count == 5
    assert "coder=a&amp;coder=b" in page.text


@pytest.mark.parametrize("split", ["train", "test", "all"])
def test_every_page_opens_on_every_split_and_in_croatian(desk, split):
    live_through_everything(desk)
    client = desk.client("reviewer")
    for page in [*PAGES, "simulator"]:
        response = client.get(desk.url(page), {"split": split}, headers={"Accept-Language": "hr"})
        assert response.status_code == 200, page
        assert not re.search(r'(value|min|max|step)="\d+,\d', response.text), page


@pytest.mark.parametrize(
    ("page", "params"),
    [
        ("thresholds", {"capacity": "-1"}),
        ("thresholds", {"fp_cost": "nan", "fn_cost": "1"}),
        ("thresholds", {"fp_cost": "2"}),
        ("simulator", {"threshold": "0.9"}),
        ("cell_changes", {"from": "3", "to": "2"}),
        ("cell_changes", {"from": "yesterday"}),
        ("history", {"split": "dev"}),
    ],
)
def test_bad_input_gets_a_message(desk, page, params):
    response = visit(desk, page, **params)
    assert (response.status_code, bool(str(response.context["refusal"]))) == (422, True)


def test_a_capacity_gives_the_lowest_threshold_that_fits_and_what_chance_would_catch(desk):
    page = words(visit(desk, "thresholds", capacity=3))
    assert "For a capacity of 3: threshold 1 Sent 2 Wrongly sent 1 Missed 2 Caught 1" in page
    assert "Random review would catch 0.9" in page  # 3 targets × 2 sent of 7 scored
    assert "For a capacity of 1: send nothing" in words(visit(desk, "thresholds", capacity=1))


def test_costs_give_the_cheapest_threshold_which_an_admin_can_take_to_a_policy(desk):
    predict(desk)
    asked = {"model": "tone", "fp_cost": 1, "fn_cost": 5}
    page = visit(desk, "thresholds", by="admin", **asked)
    assert "For the least total cost, 1: threshold 0.4" in words(page)
    assert desk.url("new_policy") + "?threshold=0.4&amp;model=tone%401" in page.text
    assert "Draft a policy" not in visit(desk, "thresholds", **asked).text


def test_two_votes_of_three_are_offered_as_a_threshold_that_sends_them(parties):
    assert "threshold 0.66 Sent 2" in words(visit(parties, "thresholds", capacity=2))


def test_no_page_or_download_shows_a_models_test_figures_before_the_lock(desk):
    predict(desk)
    asked = {"model": "tone", "split": "test"}
    assert downloaded(desk, "thresholds", "thresholds", **asked) == []
    assert "withheld" in words(visit(desk, "thresholds", capacity=1, **asked))
    assert {cells(row) for row in downloaded(desk, "sensitivity", "sensitivity", **asked)} == {(0, 0, 0, 0)}
    of_all = downloaded(desk, "thresholds", "thresholds", model="tone", split="all")
    assert "0.83" not in [row["threshold"] for row in of_all]

    lock_evaluation(desk.actor(), model="tone", threshold=0.5, reason="Final.")
    assert cells(downloaded(desk, "thresholds", "thresholds", **asked)[-1]) == (1, 0, 0, 0)


def test_votes_can_still_be_looked_at_when_a_model_routes(desk):
    predict(desk)
    route_by(desk, "tone", 0.5)
    assert cells(downloaded(desk, "confusion", "confusion")[0]) == (2, 1, 1, 2)
    assert cells(downloaded(desk, "confusion", "confusion", model="@0")[0]) == (2, 2, 1, 1)
    assert_counts_open_as_many_sentences(desk, "confusion", model="@0")


def test_subgroups_keep_the_unrecorded_apart_and_users_text_as_text(parties):
    rows = downloaded(parties, "subgroups", "subgroups")
    assert [(row["value"], cells(row)) for row in rows] == [
        ("'=<b>x</b>", (0, 0, 1, 0)),
        ("Left", (1, 1, 0, 0)),
        ("not recorded", (0, 1, 0, 0)),
    ]
    page = visit(parties, "subgroups")
    assert "<b>x</b>" not in page.text
    assert "Left 50.0% few 1 of 2" in words(page)


def test_agreement_without_a_second_coder_is_undefined_and_says_why(desk):
    assert "undefined here: no sentence has labels from two" in words(visit(desk, "agreement", split="test"))


def test_without_a_declared_attribute_nothing_is_guessed(desk):
    assert "No attribute was declared" in words(visit(desk, "subgroups"))


def test_the_simulator_gives_equal_error_rates_and_unequal_predictive_values(desk):
    page = words(visit(desk, "simulator"))
    for figures in ("Simulated", "4.8% 4.8%", "28.9% 28.9%", "78.8% 92.4%", "90.4% 84.4%"):
        assert figures in page
    a, b = downloaded(desk, "simulator", "simulated", base_rate_a=0.45)
    assert a["ppv"] == b["ppv"]
