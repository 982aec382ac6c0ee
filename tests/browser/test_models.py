from playwright.sync_api import expect

from tests.browser.accessibility import assert_accessible
from tests.browser.people import become_first_admin


def test_an_admin_uploads_scores_locks_the_test_and_routes_by_the_model(
    installation, new_window, parlasent_dir
):
    installation.run("import_parlasent", parlasent_dir / "parlament_oznake.csv")
    server = installation.serve()
    corpus = f"{server.url}/corpora/parlasent-hr/"
    admin = become_first_admin(new_window(), server)
    admin.goto(f"{corpus}models/")
    admin.click("text=Import predictions")
    admin.set_input_files("[name=file]", parlasent_dir / "predictions" / "char-ngram-scores.csv")
    admin.fill("[name=model]", "char n-grams")
    admin.click("main button.primary")
    admin.click("text=See the models", timeout=60_000)
    admin.click("text=char n-grams")
    expect(admin.locator(".chart")).to_have_count(3)
    assert_accessible(admin)

    admin.get_by_label("Threshold to lock").fill("0.6")
    admin.fill("#lock textarea", "It fits what we can review.")
    admin.click("#lock button")
    expect(admin.locator("#locked .confusion b")).to_have_text(["288", "179", "272", "597"])
    assert_accessible(admin)

    admin.click("text=Route by this model")
    expect(admin.locator("[name=model]")).to_have_value("char n-grams@1")
    expect(admin.locator("[name=threshold]")).to_have_value("0.6")
