"""Overwriting stored text so that it is also gone from SQLite's files."""

import sqlite3
import threading
import time
from contextlib import closing

from django.db import connection, models, transaction

from annotations.queries.audit.resealing import Edits

# Writers queue behind a checkpoint while it waits for readers, so it never waits for long.
PATIENCE_SECONDS = 0.5
PAUSE_SECONDS = 2


def wipe(row: models.Model, **blanks: object) -> None:
    type(row)._default_manager.filter(pk=row.pk).update(**blanks)
    transaction.on_commit(empty_write_ahead_log, robust=True)


def rewrite(edits: Edits) -> None:
    for model, rows in edits.items():
        for pk, values in rows.items():
            model.objects.filter(pk=pk).update(**values)
    transaction.on_commit(empty_write_ahead_log, robust=True)


def _checkpointed(database: str) -> bool:
    with closing(sqlite3.connect(database, timeout=PATIENCE_SECONDS, uri=True)) as own:
        busy, *_pages = own.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchone()
    return not busy


def _keep_trying(database: str) -> None:
    while not _checkpointed(database):
        time.sleep(PAUSE_SECONDS)


def empty_write_ahead_log() -> None:
    """Until then, the log and the database file both hold pages from before the change.

    A reader that began earlier still needs those pages, so the log is emptied as soon as it is done.
    A command waits for that before it exits; a server's threads are daemons, and so is this one there.
    """
    database = str(connection.settings_dict["NAME"])
    if connection.vendor == "sqlite" and not _checkpointed(database):
        threading.Thread(target=_keep_trying, args=[database]).start()
