"""What holds on every page of figures."""

import re

import pytest

from annotations.actions.classifiers.evaluation_locks import lock_evaluation
from tests.builders.eventful import live_through_everything
from tests.builders.predictions import predict
from tests.builders.versions import route_by
from tests.pages import assert_counts_open_as_many_sentences, cells, downloaded, visit, words

PAGES = ["confusion", "sensitivity", "thresholds", "history", "cell_changes", "agreement", "subgroups"]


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
