"""Bringing the database's tables up to date before a command runs."""

from typing import Any

from django.apps import apps
from django.conf import settings
from django.core.management import CommandError, call_command
from django.core.management.sql import emit_post_migrate_signal
from django.db import connection, transaction
from django.db.migrations.executor import MigrationExecutor
from filelock import FileLock


def is_behind(database: Any) -> bool:
    executor = MigrationExecutor(database)
    if set(executor.loader.applied_migrations) - set(executor.loader.graph.nodes):
        raise CommandError("This database was made by a newer Prigovor. Upgrade Prigovor to open it.")
    return bool(executor.migration_plan(executor.loader.graph.leaf_nodes()))


def _create_tables() -> None:
    """Straight from the models, which is ten times as fast as replaying the migrations that lead there."""
    executor = MigrationExecutor(connection)
    with connection.constraint_checks_disabled(), transaction.atomic():
        with connection.schema_editor() as editor:
            for model in apps.get_models():
                editor.create_model(model)
        for app, name in executor.loader.graph.nodes:
            executor.recorder.record_applied(app, name)
        emit_post_migrate_signal(verbosity=0, interactive=False, db=connection.alias)


def prepare_schema() -> None:
    with FileLock(settings.HOME / "setup.lock"):
        if not is_behind(connection):
            return
        if connection.vendor != "sqlite":
            # Other servers may be using this database, so its owner picks the moment.
            raise CommandError("The database's tables are missing or out of date. Run: prigovor migrate")
        if connection.introspection.table_names():
            call_command("migrate", verbosity=0)
        else:
            _create_tables()
