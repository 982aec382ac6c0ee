import re
import sqlite3

import pytest
from django.contrib.auth.models import User
from django.core.management import CommandError
from django.db import OperationalError
from django.test import Client

from annotations import trail
from annotations.limits import MOST_FILE_BYTES
from annotations.models import Objection
from tests.desk import command

OBJECTION = {"label": "Positive", "text": "An hour of <thought>", "request_key": "k"}
KEPT = "An hour of &lt;thought&gt;</textarea>"
PASSWORD = "a throwaway passphrase"


@pytest.fixture
def reviewer(desk):
    person = User.objects.get(username="reviewer")
    person.set_password(PASSWORD)
    person.save()


def sign_in(password, address="192.0.2.1", name="reviewer"):
    return Client(REMOTE_ADDR=address).post("/sign-in/", {"username": name, "password": password}).status_code


def busy(folder):
    holder = sqlite3.connect(folder / "db", isolation_level=None, timeout=0)
    holder.execute("BEGIN IMMEDIATE")
    sqlite3.connect(folder / "db", timeout=0).execute("BEGIN IMMEDIATE")


def full(folder):
    small = sqlite3.connect(folder / "db")
    small.execute("PRAGMA max_page_count = 1")
    small.execute("CREATE TABLE t (x)")


@pytest.mark.parametrize(("trouble", "said"), [(busy, "database is busy"), (full, "disk is full")])
def test_storage_trouble_gives_a_clear_message_and_keeps_the_text(desk, monkeypatch, tmp_path, trouble, said):
    def append(*args, **kwargs):
        try:
            trouble(tmp_path)
        except sqlite3.OperationalError as error:
            raise OperationalError(*error.args) from error

    monkeypatch.setattr(trail, "append", append)
    response = desk.client("reviewer").post(desk.url("sentence", desk.id("fn")), OBJECTION)
    assert (response.status_code, said in response.text, KEPT in response.text) == (503, True, True)
    answer = desk.api("reviewer", "sentences/fn/reviews", {})
    assert (answer.status_code, said in answer.json()["message"]) == (503, True)


def test_a_fault_of_ours_keeps_the_text_and_shows_no_traceback(desk, monkeypatch):
    monkeypatch.setattr(trail, "append", lambda *args, **kwargs: 1 / 0)
    client = desk.client("reviewer")
    client.raise_request_exception = False
    response = client.post(desk.url("sentence", desk.id("fn")), OBJECTION)
    assert (response.status_code, KEPT in response.text, "ZeroDivision" in response.text) == (
        500,
        True,
        False,
    )


def test_a_session_that_ends_mid_justification_loses_no_text(desk, reviewer, client):
    sign_in_page = client.post(
        desk.url("sentence", desk.id("fn")), OBJECTION | {"author": desk.actor("reviewer").user.pk}
    ).url
    back = client.post(sign_in_page, {"username": "reviewer", "password": PASSWORD}, follow=True)
    assert re.search(rf'<textarea name="text"[^>]*>\s*{KEPT}', back.text)
    assert not Objection.objects.exists()
    assert KEPT not in client.get(desk.url("sentence", desk.id("fn"))).text


def test_a_form_from_before_signing_in_again_keeps_its_text_but_cannot_be_resent(desk):
    response = Client(enforce_csrf_checks=True).post(desk.url("sentence", desk.id("fn")), OBJECTION)
    assert (response.status_code, KEPT in response.text, "Send again" in response.text) == (403, True, False)


def test_a_strangers_guesses_lock_out_only_the_stranger(reviewer):
    assert [sign_in("wrong") for _ in range(8)] == [200] * 7 + [429]
    assert sign_in(PASSWORD) == 429
    assert sign_in(PASSWORD, address="192.0.2.2") == 302
    assert sign_in("wrong", name="auditor") == 200


def test_an_upload_past_the_limit_is_refused_unread(desk):
    response = desk.client("admin").post("/import/parlasent/", CONTENT_LENGTH=str(2 * MOST_FILE_BYTES))
    assert (response.status_code, "up to 1000 MB" in response.text) == (413, True)


def test_an_unknown_address_gets_our_own_page(client):
    response = client.get("/nothing/")
    assert (response.status_code, "Go to the start page" in response.text) == (404, True)


def test_signing_in_again_after_pressing_a_button_is_no_blank_page(desk, reviewer, client):
    sign_in_page = client.post(desk.url("spot_reconciliation")).url
    back = client.post(sign_in_page, {"username": "reviewer", "password": PASSWORD}, follow=True)
    assert (back.status_code, back["Allow"], "Go to the start page" in back.text) == (405, "POST", True)


def test_loaddata_cannot_write_past_the_trail(db):
    with pytest.raises(CommandError, match="past the audit trail"):
        command("loaddata", "anything")
