"""The database's own trigram index of folded texts: FTS5 on SQLite, and pg_trgm on PostgreSQL.

A migration creates both. FTS5 is told of new and deleted sentences in bulk, since a trigger would make it
write a segment for each statement. A large import leaves that to the server, and lists its spans of ids in
`annotations_unindexed`. Until a span is taken in, a search reads its sentences.
"""

import time
from collections import defaultdict
from collections.abc import Sequence

from django.db import connection, transaction
from django.db.models import BooleanField, Q, QuerySet
from django.db.models.expressions import RawSQL
from django.db.models.functions import Left

from annotations.formats.folding import NON_ASCII
from annotations.models.sentence import Sentence

# Further trigrams cost more to read than they rule out.
MOST_TRIGRAMS = 12
PAGES_PER_TURN, PAUSE_SECONDS = 200, 0.01
INDEXED = {"folded": "annotations_search", "record_id": "annotations_record_search"}


def _indexed(sentences: QuerySet[Sentence]) -> QuerySet[Sentence]:
    span_before = """SELECT last_id FROM annotations_unindexed WHERE first_id <= annotations_sentence.id
                     ORDER BY first_id DESC LIMIT 1"""
    return sentences.filter(
        RawSQL(f"annotations_sentence.id > COALESCE(({span_before}), 0)", [], BooleanField())
    )


def _tell_fts5(command: str | None, sentences: QuerySet[Sentence]) -> None:
    for column, index in INDEXED.items() if connection.vendor == "sqlite" else ():
        rows, values = _indexed(sentences).values_list("id", column).query.sql_with_params()
        with connection.cursor() as cursor:
            cursor.execute(
                f"INSERT INTO {index} ({index}, rowid, {column}) SELECT %s, * FROM ({rows})",
                [command, *values],
            )


def add_to_index(sentences: QuerySet[Sentence]) -> None:
    _tell_fts5(None, sentences)


def index_later(first: int, last: int) -> None:
    """In place of `add_to_index`, for the ids that this transaction has made."""
    if connection.vendor == "sqlite":
        with connection.cursor() as cursor:
            cursor.execute("INSERT INTO annotations_unindexed VALUES (%s, %s)", [first, last])


def has_unindexed() -> bool:
    if connection.vendor != "sqlite":
        return False
    with connection.cursor() as cursor:
        return bool(cursor.execute("SELECT 1 FROM annotations_unindexed LIMIT 1").fetchall())


def index_next_span() -> None:
    with transaction.atomic(), connection.cursor() as cursor:
        cursor.execute("SELECT first_id, last_id FROM annotations_unindexed ORDER BY first_id LIMIT 1")
        for first, last in cursor.fetchall():
            cursor.execute("DELETE FROM annotations_unindexed WHERE first_id = %s", [first])
            add_to_index(Sentence.objects.filter(id__range=(first, last)))


def remove_from_index(sentences: QuerySet[Sentence]) -> None:
    """In the transaction that deletes them, and before it does."""
    _tell_fts5("delete", sentences)


def _merged_some(index: str) -> bool:
    """A negative size makes FTS5 merge all its segments into one, that many pages at a time."""
    merge = f"INSERT INTO {index} ({index}, rank) VALUES ('merge', %s)"
    with transaction.atomic(), connection.cursor() as cursor:
        before = connection.connection.total_changes
        cursor.execute(merge, [-PAGES_PER_TURN])
        return connection.connection.total_changes - before > 1


def finish_forgetting() -> None:
    """FTS5 keeps a removed text's trigrams until its segments are merged. This takes short turns at the lock.

    Its own "secure-delete" needs SQLite 3.42, and leaves an index that older versions cannot read.
    """
    for index in INDEXED.values() if connection.vendor == "sqlite" else ():
        while _merged_some(index):
            time.sleep(PAUSE_SECONDS)


def _quoted(trigram: str) -> str:
    return '"' + trigram.replace('"', '""') + '"'


def candidates(words: Sequence[str], *, column: str = "folded", id_in: str = "sentence") -> Q:
    """Keeps the rows whose `id_in` is a sentence with all the words. PostgreSQL finds the index by itself."""
    trigrams = list(dict.fromkeys(word[at : at + 3] for word in words for at in range(len(word) - 2)))
    if connection.vendor != "sqlite" or not trigrams:
        return Q()
    quoted = " ".join(map(_quoted, trigrams[:MOST_TRIGRAMS]))
    # LIKE knows the case of ASCII letters only, so any other letter is left open.
    pattern = "%" + NON_ASCII.sub("_", max(words, key=len)) + "%"
    found = f"""SELECT rowid FROM {INDEXED[column]}(%s) UNION ALL
                SELECT waiting.id FROM annotations_unindexed CROSS JOIN annotations_sentence AS waiting
                WHERE waiting.id BETWEEN first_id AND last_id AND waiting.{column} LIKE %s"""
    return Q((f"{id_in}__in", RawSQL(found, [quoted, pattern])))


def finds_all(sentences: QuerySet[Sentence]) -> bool:
    """Whether the index finds each by its first three letters."""
    if connection.vendor != "sqlite":
        return True
    by_start = defaultdict(list)
    for pk, start in _indexed(sentences).order_by("id").values_list("id", Left("folded", 3)).iterator():
        if len(start) == 3:
            by_start[start].append(pk)
    with connection.cursor() as cursor:
        for start, ids in by_start.items():
            # The plus sign has the trigram's list read once, rather than searched anew for every sentence.
            cursor.execute(
                "SELECT count(*) FROM annotations_search(%s) "
                "WHERE rowid BETWEEN %s AND %s AND +rowid IN (SELECT value FROM json_each(%s))",
                [_quoted(start), ids[0], ids[-1], str(ids)],
            )
            if cursor.fetchone()[0] < len(ids):
                return False
    return True
