"""The few things that SQLite and PostgreSQL need said differently."""

from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager
from itertools import chain
from typing import Any

from django.db import connection, models, transaction
from django.db.models.expressions import RawSQL
from django.db.models.functions import Coalesce
from django.db.models.lookups import Exact, In
from orjson import dumps

# One statement for many rows is twice as fast as executemany, which starts afresh for each.
ROWS_PER_INSERT = 500
# PostgreSQL plans by the values of a list. With a subquery, it compares each row to every value.
MOST_LISTED = 3000


@contextmanager
def snapshot() -> Iterator[None]:
    """Reads inside see the database at one moment, and take no lock."""
    if connection.in_atomic_block:
        yield
    elif connection.vendor == "sqlite":
        database: Any = connection
        database.ensure_connection()
        writing_mode, database.transaction_mode = database.transaction_mode, "DEFERRED"
        try:
            with transaction.atomic():
                yield
        finally:
            database.transaction_mode = writing_mode
    else:
        with transaction.atomic(), connection.cursor() as cursor:
            cursor.execute("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ READ ONLY")
            yield


def any_of(values: Collection[int] | Collection[str]) -> Any:
    """The right side of an `__in` lookup: quick to build, and free of SQLite's limit."""
    if not values:
        return []
    if connection.vendor == "sqlite":
        return RawSQL("SELECT value FROM json_each(%s)", [dumps(list(values)).decode()])
    if len(values) <= MOST_LISTED:
        return RawSQL(", ".join(["%s"] * len(values)), list(values))
    kind = "text" if isinstance(next(iter(values)), str) else "bigint"
    return RawSQL(f"SELECT unnest(%s::{kind}[])", [list(values)])


def without_index(column: str) -> models.Expression:
    """A column of ids as a sum, which cannot lead the database to an index that starts with it."""
    return models.ExpressionWrapper(models.F(column) + 0, models.BigIntegerField())


class JsonMember(models.Func):
    """The text that a column's JSON object has under a name, or null.

    Not Django's key lookups, which take a name such as "7" for an index, and break on quotes in SQLite.
    """

    output_field = models.TextField()
    template, arg_joiner = "(%(expressions)s)", "::jsonb ->> "

    def __init__(self, column: str, name: str) -> None:
        super().__init__(models.F(column), models.Value(name))

    def as_sqlite(self, compiler: Any, connection: Any, **options: Any) -> Any:
        options |= {
            "template": "(SELECT value FROM json_each(%(expressions)s)",
            "arg_joiner": ") WHERE key = ",
        }
        return self.as_sql(compiler, connection, **options)


def has_member(column: str, name: str, values: Collection[str] | None = None) -> models.Q:
    """Whether the column's JSON object has this name, with one of the values if any are given."""
    member = Coalesce(JsonMember(column, name), models.Value(""), output_field=models.TextField())
    return ~models.Q(Exact(member, "")) if values is None else models.Q(In(member, any_of(values)))


def refresh_statistics() -> None:
    """Tells the query planner how large the tables have become."""
    skipping = "" if connection.vendor == "sqlite" else " (SKIP_LOCKED)"
    with connection.cursor() as cursor:
        cursor.execute(f"ANALYZE{skipping}")


def pages_of(rows: models.QuerySet[Any], key: str, *columns: str, size: int = 5000) -> Iterator[list[Any]]:
    """Tuples of (key, *columns) in the order of a unique key. No cursor stays open between pages."""
    ordered = rows.order_by(key).values_list(key, *columns)
    page = list(ordered[:size])
    while page:
        yield page
        page = list(ordered.filter(**{f"{key}__gt": page[-1][0]})[:size])


def insert_rows(
    model: type[models.Model], columns: Sequence[str], rows: Sequence[tuple[Any, ...]], **shared: int
) -> None:
    """Many times faster than bulk_create, which builds a model instance per row.

    `shared` names the columns that hold the same id in every row. Call it in a transaction.
    """
    if not rows:
        return
    target = f"{model._meta.db_table} ({', '.join(map(connection.ops.quote_name, [*columns, *shared]))})"
    with connection.cursor() as cursor, connection.wrap_database_errors:
        if connection.vendor == "sqlite":
            values = ", ".join(["?"] * len(columns) + [f"{pk:d}" for pk in shared.values()])
            for start in range(0, len(rows), ROWS_PER_INSERT):
                part = rows[start : start + ROWS_PER_INSERT]
                # An error undoes the transaction, so SQLite is spared a journal for undoing the statement.
                statement = f"INSERT OR FAIL INTO {target} VALUES {', '.join([f'({values})'] * len(part))}"
                connection.connection.execute(statement, list(chain.from_iterable(part)))
        else:
            with cursor.copy(f"COPY {target} FROM STDIN") as copy:
                for row in rows:
                    copy.write_row((*row, *shared.values()))
