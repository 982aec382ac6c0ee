"""One person at a small corpus, who holds every role, and what their slips did to its trail."""

from playwright.sync_api import expect

from annotations.formats.shipped import FIXTURES_DIR
from tests.browser.people import PASSWORD, become_first_admin

# Two coders' labels and the reference, for sentences that wait at each stage.
STAGES = {"coding": ",,", "review": "Negative,Negative,Negative", "reconciliation": "Negative,Positive,"}
# Longer than the pause after which a key acts, so that nothing more can happen.
SETTLED_MS = 1200


class Bench:
    def __init__(self, installation, new_window, folder):
        self.installation, self.new_window, self.file = installation, new_window, folder / "bench.csv"

    def start(self, stage, text="Sentence {}."):
        """Returns the page, at the first sentence of this stage's queue."""
        rows = "".join(f"s{n},{text.format(n)},{STAGES[stage]}\n" for n in range(12))
        self.file.write_text("id,text,coder_a,coder_b,reference\n" + rows, encoding="utf-8")
        rule = FIXTURES_DIR / "parlasent.json"
        self.installation.run("import_labels", self.file, "--corpus", "bench", "--rule", rule)
        server = self.installation.serve()
        self.site, self.corpus = server.url, f"{server.url}/corpora/bench/"
        self.page = become_first_admin(self.new_window(), server)
        self.page.goto(f"{self.corpus}{stage}/")
        self.page.click("main button.primary")
        self.shows(text.format(0))
        return self.page

    def shows(self, text):
        expect(self.page.locator(".sentence")).to_have_text(text)
        self.page.wait_for_load_state()

    def steps(self):
        self.page.wait_for_timeout(SETTLED_MS)
        return self.installation.sql(
            "SELECT action, record_id, new_value FROM annotations_entry WHERE record_id != '' "
            "AND corpus_id = (SELECT id FROM annotations_corpus WHERE slug = 'bench') ORDER BY number"
        )

    def press(self, key, code, **event):
        """As on a keyboard with another layout, where the key at `code` types `key`."""
        devtools = self.page.context.new_cdp_session(self.page)
        event |= {"key": key, "code": code}
        devtools.send("Input.dispatchKeyEvent", event | {"type": "keyDown", "text": key})
        devtools.send("Input.dispatchKeyEvent", event | {"type": "keyUp"})

    def end_session(self):
        self.page.context.clear_cookies(name="prigovor_session")

    def sign_in(self, name):
        self.page.fill("[name=username]", name)
        self.page.fill("[name=password]", PASSWORD)
        with self.page.expect_navigation():
            self.page.click("button.primary")
