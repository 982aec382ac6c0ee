import errno
import signal
import sys
import threading
from argparse import ArgumentParser
from typing import Any

from django.conf import settings
from django.core.management import CommandError
from django.core.wsgi import get_wsgi_application
from django.db import connection
from waitress import create_server

from annotations.actions.accounts import first_admin_path, has_admin
from annotations.actions.sample import load_sample
from annotations.actions.staging import sweep_leftovers
from annotations.management import base


def _sweep() -> None:
    sweep_leftovers()
    connection.close()


class Command(base.Command):
    help = "Serve Prigovor."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--host", default="127.0.0.1")
        parser.add_argument("--port", type=int, default=8000)

    def handle(self, *args: Any, host: str, port: int, **options: Any) -> None:
        settings.ALLOWED_HOSTS.append(host)
        try:
            server: Any = create_server(get_wsgi_application(), host=host, port=port)
        except OSError as error:
            if error.errno == errno.EADDRINUSE:
                raise CommandError(
                    f"Port {port} is taken. Choose another, such as --port {port + 1}."
                ) from None
            raise
        address = settings.PUBLIC_URL or f"http://{host}:{port}"
        if not has_admin():
            load_sample()
            self.stdout.write(
                f"Open this one-time link to create the first admin:\n  {address}{first_admin_path()}"
            )
        self.stdout.write(f"Prigovor is running at {address}/ (Ctrl+C stops it)")
        self.stdout.flush()
        threading.Thread(target=_sweep, daemon=True).start()
        signal.signal(signal.SIGTERM, lambda *_: sys.exit())
        server.run()
