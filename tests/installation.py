"""Prigovor as users run it: real commands and a real server, in processes of their own."""

import os
import shutil
import socket
import subprocess
import sys
import uuid
from contextlib import ExitStack
from pathlib import Path
from urllib.parse import urlsplit

import psycopg

ROOT = Path(__file__).resolve().parent.parent


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


def migrated_home(folder):
    Installation(folder).run("migrate")
    return folder


class Server:
    def __init__(self, installation):
        port = free_port()
        self.url = f"http://127.0.0.1:{port}"
        self.process = installation.start("serve", "--port", port, stdout=subprocess.PIPE, text=True)
        self.first_admin_link = None
        for line in self.process.stdout:
            if "/first-admin/" in line:
                self.first_admin_link = line.strip()
            if "is running" in line:
                return
        raise AssertionError("The server did not start")


class Installation(ExitStack):
    """With `postgres_url`, it gets a new database on that server. `like` is a home to start from."""

    def __init__(self, home, postgres_url=None, like=None):
        super().__init__()
        self.home = home
        self.env = {**os.environ, "PRIGOVOR_HOME": str(home), "DATABASE_URL": ""}
        if postgres_url:
            self._use_new_database(postgres_url)
        elif like:
            shutil.copytree(like, home)

    def _use_new_database(self, url):
        def execute(statement):
            with psycopg.connect(url, autocommit=True) as connection:
                connection.execute(statement)

        name = f"prigovor_{uuid.uuid4().hex}"
        execute(f"CREATE DATABASE {name}")
        self.callback(execute, f"DROP DATABASE {name} WITH (FORCE)")
        self.env["DATABASE_URL"] = urlsplit(url)._replace(path=f"/{name}").geturl()
        self.run("migrate")

    def _command(self, arguments):
        return [sys.executable, str(ROOT / "manage.py"), *map(str, arguments)]

    def run(self, *arguments, check=True):
        done = subprocess.run(
            self._command(arguments), env=self.env, capture_output=True, text=True, timeout=120
        )
        assert not check or done.returncode == 0, done.stderr
        return done

    def start(self, *arguments, **options):
        process = self.enter_context(subprocess.Popen(self._command(arguments), env=self.env, **options))
        self.callback(process.terminate)
        return process

    def serve(self):
        return Server(self)
