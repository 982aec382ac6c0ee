"""The tables that make up a corpus, and the columns that hold row ids, found in the models' metadata."""

from functools import cache
from graphlib import TopologicalSorter
from typing import Any

from django.apps import apps
from django.db import connection, transaction
from django.db.models import Model, QuerySet

from annotations.models.corpus import Corpus

Table = type[Model]

# Row ids that are not foreign keys: by column, the table that they point into.
PLAIN_IDS = {
    "Corpus.last_sentence": "Sentence",
    "Batch.last_sentence": "Sentence",
    "Entry.objection": "Objection",
}


def _links(table: Table) -> list[Any]:
    return [field for field in table._meta.concrete_fields if field.is_relation]


@cache
def path_to_corpus(table: Table) -> str:
    """The shortest lookup by links that every row has. Empty if the table is not part of a corpus."""
    if table is Corpus:
        return "pk"
    required = [link for link in _links(table) if not link.null]
    paths = [f"{link.name}__{rest}" for link in required if (rest := path_to_corpus(link.related_model))]
    return min(paths, key=lambda path: path.count("__"), default="")


@cache
def corpus_tables() -> tuple[Table, ...]:
    """Corpus first, and each other after those that it links to."""
    every = apps.get_app_config("annotations").get_models(include_auto_created=True)
    tables = [table for table in every if table is not Corpus and path_to_corpus(table)]
    needs = {
        table: [link.related_model for link in _links(table) if link.related_model in set(tables) - {table}]
        for table in tables
    }
    return Corpus, *TopologicalSorter(needs).static_order()


def rows_of(table: Table, corpus: Corpus) -> QuerySet[Any]:
    return table._base_manager.filter(**{path_to_corpus(table): corpus.pk})


@cache
def id_columns(table: Table) -> dict[str, str]:
    """By column, the name of the table whose ids it holds."""
    columns = {table._meta.pk.attname: table.__name__}
    columns |= {link.attname: link.related_model.__name__ for link in _links(table)}
    prefix = f"{table.__name__}."
    return columns | {
        name.removeprefix(prefix): to for name, to in PLAIN_IDS.items() if name.startswith(prefix)
    }


def reserve_ids(table: Table, first: int, last: int) -> int:
    """By how much a span of ids must be raised to be free here. Call it in the transaction that fills it."""
    name = table._meta.db_table
    with transaction.atomic(), connection.cursor() as cursor:
        if connection.vendor == "sqlite":  # the only write lock is held, and inserts move the sequence
            cursor.execute("SELECT COALESCE(MAX(seq), 0) + 1 FROM sqlite_sequence WHERE name = %s", [name])
            return max(cursor.fetchone()[0] - first, 0)
        cursor.execute(f"LOCK TABLE {name} IN SHARE ROW EXCLUSIVE MODE")
        cursor.execute("SELECT nextval(pg_get_serial_sequence(%s, 'id'))", [name])
        shift = max(cursor.fetchone()[0] - first, 0)
        cursor.execute("SELECT setval(pg_get_serial_sequence(%s, 'id'), %s)", [name, last + shift])
        # This frees the lock at once. Sequences do not roll back.
        transaction.set_rollback(True)
    return shift
