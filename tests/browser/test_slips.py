"""No key or click acts on a sentence that was not in view."""

import time

import pytest
from playwright.sync_api import expect

from tests.browser.bench import SETTLED_MS

CONFIRMED, CODED = "review_confirmed", "sentence_coded"


def double_click_slowly(page, button):
    """The second click comes when the next sentence is there, and the system counts it as a second."""
    box = button.bounding_box()
    page.mouse.move(box["x"] + 9, box["y"] + 9)
    for count in (1, 2):
        page.mouse.down(click_count=count)
        page.mouse.up(click_count=count)
        page.wait_for_timeout(700)


def test_prose_in_review_goes_to_the_justification_wherever_the_focus_is(bench):
    page = bench.start("review")
    justification = page.get_by_label("Justification")
    for prose in ("clearly a success", "Clearly", "such cases", "it accuses"):
        justification.fill("")
        page.keyboard.press("Escape")
        page.keyboard.type(prose, delay=40)
        expect(justification).to_have_value(prose)
    justification.fill("")
    page.get_by_label("N_Neutral").check()
    page.keyboard.type("c 2 accounts")
    expect(justification).to_have_value("c 2 accounts")
    page.click(".sentence")
    page.keyboard.press("c")
    assert bench.steps() == []
    page.click(".sentence")
    page.keyboard.press("Control+Enter")
    bench.shows("Sentence 1.")
    assert bench.steps() == [("objection_filed", "s0", "N_Neutral")]


def test_a_double_click_a_held_key_and_a_doubled_key_each_confirm_one_sentence(bench):
    page = bench.start("review")
    double_click_slowly(page, page.get_by_role("button", name="Confirm and go on"))
    bench.shows("Sentence 1.")
    page.keyboard.down("c")
    bench.shows("Sentence 2.")
    for _ in range(5):
        page.keyboard.down("c")
    page.keyboard.up("c")
    page.keyboard.type("cc")
    bench.shows("Sentence 3.")
    assert [step[:2] for step in bench.steps()] == [(CONFIRMED, f"s{n}") for n in range(3)]


@pytest.mark.parametrize(
    ("stage", "step"), [("review", "objection_filed"), ("reconciliation", "sentence_reconciled")]
)
def test_the_last_label_key_counts_and_what_follows_is_the_reason(bench, stage, step):
    page = bench.start(stage)
    page.keyboard.type("23some reason")
    expect(page.get_by_label("N_Neutral")).to_be_checked()
    expect(page.locator("textarea")).to_have_value("some reason")
    page.keyboard.press("Escape")
    page.keyboard.press("4")
    page.keyboard.press("Meta+Enter")
    bench.shows("Sentence 1.")

    page.keyboard.type("32 coders erred")
    expect(page.get_by_label("N_Neutral")).to_be_checked()
    expect(page.locator("textarea")).to_have_value("2 coders erred")
    assert bench.steps() == [(step, "s0", "P_Neutral")]


def test_prose_on_the_coding_page_goes_to_the_note_and_labels_skips_and_undoes_nothing(bench):
    page = bench.start("coding")
    page.keyboard.press("1")
    expect(page.locator("#saved")).to_be_visible()
    for prose in ("unsure", "suspect", "2 readings", "2nd half", "2000 cases", "It has 3 senses"):
        page.keyboard.type(prose, delay=40)
        expect(page.locator("textarea")).to_have_value(prose)
        bench.shows("Sentence 1.")
        page.fill("textarea", "")
        page.keyboard.press("Escape")
    assert bench.steps() == [(CODED, "s0", "Negative")]


def test_a_label_button_labels_one_sentence_however_it_is_pressed_again(bench):
    page = bench.start("coding")
    label = page.get_by_role("button", name="Positive", exact=True)
    label.dblclick()
    page.keyboard.press("Space")
    page.keyboard.press("Enter")
    bench.shows("Sentence 1.")
    for key in ("Enter", "Space", "6"):
        label.focus()
        for _ in range(3):
            page.keyboard.down(key)
        page.keyboard.up(key)
    assert bench.steps() == [(CODED, f"s{n}", "Positive") for n in range(4)]


