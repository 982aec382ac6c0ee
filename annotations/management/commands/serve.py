import errno
import signal
import sys
import threading
import time
from argparse import ArgumentParser
from contextlib import suppress
from typing import Any

from django.conf import settings
from django.core.management import CommandError
from django.db import DatabaseError, connection
from waitress import create_server

from annotations.actions.accounts.accounts import first_admin_path, has_admin
from annotations.actions.corpora.sample import load_library_sample, load_sample
from annotations.actions.erasure import empty_write_ahead_log
from annotations.actions.importing.jobs import clear_uploads
from annotations.actions.importing.staging import clear_leftovers, keep_indexing
from annotations.actions.outbox.loop import start_sending
from annotations.limits import MOST_FILE_BYTES
from annotations.management import base
from annotations.management.address import keep_address, link_to
from annotations.models import Erasure
from annotations.models.search_index import finish_forgetting
from reviewsite.wsgi import application

CLEAR_EVERY_SECONDS = 600
# Enough that pages are still served while several writes wait for an import's turn to end.
THREADS = 8
# Each open page keeps a connection or more. On Windows, select() takes at most 512 sockets.
MOST_CONNECTIONS = 500


def _clear_away() -> None:
    clear_leftovers()
    # In case the last run was killed just after an erasure or a redaction.
    if Erasure.objects.exists():
        finish_forgetting()
    empty_write_ahead_log()
    while True:
        with suppress(DatabaseError):  # the next round tries again
            clear_uploads()
        connection.close()
        time.sleep(CLEAR_EVERY_SECONDS)


class Command(base.Command):
    help = "Serve Prigovor."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--host", default="127.0.0.1")
        parser.add_argument("--port", type=int, default=8000)

    def handle(self, *args: Any, host: str, port: int, **options: Any) -> None:
        if not settings.PUBLIC_URL and host not in ("127.0.0.1", "localhost", "::1"):
            # People on the network reach this machine by names that it cannot know.
            settings.ALLOWED_HOSTS.append("*")
        if connection.vendor == "sqlite":
            # Each thread has a cache of its own, and the size that suits an import adds up.
            connection.settings_dict["OPTIONS"]["init_command"] += "; PRAGMA cache_size=-4000"
        try:
            server: Any = create_server(
                application,
                host=host,
                port=port,
                threads=THREADS,
                connection_limit=MOST_CONNECTIONS,
                clear_untrusted_proxy_headers=False,
                max_request_body_size=MOST_FILE_BYTES * 2,
            )
        except OSError as error:
            if error.errno == errno.EADDRINUSE:
                raise CommandError(
                    f"Port {port} is taken. Choose another, such as --port {port + 1}."
                ) from None
            raise
        keep_address(host, port)
        if not has_admin():
            load_sample()
            load_library_sample()
            self.stdout.write(
                f"Open this one-time link to create the first admin:\n  {link_to(first_admin_path())}"
            )
        self.stdout.write(f"Prigovor is running at {link_to(settings.URL_PREFIX)} (Ctrl+C stops it)")
        self.stdout.flush()
        threading.Thread(target=_clear_away, daemon=True).start()
        threading.Thread(target=keep_indexing, daemon=True).start()
        start_sending()
        signal.signal(signal.SIGTERM, lambda *_: sys.exit())
        # This thread's connection stays open, which is how `restore` knows that a server runs.
        connection.ensure_connection()
        server.run()
