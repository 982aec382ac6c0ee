import os
import re
import shutil

import pytest
from playwright.sync_api import sync_playwright

from tests.browser.bench import Bench
from tests.browser.firefox import launch_firefox
from tests.installation import ROOT

OFFLINE = ["--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1", "--disable-quic"]
# Chromium prepares an address bar for each window, which costs more than opening the window.
UNSEEN = "WebUIOmniboxPopup,WebUIOmniboxAimPopup,PreloadTopChromeWebUI,InitialWebUI,WebUIReloadButton"
# Our list replaces Playwright's, which relies on these being off.
OFF_FOR_PLAYWRIGHT = "PaintHolding,AvoidUnnecessaryBeforeUnloadCheckSync,HttpsUpgrades"


@pytest.fixture(scope="session")
def browser():
    if os.environ.get("TEST_BROWSER") == "firefox":
        with sync_playwright() as playwright:
            yield launch_firefox(playwright)
        return
    names = (os.environ.get("CHROMIUM", "chromium"), "chromium-browser", "google-chrome")
    program = next(filter(None, map(shutil.which, names)), None)
    if program is None:
        pytest.skip("Chromium is not on the PATH; install it or set CHROMIUM")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(
            executable_path=program,
            args=[*OFFLINE, "--disable-gpu", f"--disable-features={UNSEEN},{OFF_FOR_PLAYWRIGHT}"],
        )


@pytest.fixture
def new_window(browser, request):
    """Opens a window with its own cookies. A script error fails the test; a failure leaves screenshots."""
    pages, errors, failed_before = [], [], request.session.testsfailed

    def open_window(**options):
        page = browser.new_context(**{"viewport": {"width": 1280, "height": 800}, **options}).new_page()
        page.set_default_timeout(20_000)
        page.on("pageerror", lambda error: errors.append(str(error)))
        page.on("console", lambda line: "Content Security Policy" in line.text and errors.append(line.text))
        pages.append(page)
        return page

    yield open_window
    for number, page in enumerate(pages):
        if request.session.testsfailed > failed_before and not page.is_closed():
            name = re.sub(r"\W", "_", request.node.name)
            page.screenshot(path=ROOT / "test-results" / f"{name}-{number}.png", full_page=True)
        page.context.close()
    assert errors == []


@pytest.fixture
def bench(installation, new_window, tmp_path):
    return Bench(installation, new_window, tmp_path)
