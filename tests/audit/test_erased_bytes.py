"""An erased string is nowhere in the bytes of a home on SQLite."""

import shutil

import pytest

from tests.installation import ROOT, Installation

THROUGH_THE_UPLOAD_PAGE = """
from annotations.actions.importing import jobs
from tests.desk import Desk
from tests.importing.uploads import Upload
from django.test.utils import setup_test_environment

setup_test_environment()
jobs.launch = lambda job: jobs.run_job(Job.objects.get(pk=job.pk))
desk = Desk.with_small_corpus()
rows = "".join(f"u{n},Plain sentence {n}.,Negative,Negative\\n" for n in range(300))
table = f"id,text,a,b\\nsecret,{'Zdravko Quixote ЖЩЮ lives here. ' * 300},Negative,Negative\\n{rows}"
Upload(desk, table, desk.url("add_data")).send("import")
Upload(desk, table, desk.url("add_data"))
"""
ONE_BY_ONE = """
from annotations.actions.audit.erasures import erase_text
from tests.desk import Desk, record
import random

chance = random.Random(1)
texts = [f"Private{n:03d}x " * chance.randint(1, 30) for n in range(200)]
desk = Desk.with_small_corpus([record(str(n), text=text) for n, text in enumerate(texts)])
for n in chance.sample(range(200), 150):
    erase_text(desk.actor(), record_ids=[str(n)], reason="Asked for.")
    print(f"Private{n:03d}x")
"""


def holding(installation, *texts):
    files = {file: file.read_bytes().lower() for file in installation.home.rglob("*") if file.is_file()}
    return {
        file.name for file, content in files.items() for text in texts if text.encode().lower() in content
    }


def test_after_an_upload_and_while_the_server_runs(embedded):
    embedded.run("shell", "-c", THROUGH_THE_UPLOAD_PAGE)
    token, server = embedded.token("root"), embedded.serve()
    assert {"Team.csv", "prigovor.sqlite3"} <= holding(embedded, "Quixote")
    indexed = "SELECT count(*) FROM annotations_search_data WHERE instr(block, CAST('щю' AS BLOB))"
    assert embedded.sql(indexed) != [(0,)]
    erased = server.api(token, "erasures", {"record_ids": ["secret"], "reason": "Asked for."}, corpus="desk")
    assert erased.status_code == 201
    assert holding(embedded, "Quixote", "ЖЩЮ", "щю") == set()
    embedded.run("verify_audit", "desk")


def test_after_erasures_have_moved_rows_between_pages(embedded):
    erased = embedded.run("shell", "-v0", "-c", ONE_BY_ONE).stdout.split()
    assert [text for text in erased if holding(embedded, text)] == []
    assert holding(embedded, "Private")


@pytest.mark.parametrize("release", ["0.1.0", "0.1.0-disputes"])
def test_after_an_upgrade(tmp_path, release):
    kept = ROOT / "tests/releases" / release
    shutil.copy(kept / "prigovor.sqlite3", tmp_path)
    installation = Installation(tmp_path)
    installation.run("migrate")
    [(record_id, text, folded)] = installation.sql(
        "SELECT record_id, text, folded FROM annotations_sentence ORDER BY id LIMIT 1 OFFSET 5"
    )
    assert len(holding(installation, text)) == 2
    said = installation.run("erase_text", "sample", record_id, "--reason", "Asked for.").stdout
    assert "before-upgrade" in said
    assert holding(installation, text, folded) == set()
    installation.run("verify_audit", "sample", "--against", kept / "trail.csv")


@pytest.mark.parametrize(
    ("killed_at", "is_erased"), [("strike_from_scraps", False), ("finish_forgetting", True)]
)
def test_a_killed_erasure_is_whole_or_undone_and_can_be_sent_again(embedded, killed_at, is_erased):
    script = f"""
import os
from annotations.actions.audit import erasures
from tests.desk import Desk, record
desk = Desk.with_small_corpus([record("a", text="Quixote ЖЩЮ."), record("b")])
erasures.{killed_at} = lambda *_: os.kill(os.getpid(), 9)
erasures.erase_text(desk.actor(), record_ids=["a", "b"], reason="Asked for.")
"""
    assert embedded.run("shell", "-c", script, check=False).returncode == -9
    assert embedded.sql("SELECT text = '[erased]' FROM annotations_sentence") == [(is_erased,)] * 2
    embedded.run("verify_audit", "desk")
    embedded.run("erase_text", "desk", "a", "b", "--reason", "Asked for.", check=not is_erased)
    assert holding(embedded, "Quixote", "щю") == set()