def test_a_bouncing_key_labels_one_sentence(bench):
    bench.start("coding")
    now = time.time()
    for seconds in (0, 0.06):
        bench.press("1", "Digit1", timestamp=now + seconds)
    assert bench.steps() == [(CODED, "s0", "Negative")]


def test_a_reason_that_starts_with_a_number_leaves_the_label_as_it_is(bench):
    page = bench.start("review")
    for reason in ("2020 budget", "50% is praise", "3, not 1", "1st clause"):
        page.keyboard.press("4")
        page.wait_for_timeout(SETTLED_MS)
        page.keyboard.type(reason, delay=40)
        expect(page.locator("#object textarea")).to_have_value(reason)
        expect(page.get_by_label("P_Neutral")).to_be_checked()
        page.fill("#object textarea", "")
        page.keyboard.press("Escape")


def test_a_slowly_typed_word_confirms_nothing(bench):
    page = bench.start("review")
    page.keyboard.type("cle", delay=550)
    expect(page.locator("#object textarea")).to_have_value("cle")
    assert bench.steps() == []


def test_typing_on_after_control_enter_decides_nothing(bench):
    page = bench.start("coding")
    page.keyboard.type("nHarsh")
    page.keyboard.press("Control+Enter")
    page.keyboard.type(" and unfair")
    expect(page.locator("textarea")).to_have_value("Harsh and unfair")
    assert bench.steps() == []


def test_keys_go_by_their_place_on_other_layouts(bench):
    page = bench.start("coding")
    czech, slovak, french, number_pad = ("ě", "Digit2"), ("š", "Digit3"), ("'", "Digit4"), ("5", "Numpad5")
    russian_undo, russian_skip = ("г", "KeyU"), ("ы", "KeyS")
    for key in (czech, slovak, french, number_pad, russian_undo, russian_skip):
        bench.press(*key)
    bench.shows("Sentence 4.")
    expect(page.locator("#saved")).to_be_visible()
    for key in (("ž", "Digit6"), ("á", "Digit8"), ("d", "KeyD")):
        bench.press(*key)
    expect(page.locator("textarea")).to_have_value("žád")
    assert [step[2] for step in bench.steps()] == ["M_Negative", "N_Neutral", "P_Neutral", "M_Positive", ""]


@pytest.mark.parametrize("text", ["هذه جملة رقم {}.", "זה משפט מספר {}."])
def test_arabic_and_hebrew_start_at_the_right(bench, text, tmp_path):
    def starts_at_the_right(element):
        return element.evaluate("""element => {
          const first = new Range();
          first.setStart(element.firstChild, 0);
          first.setEnd(element.firstChild, 1);
          return element.getBoundingClientRect().right - first.getBoundingClientRect().right < 15;
        }""")

    page = bench.start("review", text)
    assert starts_at_the_right(page.locator(".sentence"))
    page.goto(f"{bench.corpus}sentences/")
    assert starts_at_the_right(page.locator("td.text").first)
    page.click("tbody a")
    page.wait_for_load_state()
    page.keyboard.type(f"3{text}")
    expect(page.locator("textarea")).to_have_value(text)
    page.click("text=File objection")
    assert starts_at_the_right(page.locator(".timeline blockquote").last)
    page.goto(f"{bench.corpus}report/")
    page.click("#unit summary")
    page.fill("#unit textarea", text)
    page.keyboard.press("Control+Enter")
    expect(page.locator("#unit blockquote")).to_be_visible()
    with page.expect_download() as download:
        page.get_by_role("button", name="Download the report").click()
    download.value.save_as(tmp_path / "report.html")
    page.goto((tmp_path / "report.html").as_uri())
    assert starts_at_the_right(page.locator("#questions blockquote"))
