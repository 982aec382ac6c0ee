import subprocess
import sys

from tests.installation import ROOT

OLD_SQLITE = """
import sqlite3, sqlite3.dbapi2
for module in (sqlite3, sqlite3.dbapi2):
    module.sqlite_version, module.sqlite_version_info = "3.31.1", (3, 31, 1)
from reviewsite.cli import main
main()
"""


def test_a_sqlite_that_is_too_old_gets_one_line(embedded):
    for command in ("migrate", "serve"):
        done = subprocess.run(
            [sys.executable, "-c", OLD_SQLITE, command],
            cwd=ROOT,
            env=embedded.env,
            capture_output=True,
            text=True,
        )
        [line] = done.stderr.splitlines()
        assert (done.returncode, "SQLite 3.35 or newer, and this Python has 3.31.1" in line) == (1, True)


def test_a_commit_waits_for_the_drive_also_on_macos(embedded):
    asked = "print(connection.cursor().execute('PRAGMA fullfsync').fetchone())"
    script = f"from django.db import connection; {asked}"
    assert embedded.run("shell", "--no-imports", "--command", script).stdout == "(1,)\n"
