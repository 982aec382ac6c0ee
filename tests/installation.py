"""Prigovor as users run it: real commands and a real server, in processes of their own."""

import os
import shutil
import socket
import sqlite3
import subprocess
import sys
import uuid
from contextlib import ExitStack, closing
from pathlib import Path
from urllib.parse import urlsplit

import psycopg
import requests

ROOT = Path(__file__).resolve().parent.parent


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


def migrated_home(folder):
    Installation(folder).run("migrate")
    return folder


class Server:
    def __init__(self, installation, **options):
        port = free_port()
        self.url = f"http://127.0.0.1:{port}"
        self.process = installation.start(
            "serve", "--port", port, stdout=subprocess.PIPE, text=True, **options
        )
        self.first_admin_link = None
        for line in self.process.stdout:
            if "/first-admin/" in line:
                self.first_admin_link = line.strip()
            if "is running" in line:
                return
        raise AssertionError("The server did not start")

    def api(self, token, route, body=None, corpus="sample", key=""):
        """A POST if there is a body, else a GET."""
        headers = {"Authorization": f"Bearer {token}", "Idempotency-Key": key}
        url = f"{self.url}/api/v1/corpora/{corpus}/{route}"
        return requests.request(
            "GET" if body is None else "POST", url, json=body, headers=headers, timeout=60
        )

    def first_admin(self):
        """A `requests` session, signed in as the first admin."""
        session = requests.Session()
        session.get(self.first_admin_link)
        password = "a throwaway passphrase"
        self.post(
            session,
            self.first_admin_link,
            {"username": "first", "password1": password, "password2": password},
        )
        return session

    def post(self, session, url, form, **options):
        return session.post(
            url, form | {"csrfmiddlewaretoken": session.cookies["prigovor_csrf"]}, timeout=60, **options
        )


class Installation(ExitStack):
    """With `postgres_url`, it gets a new database on that server. It starts from the home `like`, or
    on PostgreSQL from the database of `template`, an installation that nothing is connected to.
    """

    def __init__(self, home, postgres_url=None, like=None, template=None):
        super().__init__()
        self.home = home
        self.env = {**os.environ, "PRIGOVOR_HOME": str(home), "DATABASE_URL": ""}
        self.env.pop("DJANGO_ALLOW_ASYNC_UNSAFE", None)
        self.env.pop("PYTHONDONTWRITEBYTECODE", None)  # or each process would compile everything anew
        if postgres_url:
            self._use_new_database(postgres_url, template)
        elif like:
            shutil.copytree(like, home)

    def _use_new_database(self, url, template):
        def execute(statement):
            with psycopg.connect(url, autocommit=True) as connection:
                connection.execute(statement)

        self.database = name = f"prigovor_{uuid.uuid4().hex}"
        execute(f"CREATE DATABASE {name} TEMPLATE {template.database if template else 'DEFAULT'}")
        self.callback(execute, f"DROP DATABASE {name} WITH (FORCE)")
        self.env["DATABASE_URL"] = urlsplit(url)._replace(path=f"/{name}").geturl()
        if not template:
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

    def serve(self, **options):
        return Server(self, **options)

    def token(self, name):
        """For a new superuser."""
        return self.run("add_user", name, "--superuser", "--token").stdout.strip()

    def connect(self):
        if url := self.env["DATABASE_URL"]:
            return psycopg.connect(url, autocommit=True)
        return sqlite3.connect(self.home / "prigovor.sqlite3", isolation_level=None, timeout=30)

    def sql(self, statement):
        with closing(self.connect()) as connection:
            cursor = connection.execute(statement)
            return cursor.fetchall() if cursor.description else None


def write_labels(path, prefix, rows):
    """A file for `import_labels` whose sentences are all true positives, in the split `train`."""
    lines = (
        f"{prefix}-{n},Sentence {n} of {prefix}.,train,Negative,M_Negative,Negative\n" for n in range(rows)
    )
    path.write_text("id,text,split,coder_a,coder_b,reference\n" + "".join(lines))
    return path
