from datetime import datetime
from zoneinfo import ZoneInfo

from playwright.sync_api import expect

from tests.browser.people import become_first_admin

ZONE = "America/St_Johns"


def test_a_typed_time_is_the_readers_own_and_a_policy_draft_survives_back(installation, new_window):
    server = installation.serve()
    corpus = f"{server.url}/corpora/sample/"
    page = become_first_admin(new_window(timezone_id=ZONE), server)

    page.goto(f"{corpus}confusion/")
    this_minute = f"{datetime.now(ZoneInfo(ZONE)):%Y-%m-%d %H:%M}"
    page.get_by_label("As of entry or date").fill(this_minute)
    page.get_by_role("button", name="Show", exact=True).click()
    page.wait_for_url("**as_of=**")
    expect(page.locator(".result")).to_have_count(2)
    expect(page.get_by_label("As of entry or date")).to_have_value(this_minute)

    page.get_by_label("As of entry or date").fill(f"{this_minute}:59.5")
    page.get_by_label("As of entry or date").press("Enter")
    page.wait_for_url("**59.5-0**")
    page.get_by_label("As of entry or date").fill("2027-02-31")
    page.get_by_label("As of entry or date").press("Enter")
    expect(page.locator(".errorlist")).to_contain_text("“2027-02-31” is neither")

    page.goto(f"{corpus}policies/new/")
    page.fill("[name=threshold]", "0.75")
    page.fill("[name=text]", "Too many are sent.")
    page.uncheck("[name=votes][value=M_Negative]")
    page.get_by_role("button", name="Preview").click()
    expect(page.get_by_role("button", name="Discard the draft")).to_be_visible()
    page.goto(corpus)
    page.go_back()
    page.reload()
    expect(page.locator("[name=threshold]")).to_have_value("0.75")
    expect(page.locator("[name=text]")).to_have_value("Too many are sent.")
    expect(page.locator("[name=votes][value=M_Negative]")).not_to_be_checked()


def test_the_label_table_follows_new_references_and_a_cell_opens_its_sentences(
    installation, new_window, tmp_path
):
    def import_with(reference):
        path = tmp_path / "topics.csv"
        path.write_text(
            f"id,text,final,coder1,coder2\n1,On tax.,tax,tax,tax\n2,On arms.,{reference},war,war\n"
        )
        installation.run("import_labels", path, "--corpus", "topics")

    import_with("war")
    server = installation.serve()
    page = become_first_admin(new_window(), server)
    page.goto(f"{server.url}/corpora/topics/")
    page.get_by_role("link", name="Figures", exact=True).click()
    expect(page.locator("#figures")).to_contain_text("No rate is given")

    import_with("tax")
    expect(page.locator("#figures")).to_contain_text("differs from it in 1 of 2", timeout=20_000)
    page.locator(".classes td:not(.right) a").click()
    expect(page.locator("main")).to_contain_text("On arms.")
    expect(page.locator("main")).not_to_contain_text("On tax.")
