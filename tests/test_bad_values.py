"""A bad value in the form of a figure or a list keeps the page, its form and the other choices."""

import pytest

from tests.desk import record
from tests.pages import unformatted, visit, words

READING = {"threshold": "7", "model": "nobody", "as_of": "last week", "question": "mood", "split": "dev"}
BAD = {
    "confusion": READING | {"votes": "Glad", "target": "Glad"},
    "label_table": READING | {"rater": "somebody"},
    "thresholds": READING | {"capacity": "many", "fp_cost": "1"},
    "sensitivity": READING,
    "subgroups": READING | {"attribute": "age"},
    "simulator": {"threshold": "7", "base_rate_a": "high"},
    "agreement": {"question": "mood", "split": "dev", "round": "9"},
    "history": {"question": "mood", "split": "dev"},
    "cell_changes": {"from": "31.2.", "to": "9999", "question": "mood", "split": "dev"},
    "batch_shift": {"before": "9999", "question": "mood"},
    "report": {"question": "mood", "split": "dev"},
    "sentences": READING | {"cell": "xx", "reference": "Glad", "sort": "colour"},
    "review_queue": {"model": "nobody"},
    "objections": {"status": "lost", "question": "mood"},
    "trail": {"action": "danced", "since": "last week"},
}


@pytest.mark.parametrize("page", BAD)
def test_a_bad_value_keeps_the_page_and_its_form(desk, page):
    desk.add([record("b", "Negative Negative", "Negative", attributes=(("bench", "left"),))])
    client = desk.client("admin")
    usual = client.get(desk.url(page)).templates[0].name
    for name, value in BAD[page].items():
        response = client.get(desk.url(page), {name: value})
        assert response.templates[0].name == usual, name
        assert response.status_code == 200 or 'role="alert"' in response.text, name


def test_the_bad_value_is_named_and_the_other_choices_stay(desk):
    response = visit(desk, "confusion", split="train", threshold="1,5")

    assert response.status_code == 422
    assert "A threshold lies between 0 and 1. This page is shown without “1,5”." in words(response)
    assert '<option value="train" selected>' in unformatted(response.text)
    assert "threshold=1%2C5" not in response.text.split("<main")[1]


def test_two_bad_values_keep_the_page_too(desk):
    response = visit(desk, "confusion", split="dev", threshold="7")

    assert response.status_code == 422
    assert "This page is shown without “dev, 7”." in words(response)
    assert 'name="threshold"' in response.text


@pytest.mark.parametrize(("page", "params"), [("confusion", {"csv": "confusion"}), ("report_file", {})])
def test_a_download_with_a_bad_value_is_refused_and_not_made_without_it(desk, page, params):
    response = visit(desk, page, split="dev", **params)

    assert response.status_code == 422
    assert not response.has_header("Content-Disposition")
