import json

from playwright.sync_api import expect

from tests.browser.accessibility import assert_accessible
from tests.browser.people import become_first_admin, invite
from tests.builders.questions import COMPLAINTS

TEXTS = "id,text,asked\nlate,An hour late and nobody told us.,How was your trip?\nfine,All fine.,And yours?\n"


def at(page, text, question=None):
    expect(page.locator(".sentence")).to_contain_text(text)
    if question:
        expect(page.locator(".at-issue bdi")).to_have_text(question)
    page.wait_for_load_state()


def send(page, keys):
    page.keyboard.type(keys)
    with page.expect_navigation():
        page.keyboard.press("Control+Enter")


def test_three_questions_go_through_two_coders_reconciliation_and_an_upheld_objection_to_the_multi_select_one(
    installation, new_window, tmp_path
):
    texts, rule = tmp_path / "texts.csv", tmp_path / "rule.json"
    texts.write_text(TEXTS)
    rule.write_text(json.dumps(COMPLAINTS))
    installation.run("import_labels", texts, "--corpus", "trips", "--rule", rule, "--context", "asked")
    server = installation.serve()
    admin, corpus = become_first_admin(new_window(), server), f"{server.url}/corpora/trips/"

    # Cross about a delay, or furious about that and the staff. A calm passenger is not asked what about.
    for name, answers in (("ana", "2\n1\n1\n"), ("ivo", "3\n12\n1\n")):
        coder = invite(admin, corpus, new_window(), name, "coder")
        coder.click("text=Start coding")
        for text, keys in (("An hour late", answers), ("All fine", "1\n2\n")):
            at(coder, text)
            coder.keyboard.type(keys)
        expect(coder.locator("#start")).to_be_visible()
        expect(coder.locator("#saved")).to_be_visible()

    adjudicator = invite(admin, corpus, new_window(), "adjudicator", "adjudicator")
    adjudicator.click("text=Start reconciling")
    at(adjudicator, "An hour late", "tone")
    expect(adjudicator.locator(".context")).to_contain_text("How was your trip?")
    expect(adjudicator.locator("#reconcile")).to_contain_text("“about” is asked, and goes to reconciliation.")
    assert_accessible(adjudicator)
    send(adjudicator, "2Annoyed, and no more.")
    at(adjudicator, "An hour late", "about")
    send(adjudicator, "1Only the delay is named.")
    expect(adjudicator.locator(".empty")).to_contain_text("Nothing to reconcile")

    reviewer = invite(admin, corpus, new_window(), "reviewer", "reviewer")
    reviewer.goto(f"{corpus}sentences/?reference=cross")
    reviewer.click("text=Review these")
    at(reviewer, "An hour late", "tone")
    reviewer.locator("#other-answers").get_by_role("link", name="about").click()
    at(reviewer, "An hour late", "about")
    reference = reviewer.locator(".labels .reference .chip")
    expect(reference).to_have_text(["delay"])
    assert_accessible(reviewer)
    send(reviewer, "12Nobody told them, which is about the staff.")
    at(reviewer, "An hour late", "tone")

    adjudicator.goto(f"{corpus}inbox/")
    adjudicator.click("text=Start deciding")
    at(adjudicator, "An hour late", "about")
    assert_accessible(adjudicator)
    adjudicator.locator("#decide textarea").fill("Silence counts as the staff’s.")
    with adjudicator.expect_navigation():
        adjudicator.get_by_role("button", name="Uphold").click()
    expect(adjudicator.locator(".labels .reference .chip")).to_have_text(["delay", "staff"])

    stored = installation.sql(
        "SELECT record_id, action, new_value FROM annotations_entry WHERE record_id IN ('late', 'fine') "
        "AND corpus_id = (SELECT id FROM annotations_corpus WHERE slug = 'trips') ORDER BY record_id, number"
    )
    assert [step[1:] for step in stored] == [
        *[("sentence_coded", "tone: calm; about: not asked; reply: no")] * 2,
        ("sentence_coded", "tone: cross; about: delay; reply: yes"),
        ("sentence_coded", "tone: furious; about: delay | staff; reply: yes"),
        ("sentence_reconciled", "cross"),
        ("sentence_reconciled", "delay"),
        ("objection_filed", "delay | staff"),
        ("objection_upheld", "delay | staff"),
    ]
    assert "verifies" in installation.run("verify_audit", "trips").stdout
