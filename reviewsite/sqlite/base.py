import sqlite3
import time

from django.db import OperationalError
from django.db.backends.sqlite3 import base

RETRY_SECONDS = 0.002


class DatabaseWrapper(base.DatabaseWrapper):
    def _start_transaction_under_autocommit(self) -> None:
        """SQLite's own wait sleeps ever longer, up to 100 ms, and misses the gaps that an import leaves."""
        begin = super()._start_transaction_under_autocommit  # type: ignore[misc]
        if self.transaction_mode == "DEFERRED":  # type: ignore[attr-defined]
            begin()
            return
        patience = self.settings_dict["OPTIONS"]["timeout"]
        deadline = time.monotonic() + patience
        self.connection.execute("PRAGMA busy_timeout=0")
        try:
            while time.monotonic() < deadline:
                try:
                    begin()
                    return
                except OperationalError as error:
                    if getattr(error.__cause__, "sqlite_errorcode", 0) & 0xFF != sqlite3.SQLITE_BUSY:
                        raise
                time.sleep(RETRY_SECONDS)
            begin()
        finally:
            self.connection.execute(f"PRAGMA busy_timeout={patience * 1000}")
