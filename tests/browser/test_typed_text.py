"""Typed text is not lost, and reaches nobody but its author."""

from playwright.sync_api import expect

from tests.browser.people import become_first_admin, invite


def test_a_justification_outlives_back_and_a_reload_until_it_is_saved(bench):
    page = bench.start("review")
    page.keyboard.type("3Half a thought")
    page.get_by_role("button", name="Skip").click()
    bench.shows("Sentence 1.")
    expect(page.locator("textarea")).to_be_empty()
    for leave_and_return in (page.go_back, page.reload):
        leave_and_return()
        expect(page.locator("textarea")).to_have_value("Half a thought")
        expect(page.get_by_label("N_Neutral")).to_be_checked()
    with page.expect_navigation():
        page.keyboard.press("Control+Enter")
    page.go_back()
    bench.shows("Sentence 0.")
    expect(page.locator("textarea")).to_have_value("")


def test_a_note_stays_with_its_sentence_and_is_not_asked_for_again_once_saved(bench):
    page = bench.start("coding")
    page.keyboard.type("nIronic.")
    page.reload()
    expect(page.locator("textarea")).to_have_value("Ironic.")
    bench.end_session()
    page.keyboard.press("1")
    expect(page.locator("#retrying")).to_be_visible()
    page.once("dialog", lambda dialog: dialog.accept())
    page.reload()
    bench.sign_in("admin")
    expect(page.locator("#saved")).to_be_visible()
    bench.shows("Sentence 1.")
    expect(page.get_by_role("alert")).to_have_count(0)
    expect(page.locator("textarea")).to_have_value("")
    assert bench.steps() == [("sentence_coded", "s0", "Negative")]


def test_a_draft_goes_back_to_its_author_and_not_to_the_next_person(bench):
    page = bench.start("review")
    sentence = page.url
    invite(page, bench.corpus, bench.new_window(), "next", "reviewer")
    for name, shown in (("admin", True), ("next", False)):
        page.goto(sentence)
        page.get_by_label("N_Neutral").check()
        page.fill("#object textarea", "For my eyes.")
        bench.end_session()
        page.keyboard.press("Control+Enter")
        bench.sign_in(name)
        expect(page.locator("#object textarea")).to_have_value("For my eyes." if shown else "")
        assert ("For my eyes." in page.content()) == shown
    assert "For my eyes." not in page.evaluate("JSON.stringify(sessionStorage)")

    page.fill("#object textarea", "Nor this.")
    page.click(".menu summary")
    with page.expect_navigation():
        page.get_by_role("button", name="Sign out").click()
    assert "Nor this." not in page.evaluate("JSON.stringify(sessionStorage)")


def test_a_reason_outlives_a_comment_and_a_reload_and_none_of_it_decides_the_case(installation, new_window):
    server = installation.serve()
    page = become_first_admin(new_window(), server)
    page.goto(f"{server.url}/corpora/sample/objections/")
    with page.expect_navigation():
        page.click("tbody a")
    page.keyboard.type("unfair next to x", delay=40)
    page.get_by_label("Your comment").fill("Any views?")
    page.keyboard.press("Control+Enter")
    expect(page.locator("#discussion blockquote")).to_have_text("Any views?")
    page.reload()
    expect(page.get_by_role("textbox", name="Reason")).to_have_value("unfair next to x")
    expect(page.get_by_label("Your comment")).to_have_value("")
