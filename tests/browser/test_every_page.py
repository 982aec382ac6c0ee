import json

import pytest
from axe_playwright_python.sync_playwright import Axe

from tests.browser.people import become_first_admin

PREPARE = """
import json
from tests.builders.busy_corpus import addresses, busy_corpus
from tests.builders.model_labels import checked_to_the_end
print(json.dumps([*addresses(busy_corpus()[1]).values(), *checked_to_the_end()]))
"""


@pytest.mark.parametrize(("width", "scheme", "locale"), [(1280, "light", "en"), (390, "dark", "hr")])
def test_every_page_passes_axe_and_fits_the_window(installation, new_window, width, scheme, locale):
    routes = json.loads(installation.run("shell", "--no-imports", "--command", PREPARE).stdout)
    server = installation.serve()
    page = new_window(viewport={"width": width, "height": 800}, color_scheme=scheme, locale=locale)
    axe, faults, checked = Axe(), {}, set()

    def check(address):
        page.goto(address)
        if page.url not in checked:
            checked.add(page.url)
            if page.locator("#swagger-ui").count():
                page.locator(".opblock").first.wait_for()
            found = axe.run(page).response["violations"]
            if page.evaluate("document.documentElement.scrollWidth") > width:
                faults[page.url, "too wide"] = ""
            faults.update({(page.url, each["id"]): each["nodes"][0]["html"][:200] for each in found})

    check(server.first_admin_link)
    become_first_admin(page, server, "first")
    for address in [*routes, "/no-such-page/"]:
        answer = page.request.get(server.url + address)
        if (
            answer.status != 405
            and "html" in answer.headers["content-type"]
            and "content-disposition" not in answer.headers
        ):
            check(server.url + address)
    assert faults == {}
    assert len(checked) > 50
