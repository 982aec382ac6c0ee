"""What the databases' query planners are told about the large tables."""

from typing import Any

from django.db import DEFAULT_DB_ALIAS, connections

# Left to guess, SQLite takes a corpus to have ten rows, and walks all of it to find a few ids. These are
# the proportions of a large corpus: the table's rows, then the rows per value of the index's first column,
# its first two, and so on. Being fixed, they give the same plans at every size and nothing to refresh.
ROWS = 1_000_000
# Profiles are made to look small, so that their index is used unless a query steers clear of it.
ROWS_PER_VALUE = {"corpus_id": 250_000, "profile_id": 10, "action": 25_000, "status": 50_000}
LARGE_TABLES = ("sentence", "coderlabel", "reference", "prediction", "entry", "move", "review", "objection")
INDEXES = """SELECT list.name, list."unique", group_concat(info.name)
             FROM pragma_index_list(%s) AS list, pragma_index_info(list.name) AS info GROUP BY list.name"""


def describe_tables(using: str, **_: Any) -> None:
    connection = connections[using]
    if connection.vendor != "sqlite":
        return
    with connection.cursor() as cursor:
        cursor.execute("ANALYZE sqlite_master")  # makes the table of statistics, and later reloads it
        cursor.execute("DELETE FROM sqlite_stat1")
        for table in (f"annotations_{name}" for name in LARGE_TABLES):
            for index, unique, columns in cursor.execute(INDEXES, [table]).fetchall():
                sizes = [ROWS]
                for column in columns.split(","):
                    sizes.append(min(sizes[-1], ROWS_PER_VALUE.get(column, 2)))
                sizes[-1] = 1 if unique else sizes[-1]
                statistics = [table, index, " ".join(map(str, sizes))]
                cursor.execute("INSERT INTO sqlite_stat1 VALUES (%s, %s, %s)", statistics)
        cursor.execute("ANALYZE sqlite_master")


def refresh_statistics() -> None:
    """After an import. PostgreSQL gets round to it by itself, but until then plans for the old sizes."""
    database = connections[DEFAULT_DB_ALIAS]
    if database.vendor == "postgresql":
        with database.cursor() as cursor:
            cursor.execute("ANALYZE (SKIP_LOCKED) annotations_sentence, annotations_prediction")
