from playwright.sync_api import expect

from tests.browser.people import become_first_admin


def test_menus_and_ticks_agree_with_the_page_after_reload_and_back(installation, new_window):
    server = installation.serve()
    corpus = f"{server.url}/corpora/sample/"
    page = become_first_admin(new_window(), server)
    page.goto(f"{corpus}rules/")
    page.click("text=Write a new version")
    page.get_by_label("Kind").select_option("several")
    page.get_by_label("Meaning changed").first.check()
    page.reload()
    expect(page.get_by_label("Kind")).to_have_value("several")
    expect(page.get_by_label("Meaning changed").first).to_be_checked()

    page.goto(f"{corpus}confusion/")
    page.click(".tabs >> text=Errors")
    page.click("text=Label by label")
    page.get_by_label("Answers of").select_option(index=1)
    page.get_by_role("button", name="Show").click()
    page.wait_for_url("**rater=*")
    page.go_back()
    expect(page.get_by_label("Answers of")).to_have_value("majority")
