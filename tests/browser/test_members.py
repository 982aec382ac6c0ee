from playwright.sync_api import expect

from tests.browser.accessibility import assert_accessible
from tests.browser.people import PASSWORD, become_first_admin, invite

NEW_PASSWORD = "another throwaway phrase"


def test_another_corpus_s_account_is_shown_first_and_joins_by_a_link(installation, new_window, tmp_path):
    server = installation.serve()
    labels = tmp_path / "labels.csv"
    labels.write_text("id,text,coder1,coder2\n1,One.,good,bad\n2,Two.,bad,bad\n")
    installation.run("import_labels", labels, "--corpus", "desk", "--target", "bad")
    sample, desk = f"{server.url}/corpora/sample/", f"{server.url}/corpora/desk/"
    admin = become_first_admin(new_window(), server)
    ana = invite(admin, sample, new_window(java_script_enabled=False), "ana", "admin")
    ivan = invite(ana, sample, new_window(), "ivan", "reviewer")

    admin.goto(f"{desk}members/")
    admin.fill("#invite [name=name]", "Ivan")
    admin.check("#invite [value=auditor]")
    admin.keyboard.press("Enter")
    expect(admin.locator("#invite")).to_contain_text("There is already an account called ivan")
    assert_accessible(admin)
    admin.get_by_role("button", name="Find an existing account").click()
    expect(admin.locator("#found")).to_contain_text("Account made by ana")
    assert_accessible(admin)
    admin.get_by_role("button", name="Get a link to join").dblclick()
    admin.wait_for_selector("#password-link")
    admin.reload()

    ivan.goto(admin.input_value("#password-link"))
    assert_accessible(ivan)
    ivan.fill("[name=old_password]", PASSWORD)
    ivan.fill("[name=new_password1]", NEW_PASSWORD)
    ivan.fill("[name=new_password2]", NEW_PASSWORD)
    ivan.get_by_role("button", name="Save and join").click()
    ivan.wait_for_url(desk)

    ana.goto(f"{sample}members/")
    row = ana.locator("tr", has=ana.locator("[name=name][value=ivan]"))
    row.locator("summary", has_text="Password link").click()
    expect(ana.locator("#password-link")).to_have_count(0)
    row.get_by_role("button", name="Yes, go ahead").click()
    expect(ana.locator("#password-link")).to_be_visible()

    ivan.goto(f"{server.url}/account/tokens/")
    ivan.fill("[name=name]", "notebook")
    ivan.get_by_role("button", name="Create token").dblclick()
    ivan.wait_for_selector("#token")
    ivan.reload()
    ivan.locator("summary", has_text="Revoke").click()
    expect(ivan.locator("tbody tr")).to_have_count(1)
    ivan.get_by_role("button", name="Yes, go ahead").click()
    expect(ivan.locator("tbody tr")).to_have_count(0)
