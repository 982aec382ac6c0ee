import zipfile

from playwright.sync_api import expect

from tests.browser.accessibility import assert_accessible
from tests.browser.people import become_first_admin


def test_a_file_per_coder_becomes_an_anonymous_release(installation, new_window, tmp_path):
    files = [tmp_path / "anamarija.csv", tmp_path / "ivo.csv"]
    for file, label in zip(files, ("bad", "good"), strict=True):
        file.write_text(f"id,text,label\n1,Late again.,{label}\n2,A joy.,good\n", encoding="utf-8")
    server = installation.serve()
    page = become_first_admin(new_window(), server)
    page.click("text=Import your data")
    page.set_input_files("#file", files)
    page.click("button.primary")
    expect(page.locator("#additions")).to_contain_text("Coder labels: 4.", timeout=60_000)
    expect(page.get_by_label("Each file or sheet")).to_be_checked()
    page.dblclick("button.primary")
    expect(page.locator("main")).to_contain_text("Import finished", timeout=60_000)

    page.goto(f"{server.url}/corpora/corpus/sentences/")
    page.click("text=Download these")
    assert_accessible(page)
    page.click("text=Release the data")
    assert_accessible(page)
    page.get_by_label("Licence").fill("CC BY 4.0")
    page.get_by_label("Credit").fill("The desk")
    with page.expect_download() as download:
        page.dblclick("button.primary")
    with zipfile.ZipFile(download.value.path()) as archive:
        assert b"CC BY 4.0" in archive.read("README.md")
        assert b"Late again." in archive.read("data.csv")
        assert b"anamarija" not in archive.read("data.csv") + archive.read("README.md")
