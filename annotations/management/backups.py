"""Consistent copies of the database, taken while it is in use."""

import os
import shutil
import sqlite3
import subprocess
import sys
from contextlib import closing, nullcontext
from pathlib import Path
from typing import Any

from django.conf import settings
from django.core.management import CommandError
from django.db import DEFAULT_DB_ALIAS, connection
from django.utils import timezone

from annotations.management.output import replacing


def _dump_sqlite(target: Path) -> None:
    """In one step, so that the copy is of one moment. Writers go on meanwhile."""
    # SQLite does not copy through a connection that is writing, as this one is during an upgrade.
    with (
        closing(connection.copy()) if connection.in_atomic_block else nullcontext(connection) as source,
        source.wrap_database_errors,
        closing(sqlite3.connect(target)) as copy,
    ):
        source.ensure_connection()
        source.connection.backup(copy)
        # In WAL mode, even reading the copy would need a folder that can be written to.
        copy.execute("PRAGMA journal_mode=DELETE")


def _dump_postgres(target: Path) -> None:
    if not shutil.which("pg_dump"):
        raise CommandError("Backing up PostgreSQL needs its pg_dump on the PATH.")
    client: Any = connection.client
    arguments, env = client.settings_to_cmd_args_env(
        connection.settings_dict, ["--format=custom", f"--file={target}"]
    )
    if subprocess.run(["pg_dump", *arguments[1:]], env=os.environ | (env or {}), check=False).returncode:
        raise CommandError("pg_dump failed, so there is no new backup.")


def back_up(target: Path) -> None:
    """Readable by its owner only. An earlier file of that name stays until the new one is whole."""
    dump = _dump_sqlite if connection.vendor == "sqlite" else _dump_postgres
    with replacing(target, mode=0o600) as partial:
        dump(partial)


def keep_a_copy(occasion: str) -> None:
    folder = settings.HOME / "backups"
    folder.mkdir(mode=0o700, exist_ok=True)
    target = folder / f"before-{occasion}-{timezone.now():%Y%m%d-%H%M%S-%f}.sqlite3"
    back_up(target)
    print(f"The database as it was is kept in {target}", file=sys.stderr)


def back_up_before_migrating(using: str, plan: list[Any], **_: Any) -> None:
    embedded = using == DEFAULT_DB_ALIAS and connection.vendor == "sqlite"
    if plan and embedded and "annotations_entry" in connection.introspection.table_names():
        keep_a_copy("upgrade")
