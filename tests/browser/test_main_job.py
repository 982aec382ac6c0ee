import csv

from playwright.sync_api import expect

from tests.browser.people import become_first_admin, invite


def cells(page, table):
    return page.locator(f"#tp-{table} b, #fp-{table} b, #fn-{table} b, #tn-{table} b")


def test_an_upheld_objection_moves_parlasents_table_in_an_open_window(
    installation, new_window, parlasent_dir, tmp_path
):
    server = installation.serve()
    corpus = f"{server.url}/corpora/parlasent-hr/"
    admin = become_first_admin(new_window(), server)
    admin.click("text=Import ParlaSent")
    admin.set_input_files("#files", [parlasent_dir / f"ParlaSent_BCS{part}.jsonl" for part in ("", "_test")])
    admin.click("button.primary")
    expect(admin.locator("#job tbody td:first-of-type")).to_have_text(
        ["1,090", "272", "1,336"], timeout=60_000
    )
    reviewer = invite(admin, corpus, new_window(), "reviewer", "reviewer")
    adjudicator = invite(admin, corpus, new_window(), "adjudicator", "adjudicator")

    admin.goto(f"{corpus}confusion/")
    expect(cells(admin, 1)).to_have_text(["122", "16", "0", "134"])
    expect(cells(admin, 2)).to_have_text(["100", "1", "22", "149"])

    for longest in ("test-2272", "train-0674"):
        reviewer.goto(f"{corpus}sentences/?q={longest}")
        reviewer.click("tbody a")
        for part in (".sentence", ".routing", ".labels", ".rule", "#object"):
            expect(reviewer.locator(part)).to_be_in_viewport(ratio=1)
        assert reviewer.locator(".sentence").evaluate("text => text.scrollHeight <= text.clientHeight")

    reviewer.goto(f"{corpus}confusion/")
    reviewer.click("#fp-2")
    reviewer.click("text=train-2089")
    reviewer.get_by_label("M_Negative").check()
    reviewer.get_by_label("Justification").fill("=Oba kodera čuju kritiku, a ne izvješće.")
    reviewer.click("text=File objection")
    expect(reviewer.locator(".timeline")).to_contain_text("Objection filed")

    adjudicator.goto(f"{corpus}objections/")
    adjudicator.click("tbody a")
    expect(adjudicator.locator("#decide")).to_contain_text("from FP (wrongly sent) to TP (rightly sent)")
    adjudicator.get_by_role("textbox", name="Reason").fill("The criticism is in the words.")
    adjudicator.get_by_role("button", name="Uphold").click()

    expect(cells(admin, 1)).to_have_text(["123", "15", "0", "134"])
    expect(cells(admin, 2)).to_have_text(["101", "0", "22", "149"])
    for said in (
        "train-2089",
        "from FP (wrongly sent) to TP (rightly sent)",
        "The criticism is in the words.",
    ):
        expect(admin.locator("#news")).to_contain_text(said)

    admin.goto(f"{corpus}trail/")
    with admin.expect_download() as download:
        admin.click("text=Download CSV")
    export = tmp_path / "trail.csv"
    download.value.save_as(export)
    with export.open(encoding="utf-8-sig", newline="") as file:
        rows = [row for row in csv.DictReader(file) if row["record_id"] == "train-2089"]
    assert [
        (row["actor"], row["action"], row["old_value"], row["new_value"], row["reason"]) for row in rows
    ] == [
        (
            "reviewer",
            "objection_filed",
            "N_Neutral",
            "M_Negative",
            "'=Oba kodera čuju kritiku, a ne izvješće.",
        ),
        ("adjudicator", "objection_upheld", "N_Neutral", "M_Negative", "The criticism is in the words."),
    ]
    assert "verifies" in installation.run("verify_audit", "parlasent-hr", "--against", export).stdout


def test_one_person_decides_a_sample_objection_and_reviews_by_key(installation, new_window):
    server = installation.serve()
    corpus = f"{server.url}/corpora/sample/"
    page = become_first_admin(new_window(), server)
    page.goto(f"{corpus}confusion/")
    expect(cells(page, 1)).to_have_text(["23", "8", "2", "27"])
    page.goto(f"{corpus}objections/")
    page.click("tbody a")
    page.get_by_role("textbox", name="Reason").fill("Agreed.")
    page.get_by_role("button", name="Uphold").click()
    page.click("text=See the confusion table")
    expect(cells(page, 1)).to_have_text(["24", "7", "2", "27"])

    page.goto(f"{corpus}review/")
    page.keyboard.press("r")
    expect(page.locator("h1")).to_have_text("sample-001")
    page.get_by_label("Justification").press_sequentially("c s 1")
    page.keyboard.press("Escape")
    expect(page.locator("h1")).to_have_text("sample-001")
    page.keyboard.press("c")
    expect(page.locator(".toast")).to_have_text("sample-001 is confirmed.")
    expect(page.locator("h1")).not_to_have_text("sample-001")

    page.set_viewport_size({"width": 390, "height": 800})
    for listing in ("sentences", "objections", "trail"):
        page.goto(f"{corpus}{listing}/")
        expect(page.locator(".sections [aria-current]")).to_be_in_viewport(ratio=0.99)
        for part in page.locator(".scroll").all():
            assert part.evaluate("part => part.scrollWidth <= part.clientWidth"), listing
    assert page.goto(server.first_admin_link).status == 404
