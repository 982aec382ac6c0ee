"""Homes whose data lies in PostgreSQL. What is generated stays in SQLite, and is restored from there."""

import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

import psycopg

from benchmarks.homes import Homes
from benchmarks.processes import Home


class PostgresHomes(Homes):
    def __init__(self, folder: Path, url: str) -> None:
        super().__init__(folder)
        self._url, self._embedded = url, Homes(folder)

    def _kept(self, *recipe: Any) -> Path:
        return self._embedded._kept(*recipe)

    @contextmanager
    def empty(self) -> Iterator[Home]:
        name = f"prigovor_bench_{uuid.uuid4().hex}"
        with super().empty() as home, psycopg.connect(self._url, autocommit=True) as server:
            server.execute(f"CREATE DATABASE {name}")
            home.environment["DATABASE_URL"] = urlsplit(self._url)._replace(path=f"/{name}").geturl()
            try:
                yield home
            finally:
                server.execute(f"DROP DATABASE {name} WITH (FORCE)")

    @contextmanager
    def copy(self, *which: Any) -> Iterator[Home]:
        with super().copy(*which) as home:
            home.command("migrate")
            home.command("restore", home.path / "prigovor.sqlite3")
            yield home
