from playwright.sync_api import expect


def test_a_confirmation_is_undone_from_the_next_page_the_queue_and_its_own_page(bench):
    page = bench.start("review")
    for undo_from in (None, "review/"):
        page.keyboard.press("c")
        bench.shows("Sentence 1.")
        page.goto(bench.corpus + undo_from) if undo_from else page.reload()
        expect(page.locator(".undo")).to_contain_text("Sentence 0.")
        if undo_from:
            page.keyboard.type("unsure, thus us", delay=40)
            assert bench.steps()[-1][0] == "review_confirmed"
            page.reload()
        page.keyboard.press("u")
        bench.shows("Sentence 0.")
    page.goto(page.url.replace("/review/", "/sentences/"))
    page.get_by_role("button", name="Confirm").click()
    page.get_by_role("button", name="Undo my confirmation").click()
    assert [step[0] for step in bench.steps()] == ["review_confirmed", "confirmation_undone"] * 3


def test_an_undone_reconciliation_brings_its_sentence_back(bench):
    page = bench.start("reconciliation")
    page.keyboard.type("3A report.")
    page.keyboard.press("Control+Enter")
    bench.shows("Sentence 1.")
    page.keyboard.press("u")
    bench.shows("Sentence 0.")
    own_page = page.get_by_role("link", name="History").get_attribute("href")
    page.keyboard.type("4A kind report.")
    page.keyboard.press("Control+Enter")
    bench.shows("Sentence 1.")
    page.goto(bench.site + own_page)
    page.get_by_role("button", name="Undo my reconciliation").click()
    assert [step[2] for step in bench.steps()] == ["N_Neutral", "", "P_Neutral", ""]


def test_a_coder_undoes_labels_and_skips_after_a_reload(bench):
    page = bench.start("coding")
    page.keyboard.type("nA note.")
    page.keyboard.press("Escape")
    page.keyboard.type("1s3")
    for number in (2, 1, 0):
        expect(page.locator("#saving")).to_be_hidden()
        if number != 1:
            page.reload()
        page.keyboard.press("u")
        bench.shows(f"Sentence {number}.")
    expect(page.locator("#saving")).to_be_hidden()
    page.reload()
    bench.shows("Sentence 0.")
    expect(page.locator("textarea")).to_have_value("A note.")
    assert [step[:2] for step in bench.steps()[2:]] == [("label_undone", "s2"), ("label_undone", "s0")]
    assert bench.installation.sql("SELECT id FROM annotations_reservation WHERE skipped") == []
