"""Bringing the database's tables up to date before a command runs."""

from typing import Any

from django.conf import settings
from django.core.management import CommandError, call_command
from django.db import DEFAULT_DB_ALIAS, DatabaseError, connection, transaction
from django.db.migrations.executor import MigrationExecutor
from filelock import FileLock

from annotations.models import Corpus
from annotations.models.per_request import corpus_for_update


def is_behind(database: Any) -> bool:
    executor = MigrationExecutor(database)
    if set(executor.loader.applied_migrations) - set(executor.loader.disk_migrations):
        raise CommandError("This database was made by a newer Prigovor. Upgrade Prigovor to open it.")
    return bool(executor.migration_plan(executor.loader.graph.leaf_nodes()))


def draw_outlines(using: str, **_: Any) -> None:
    """After migrating. They follow from the state groups by today's code, which no migration may call."""
    from annotations.actions.outlines import redraw_outlines

    if using == DEFAULT_DB_ALIAS and not is_behind(connection):
        for pk in Corpus.objects.filter(head__gt=0).values_list("id", flat=True):
            with transaction.atomic():
                redraw_outlines(corpus_for_update(pk))


def prepare_schema() -> None:
    with FileLock(settings.HOME / "setup.lock"):
        try:
            connection.ensure_connection()
        except DatabaseError as error:
            name = connection.settings_dict["NAME"]
            raise CommandError(f"Prigovor's own database, {name}, cannot be opened: {error}") from None
        if not is_behind(connection):
            return
        if connection.vendor != "sqlite":
            # Other servers may be using this database, so its owner picks the moment.
            raise CommandError("The database's tables are missing or out of date. Run: prigovor migrate")
        # All or nothing: stopped after the last migration, it would leave the trail without its guards.
        with connection.constraint_checks_disabled(), transaction.atomic():
            call_command("migrate", verbosity=0)
