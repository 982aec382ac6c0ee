"""A study: training, then a main round of three coders with a fifth overlapping, to the methods table."""

import csv
import json

from playwright.sync_api import expect

from tests.browser.accessibility import assert_accessible
from tests.browser.people import become_first_admin, invite
from tests.builders.questions import COMPLAINTS, labels

RULE = {"labels": labels("praise", "blame"), "target": ["blame"]}
KEYS = {"Good": "1", "Bad": "2"}


def key_for(page):
    return KEYS[page.inner_text("#sentence").split()[0]]


def train(page, url, *, slips=0):
    page.goto(f"{url}coding/")
    page.click("#start button.primary")
    for step in range(4):
        key = key_for(page)
        page.keyboard.press({"1": "2", "2": "1"}[key] if step < slips else key)
        expect(page.locator("#lessons h2")).to_contain_text("Not the same" if step < slips else "The same")
        if step < 3:
            page.keyboard.press("Enter")
            page.wait_for_selector("#sentence")


def code_everything(page):
    page.keyboard.press("Enter")
    expect(page.locator("#left")).to_have_text("14")
    for left in reversed(range(14)):
        expect(page.locator("#coding")).to_be_visible()
        page.wait_for_timeout(160)  # a key that comes sooner counts as a bounce
        page.keyboard.press(key_for(page))
        expect(page.locator("#left")).to_have_text(str(left))
    expect(page.locator("#saved")).to_be_visible()


def test_coders_train_then_share_a_round_and_the_lead_gets_a_methods_table(
    installation, new_window, tmp_path
):
    kinds = [("Good", "praise"), ("Bad", "blame")] * 20
    rows = [f"s{n},{word} work {n}.,{label if n < 10 else ''}\n" for n, (word, label) in enumerate(kinds)]
    (tmp_path / "study.csv").write_text("id,text,reference\n" + "".join(rows))
    (tmp_path / "rule.json").write_text(json.dumps(RULE))
    installation.run(
        "import_labels", tmp_path / "study.csv", "--corpus", "study", "--rule", tmp_path / "rule.json"
    )
    server = installation.serve()
    lead, url = become_first_admin(new_window(), server), f"{server.url}/corpora/study/"
    coders = [invite(lead, url, new_window(), name, "coder") for name in ("ana", "ivo", "mia")]

    lead.goto(f"{url}coding/setup/")
    lead.click("text=Make a training round")
    lead.get_by_label("Name").fill("Practice")
    lead.get_by_label("Size of a random sample").fill("4")
    lead.get_by_label("Pass mark").fill("75")
    lead.dblclick("#round button.primary")
    expect(lead.locator("#coders tbody tr")).to_have_count(3)

    lead.goto(f"{url}sentences/?reference=-")
    lead.click("text=Make a round of these")
    lead.get_by_label("Name").fill("Main")
    lead.get_by_label("Gold sentences").fill("2")
    lead.get_by_label("Training to pass first").select_option(label="Practice")
    lead.get_by_label("Due date").fill("2099-01-31")
    lead.get_by_label("Seed").fill("1")
    assert_accessible(lead)
    lead.click("#round button.primary")
    expect(lead.get_by_text("has yet to pass")).to_have_count(3)
    assert_accessible(lead)

    for slips, coder in zip((1, 0, 0), coders, strict=True):
        train(coder, url, slips=slips)
        coder.reload()
        assert_accessible(coder)
        expect(coder.locator("#score")).to_contain_text(f"{4 - slips} of 4 right")
        code_everything(coder)

    ana = coders[0]
    ana.click("text=Your labels")
    expect(ana.get_by_text("Correct it")).to_have_count(14)
    assert_accessible(ana)
    ana.get_by_text("Correct it").first.click()
    assert_accessible(ana)
    ana.get_by_role("button", name="Save").click()
    expect(ana.get_by_text("Your label is corrected.")).to_be_visible()

    lead.reload()
    expect(lead.locator("#coders tbody tr")).to_contain_text(["ana 14 0", "ivo 14 0", "mia 14 0"])
    lead.click("text=Agreement in this round")
    expect(lead.locator("#design")).to_contain_text(
        "30 sentences to 3 coders (seed 1). A random 20.0% of them (6)"
    )
    [row] = csv.DictReader(lead.input_value("#reliability-csv").splitlines())
    assert [float(row[name]) for name in ("n", "coders", "percent", "alpha")] == [6, 3, 1, 1]
    lead.goto(f"{url}sentences/?path=one_coder")
    expect(lead.locator("#shown")).to_have_text("24 of 40")
    installation.run("verify_audit", "study")


