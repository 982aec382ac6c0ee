import sqlite3
from contextlib import closing

from tests.installation import Installation

SCHEMA = {
    "columns": """SELECT t.name, c.name, c.type, c."notnull", c.dflt_value, c.pk
                  FROM sqlite_master t, pragma_table_info(t.name) c WHERE t.type = 'table'""",
    "indexes": """SELECT t.name, i."unique", i.partial, group_concat(c.name)
                  FROM sqlite_master t, pragma_index_list(t.name) i, pragma_index_info(i.name) c
                  WHERE t.type = 'table' GROUP BY i.name""",
    "keys": """SELECT t.name, k."from", k."table" FROM sqlite_master t, pragma_foreign_key_list(t.name) k""",
    "triggers": "SELECT sql FROM sqlite_master WHERE type = 'trigger'",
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
