import json
import shutil
import signal
import sqlite3
import stat
import subprocess
import threading
from contextlib import closing
from pathlib import Path

import pytest

from tests.installation import ROOT, Installation, write_labels
from tests.releases.keep import figures_at

OBJECTION = {"label": "P_Neutral", "justification": "Čudno."}


def exported(installation):
    return [installation.run(name, "sample").stdout for name in ("export_audit", "export_labels")]


def test_a_backup_taken_during_writes_restores_whole(embedded, tmp_path):
    server, token, stop = embedded.serve(stderr=subprocess.DEVNULL), embedded.token("a"), threading.Event()

    def keep_confirming():
        while not stop.is_set():
            server.api(token, "sentences/sample-001/reviews", {})

    writer = threading.Thread(target=keep_confirming)
    writer.start()
    embedded.run("backup", tmp_path / "copy")
    stop.set()
    writer.join()
    server.api(token, "sentences/sample-001/objections", OBJECTION)
    server.process.terminate()
    assert server.process.wait() == 0
    assert stat.S_IMODE((tmp_path / "copy").stat().st_mode) == 0o600

    embedded.run("restore", tmp_path / "copy")
    trail = embedded.run("export_audit", "sample").stdout
    assert ("review_confirmed" in trail, "Čudno" in trail) == (True, False)
    assert "verifies" in embedded.run("verify_audit", "sample").stdout
    [kept] = (embedded.home / "backups").iterdir()
    assert "Čudno".encode() in kept.read_bytes()


def test_nothing_is_restored_under_a_running_server(embedded, tmp_path):
    server, token = embedded.serve(), embedded.token("a")
    embedded.run("backup", tmp_path / "copy")
    idle = embedded.run("restore", tmp_path / "copy", check=False)
    assert (idle.returncode, "Stop the server" in idle.stderr) == (1, True)
    assert server.api(token, "sentences/sample-001/objections", OBJECTION).status_code == 201
    assert embedded.run("restore", tmp_path / "copy", check=False).returncode == 1
    assert "Čudno" in embedded.run("export_audit", "sample").stdout
    assert not (embedded.home / "backups").exists()

    server.process.kill()
    server.process.wait()
    embedded.run("restore", tmp_path / "copy")
    assert "Čudno" not in embedded.run("export_audit", "sample").stdout
    assert embedded.sql("PRAGMA journal_mode") == [("wal",)]


def test_nothing_is_restored_under_a_running_import(embedded, tmp_path):
    embedded.run("backup", tmp_path / "copy")
    labels = write_labels(tmp_path / "labels.csv", "a", 20_000)
    importing = embedded.start(
        "import_labels", labels, "--corpus", "desk", "--target", "Negative", stderr=subprocess.PIPE
    )
    importing.stderr.readline()
    importing.send_signal(signal.SIGSTOP)
    refused = embedded.run("restore", tmp_path / "copy", check=False)
    importing.send_signal(signal.SIGCONT)
    assert (refused.returncode, importing.wait()) == (1, 0)
    assert embedded.sql("SELECT count(*) FROM annotations_sentence") == [(20_000,)]


@pytest.mark.parametrize("journal", ["delete", "wal"])
def test_a_backup_is_only_read_wherever_it_lies(embedded, tmp_path, journal):
    # Two slashes start a UNC path on Windows, and are the root elsewhere.
    folder = Path(f"/{tmp_path}") / "č 100% #1?mode=rw"
    folder.mkdir()
    embedded.token("a")
    embedded.run("backup", folder / "copy")
    with closing(sqlite3.connect(folder / "copy")) as copy:
        assert copy.execute("PRAGMA journal_mode").fetchone() == ("delete",)
        copy.execute(f"PRAGMA journal_mode={journal}")
    embedded.token("b")
    folder.chmod(0o500)
    before = folder.stat().st_mtime_ns  # root writes to a read-only folder, but this would show it
    embedded.run("restore", folder / "copy")
    assert embedded.sql("SELECT username FROM auth_user") == [("a",)]
    assert folder.stat().st_mtime_ns == before


