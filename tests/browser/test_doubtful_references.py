"""Ranking the references in a real background job, and reviewing the most doubtful."""

from playwright.sync_api import expect

from tests.browser.accessibility import assert_accessible
from tests.browser.people import become_first_admin

SAYINGS = {"praise": "Thank you for the splendid service", "blame": "The train was late and dirty again"}


def test_the_likeliest_error_comes_first_and_leaves_once_reviewed(installation, new_window, tmp_path):
    rows = [
        f"{label}{n},{text} on day {n}.,{label},{label}" for label, text in SAYINGS.items() for n in range(15)
    ]
    file = tmp_path / "labels.csv"
    file.write_text("\n".join(["id,text,ana,reference", *rows, "slip,Late and dirty again.,blame,praise"]))
    installation.run("import_labels", file, "--corpus", "desk", "--coders", "ana", "--target", "blame")
    server = installation.serve()
    page, address = become_first_admin(new_window(), server), f"{server.url}/corpora/desk/second-look/"
    page.goto(address)
    page.get_by_role("button", name="Rank the references").dblclick()
    expect(page.locator("tbody tr").first).to_contain_text(
        "The only coder, ana, chose “blame”.", timeout=180_000
    )
    assert installation.sql("SELECT status FROM annotations_ranking") == [("ready",)]
    assert_accessible(page)

    page.get_by_role("button", name="Start reviewing").click()
    expect(page.locator("h1")).to_have_text("slip")
    expect(page.get_by_role("region", name="Worth a second look")).to_contain_text("reads like “blame”")
    page.get_by_role("button", name="Confirm and go on").click()
    expect(page.locator("h1")).not_to_have_text("slip")
    page.goto(address)
    expect(page.locator("main")).to_contain_text("Listed: 30 of 31.")
