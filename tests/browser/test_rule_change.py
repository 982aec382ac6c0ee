from playwright.sync_api import expect

from tests.browser.people import become_first_admin


def test_two_labels_are_merged_without_javascript(installation, new_window):
    server = installation.serve()
    corpus = f"{server.url}/corpora/sample/"
    page = become_first_admin(new_window(java_script_enabled=False), server)
    page.goto(f"{corpus}rules/")
    page.click("text=Write a new version")
    page.get_by_role("group", name="M_Negative").get_by_label("Name").fill("Leaning negative")
    page.get_by_role("group", name="N_Neutral").get_by_role("button", name="Merge").click()
    expect(page.get_by_label("Merge N_Neutral into")).to_be_focused()
    page.get_by_label("Merge N_Neutral into").select_option(label="Leaning negative")
    page.get_by_role("button", name="Preview").click()
    expect(page.locator(".diff")).to_be_visible()
    page.go_back()
    expect(page.get_by_label("Merge N_Neutral into").locator(":checked")).to_have_text("Leaning negative")
    page.get_by_role("button", name="Preview").click()

    expect(page.locator(".diff")).to_contain_text("merged into Leaning negative")
    expect(page.locator("#votes")).to_contain_text("N_Neutral does not count as a vote")
    expect(page.get_by_role("button", name="Publish")).to_have_count(0)
    for name in ("Negative", "Leaning negative"):
        page.locator("#votes").get_by_label(name, exact=True).check()
    page.click("text=Preview with these votes")
    before = ["23", "8", "2", "27"]
    expect(page.locator("#before .confusion b")).to_have_text(before)
    foreseen = page.locator("#after .confusion b").all_inner_texts()
    assert foreseen != before
    page.get_by_label("Reason for this version").fill("Coders cannot tell these two apart.")
    page.get_by_role("button", name="Publish").click()

    expect(page.locator("h1")).to_have_text("Coding rule, version 2")
    page.click("text=Compare with version 1")
    expect(page.locator("dd ins").first).to_contain_text("Leaning negative")
    page.click("text=Routing policy")
    expect(page.locator("#policy-2")).to_contain_text("Coders cannot tell these two apart.")
    page.goto(f"{corpus}confusion/")
    expect(page.locator(".confusion").first.locator("b")).to_have_text(foreseen)
    assert "verifies" in installation.run("verify_audit", "sample").stdout


def test_a_question_with_a_condition_is_added_to_the_second_sample(installation, new_window):
    server = installation.serve()
    page = become_first_admin(new_window(), server)
    page.goto(f"{server.url}/corpora/sample-library/rules/new/")
    page.get_by_role("button", name="Add a question").dblclick()
    expect(page.get_by_label("Short name")).to_be_focused()
    page.keyboard.type("refund")
    page.get_by_label("Asked only after").select_option(label="about")
    page.get_by_role("button", name="Show its labels").click()
    page.get_by_label("fees", exact=True).check()
    page.click("text=Paste many labels at once")
    page.get_by_label("Labels, one on each line").fill("asked for\tWants the money back.\nnot asked for")
    page.reload()
    page.get_by_role("button", name="Add these labels").click()
    expect(page.locator(".label-card")).to_have_count(2)
    page.get_by_label("fees", exact=True).check()
    page.get_by_role("button", name="1. mood").click()
    page.get_by_role("button", name="Preview").click()

    expect(page.locator("#effect")).to_contain_text("Sent to coding: 7")
    page.get_by_label("Reason for this version").fill("The accounts office asked.")
    page.get_by_role("button", name="Publish").dblclick()
    expect(page.locator("h1")).to_have_text("Coding rule, version 2")
    expect(page.locator("main h2")).to_have_text(["Instructions", "mood", "about", "reply", "refund"])
    assert "verifies" in installation.run("verify_audit", "sample-library").stdout