def test_a_database_that_was_copied_with_its_log_restores_with_its_last_writes(embedded, tmp_path):
    server, token = embedded.serve(), embedded.token("a")
    server.api(token, "sentences/sample-001/objections", OBJECTION)
    server.process.kill()
    server.process.wait()
    other = Installation(tmp_path / "other")
    other.run("restore", embedded.home / "prigovor.sqlite3")
    assert "Čudno" in other.run("export_audit", "sample").stdout


def test_a_file_that_is_no_backup_is_refused(embedded, tmp_path):
    (tmp_path / "notes").write_text("Not a database.")
    (tmp_path / "empty").touch()
    for name in ("notes", "empty"):
        assert "is not a whole backup" in embedded.run("restore", tmp_path / name, check=False).stderr
    assert "There is no file" in embedded.run("restore", tmp_path / "missing", check=False).stderr
    assert "own files" in embedded.run("backup", embedded.home / "prigovor.sqlite3", check=False).stderr


def test_a_damaged_database_is_named_and_the_backup_is_not_blamed(embedded, tmp_path):
    embedded.run("backup", tmp_path / "copy")
    (embedded.home / "prigovor.sqlite3").write_text("Not a database any more.")
    [line] = embedded.run("restore", tmp_path / "copy", check=False).stderr.splitlines()
    assert "prigovor.sqlite3, cannot be opened" in line


def test_an_installation_moves_to_postgresql_and_is_backed_up_there(embedded, postgres_url, tmp_path):
    embedded.serve()
    token = embedded.token("a")
    embedded.run("export_audit", "sample", "-o", tmp_path / "trail.csv")
    embedded.run("backup", tmp_path / "copy")
    with (
        Installation(tmp_path / "moved", postgres_url) as moved,
        Installation(tmp_path / "again", postgres_url) as again,
    ):
        moved.run("restore", tmp_path / "copy")
        assert exported(moved) == exported(embedded)
        assert moved.serve().api(token, "sentences/sample-001/objections", OBJECTION).status_code == 201
        assert "in use" in moved.run("restore", tmp_path / "copy", check=False).stderr

        moved.run("backup", tmp_path / "dump")
        restore = [
            "pg_restore",
            "--clean",
            "--if-exists",
            "--dbname",
            again.env["DATABASE_URL"],
            tmp_path / "dump",
        ]
        subprocess.run(restore, check=True)
        assert "It extends" in again.run("verify_audit", "sample", "--against", tmp_path / "trail.csv").stdout


def test_the_embedded_database_is_backed_up_before_a_migration(embedded):
    embedded.sql("DROP TABLE django_session")
    embedded.sql("DELETE FROM django_migrations WHERE app = 'sessions'")
    assert "is kept in" in embedded.run("add_user", "a").stderr
    assert [path.name[:14] for path in (embedded.home / "backups").iterdir()] == ["before-upgrade"]


def test_a_database_from_a_newer_version_is_left_alone(embedded):
    embedded.sql(
        "INSERT INTO django_migrations (app, name, applied) VALUES ('annotations', '9999_later', '')"
    )
    assert "newer Prigovor" in embedded.run("add_user", "a", check=False).stderr


@pytest.mark.parametrize(
    "release", sorted((ROOT / "tests/releases").glob("*.*/")), ids=lambda path: path.name
)
def test_what_an_earlier_release_stored_opens_whole(release, tmp_path):
    (tmp_path / "home").mkdir()
    shutil.copy(release / "prigovor.sqlite3", tmp_path / "home")
    opened = Installation(tmp_path / "home")
    assert "It extends" in opened.run("verify_audit", "sample", "--against", release / "trail.csv").stdout
    for trail in release.glob("*.trail.csv"):
        corpus = trail.name.removesuffix(".trail.csv")
        assert "It extends" in opened.run("verify_audit", corpus, "--against", trail).stdout
    for entry, then in json.loads((release / "figures.json").read_text()).items():
        assert figures_at(opened, entry) == then
