from playwright.sync_api import expect

from tests.browser.accessibility import assert_accessible
from tests.browser.people import become_first_admin

RULE = '{"instructions": "Name the topic.", "labels": [{"name": "fares"}, {"name": "delays"}]}'


def test_a_models_labels_are_added_to_checked_by_the_page_and_undone(installation, new_window, tmp_path):
    files = {
        "rule.json": RULE,
        "texts.csv": "id,text\n"
        + "".join(f"s{n},The ticket for line {n} costs too much.\n" for n in range(4)),
        "monday.csv": "id,label,confidence,rationale\ns0,fares,0.9,A price.\ns1,delays,0.4,A guess.\n",
        "tuesday.csv": "id,label,confidence,rationale\ns2,fares,0.7,It says costs.\n",
    }
    for name, content in files.items():
        (tmp_path / name).write_text(content)
    installation.run(
        "import_labels", tmp_path / "texts.csv", "--corpus", "c", "--rule", tmp_path / "rule.json"
    )
    installation.run("import_predictions", tmp_path / "monday.csv", "--corpus", "c", "--model", "llm")
    server = installation.serve()
    page = become_first_admin(new_window(), server)
    page.goto(f"{server.url}/corpora/c/models/import/")
    page.set_input_files("[name=file]", tmp_path / "tuesday.csv")
    page.get_by_label("For more sentences, within llm@1").check()
    assert_accessible(page)
    page.click("main button.primary")
    expect(page.get_by_text("Predictions added to llm@1: 1.")).to_be_visible(timeout=60_000)

    page.goto(f"{server.url}/corpora/c/review/")
    page.click("text=Least confident first")
    records = page.locator("tbody td:first-child a")
    expect(records).to_have_text(["s1", "s2", "s0"])
    assert_accessible(page)
    page.get_by_label("Confirm s2").check()
    page.get_by_role("button", name="Confirm the ticked").dblclick()
    expect(records).to_have_text(["s1", "s0"])
    page.get_by_role("button", name="Undo").click()
    expect(records).to_have_text(["s1", "s2", "s0"])

    page.click("text=Start reviewing")
    expect(page.get_by_text("A guess.")).to_be_visible()
    assert_accessible(page)
    page.get_by_role("button", name="Confirm the model’s label").click()
    expect(page.get_by_role("heading", level=1)).to_have_text("s2")
