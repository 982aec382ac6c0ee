"""Opening a page in Chromium with an empty cache."""

import shutil
import time

from playwright.sync_api import Browser, sync_playwright

from benchmarks.figures import Figures, middle_run

LOADS = 3
# Keeps the browser on this machine.
FLAGS = ["--disable-background-networking", "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"]


def _load(browser: Browser, url: str, cookies: dict[str, str], ready: str) -> Figures:
    with browser.new_context(viewport={"width": 1440, "height": 900}) as context:
        origin = "/".join(url.split("/")[:3])
        context.add_cookies(
            [{"name": name, "value": value, "url": origin} for name, value in cookies.items()]
        )
        page, sizes = context.new_page(), []
        network = context.new_cdp_session(page)
        network.on("Network.loadingFinished", lambda event: sizes.append(event["encodedDataLength"]))
        network.send("Network.enable")
        start = time.perf_counter()
        page.goto(url, wait_until="commit")
        page.wait_for_selector(ready)
        seconds = time.perf_counter() - start
        page.wait_for_load_state("networkidle")
    return {"median_ms": seconds * 1000, "bytes": sum(sizes), "requests": len(sizes)}


def cold_load(url: str, cookies: dict[str, str], ready: str) -> Figures:
    """The time until the selector `ready` is visible, and all the bytes that the page brings."""
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=FLAGS)
        return middle_run([_load(browser, url, cookies, ready) for _ in range(LOADS)])
