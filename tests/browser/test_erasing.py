from playwright.sync_api import expect


def test_a_text_is_erased_once_from_its_page_whatever_the_admin_presses(bench):
    page = bench.start("review", text="Ana Horvat lives at number {}.")
    page.get_by_role("link", name="Erase this text").click()
    second_tab = page.context.new_page()
    second_tab.goto(page.url)
    page.fill("[name=text]", "Ana Horvat lives at number 0")
    page.get_by_role("button", name="Erase for good").click()
    expect(page.get_by_role("alert")).to_contain_text("must not repeat the text")
    page.fill("[name=text]", "She asked.")
    page.wait_for_timeout(1200)
    page.get_by_role("button", name="Erase for good").dblclick()
    bench.shows("[erased]")
    expect(page.locator("main")).to_contain_text("Its labels stay in the figures.")
    second_tab.fill("[name=text]", "Again.")
    second_tab.get_by_role("button", name="Erase for good").click()
    expect(second_tab.locator("main")).to_contain_text("already erased")
    page.goto(f"{bench.corpus}review/")
    page.click("main button.primary")
    bench.shows("Ana Horvat lives at number 1.")
    assert bench.steps() == [("text_erased", "s0", "")]
