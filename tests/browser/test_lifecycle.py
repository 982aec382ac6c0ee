from playwright.sync_api import expect

from tests.browser.accessibility import assert_accessible
from tests.browser.people import become_first_admin


def test_a_corpus_is_renamed_archived_deleted_and_loaded_again(installation, new_window, tmp_path):
    server = installation.serve()
    page, sample = become_first_admin(new_window(), server), f"{server.url}/corpora/sample/"

    page.goto(f"{sample}settings/")
    page.fill("#title [name=title]", "Debates")
    page.fill("#title [name=text]", "Clearer.")
    page.get_by_role("button", name="Change the title").dblclick()
    expect(page.locator(".corpus-name")).to_have_text("Debates")
    page.fill("#archive [name=text]", "The study is over.")
    page.get_by_role("button", name="Archive the corpus").dblclick()
    expect(page.locator("#archived")).to_be_visible()
    page.reload()
    expect(page.locator("#title")).to_be_hidden()
    assert_accessible(page)
    page.goto(f"{sample}objections/1/")
    expect(page.locator("#steps")).to_be_visible()
    expect(page.locator("#case button:visible, #case textarea:visible")).to_have_count(0)

    page.goto(f"{sample}settings/delete/")
    with page.expect_download() as download:
        page.get_by_role("link", name="Download the corpus first").click()
    download.value.save_as(tmp_path / "sample.zip")
    page.fill("[name=confirm]", "Debates")
    page.keyboard.press("Enter")
    expect(page.locator(".refusal")).to_contain_text("type its name: sample")
    assert_accessible(page)
    page.fill("[name=confirm]", "sample")
    page.get_by_role("button", name="Delete for good").dblclick()
    expect(page.locator(".toast")).to_have_text("The corpus is deleted.")

    page.get_by_role("link", name="Load a corpus").click()
    (tmp_path / "labels.csv").write_text("id,text\n1,One.\n")
    page.set_input_files("[name=file]", tmp_path / "labels.csv")
    page.get_by_role("button", name="See what it holds").click()
    expect(page.locator(".errorlist")).to_contain_text("not a corpus’s file")
    page.set_input_files("[name=file]", tmp_path / "sample.zip")
    page.get_by_role("button", name="See what it holds").click()
    page.fill("[name=corpus]", "sample-library")
    page.fill("[name=text]", "From the old server.")
    page.get_by_role("button", name="Load the corpus").click()
    expect(page.locator(".errorlist")).to_contain_text("There is already a corpus")
    assert_accessible(page)
    page.fill("[name=corpus]", "sample")
    page.get_by_role("button", name="Load the corpus").dblclick()
    page.get_by_role("link", name="Go to the overview").click(timeout=60_000)

    page.goto(f"{sample}settings/")
    page.fill("#archive [name=text]", "The work goes on.")
    page.get_by_role("button", name="Reopen the corpus").click()
    page.select_option("#names [name=name]", "sample-reviewer-1")
    page.select_option("#names [name=account]", "admin")
    page.fill("#names [name=text]", "The same person.")
    page.get_by_role("button", name="Link the name").click()
    expect(page.locator("#names dd").nth(1)).to_have_text("admin")
    assert_accessible(page)
    installation.run("verify_audit", "sample")
