import html
import json
import re
from urllib.parse import urljoin, urlsplit

from playwright.sync_api import expect

from tests.browser.people import become_first_admin, invite
from tests.browser.test_every_page import PREPARE
from tests.installation import free_port
from tests.nginx import nginx

PREFIX = "/tools/prigovor/"
ADDRESSES = re.compile(r'\b(?!data-key=)(?:href|src|action|formaction|hx-\w+|data-[\w-]+)="(/[^"]*)"')


def crawl(page, origin, routes):
    """Every route and static file answers, and points nowhere outside the prefix."""
    named, failed = set(), {}
    for route in routes:
        answer = page.request.get(origin + route, max_redirects=0)
        if answer.status in (400, 410) or answer.status >= 500:
            failed[route] = answer.status
        if "location" in answer.headers:
            named.add(urlsplit(urljoin(route, answer.headers["location"])).path)
        if "html" in answer.headers.get("content-type", ""):
            named.update(map(html.unescape, ADDRESSES.findall(answer.text())))
    assert failed == {}
    assert len(named) > 100 and [each for each in named if not each.startswith(PREFIX)] == []
    assert {page.request.get(origin + each).status for each in named if "/static/" in each} == {200}


def test_everything_works_under_a_path_whether_or_not_nginx_strips_it(installation, new_window, tmp_path):
    port, asked = free_port(), []
    origin = f"https://127.0.0.1:{port}"
    installation.env["PRIGOVOR_URL"] = site = origin + PREFIX
    routes = json.loads(installation.run("shell", "--no-imports", "--command", PREPARE).stdout)
    installation.sql("DELETE FROM annotations_reservation")
    server, corpus = installation.serve(), f"{site}corpora/sample/"
    upstream, server.url = server.url, site.rstrip("/")
    admin, coder = (new_window(ignore_https_errors=True) for _ in range(2))
    for page in (admin, coder):
        page.on("request", lambda request: asked.append(request.url))

    with nginx(tmp_path / "keeps", port, PREFIX, upstream):
        become_first_admin(admin, server, "first")
        crawl(admin, origin, routes)
        invite(admin, corpus, coder, "newcomer", "coder")
        assert installation.run("add_user", "ana").stdout.startswith(f"{site}password/")

    with nginx(tmp_path / "strips", port, PREFIX, f"{upstream}/"):
        coder.goto(f"{corpus}coding/sample/")
        coder.click("main button.primary")
        coder.get_by_role("button", name="Negative", exact=True).click()
        expect(coder.locator("#saved")).to_be_visible()
        coder.click(".menu summary")
        coder.click("text=Hrvatski")
        expect(coder.locator("html")).to_have_attribute("lang", "hr")
        assert {cookie["path"] for cookie in coder.context.cookies()} == {PREFIX}
        with admin.expect_response(lambda answer: answer.request.method == "POST") as saved:
            admin.get_by_role("row", name="newcomer").get_by_role("button", name="Save").click()
        assert re.search(f"messages=.*Path={PREFIX}", saved.value.header_value("set-cookie"))
        missing = coder.request.get(f"{site}api/v1/nothing")
        assert missing.json() == {"message": "There is nothing at this address."}

        with admin.expect_response(lambda answer: "hx-request" in answer.request.headers) as update:
            admin.goto(f"{corpus}confusion/")
        assert update.value.ok

        admin.goto(f"{site}api/v1/docs")
        admin.click(".opblock-get [data-path$='/corpora/']")
        admin.get_by_role("button", name="Try it out").click()
        admin.get_by_role("button", name="Execute").click()
        expect(admin.locator(".live-responses-table")).to_contain_text("Send a valid personal token")
    assert [url for url in asked if not url.startswith(site)] == []
