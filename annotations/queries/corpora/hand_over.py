"""What of a corpus is handed over to another installation, and what stays behind."""

from collections.abc import Iterator
from tempfile import TemporaryFile
from typing import IO, Any

from django.conf import settings
from django.contrib.auth.models import User
from django.db.models import QuerySet

from annotations.formats.export.corpus_file import write_corpus_file
from annotations.models import Batch, Corpus, Sentence
from annotations.models.corpus_tables import Table, corpus_tables, id_columns, rows_of
from annotations.models.database import any_of, pages_of
from annotations.permissions import name_in

PEOPLE = User.__name__
ROWS_PER_PAGE = 2000
# Who may sign in, what is on someone's desk, mail, webhooks, and what can be rebuilt.
TABLES_LEFT_OUT = {
    "Membership",
    "Reservation",
    "Unread",
    "Letter",
    "HolderMailbox",
    "Webhook",
    "Ranking",
    "Doubt",
}
# Secrets, ways to reach a person, and what is worked out afresh on arrival.
COLUMNS_LEFT_OUT = {
    "Corpus": {"received_names", "withdrawals"},
    "Entry": {"request_key", "request_digest"},
    "Notice": {"token_digest", "contact"},
}


def carried_tables() -> list[Table]:
    return [table for table in corpus_tables() if table.__name__ not in TABLES_LEFT_OUT]


def carried_columns(table: Table) -> list[str]:
    """The id comes first."""
    key = table._meta.pk.attname
    left_out = {key, *COLUMNS_LEFT_OUT.get(table.__name__, ())}
    return [key, *(field.attname for field in table._meta.concrete_fields if field.attname not in left_out)]


def _published(table: Table, corpus: Corpus, unpublished: list[int]) -> QuerySet[Any]:
    rows = rows_of(table, corpus)
    for batch in unpublished:
        for column, target in id_columns(table).items():
            if target == Batch.__name__:
                rows = rows.exclude(**{column: batch})
            elif target == Sentence.__name__:
                rows = rows.exclude(**{f"{column}__gt": corpus.last_sentence})
    return rows


def _people(corpus: Corpus) -> list[tuple[int, str]]:
    ids: set[int] = set()
    for table in corpus_tables():
        for column, target in id_columns(table).items():
            if target == PEOPLE:
                ids.update(rows_of(table, corpus).values_list(column, flat=True).order_by().distinct())
    received = {pk: name for name, person in corpus.received_names.items() for pk in person["ids"]}
    people = User.objects.filter(id__in=any_of({*ids, *received} - {None})).order_by("id")
    return [(each.pk, received.get(each.pk) or name_in(corpus, each)) for each in people]


def corpus_file(corpus: Corpus) -> IO[bytes]:
    """Run it inside a snapshot. The file has no name, so it is gone when it is closed or the process dies."""
    unpublished = list(Batch.objects.filter(corpus=corpus, entry=None).values_list("id", flat=True))

    def tables() -> Iterator[Any]:
        yield PEOPLE, ["id", "name"], filter(None, [_people(corpus)])
        for table in carried_tables():
            columns, rows = carried_columns(table), _published(table, corpus, unpublished)
            yield table.__name__, columns, pages_of(rows, *columns, size=ROWS_PER_PAGE)

    file = TemporaryFile(dir=settings.HOME)  # noqa: SIM115
    write_corpus_file(file, tables())
    file.seek(0)
    return file


def file_name(corpus: Corpus) -> str:
    return f"{corpus.slug}-{corpus.head}.prigovor.zip"
