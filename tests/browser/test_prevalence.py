from playwright.sync_api import expect

from tests.browser.accessibility import assert_accessible
from tests.browser.people import become_first_admin, invite

# Half of the letters are complaints, and the model notices only the late trains: 10 of 40.
LETTERS = ["My train was late"] * 10 + ["The guard was rude"] * 10 + ["Thank you for the trip"] * 20
RATIONALE = "It turns on <b>lateness</b>."
SAMPLE = 8


def test_from_bare_texts_and_a_models_labels_to_a_corrected_prevalence(installation, new_window, tmp_path):
    texts, labels = tmp_path / "letters.csv", tmp_path / "llm.csv"
    texts.write_text("id,text\n" + "".join(f"s{n},{text} ({n}).\n" for n, text in enumerate(LETTERS)))
    said = (
        f"s{n},{'complaint' if 'late' in text else 'other'},{RATIONALE}\n" for n, text in enumerate(LETTERS)
    )
    labels.write_text("record_id,label,rationale\n" + "".join(said))
    installation.run("import_labels", texts, "--corpus", "letters", "--labels", "complaint,other")
    server = installation.serve()
    corpus = f"{server.url}/corpora/letters/"
    admin = become_first_admin(new_window(), server)
    admin.goto(f"{corpus}models/import/")
    admin.fill("[name=model]", "llm")
    admin.set_input_files("[type=file]", labels)
    admin.get_by_role("button", name="Import", exact=True).click()
    admin.get_by_role("link", name="See the models").click()
    admin.get_by_role("link", name="llm", exact=True).click()
    admin.get_by_role("link", name="Check its labels").click()
    expect(admin.get_by_text(RATIONALE).first).to_be_visible()

    # The admin has seen the model's labels, so somebody else has to code.
    admin.goto(f"{corpus}spot-checks/")
    admin.get_by_label("Wanted precision").fill("35")
    admin.keyboard.press("Enter")
    expect(admin.locator("#plan")).to_contain_text("± 35 points")
    admin.get_by_label("Sentences to draw").fill(str(SAMPLE))
    admin.get_by_label("Coders per sentence").fill("1")
    admin.get_by_label("Seed").fill("1")
    admin.get_by_role("button", name="Draw the sample").click()
    expect(admin.get_by_text("Too few blind coders")).to_be_visible()
    assert_accessible(admin)
    members = admin.context.new_page()
    coder = invite(members, corpus, new_window(), "coder", "coder")
    admin.get_by_role("button", name="Draw the sample").click()
    expect(admin.get_by_text("There is no estimate until")).to_be_visible()

    coder.goto(f"{corpus}coding/sample/")
    coder.get_by_role("button", name="Start coding").click()
    sentence, coded = coder.locator("#sentence"), []
    expect(sentence).to_be_visible()
    coder.wait_for_load_state()
    for _ in range(SAMPLE):
        if coded:
            expect(sentence).not_to_have_text(coded[-1])
        coded.append(sentence.inner_text())
        assert "lateness" not in coder.content()
        # A quicker repeat is taken for a key's bounce.
        coder.keyboard.type("2" if "Thank" in coded[-1] else "1", delay=250)
    expect(coder.locator("#start")).to_be_visible()

    late, rude = (sum(word in text for text in coded) for word in ("late", "rude"))
    assert min(late, rude) > 0
    admin.reload()
    complaints = admin.get_by_role("row", name="complaint")
    expect(admin.locator("[data-figure=accuracy]")).to_have_text(f"{1 - rude / SAMPLE:.1%}")
    expect(complaints.locator("[data-figure=raw]")).to_contain_text("25.0%")
    expect(complaints.locator("[data-figure=sample-only]")).to_contain_text(f"{late + rude} of {SAMPLE}")
    corrected = 0.25 + 0.75 * rude / (SAMPLE - late)
    expect(complaints.locator("[data-figure=corrected] b")).to_have_text(f"{corrected:.1%}")
    assert_accessible(admin)
