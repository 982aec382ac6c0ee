import shutil
import sqlite3
import tempfile
from argparse import ArgumentParser
from contextlib import closing, suppress
from pathlib import Path
from typing import Any

from django.apps import apps
from django.conf import settings
from django.contrib.auth.models import User
from django.core.management import CommandError, call_command
from django.core.management.color import no_style
from django.db import connection, connections, transaction

from annotations.management import base
from annotations.management.backups import keep_a_copy
from annotations.management.schema import is_behind
from annotations.models import Corpus
from annotations.models.database import insert_rows, pages_of

SOURCE = "backup"


def _copy_whole(file: Path, copy: Path) -> None:
    """SQLite opens only the copy, so the backup may lie anywhere that can be read, and stays as it is."""
    if not file.is_file():
        raise CommandError(f"There is no file {file}.")
    shutil.copyfile(file, copy)
    # A database that was copied by hand may have its latest writes in a log beside it.
    with suppress(FileNotFoundError):
        shutil.copyfile(f"{file.resolve()}-wal", f"{copy}-wal")
    try:
        with closing(sqlite3.connect(copy)) as backup:
            backup.execute("SELECT count(*) FROM annotations_entry")
            [verdict] = backup.execute("PRAGMA quick_check(1)").fetchone()
    except sqlite3.Error as error:
        verdict = str(error)
    if verdict != "ok":
        raise CommandError(f"{file.name} is not a whole backup of Prigovor's embedded database ({verdict}).")


def _shut_others_out() -> None:
    """Until the connection closes. SQLite refuses while another program has the database open, even idle."""
    try:
        connection.connection.executescript(
            "PRAGMA busy_timeout=1000; PRAGMA locking_mode=EXCLUSIVE; BEGIN EXCLUSIVE; COMMIT"
        )
    except sqlite3.OperationalError as error:
        raise CommandError(
            f"Nothing was restored ({error}). Stop the server, let imports and other commands end, "
            "and try again."
        ) from None


def _copy_into_sqlite() -> None:
    with closing(connection), connection.wrap_database_errors:
        _shut_others_out()
        if User.objects.exists() or Corpus.objects.exists():
            keep_a_copy("restore")
        connections[SOURCE].connection.backup(connection.connection)


@transaction.atomic
def _copy_into_postgres() -> None:
    if User.objects.exists() or Corpus.objects.exists():
        raise CommandError("This PostgreSQL database is in use. Restore into a new, empty one.")
    models: list[Any] = [User, *apps.get_app_config("annotations").get_models(include_auto_created=True)]
    for model in models:
        fields = model._meta.concrete_fields
        for page in pages_of(
            model._default_manager.using(SOURCE), "pk", *(field.attname for field in fields)
        ):
            rows = [
                tuple(
                    field.get_db_prep_save(value, connection)
                    for field, value in zip(fields, row[1:], strict=True)
                )
                for row in page
            ]
            insert_rows(model, [field.column for field in fields], rows)
    with connection.cursor() as cursor:
        for statement in [*connection.ops.sequence_reset_sql(no_style(), models), "ANALYZE"]:
            cursor.execute(statement)


class Command(base.Command):
    help = "Restore a backup of the embedded database: in its place, or into an empty PostgreSQL database."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", type=Path)

    def handle(self, *args: Any, file: Path, **options: Any) -> None:
        with tempfile.TemporaryDirectory(dir=settings.HOME) as folder:
            copy = Path(folder) / "backup.sqlite3"
            _copy_whole(file, copy)
            described = {"default": {"ENGINE": "django.db.backends.sqlite3", "NAME": copy}}
            connections.settings[SOURCE] = connections.configure_settings(described)["default"]
            with closing(connections[SOURCE]):
                if is_behind(connections[SOURCE]):
                    call_command("migrate", database=SOURCE, verbosity=0)
                if connection.vendor == "sqlite":
                    _copy_into_sqlite()
                else:
                    _copy_into_postgres()
        self.stdout.write(f"Restored from {file}")
