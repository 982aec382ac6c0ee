from playwright.sync_api import expect

from tests.browser.accessibility import assert_accessible
from tests.browser.people import become_first_admin, invite


def test_an_outside_person_objects_and_appeals_by_link(installation, new_window):
    server = installation.serve()
    corpus = f"{server.url}/corpora/sample/"
    admin = become_first_admin(new_window(), server, "desk-lead")
    admin.goto(f"{corpus}sentences/?q=sample-001")
    admin.click("text=sample-001")
    admin.click("text=Give notice")
    admin.get_by_label("Who gets it").fill("The speaker, speaker@example.org")
    admin.click("text=Issue link")
    link = admin.input_value("#notice-link")

    speaker, sent = new_window(), []
    speaker.on("request", lambda request: sent.append(f"{request.url} {request.headers.get('referer')}"))
    speaker.goto(link)
    speaker.get_by_label("P_Neutral").check()
    speaker.get_by_label("Justification").fill("I was only stating a fact.")
    speaker.click("text=File objection")
    expect(speaker.locator(".case .badge")).to_have_text("open")

    admin.goto(f"{corpus}inbox/")
    expect(admin.locator(".switch [aria-current]")).to_have_text("Nobody may decide (1)")
    judge = invite(admin, corpus, new_window(), "first-judge", "adjudicator")
    judge.goto(f"{corpus}inbox/")
    assert_accessible(judge)
    judge.locator("tr", has_text="notice").get_by_role("link").click()
    judge.get_by_role("textbox", name="Reason").fill("The words carry a complaint.")
    judge.get_by_label("Your comment").fill("Between us, a close call.")
    judge.click("text=Add comment")
    expect(judge.locator("#discussion li")).to_contain_text("a close call")
    assert_accessible(judge)
    judge.get_by_role("button", name="Reject").click()
    expect(judge.locator("#steps")).to_contain_text("Objection rejected")

    speaker.reload()
    expect(speaker.locator(".case")).to_contain_text("The words carry a complaint.")
    assert_accessible(speaker)
    speaker.get_by_label("Why should a third person").fill("It is a quotation.")
    speaker.get_by_role("button", name="Appeal").click()
    expect(speaker.locator(".case .badge")).to_have_text("under appeal")
    assert [each for each in sent if link.partition("#")[2] in each] == []

    admin.goto(f"{corpus}inbox/")
    expect(admin.locator(".switch [aria-current]")).to_have_text("Nobody may decide (1)")
    third = invite(admin, corpus, new_window(), "second-judge", "adjudicator")
    third.goto(f"{corpus}inbox/")
    third.locator("tr", has_text="under appeal").get_by_role("link").click()
    third.get_by_role("textbox", name="Reason").fill("It is a quotation, which first-judge missed.")
    third.get_by_role("button", name="Change to P_Neutral").click()
    expect(third.get_by_role("link", name="Next waiting case")).to_be_visible()

    without_script = new_window(java_script_enabled=False)
    without_script.goto(link)
    without_script.get_by_label("Paste the whole link").fill(link)
    without_script.get_by_role("button", name="Open").click()
    expect(without_script.locator(".case .badge")).to_have_text("upheld on appeal")
    expect(without_script.locator(".labels")).to_contain_text("P_Neutral")
    assert not any(hidden in without_script.content() for hidden in ("-judge", "close call"))

    admin.goto(f"{corpus}notices/")
    assert_accessible(admin)
    admin.click("text=Revoke link")
    expect(admin.locator("tbody")).not_to_contain_text("revoked")
    admin.get_by_role("button", name="Yes, go ahead").click()
    expect(admin.locator("tbody")).to_contain_text("revoked")
    speaker.reload()
    expect(speaker.locator(".refusal")).to_contain_text("expired or was withdrawn")
    assert "verifies" in installation.run("verify_audit", "sample").stdout
