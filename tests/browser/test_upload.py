from playwright.sync_api import expect

from tests.browser.accessibility import assert_accessible
from tests.browser.people import become_first_admin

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
    with page.expect_download() as download:
        page.get_by_role("link", name="CSV").click()
    _header, row = download.value.path().read_text(encoding="utf-8-sig").splitlines()
    assert row.startswith("4,Žalosno je što to još čekamo.")
