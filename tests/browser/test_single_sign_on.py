from playwright.sync_api import expect

from tests.browser.accessibility import assert_accessible
from tests.browser.people import PASSWORD
from tests.provider import Provider


def test_a_team_moves_to_single_sign_on(installation, new_window, monkeypatch):
    monkeypatch.setenv("AUTHLIB_INSECURE_TRANSPORT", "1")  # for the mock, which has no certificate
    installation.callback((provider := Provider()).stop)
    installation.env |= {f"PRIGOVOR_OIDC_{name}": value for name, value in provider.options.items()}
    provider.knows("a1", preferred_username="lead", name="Ana Horvat", email="ana@example.org")
    server = installation.serve()
    corpus = f"{server.url}/corpora/sample/"

    def sign_on(page, subject):
        page.get_by_role("button", name="Continue with Campus ID").click()
        page.fill("input[name=sub]", subject)
        page.get_by_role("button", name="Authorize").click()
        page.wait_for_selector(".menu")

    lead = new_window()
    lead.goto(server.first_admin_link)
    for field, typed in {"username": "lead", "password1": PASSWORD, "password2": PASSWORD}.items():
        lead.fill(f"[name={field}]", typed)
    lead.keyboard.press("Enter")
    lead.click(".menu summary")
    lead.click("text=Move to single sign-on")
    lead.get_by_label("Your password here").fill(PASSWORD)
    assert_accessible(lead)
    sign_on(lead, "l1")
    expect(lead.locator(".toast")).to_contain_text("The account lead signs in by single sign-on")

    ana = new_window(viewport={"width": 390, "height": 800})
    ana.goto(corpus)
    assert_accessible(ana)
    ana.get_by_role("button", name="Continue with Campus ID").dblclick()
    ana.get_by_role("button", name="Deny").click()
    expect(ana.get_by_role("alert")).to_contain_text("did not let you in")
    ana.click("text=Go to the start page")
    sign_on(ana, "a1")
    expect(ana.locator(".empty")).to_contain_text("Your user name is lead-2")

    lead.goto(f"{corpus}members/")
    lead.fill("#invite [name=name]", "lead-2")
    lead.check("#invite [value=reviewer]")
    lead.click("text=Find an existing account")
    expect(lead.locator("#found")).to_contain_text("Ana Horvat, ana@example.org")
    lead.click("text=Add this account")
    expect(lead.locator(".toast")).to_contain_text("lead-2 is now a member")

    without_script = new_window(java_script_enabled=False)
    without_script.goto(f"{corpus}review/")
    sign_on(without_script, "a1")
    expect(without_script).to_have_url(f"{corpus}review/")
