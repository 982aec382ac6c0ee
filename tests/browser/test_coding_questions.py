"""The coding page with several questions, many labels or a long text."""

import json

import pytest
from playwright.sync_api import expect

from tests.browser.accessibility import assert_accessible
from tests.browser.people import become_first_admin
from tests.builders.questions import COMPLAINTS, labels

FOUR = COMPLAINTS | {"questions": [*COMPLAINTS["questions"], {"name": "stars", "labels": labels(*"012")}]}
TOPICS = [f"topic_{n}_with_a_name_that_is_long_and_like_the_others" for n in range(498)]
MANY = {"labels": [{"name": n, "definition": f"Means {n}."} for n in (*TOPICS, "card_not_arrived", "card")]}


@pytest.fixture
def code(bench):
    def start(rule, text="Sentence {}."):
        bench.file.write_text("id,text\n" + "".join(f"s{n},{text.format(n)}\n" for n in range(4)))
        rule_file = bench.file.with_suffix(".json")
        rule_file.write_text(json.dumps(rule))
        bench.installation.run("import_labels", bench.file, "--corpus", "bench", "--rule", rule_file)
        server = bench.installation.serve()
        bench.page = become_first_admin(bench.new_window(), server)
        bench.page.goto(f"{server.url}/corpora/bench/coding/")
        bench.page.click("#start button.primary")
        bench.shows(text.format(0))
        return bench.page

    return start


def test_four_questions_are_answered_by_keyboard_in_one_step_and_undone_in_one(bench, code):
    page = code(FOUR)
    about = page.get_by_role("group", name="about")
    expect(about).to_be_hidden()
    page.keyboard.type("2\n")
    expect(about.get_by_role("alert")).to_be_visible()
    page.keyboard.type("013\n")
    page.reload()
    expect(about.locator(":checked")).to_have_count(2)
    expect(page.locator("#skip")).to_be_in_viewport(ratio=1)
    assert_accessible(page)
    page.keyboard.type("\n20\n\n")
    bench.shows("Sentence 1.")
    page.keyboard.type("2nd thoughts", delay=80)
    expect(page.locator("textarea")).to_have_value("2nd thoughts")
    expect(page.locator("#coding :checked")).to_have_count(0)
    expect(page.locator("#saved")).to_be_visible()
    page.reload()
    page.keyboard.press("u")
    bench.shows("Sentence 0.")
    page.keyboard.type("1\n")
    assert [step[2] for step in bench.steps()] == [
        "tone: cross; about: delay | price; reply: no; stars: 0",
        "",
        "tone: calm; about: not asked; reply: no; stars: 0",
    ]


def test_one_of_500_labels_is_found_by_a_few_letters_and_shows_its_definition(bench, code):
    page = code(MANY)
    page.keyboard.type("card arr")
    expect(page.locator(".definition")).to_contain_text("Means card_not_arrived.")
    page.keyboard.type("\n\ncard\nzzz\n")
    bench.shows("Sentence 2.")
    page.keyboard.press("Escape")
    page.keyboard.type("unsure", delay=40)
    expect(page.locator("textarea")).to_have_value("unsure")
    assert [step[1:] for step in bench.steps()] == [("s0", "card_not_arrived"), ("s1", "card")]


def test_a_long_document_scrolls_by_key_with_the_answers_in_sight(code):
    page = code(FOUR, "Text {}." + " The train was late again." * 800)
    page.keyboard.press("2")
    page.keyboard.press("PageDown")
    assert page.locator("#sentence").evaluate("text => text.scrollTop > 300 && text.clientHeight > 450")
    for part in ("#sentence", ".questions", "#save"):
        expect(page.locator(part)).to_be_in_viewport(ratio=1)
