from playwright.sync_api import expect

from tests.browser.accessibility import assert_accessible
from tests.browser.people import become_first_admin


def test_a_lead_explores_the_figures_and_takes_a_threshold_to_a_policy(installation, new_window):
    server = installation.serve()
    corpus = f"{server.url}/corpora/sample/"
    page = become_first_admin(new_window(), server)

    page.goto(f"{corpus}confusion/")
    warning = page.get_by_text("The server does not answer")
    page.route("**shown=*", lambda route: route.abort())
    expect(warning).to_be_visible()
    page.unroute("**shown=*")
    expect(warning).to_be_hidden()
    page.click("text=What if other labels counted?")
    page.uncheck("[name=votes][value=M_Negative]")
    page.click("text=Try them")
    expect(page.locator("#figures")).to_contain_text("who chose one of: Negative.")
    assert_accessible(page)
    page.click("text=Try each label in turn")
    expect(page.get_by_role("link", name="with M_Negative")).to_be_visible()
    assert_accessible(page)

    page.click(".tabs >> text=Errors")
    assert_accessible(page)
    page.click(".tabs >> text=Thresholds")
    expect(page.locator("h1")).to_contain_text("Thresholds")
    for box in page.get_by_role("checkbox").all():
        box.check()
    page.click("text=Compare the ticked side by side")
    expect(page.locator(".result h2")).to_contain_text(["Threshold 0", "Threshold 0.5", "Threshold 1"])
    page.go_back()
    page.get_by_label("Capacity").fill("30")  # one fewer than the policy sends
    page.get_by_role("button", name="Find").click()
    expect(page.locator(".answer h3")).to_contain_text("threshold 1")
    assert_accessible(page)
    page.click("text=Draft a policy with this threshold")
    assert float(page.input_value("[name=threshold]")) == 1

    for address in ("history/", "history/changes/", "agreement/", "subgroups/", "subgroups/simulator/"):
        page.goto(corpus + address)
        assert_accessible(page)
    page.get_by_label("Base rate of group A").fill("0.45")
    expect(page.locator("#base_rate_a-shown")).to_have_text("45.0%")
    expect(page.locator("#simulated tr", has_text="PPV").locator("td")).to_have_text(["92.4%", "92.4%"])


def test_a_live_update_is_announced_and_leaves_the_focus_and_an_open_form_alone(installation, new_window):
    server = installation.serve()
    corpus = f"{server.url}/corpora/sample/"
    page = become_first_admin(new_window(), server)
    page.goto(f"{corpus}confusion/")
    page.click(".menu summary")
    page.click("#show-keys")
    expect(page.get_by_role("dialog")).to_be_visible()
    page.keyboard.press("Escape")
    page.click(".menu summary")
    page.click("text=What if other labels counted?")
    page.check("[name=votes][value=N_Neutral]")
    total = page.locator(".confusion td:last-child a").first
    total.focus()

    other = page.context.new_page()
    other.goto(corpus)
    other.keyboard.press("n")
    other.get_by_role("textbox", name="Reason").fill("Agreed.")
    other.get_by_role("button", name="Uphold").click()

    expect(page.locator("#counts[role=status]")).to_contain_text("rightly sent 24, wrongly sent 7")
    expect(total).to_be_focused()
    expect(page.locator("[name=votes][value=N_Neutral]")).to_be_checked()
