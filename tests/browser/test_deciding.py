"""Slips on the page of a case."""

import pytest
from playwright.sync_api import expect

from tests.browser.people import invite


@pytest.fixture
def case(bench):
    """The admin's page, at a reviewer's objection."""
    page = bench.start("review")
    sentence = page.url
    reviewer = invite(page, bench.corpus, bench.new_window(), "reviewer", "reviewer")
    reviewer.goto(sentence)
    reviewer.get_by_label("M_Positive").check()
    reviewer.get_by_label("Justification").fill("It is praise.")
    with reviewer.expect_navigation():
        reviewer.click("text=File objection")
    page.goto(f"{bench.corpus}inbox/")
    with page.expect_navigation():
        page.click("text=Start deciding")
    return page


def test_neither_enter_nor_typing_on_decides_and_a_refused_reason_does_not_become_an_appeal(bench, case):
    case.locator("#decide textarea").fill("No: the objection is wrong")
    case.get_by_label("gap in the rule").check()
    case.keyboard.press("Enter")
    case.locator("#decide textarea").press("Control+Enter")
    case.keyboard.type(" and also", delay=60)
    assert [step[0] for step in bench.steps()] == ["objection_filed"]

    other_tab = case.context.new_page()
    other_tab.goto(case.url)
    other_tab.locator("#decide textarea").fill("Rejected elsewhere.")
    with other_tab.expect_navigation():
        other_tab.get_by_role("button", name="Reject").dblclick()
    with case.expect_navigation():
        case.get_by_role("button", name="Uphold").click()
    assert "the objection is wrong" in case.get_by_label("What you wrote").input_value()
    expect(case.get_by_label("Why should a third person")).to_have_value("")
    assert [step[0] for step in bench.steps()] == ["objection_filed", "objection_rejected"]
