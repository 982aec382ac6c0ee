"""The rule editor in two tabs of one browser."""

import pytest

from tests.builders.forms import Form
from tests.builders.questions import complaints


@pytest.fixture
def tab(db):
    desk = complaints()
    client = desk.client("admin")
    return lambda: Form(client.get(desk.url("new_rule")))


@pytest.mark.parametrize("step", ["add", "discard"])
def test_a_post_from_an_older_draft_is_refused_and_both_drafts_survive(tab, step):
    first, second = tab(), tab()
    first.press("add", name="mood")
    refused = second.press(step, definition__1="Even.")

    assert refused.response.status_code == 409
    assert refused["definition__1"] == ["Even."]
    assert tab()["name"] == ["mood"]

    refused.press("add")
    assert (tab()["name"], tab()["definition__1"]) == (["tone"], ["Even."])


def test_a_double_click_is_no_second_tab(tab):
    editor = tab()
    assert [editor.press("add").response.status_code for _twice in range(2)] == [200, 200]