def test_training_with_several_questions_goes_by_keyboard_and_a_second_tab_cannot_answer_again(
    installation, new_window, tmp_path
):
    (tmp_path / "study.csv").write_text("id,text\na,First.\nb,Second.\n")
    (tmp_path / "rule.json").write_text(json.dumps(COMPLAINTS))
    installation.run(
        "import_labels", tmp_path / "study.csv", "--corpus", "study", "--rule", tmp_path / "rule.json"
    )
    server = installation.serve()
    lead, url = become_first_admin(new_window(), server), f"{server.url}/corpora/study/"
    ana, ivo = (invite(lead, url, new_window(), name, "coder") for name in ("ana", "ivo"))
    installation.run("add_round", "study", "Key", "--coders", "ivo")
    ivo.goto(f"{url}coding/")
    ivo.click("#start button.primary")
    for left in ("2", "1"):
        expect(ivo.locator("#left")).to_have_text(left)
        expect(ivo.locator("#coding")).to_be_visible()
        ivo.keyboard.type("12\n", delay=200)
    expect(ivo.locator("#start")).to_be_visible()
    installation.run("add_round", "study", "Practice", "--coders", "ana", "--training")

    ana.goto(f"{url}coding/")
    ana.click("#start button.primary")
    first, other_tab = ana.inner_text("#sentence"), ana.context.new_page()
    other_tab.goto(ana.url)
    ana.keyboard.type("1\n1\n", delay=200)
    expect(ana.locator("#lessons h2")).to_contain_text(
        ["tone: The same", "Not scored", "reply: Not the same"]
    )
    other_tab.keyboard.type("12\n", delay=200)
    expect(other_tab.get_by_text("only the first answer counts")).to_be_visible()
    expect(other_tab.locator("#sentence")).not_to_have_text(first)
    other_tab.keyboard.type("12\n", delay=200)
    expect(other_tab.locator("#score")).to_contain_text("3 of 4 right")


def test_going_back_repeats_no_step_of_a_round_and_a_changed_rule_is_announced(
    installation, new_window, tmp_path
):
    rows = [f"s{n},Good work {n}.,{'praise' if n < 2 else ''}\n" for n in range(8)]
    (tmp_path / "study.csv").write_text("id,text,reference\n" + "".join(rows))
    rule = tmp_path / "rule.json"
    rule.write_text(json.dumps(RULE))
    installation.run("import_labels", tmp_path / "study.csv", "--corpus", "study", "--rule", rule)
    server = installation.serve()
    lead, url = become_first_admin(new_window(), server), f"{server.url}/corpora/study/"
    ana, _ivo = (invite(lead, url, new_window(), name, "coder") for name in ("ana", "ivo"))
    installation.run("add_round", "study", "Practice", "--coders", "ana", "--training")

    lead.goto(f"{url}sentences/?reference=-")
    lead.click("text=Make a round of these")
    lead.get_by_label("Name").fill("Main")
    with lead.expect_navigation():
        lead.click("#round button.primary")
    made = lead.url
    lead.go_back()
    lead.get_by_label("Name").fill("Main")
    lead.click("#round button.primary")
    expect(lead.get_by_text("already a round of that name")).to_be_visible()
    lead.goto(f"{url}coding/setup/")
    expect(lead.get_by_role("link", name="Main")).to_have_count(1)
    lead.goto(made)
    lead.get_by_label("Unfinished work of").select_option("ivo")
    lead.get_by_label("Goes to").select_option("ana")
    lead.dblclick("#hand-over button")
    expect(lead.locator("#coders tbody tr")).to_contain_text(["ana 0 6", "ivo 0 1"])
    lead.reload()
    expect(lead.locator("#coders tbody tr")).to_contain_text(["ana 0 6", "ivo 0 1"])

    ana.goto(f"{url}coding/")
    ana.click("#start button.primary")
    first = ana.inner_text("#sentence")
    ana.keyboard.press("2")
    expect(ana.locator("#lessons h2")).to_contain_text("Not the same")
    ana.go_back()
    expect(ana.locator("#sentence")).not_to_have_text(first)
    ana.keyboard.press("1")
    expect(ana.locator("#score")).to_contain_text("1 of 2 right")

    rule.write_text(json.dumps({**RULE, "instructions": "Irony counts as blame."}))
    installation.run("publish_rule", "study", rule, "--reason", "Irony was unclear.")
    ana.keyboard.press("Enter")
    expect(ana.locator("#rule-changed")).to_contain_text("Irony counts as blame.")
    assert_accessible(ana)
    ana.keyboard.press("1")
    expect(ana.locator("#saved")).to_be_visible()
    ana.reload()
    expect(ana.locator("#rule-changed")).to_have_count(0)
    installation.run("verify_audit", "study")
