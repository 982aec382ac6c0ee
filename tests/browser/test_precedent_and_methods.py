"""An adjudicator follows precedent, and an admin reads the team's figures."""

from playwright.sync_api import expect

from tests.browser.people import invite


def test_a_decision_cites_precedent_and_becomes_an_example(bench):
    page = bench.start("reconciliation", "The minister wasted budget number {}.")
    expect(page.locator("#precedent")).to_have_count(0)
    sentence = page.get_by_role("link", name="History").get_attribute("href")
    for reason in ("Waste is a reproach.", "As before."):
        page.locator("#reconcile").get_by_label("M_Negative").check()
        page.locator("#reconcile textarea").fill(reason)
        if reason == "As before.":
            expect(page.locator("#precedent")).to_contain_text("Waste is a reproach.")
            page.get_by_label("Cite entry").check()
        with page.expect_navigation():
            page.get_by_role("button", name="Set the reference").dblclick()
    expect(page.locator("#precedent")).to_contain_text("Cites the decision in entry")

    reviewer = invite(page, bench.corpus, bench.new_window(), "reviewer", "reviewer")
    reviewer.goto(bench.site + sentence)
    reviewer.get_by_label("M_Positive").check()
    reviewer.get_by_label("Justification").fill("It is praise.")
    with reviewer.expect_navigation():
        reviewer.click("text=File objection")
    page.goto(f"{bench.corpus}inbox/")
    with page.expect_navigation():
        page.click("text=Start deciding")
    page.locator("#decide textarea").fill("No praise here.")
    page.get_by_label("Cite entry").check()
    page.keyboard.press("Enter")
    with page.expect_navigation():
        page.get_by_role("button", name="Reject").click()
    expect(page.locator("#steps")).to_contain_text("Cites the decision in entry")
    page.get_by_label("Your comment").fill("Half a thought")
    with page.expect_navigation():
        page.get_by_role("button", name="Make this an example").dblclick()
    expect(page.get_by_label("Your comment")).to_have_value("Half a thought")
    page.reload()
    assert [step[0] for step in bench.steps()][2:] == [
        "objection_filed",
        "objection_rejected",
        "example_proposed",
    ]
    page.goto(f"{bench.corpus}rules/new/")
    expect(page.locator("#proposed-examples")).to_contain_text("budget number 0")


def test_the_admin_widens_the_table_of_coders_and_copies_the_reliability_table(bench):
    page = bench.start("reconciliation")
    page.goto(bench.corpus)
    page.click("text=Show everyone’s work and agreement")
    expect(page.locator("#people tbody tr").first).to_contain_text("too few (12)")
    page.context.grant_permissions(["clipboard-read", "clipboard-write"])
    page.goto(f"{bench.corpus}agreement/")
    page.click("text=Copy for a methods section")
    page.get_by_role("button", name="Copy as LaTeX").dblclick()
    expect(page.locator("#reliability")).to_contain_text("Copied.")
    assert r"label & 12 & 2 & 0.0\% [" in page.evaluate("navigator.clipboard.readText()")
