import sqlite3
import tempfile
from argparse import ArgumentParser
from contextlib import closing
from pathlib import Path
from typing import Any

from django.apps import apps
from django.conf import settings
from django.contrib.auth.models import User
from django.core.management import CommandError, call_command
from django.core.management.color import no_style
from django.db import connection, connections, transaction

from annotations.management import base
from annotations.management.backups import copy_sqlite, keep_a_copy
from annotations.management.schema import is_behind
from annotations.models import Corpus
from annotations.models.database import insert_rows, pages_of

SOURCE = "backup"


def _check(file: Path) -> None:
    try:
        with closing(sqlite3.connect(f"{file.resolve().as_uri()}?mode=ro", uri=True)) as backup:
            backup.execute("SELECT count(*) FROM annotations_entry")
            [verdict] = backup.execute("PRAGMA quick_check(1)").fetchone()
    except sqlite3.Error as error:
        verdict = str(error)
    if verdict != "ok":
        raise CommandError(f"{file.name} is not a whole backup of Prigovor's embedded database ({verdict}).")


@transaction.atomic
def _copy_into_postgres() -> None:
    if User.objects.exists() or Corpus.objects.exists():
        raise CommandError("This PostgreSQL database is in use. Restore into a new, empty one.")
    models: list[Any] = [User, *apps.get_app_config("annotations").get_models()]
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
        _check(file)
        with tempfile.TemporaryDirectory(dir=settings.HOME) as folder:
            # An older backup is upgraded on a copy, so that the file itself stays as it is.
            copy = Path(folder) / "backup.sqlite3"
            copy_sqlite(file, copy)
            described = {"default": {"ENGINE": "django.db.backends.sqlite3", "NAME": copy}}
            connections.settings[SOURCE] = connections.configure_settings(described)["default"]
            with closing(connections[SOURCE]):
                if is_behind(connections[SOURCE]):
                    call_command("migrate", database=SOURCE, verbosity=0)
                if connection.vendor == "sqlite":
                    if User.objects.exists() or Corpus.objects.exists():
                        keep_a_copy("restore")
                    copy_sqlite(copy, Path(connection.settings_dict["NAME"]))
                else:
                    _copy_into_postgres()
        self.stdout.write(f"Restored from {file}")
