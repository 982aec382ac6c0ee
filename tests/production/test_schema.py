import shutil
import sqlite3
import subprocess
import sys
from contextlib import closing

from tests.installation import ROOT, Installation

SCHEMA = {
    "columns": """SELECT t.name, c.name, c.type, c."notnull", c.dflt_value, c.pk
                  FROM sqlite_master t, pragma_table_info(t.name) c WHERE t.type = 'table'""",
    "indexes": """SELECT t.name, i."unique", i.partial, group_concat(c.name)
                  FROM sqlite_master t, pragma_index_list(t.name) i, pragma_index_info(i.name) c
                  WHERE t.type = 'table' GROUP BY i.name""",
    "keys": """SELECT t.name, k."from", k."table" FROM sqlite_master t, pragma_foreign_key_list(t.name) k""",
    "triggers": """SELECT lower(replace(replace(sql, ' ', ''), char(10), ''))
                   FROM sqlite_master WHERE type = 'trigger'""",
    "migrations": "SELECT app, name FROM django_migrations",
}


def schema_after(home, *command):
    with Installation(home) as installation:
        installation.run(*command)
    with closing(sqlite3.connect(home / "prigovor.sqlite3")) as database:
        return {part: sorted(database.execute(query)) for part, query in SCHEMA.items()}


def test_a_first_command_makes_the_schema_that_the_migrations_make(tmp_path):
    made = schema_after(tmp_path / "made", "add_user", "ana")
    assert all(made.values())
    assert made == schema_after(tmp_path / "migrated", "migrate")


def test_a_new_database_has_the_schema_of_an_upgraded_one(tmp_path):
    (tmp_path / "old").mkdir()
    shutil.copy(ROOT / "tests/releases/0.1.0/prigovor.sqlite3", tmp_path / "old")
    assert schema_after(tmp_path / "new", "migrate") == schema_after(tmp_path / "old", "migrate")


def test_a_first_command_runs_a_migration_that_only_writes_data(tmp_path):
    for package in ("annotations", "reviewsite"):
        shutil.copytree(ROOT / package, tmp_path / package)
    migrations = tmp_path / "annotations/migrations"
    last = max(migrations.glob("0*.py")).stem
    (migrations / "9999_data.py").write_text(
        "from django.db import migrations\n"
        "class Migration(migrations.Migration):\n"
        f"    dependencies = [('annotations', '{last}')]\n"
        "    operations = [migrations.RunSQL('CREATE TABLE proof AS SELECT 42')]\n"
    )
    fresh = Installation(tmp_path / "home")
    subprocess.run(
        [sys.executable, "-m", "reviewsite", "backup", "copy"], cwd=tmp_path, env=fresh.env, check=True
    )
    assert fresh.sql("SELECT * FROM proof") == [(42,)]


def test_a_first_command_that_is_stopped_at_its_last_step_leaves_no_unguarded_tables(tmp_path):
    stopped = (
        "import os; from django.db.models.signals import post_migrate;"
        "post_migrate.connect(lambda **_: os._exit(9), weak=False);"
        "from reviewsite.cli import main; main()"
    )
    fresh = Installation(tmp_path / "home")
    assert (
        subprocess.run([sys.executable, "-c", stopped, "add_user", "a"], cwd=ROOT, env=fresh.env).returncode
        == 9
    )
    assert fresh.sql("SELECT name FROM sqlite_master") == []
