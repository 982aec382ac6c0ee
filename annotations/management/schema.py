"""Bringing the database's tables up to date before a command runs."""

from django.conf import settings
from django.core.management import CommandError, call_command
from django.db import connection
from django.db.migrations.executor import MigrationExecutor
from filelock import FileLock


def _is_behind() -> bool:
    executor = MigrationExecutor(connection)
    return bool(executor.migration_plan(executor.loader.graph.leaf_nodes()))


def prepare_schema() -> None:
    with FileLock(settings.HOME / "setup.lock"):
        if not _is_behind():
            return
        if connection.vendor != "sqlite":
            # Other servers may be using this database, so its owner picks the moment.
            raise CommandError("The database's tables are missing or out of date. Run: prigovor migrate")
        call_command("migrate", verbosity=0)
