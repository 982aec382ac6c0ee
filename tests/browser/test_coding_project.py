import csv
import io
import json

import pytest
from playwright.sync_api import expect

from annotations.formats.shipped import FIXTURES_DIR
from tests.browser.accessibility import assert_accessible
from tests.browser.people import become_first_admin, invite

RULE = FIXTURES_DIR / "parlasent.json"
LABELS = ["Negative", "M_Negative", "N_Neutral", "P_Neutral", "M_Positive", "Positive"]


@pytest.fixture
def project(installation, new_window, tmp_path):
    """Imports raw sentences, and returns the corpus's address and a way to seat people at it."""

    def start(sentences):
        raw = tmp_path / "raw.csv"
        raw.write_text("id,text\n" + "".join(f"s{n},Sentence {n}.\n" for n in range(sentences)))
        installation.run("import_labels", raw, "--corpus", "raw", "--rule", RULE)
        server = installation.serve()
        admin, corpus = become_first_admin(new_window(), server), f"{server.url}/corpora/raw/"

        def seat(name, *roles, **options):
            return invite(admin, corpus, new_window(**options), name, *roles)

        return corpus, seat

    return start


def trail(installation, *actions):
    rows = csv.DictReader(io.StringIO(installation.run("export_audit", "raw").stdout))
    return [row for row in rows if row["action"] in actions]


def test_raw_sentences_go_through_two_coders_reconciliation_an_objection_and_a_reversing_appeal(
    project, installation
):
    corpus, seat = project(3)
    coder = seat("coder", "coder")
    coder.click("text=Start coding")
    expect(coder.locator("#sentence")).to_have_text("Sentence 0.")
    coder.wait_for_load_state()
    assert_accessible(coder)
    coder.keyboard.press("1")
    expect(coder.locator("#saved")).to_be_visible()
    coder.keyboard.type("nA reproach, 2 times over.")
    coder.keyboard.press("Escape")
    coder.keyboard.type("26")
    expect(coder.locator("#start")).to_be_visible()

    plain = seat("plain", "coder", java_script_enabled=False)
    plain.click("text=Start coding")
    for number, label in enumerate(("Negative", "P_Neutral", "Positive")):
        expect(plain.locator("#sentence")).to_have_text(f"Sentence {number}.")
        plain.get_by_role("button", name=label, exact=True).click()
    expect(plain.locator("#start")).to_contain_text("Nothing is waiting")

    adjudicator = seat("adjudicator", "adjudicator")
    assert_accessible(adjudicator)
    adjudicator.click("text=Start reconciling")
    expect(adjudicator.locator(".side-by-side dd")).to_contain_text(
        ["A reproach, 2 times over.", "P_Neutral"]
    )
    adjudicator.wait_for_load_state()
    assert_accessible(adjudicator)
    adjudicator.keyboard.type("3It only reports a reproach.")
    adjudicator.keyboard.press("Control+Enter")
    expect(adjudicator.locator(".empty")).to_contain_text("Nothing to reconcile")

    reviewer = seat("reviewer", "reviewer")
    reviewer.goto(f"{corpus}sentences/?q=s1")
    reviewer.click("tbody a")
    sentence, reference = reviewer.url, reviewer.locator(".labels .reference .chip")
    expect(reference).to_have_text("N_Neutral")
    reviewer.get_by_label("M_Negative").check()
    reviewer.get_by_label("Justification").fill("The speaker joins in the reproach.")
    reviewer.click("text=File objection")
    expect(reviewer.locator(".timeline")).to_contain_text("Objection filed")

    def decide(page, button):
        page.goto(corpus)
        page.click("text=Decide an objection")
        page.locator("#decide textarea").fill("That is how the rule reads.")
        with page.expect_navigation():
            page.locator("#decide").get_by_role("button", name=button).click()
        reviewer.goto(sentence)

    decide(adjudicator, "Uphold")
    expect(reference).to_have_text("M_Negative")
    reviewer.click(".timeline a[href*='/objections/']")
    reviewer.get_by_label("Why should a third person").fill("On reflection, it is reported speech.")
    with reviewer.expect_navigation():
        reviewer.keyboard.press("Control+Enter")
    decide(seat("third", "adjudicator"), "Restore N_Neutral")
    expect(reference).to_have_text("N_Neutral")
    expect(reviewer.locator(".timeline .entry-line strong")).to_have_text(
        [
            "Batch imported",
            "Sentence coded",
            "Sentence coded",
            "Sentence reconciled",
            "Objection filed",
            "Objection upheld",
            "Appeal filed",
            "Objection rejected on appeal",
        ]
    )
    assert "verifies" in installation.run("verify_audit", "raw").stdout


