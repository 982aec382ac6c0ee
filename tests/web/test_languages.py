import html
import re

import pytest
from django.test import Client
from django.utils import translation

from annotations.actions.tokens import issue_token
from tests.busy_corpus import addresses, busy_corpus

CROATIAN = {"Accept-Language": "hr-HR,hr;q=0.9"}
CSV_LINK = re.compile(r'href="(\?[^"]*\bcsv=[^"]*)"')
ATTRIBUTE = re.compile(r' (?!aria-label|title|placeholder|d=|points=|transform=)([\w-]+)="([^"]*)"')


@pytest.fixture(autouse=True)
def _back_to_english():
    """A request leaves its language active in the thread."""
    yield
    translation.deactivate()


@pytest.fixture
def admin_and_routes(db):
    desk, values = busy_corpus()
    client = desk.client("admin")
    client.defaults["HTTP_AUTHORIZATION"] = f"Bearer {issue_token(desk.actor('admin').user, name='t')}"
    return client, addresses(values)


def test_the_browser_chooses_the_language_until_the_switch_is_used(db):
    visitor = Client(headers=CROATIAN, enforce_csrf_checks=True)
    page = visitor.get("/sign-in/?next=/account/password/").text
    assert "<h1>Prijava</h1>" in page
    assert "jezični model" in page

    switch = re.search(r'<form class="language".*?</form>', page, re.DOTALL)[0]
    fields = dict(re.findall(r'name="(\w+)" value="([^"]*)"', switch))
    answer = visitor.post("/language/", fields, follow=True)
    assert answer.redirect_chain == [("/sign-in/?next=/account/password/", 302)]
    assert "<h1>Sign in</h1>" in answer.text


def test_downloads_and_the_api_are_the_same_bytes_in_both_languages(admin_and_routes):
    client, routes = admin_and_routes
    files = {routes["api:get_confusion"] + "?threshold=2"}
    for address in routes.values():
        answer = client.get(address)
        if "html" in answer["Content-Type"]:
            files |= {address + html.unescape(link) for link in CSV_LINK.findall(answer.getvalue().decode())}
        else:
            files.add(address)
    differing = [
        address
        for address in files
        if client.get(address).getvalue() != client.get(address, headers=CROATIAN).getvalue()
    ]
    assert differing == []
    assert sum("csv" in address for address in files) > 15


def test_croatian_pages_show_decimal_commas_but_send_and_draw_with_points(admin_and_routes):
    client, routes = admin_and_routes
    pages = {
        name: client.get(address, headers=CROATIAN).getvalue().decode() for name, address in routes.items()
    }
    assert "Prag 0,5" in pages["confusion"]
    assert re.search(r"\d,\d\u00a0%", pages["confusion"])
    leaks = [
        (name, attribute, value)
        for name, page in pages.items()
        for attribute, value in ATTRIBUTE.findall(page)
        if re.search(r"\d(,|%2C)\d", value)
    ]
    assert leaks == []
