"""Storing the rows of a corpus's file under ids that are free here. Nothing in the file is trusted."""

import secrets
from collections.abc import Iterator, Sequence
from datetime import datetime
from hashlib import sha256
from typing import Any
from uuid import UUID

import orjson
from django.contrib.auth.hashers import make_password
from django.contrib.auth.models import User
from django.db import connection, models

from annotations.formats.export.corpus_file import NEWER, CorpusFile
from annotations.models import Corpus, Notice, StateGroup
from annotations.models.corpus_tables import Table, id_columns, reserve_ids
from annotations.models.database import insert_rows
from annotations.models.summary import unpack_state
from annotations.problems import refusal
from annotations.queries.corpora.hand_over import PEOPLE, carried_columns, carried_tables

# A file must not use up this installation's ids. Accounts have only 31 bits of them.
HIGHEST_ID, HIGHEST_ACCOUNT_ID = 10**11, 10**6
JSON_TYPES: dict[type, set[type]] = {
    models.BooleanField: {bool},
    models.FloatField: {float},
    models.IntegerField: {int},
    models.ForeignKey: {int},
    models.Field: {str},
}

Columns = dict[str, Sequence[Any]]  # a page of rows, by column


def _as_stored(field: Any, values: Sequence[Any]) -> Sequence[Any]:
    """Checked here, because SQLite stores anything in any column."""
    if isinstance(field, models.JSONField):
        return [orjson.dumps(value).decode() for value in values]
    given = [value for value in values if value is not None] if field.null else values
    allowed = next(types for kind, types in JSON_TYPES.items() if isinstance(field, kind))
    if not set(map(type, given)) <= allowed:
        raise ValueError(field)
    if allowed == {str} and "\0" in "".join(given):
        raise ValueError(field)
    for kind, parse in ((models.DateTimeField, datetime.fromisoformat), (models.UUIDField, UUID)):
        if isinstance(field, kind):
            return [
                None if each is None else field.get_db_prep_save(parse(each), connection) for each in values
            ]
    if field.max_length and max(map(len, given), default=0) > field.max_length:
        raise ValueError(field)
    return values


class ReceivedRows:
    """For use in one transaction. What makes no sense raises a ValueError, or the database's own error."""

    def __init__(self, file: CorpusFile) -> None:
        self.file = file
        self.tables = [table for table in carried_tables() if table.__name__ in file.tables]
        known = {table.__name__: carried_columns(table) for table in self.tables} | {PEOPLE: ["id", "name"]}
        if any(not set(part.columns) <= set(known.get(name, ())) for name, part in file.tables.items()):
            raise refusal(NEWER, file.name)
        self.shifts: dict[str, int] = {}
        numbered: list[Table] = [User, *self.tables]
        for table in numbered:
            part = file.tables[table.__name__]
            if not part.first_id <= part.last_id <= (HIGHEST_ACCOUNT_ID if table is User else HIGHEST_ID):
                raise ValueError(table)
            if part.rows and table._meta.auto_field:
                self.shifts[table.__name__] = reserve_ids(table, part.first_id, part.last_id)

    def _here(self, table: str, pk: Any, *, or_zero: bool = False) -> Any:
        """Only ids within the file's own span, so that no row can point into another corpus."""
        if pk is None or (or_zero and pk == 0):
            return pk
        if not self.file.tables[table].first_id <= pk <= self.file.tables[table].last_id:
            raise ValueError(table)
        return pk + self.shifts[table]

    def _pages(self, table: Table) -> Iterator[Columns]:
        names = self.file.tables[table.__name__].columns
        for page in self.file.pages(table.__name__):
            columns: Columns = dict(zip(names, zip(*page, strict=True), strict=True))
            for name, target in id_columns(table).items():
                if name in columns:
                    plain = name == "last_sentence"
                    columns[name] = [self._here(target, pk, or_zero=plain) for pk in columns[name]]
            yield columns

    def _fit_to_this_installation(self, table: Table, columns: Columns, slug: str) -> None:
        size = len(columns[table._meta.pk.attname])
        if table is Corpus:
            columns["slug"] = [slug]
        elif table is StateGroup:
            states = map(unpack_state, columns["packed"])
            columns["packed"] = [
                each._replace(batch=self._here("Batch", each.batch)).pack() for each in states
            ]
            columns["digest"] = [sha256(packed.encode()).hexdigest() for packed in columns["packed"]]
        elif table is Notice:  # its link led to the other installation
            columns |= {
                "token_digest": [secrets.token_hex(32) for _ in range(size)],
                "revoked": [True] * size,
            }
        for field in table._meta.concrete_fields:
            columns.setdefault(field.attname, [field.get_default()] * size)

    def store_people(self) -> dict[int, str]:
        """As stand-ins that cannot sign in. The space keeps their names apart from every account's."""
        people = {
            pk: name for page in self._pages(User) for pk, name in zip(page["id"], page["name"], strict=True)
        }
        for pk, name in people.items():
            User._meta.get_field("username").clean(name.rstrip("*"), None)
            User.objects.create(
                id=pk, username=f"{name[:130]} (#{pk})", is_active=False, password=make_password(None)
            )
        return people

    def store_corpus(self, slug: str) -> Corpus:
        for table in self.tables:
            fields = table._meta.concrete_fields
            for columns in self._pages(table):
                self._fit_to_this_installation(table, columns, slug)
                stored = [_as_stored(field, columns[field.attname]) for field in fields]
                insert_rows(table, [str(field.column) for field in fields], list(zip(*stored, strict=True)))
        return Corpus.objects.select_related("rule", "policy").get(slug=slug)
