import re

from playwright.sync_api import expect

from tests.browser.accessibility import assert_accessible
from tests.browser.people import become_first_admin, invite

SPREADSHEET = """Kodiranje tona;;;;

Broj;Rečenica;Ana;Ivo;Dogovor
1;Građani su ogorčeni, kaže članica.;loše;loše;loše
2;Šteta je već učinjena.;loše;dobro;dobro
3;Čestitam svima na uloženom trudu.;dobro;dobro;dobro
4;Žalosno je što to još čekamo.;dobro;dobro;loše
5;Hvala vam na pažnji.;dobro;dobro;dobro
"""


def test_a_teams_spreadsheet_becomes_its_confusion_table_and_a_download(installation, new_window, tmp_path):
    file = tmp_path / "Naš tim.csv"
    file.write_text(SPREADSHEET, encoding="cp1250")
    page = become_first_admin(new_window(), installation.serve())
    page.click("text=Import your data")
    assert_accessible(page)
    page.set_input_files("#file", file)
    page.click("button.primary")
    expect(page.locator(".file-columns")).to_contain_text("Građani su ogorčeni", timeout=60_000)
    assert_accessible(page)
    page.get_by_label("Broj").select_option("id")
    page.get_by_label("Dogovor").select_option("reference")
    page.get_by_label("loše is a target").check()
    page.click("text=Update the preview")
    expect(page.locator("#additions")).to_contain_text("Coder labels: 10. References: 5.", timeout=60_000)
    page.click("button.primary")
    page.click("text=See the confusion table", timeout=60_000)
    expect(page.locator("#tp-1 b, #fp-1 b, #fn-1 b, #tn-1 b")).to_have_text(["1", "1", "1", "2"])
    assert "/corpora/nas-tim/" in page.url
    assert list(installation.home.glob("uploads/*")) == []

    page.click("#fn-1")
    page.click("text=Download these")
    with page.expect_download() as download:
        page.get_by_role("link", name="CSV", exact=True).click()
    _header, row = download.value.path().read_text(encoding="utf-8-sig").splitlines()
    assert row.startswith("4,Žalosno je što to još čekamo.")


def test_a_codebook_is_set_up_from_bare_texts_before_anyone_is_invited(installation, new_window, tmp_path):
    file = tmp_path / "letters.csv"
    file.write_text("text,subject\nThe train was late again.,My commute\nLovely staff.,Thanks\n")
    server = installation.serve()
    page = become_first_admin(new_window(), server)
    page.click("text=Import your data")
    page.set_input_files("#file", file)
    page.click("button.primary")
    page.get_by_label("subject").select_option("context", timeout=60_000)
    page.get_by_label("Labels, one on each line").fill("complaint\npraise")
    page.get_by_role("button", name="Apply").click()
    expect(page.locator(".file-labels")).to_contain_text("praise", timeout=60_000)
    page.get_by_role("button", name="Import", exact=True).dblclick()
    page.get_by_role("link", name="Write the coding rule").click(timeout=60_000)

    page.get_by_label("Instructions for coders").fill("Read the subject first.")
    page.get_by_role("group", name="complaint").get_by_label("Definition").fill("Something went wrong.")
    page.get_by_role("button", name="Add a question").click()
    page.locator("input:focus").fill("topic")
    page.get_by_text("Paste many labels at once").last.click()
    page.get_by_label("Labels, one on each line").last.fill("delay\nprice")
    page.get_by_role("button", name="Preview").click()
    page.get_by_label("Reason for this version").fill("The whole codebook.")
    page.get_by_role("button", name="Publish").click()
    expect(page.get_by_text("The new version is in force.")).to_be_visible()

    corpus_url = f"{server.url}/corpora/letters/"
    rule = page.request.get(f"{corpus_url}rules/2/rule.json").json()
    labels = [[label["name"] for label in question["labels"]] for question in rule["questions"]]
    assert labels == [["complaint", "praise"], ["delay", "price"]]
    coder = invite(page, corpus_url, new_window(), "ana", "coder")
    coder.goto(f"{corpus_url}coding/")
    coder.get_by_role("button", name="Start coding").click()
    for text in ("Read the subject first.", "Something went wrong.", "topic", "delay"):
        expect(coder.locator("main")).to_contain_text(text)
    expect(coder.locator("main")).to_contain_text(re.compile("My commute|Thanks"))
