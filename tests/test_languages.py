import html
import re
from datetime import datetime

import pytest
from django.contrib.auth.password_validation import validate_password
from django.core.exceptions import ValidationError
from django.core.management import call_command
from django.test import Client
from django.utils import translation
from django.utils.timesince import timesince

from annotations.actions.accounts.tokens import issue_token
from annotations.actions.corpora.settings import (
    set_coders_per_sentence,
    set_codes_referenced,
    set_self_decision,
)
from tests.builders.busy_corpus import addresses, busy_corpus
from tests.builders.versions import revise
from tests.desk import record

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
        name: client.get(address, headers=CROATIAN).getvalue().decode(errors="replace")
        for name, address in routes.items()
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


def test_the_trail_translates_prigovors_own_words_but_not_peoples(desk):
    desk.add([record("a")], name="rule 7")
    set_coders_per_sentence(desk.actor(), coders=3)
    set_codes_referenced(desk.actor(), on=True)
    set_self_decision(desk.actor(), allowed=True)
    revise(desk, edit={"Negative": {"definition": "Hostile."}})
    page = desk.client("admin").get(desk.url("trail"), headers=CROATIAN).text
    for words in (
        "naredbeni redak",
        "<bdi>okvir 1</bdi> → <bdi>okvir 2</bdi>",
        "pregledavatelj, arbitar",
        "po rečenici: 3",
        "rule 7",
    ):
        assert words in page
    assert not re.search("command line|self-decision|referenced sentences", page)


def test_a_passports_notes_are_in_the_readers_language_and_not_the_importers(desk, tmp_path):
    file = tmp_path / "more.csv"
    file.write_text("id,text,weather\nx,Some words of a speech.,dry\n")
    call_command("import_labels", str(file), corpus=desk.corpus.slug, text="text")
    client = desk.client("admin")
    assert "These columns were left out: weather." in client.get(desk.url("passport")).text
    assert "Izostavljeni su ovi stupci: weather." in client.get(desk.url("passport"), headers=CROATIAN).text


def test_djangos_own_messages_are_croatian_too():
    with translation.override("hr"):
        with pytest.raises(ValidationError) as refusal:
            validate_password("abc123")
        assert refusal.value.messages == [
            "Lozinka je prekratka. Mora imati barem 8 znakova.",
            "Ova je lozinka prečesta.",
        ]
        assert timesince(datetime(2027, 1, 1), datetime(2027, 1, 2, 3)) == "1\u00a0dan, 3\u00a0sata"