class SlowLine:
    """Holds each answer back until `deliver`, by which time the server has long acted on the request."""

    def __init__(self, page):
        self.page, self.held = page, []
        page.route("**/coding/", self._hold)

    def _hold(self, route):
        if route.request.resource_type == "fetch":
            self.held.append((route, route.fetch()))
        else:
            route.continue_()

    def next(self):
        for _ in range(1000):
            if self.held:
                return self.held.pop(0)
            self.page.wait_for_timeout(20)
        raise AssertionError("The page sent nothing")

    def deliver(self):
        unsaved = self.page.locator("#unsaved")
        before = unsaved.text_content()
        route, response = self.next()
        route.fulfill(response=response)
        expect(unsaved).not_to_have_text(before)


# Notes, before the page acts on a key, which sentence is on screen.
WATCH_KEYS = """window.pressed = [];
addEventListener("keydown", (event) => {
  const sentence = document.getElementById("sentence");
  if (sentence.checkVisibility()) pressed.push([event.key, sentence.textContent]);
}, true);"""


def test_fast_typing_on_a_slow_and_failing_line_puts_each_label_on_the_sentence_that_was_on_screen(
    project, installation, tmp_path
):
    _corpus, seat = project(16)
    page = seat("coder", "coder")
    page.click("text=Start coding")
    expect(page.locator("#sentence")).to_have_text("Sentence 0.")
    page.wait_for_load_state()
    page.evaluate(WATCH_KEYS)
    line = SlowLine(page)

    page.keyboard.type("123u4s5612")
    expect(page.locator("#waiting")).to_be_visible()
    page.keyboard.type("33")
    line.next()[0].abort()
    expect(page.locator("#retrying")).to_be_visible()
    line.deliver()
    expect(page.locator("#retrying")).to_be_hidden()
    for key in "654321":
        page.keyboard.press(key)
        line.deliver()
    pressed = page.evaluate("pressed")

    # What is still unsent survives a reload.
    page.once("dialog", lambda dialog: dialog.accept())
    expect(page.locator("#saving")).to_be_visible()
    line.next()
    page.reload()
    while page.locator("#saving").is_visible():
        line.deliver()

    wanted = [(f"s{text[9:-1]}", LABELS[int(key) - 1]) for key, text in pressed if key.isdigit()]
    assert len(wanted) >= 12
    assert [(row["record_id"], row["new_value"]) for row in trail(installation, "sentence_coded")] == wanted
    assert wanted[2:5] == [("s2", "N_Neutral"), ("s2", "P_Neutral"), ("s4", "M_Positive")]
    assert [row["record_id"] for row in trail(installation, "label_undone")] == ["s2"]

    # A refusal stops the page, and shows what was not saved.
    page.unroute("**/coding/")
    on_screen = page.locator("#sentence").text_content()
    revised_rule = tmp_path / "rule.json"
    revised_rule.write_text(json.dumps(json.loads(RULE.read_bytes()) | {"instructions": "Judge the words."}))
    installation.run("publish_rule", "raw", revised_rule, "--reason", "Clearer.")
    page.keyboard.type("nUnsure.")
    page.keyboard.press("Escape")
    page.keyboard.press("1")
    for said in (on_screen, "Negative", "Unsure.", "version 2"):
        expect(page.locator("#refused")).to_contain_text(said)
    expect(page.locator("#sentence")).to_be_hidden()
    page.click("#refused a")
    expect(page.locator("#sentence")).to_have_text(on_screen)
