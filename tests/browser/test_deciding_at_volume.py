"""Many sentences and cases in one step, with the slips that people make."""

from playwright.sync_api import expect

from annotations.formats.shipped import FIXTURES_DIR
from tests.browser.people import become_first_admin


def test_a_majority_is_settled_and_its_objections_are_decided_together(installation, new_window, tmp_path):
    rows = [f"Day-{n},Sentence {n}.,Negative,Negative,Positive\n" for n in range(6)] + [
        "tie,A tie.,Negative,Positive,\n"
    ]
    (file := tmp_path / "votes.csv").write_text("id,text,coder_a,coder_b,coder_c\n" + "".join(rows))
    installation.run("import_labels", file, "--corpus", "votes", "--rule", FIXTURES_DIR / "parlasent.json")
    server = installation.serve()
    page, corpus = become_first_admin(new_window(), server), f"{server.url}/corpora/votes/"

    page.goto(f"{corpus}reconciliation/")
    page.get_by_role("link", name="Settle by majority").click()
    expect(page.locator("#majority")).to_contain_text("staying in the queue: 1")
    other_tab = page.context.new_page()
    other_tab.goto(page.url)
    for record in ("Day-0", "Day-1", "Day-2"):
        page.get_by_label(record).check()
    page.get_by_role("button", name="Preview only the ticked").click()
    page.get_by_label("Reason", exact=True).fill("By the protocol.")
    page.get_by_label("Save this reason").check()
    with page.expect_navigation():
        page.get_by_role("button", name="Settle 3 sentences").dblclick()
    other_tab.get_by_label("Reason", exact=True).fill("The rest.")
    other_tab.get_by_role("button", name="Settle 6 sentences").click()
    expect(other_tab.get_by_role("alert")).to_contain_text("changed since the preview")
    other_tab.get_by_role("button", name="Settle 3 sentences").click()
    expect(other_tab.locator("main")).to_contain_text("1 coded sentence needs a reference")

    token = installation.token("ana")
    for n in range(3):
        server.api(
            token, f"sentences/Day-{n}/objections", {"label": "Positive", "justification": "Irony."}, "votes"
        )
    page.goto(f"{corpus}objections/")
    page.get_by_text("Deadline for decisions").click()
    page.get_by_label("Days that a decision may take").fill("7")
    with page.expect_navigation():
        page.get_by_role("button", name="Save").click()
    page.locator("[name=case]").first.check()
    page.locator("[name=case]").last.check()
    page.get_by_role("button", name="Decide or assign the ticked").click()
    page.wait_for_load_state()
    page.get_by_label("Use a saved reason").select_option(label="By the protocol.")
    page.get_by_label("Save this reason").press("Enter")
    page.reload()
    expect(page.get_by_label("Reason", exact=True)).to_have_value("By the protocol.")
    expect(page.get_by_label("Use a saved reason")).to_have_value("")
    with page.expect_navigation():
        page.get_by_role("button", name="Reject the proposed labels").dblclick()
    page.go_back()
    expect(page.locator("main")).to_contain_text("No objection that still waits")
    assert installation.sql(
        "SELECT action, record_id, text FROM annotations_entry JOIN annotations_remark ON entry_id = id "
        "WHERE action IN ('majority_settled', 'objection_rejected') ORDER BY id"
    )[-4:] == [
        ("majority_settled", "", "By the protocol."),
        ("majority_settled", "", "The rest."),
        ("objection_rejected", "Day-0", "By the protocol."),
        ("objection_rejected", "Day-2", "By the protocol."),
    ]
