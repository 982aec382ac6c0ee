from playwright.sync_api import expect

from tests.browser.accessibility import assert_accessible
from tests.browser.people import become_first_admin, invite


def test_a_spot_check_is_drawn_coded_by_key_reconciled_and_reported(installation, new_window, tmp_path):
    server = installation.serve()
    corpus = f"{server.url}/corpora/sample/"
    admin = become_first_admin(new_window(), server)
    coder = invite(admin, corpus, new_window(), "coder", "coder")
    admin.goto(f"{corpus}spot-checks/")
    admin.get_by_label("Sentences to draw").fill("4")
    assert_accessible(admin)
    admin.get_by_role("button", name="Draw the sample").click()

    # Key 1 is a target and key 6 is not. The coder's first label is taken back.
    for page, keys in ((coder, "6u1666"), (admin, "1166")):
        page.goto(f"{corpus}coding/sample/")
        page.get_by_role("button", name="Start coding").click()
        expect(page.locator("#sentence")).to_be_visible()
        page.wait_for_load_state()
        page.keyboard.type(keys, delay=250)  # a quicker repeat is taken for a key's bounce
        expect(page.locator("#saved")).to_be_visible()

    admin.goto(corpus)
    admin.get_by_role("button", name="Reconcile the spot check").click()
    admin.get_by_label("M_Negative").check()
    admin.get_by_label("Reason").fill("It is a complaint.")
    admin.get_by_role("button", name="Settle it and go on").click()
    admin.get_by_role("link", name="Spot check 1").click()
    expect(admin.locator(".sentences tbody tr")).to_have_count(2)
    expect(admin.locator("[data-figure=non-response]")).to_have_text("0.0%")
    missed = admin.inner_text("[data-figure=missed]")
    assert_accessible(admin)

    admin.goto(f"{corpus}report/")
    admin.click("#unit summary")
    admin.fill("#unit textarea", "One line of a <b>transcript</b>.")
    admin.click("#unit button")
    expect(admin.locator("#unit blockquote")).to_be_visible()
    assert_accessible(admin)
    with admin.expect_download() as download:
        admin.get_by_role("button", name="Download the report").click()
    file = tmp_path / "report.html"
    download.value.save_as(file)

    reader, requests = new_window(), []
    reader.on("request", lambda request: requests.append(request.url))
    reader.goto(file.as_uri())
    expect(reader.locator("[data-figure=missed]")).to_have_text(missed)
    expect(reader.locator("#questions blockquote")).to_have_text("One line of a <b>transcript</b>.")
    assert requests == [file.as_uri()]
    assert_accessible(reader)
