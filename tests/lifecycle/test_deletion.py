"""A deleted corpus leaves nothing, and takes nothing else with it."""

import shutil

import pytest
from django.contrib.auth.models import User
from django.contrib.sessions.models import Session
from django.core.management import CommandError
from django.db import IntegrityError, connection, transaction
from django.urls import reverse

from annotations.actions.accounts.links import issue_password_link
from annotations.actions.corpora.deletion import delete_corpus
from annotations.models import Entry
from annotations.permissions import outsider_with_password
from annotations.refusals import Conflict, NotFound
from tests.builders.busy_corpus import busy_corpus
from tests.builders.hand_over import exported, moved, row_counts
from tests.desk import Desk, command, record
from tests.importing.uploads import TABLE, Upload, jobs_run_in_this_process  # noqa: F401
from tests.installation import ROOT, Installation


def test_deleting_a_received_corpus_leaves_every_table_as_it_was(db, tmp_path):
    desk, _values = busy_corpus()
    before = row_counts()
    moved(desk, tmp_path)
    command("delete_corpus", "copy", "--confirm", "copy")
    connection.check_constraints()
    assert (row_counts(), desk.faults()) == (before, [])
    with pytest.raises(IntegrityError, match="cannot be changed or deleted"), transaction.atomic():
        Entry.objects.filter(number=desk.corpus.head).delete()


def test_it_takes_a_superuser_and_the_name(desk):
    with pytest.raises(CommandError, match="export_corpus desk"):
        command("delete_corpus", "desk", "--confirm", "other")
    assert desk.api("admin", "deletion", {"confirm": "desk"}).status_code == 403
    User.objects.filter(username="admin").update(is_superuser=True)
    assert desk.api("admin", "deletion").json()["entries"] == desk.corpus.head
    assert desk.api("admin", "deletion", {"confirm": "Desk"}).status_code == 422
    assert desk.api("admin", "deletion", {"confirm": "desk"}).status_code == 200
    assert not Entry.objects.exists()


def test_work_that_was_not_seen_is_not_deleted(desk):
    actor = desk.actor(seen_entry=desk.corpus.head)
    desk.object("fn", "Positive")
    with pytest.raises(Conflict):
        delete_corpus(actor, confirm="desk")


def test_a_write_that_waited_for_the_deletion_is_refused(desk):
    late = desk.actor()
    delete_corpus(desk.actor(), confirm="desk")
    with pytest.raises(NotFound):
        delete_corpus(late, confirm="desk")


def test_its_admin_is_still_known_to_have_had_a_members_password_link(desk):
    other = Desk("other")
    other.add([record("x")])
    issue_password_link(desk.actor("admin"), name="coder")
    delete_corpus(desk.actor(), confirm="desk")
    connection.check_constraints()
    assert outsider_with_password(User.objects.get(username="coder"), other.corpus)


def test_text_that_waits_in_a_session_goes(desk, client):
    client.post(desk.url("sentence", desk.id("fn")), {"author": "1", "text": "Quoted"})
    assert "Quoted" in str(Session.objects.get().get_decoded())
    delete_corpus(desk.actor(), confirm="desk")
    assert not Session.objects.exists()


def test_nothing_of_the_text_stays_in_the_homes_bytes_while_a_server_runs(embedded, tmp_path):
    labels = tmp_path / "labels.csv"
    rows = "".join(f"{n},Žqx zwq{n} lives at 9 Xylo Street.,good,bad\n" for n in range(500))
    labels.write_text(f"id,text,coder1,coder2\n{rows}")
    embedded.serve()
    embedded.run("import_labels", labels, "--corpus", "desk", "--target", "bad")
    for folder in ("backups", "downloads"):
        (embedded.home / folder).mkdir(exist_ok=True)
    embedded.run("backup", embedded.home / "backups" / "before-upgrade-1.sqlite3")
    shutil.copy(labels, embedded.home / "downloads")

    def holders():
        files = (file for file in embedded.home.rglob("*") if file.is_file())
        return {
            file.name
            for file in files
            if any(part in file.read_bytes() for part in (b"Xylo", b"xylo", b"zwq"))
        }

    assert len(holders()) >= 3
    assert (
        "backups/before-upgrade-1.sqlite3"
        in embedded.run("delete_corpus", "desk", "--confirm", "desk").stdout
    )
    assert holders() == set()
    embedded.run("verify_audit", "sample")


def test_the_sample_stays_deleted(installation):
    installation.serve().process.terminate()
    installation.run("delete_corpus", "sample", "--confirm", "sample")
    installation.serve()
    assert installation.sql("SELECT slug FROM annotations_corpus WHERE head > 0") == [("sample-library",)]


def test_a_corpus_of_the_first_release_can_be_deleted(tmp_path):
    shutil.copy(ROOT / "tests/releases/0.1.0/prigovor.sqlite3", tmp_path)
    installation = Installation(tmp_path)
    installation.run("delete_corpus", "sample", "--confirm", "sample")
    assert installation.sql("SELECT count(*) FROM annotations_entry") == [(0,)]
    assert list((tmp_path / "backups").iterdir()) == []


def test_its_files_go_from_uploads_that_were_left_waiting_under_another_name(desk, tmp_path):
    Upload(desk)
    Upload(desk, {"other.csv": "id,text\n1,Of another study.\n"})
    (tmp_path / "labels.csv").write_text(TABLE, "utf-8")
    command("import_labels", tmp_path / "labels.csv", "--corpus", "study", "--coders", "Ana,Ivo")
    for each in (desk, Desk("study")):
        with exported(each, tmp_path).open("rb") as file:
            desk.client("admin").post(reverse("receive"), {"file": file})
    command("delete_corpus", "study", "--confirm", "study")
    assert sorted(file.name for file in tmp_path.glob("uploads/*/*/*")) == ["desk.zip", "other.csv"]
