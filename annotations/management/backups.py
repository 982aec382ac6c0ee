"""Consistent copies of the database, taken while it is in use."""

import os
import shutil
import sqlite3
import subprocess
import sys
import tempfile
from contextlib import closing
from pathlib import Path
from typing import Any

from django.conf import settings
from django.core.management import CommandError
from django.db import DEFAULT_DB_ALIAS, connection
from django.utils import timezone


def copy_sqlite(source: Path, target: Path) -> None:
    """In one step, so that the copy is of one moment. Writers to the source go on meanwhile."""
    try:
        with (
            closing(sqlite3.connect(source, timeout=60)) as old,
            closing(sqlite3.connect(target, timeout=60)) as new,
        ):
            old.backup(new)
    except sqlite3.Error as error:
        raise CommandError(f"{source.name} could not be copied: {error}.") from None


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
    embedded = Path(connection.settings_dict["NAME"]) if connection.vendor == "sqlite" else None
    if target.resolve().parent == settings.HOME and target.name.startswith(
        ("prigovor.sqlite3", "secret-key")
    ):
        raise CommandError(f"{target.name} is one of Prigovor's own files. Choose another name.")
    if not target.parent.is_dir():
        raise CommandError(f"There is no folder {target.parent}.")
    with tempfile.TemporaryDirectory(dir=target.parent) as folder:
        partial = Path(folder) / "backup"
        partial.touch(mode=0o600)
        if embedded:
            copy_sqlite(embedded, partial)
        else:
            _dump_postgres(partial)
        partial.replace(target)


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
