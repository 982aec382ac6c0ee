"""Erasing on a real SQLite file, looked at while Prigovor still has it open."""

import pytest

from tests.installation import Installation

PREPARE = """
import sqlite3, threading
from django.conf import settings
from django.db import connection
from annotations.actions import erasure
from annotations.actions.disputes.notices import erase_contact, revoke_notice
from annotations.actions.audit.redactions import redact_text
from tests.desk import Desk
from tests.builders.disputes import Outsider

def on_disk(text):
    return any(text.encode() in file.read_bytes() for file in settings.HOME.glob("prigovor.sqlite3*"))

desk = Desk.with_small_corpus()
outsider = Outsider(desk, contact="private-contact")
outsider.object(text="private-words " * 700)
number = desk.corpus.head
connection.cursor().execute("PRAGMA wal_checkpoint")
revoke_notice(desk.actor(), notice_id=outsider.notice.pk)
print(on_disk("private-words"), on_disk("private-contact"))
"""


@pytest.fixture
def run(tmp_path, _migrated_home):
    installation = Installation(tmp_path / "home", like=_migrated_home)
    return lambda script: installation.run("shell", "-v0", "-c", PREPARE + script).stdout.splitlines()


def test_redacted_text_and_an_erased_contact_leave_the_database_and_its_log(run):
    script = """
redact_text(desk.actor(), number=number, reason="Personal.")
print(on_disk("private-words"), on_disk("private-contact"))
erase_contact(desk.actor(), notice_id=outsider.notice.pk)
print(on_disk("private-words"), on_disk("private-contact"))
"""
    assert run(script) == ["True True", "False True", "False False"]


def test_text_that_a_long_read_still_needs_goes_when_that_read_ends(run):
    script = """
erasure.PATIENCE_SECONDS = erasure.PAUSE_SECONDS = 0.01
reader = sqlite3.connect(connection.settings_dict["NAME"])
reader.execute("BEGIN").execute("SELECT count(*) FROM annotations_remark").fetchall()
redact_text(desk.actor(), number=number, reason="Personal.")
print(on_disk("private-words"))
reader.rollback()
for thread in set(threading.enumerate()) - {threading.current_thread()}:
    thread.join()
print(on_disk("private-words"))
"""
    assert run(script) == ["True True", "True", "False"]
