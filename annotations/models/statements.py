"""SQL that is built once and run many times.

In a small request the ORM spends ten times as long building a statement as the database spends running
it. These are for the statements that nearly every request makes; elsewhere use the ORM as usual.
"""

from collections.abc import Callable, Sequence
from functools import cache, wraps
from typing import Any

from django.db import DEFAULT_DB_ALIAS, connection, connections, models
from django.db.models.query import get_related_populators


class _Argument(models.Expression):
    """Stands for a function's argument in the query that it builds."""

    def __init__(self, position: int) -> None:
        super().__init__(models.Field())
        self.position = position

    def as_sql(self, compiler: Any, connection: Any) -> tuple[str, Any]:
        return "%s", [self]


def _row_maker(compiler: Any) -> Callable[[Sequence[Any]], Any]:
    if compiler.query.selected:
        return tuple
    info = compiler.klass_info
    names = [compiler.select[position][0].target.attname for position in info["select_fields"]]
    related = get_related_populators(info, compiler.select, DEFAULT_DB_ALIAS)  # type: ignore[call-arg]

    def instance(row: Sequence[Any]) -> Any:
        made = info["model"].from_db(DEFAULT_DB_ALIAS, names, row[: len(names)])
        for populator in related:
            populator.populate(row, made)
        return made

    return instance


def compiled(build: Callable[..., models.QuerySet[Any, Any]]) -> Callable[..., list[Any]]:
    """Makes a function that builds a queryset give its rows: instances, or tuples after `values_list`.

    It is called only once, with stand-ins, so all it may do with its arguments is compare columns to them.
    They are numbers and texts.
    """

    @cache
    def prepare() -> tuple[Any, ...]:
        stand_ins = map(_Argument, range(build.__code__.co_argcount))
        compiler: Any = build(*stand_ins).query.get_compiler(connection=connection)
        sql, params = compiler.as_sql()
        converters = compiler.get_converters([column for column, *_rest in compiler.select])
        return compiler, sql, params, converters, _row_maker(compiler)

    @wraps(build)
    def run(*arguments: int | str) -> list[Any]:
        compiler, sql, params, converters, make = prepare()
        values = [arguments[each.position] if isinstance(each, _Argument) else each for each in params]
        with connection.cursor() as cursor:
            try:
                cursor.execute(sql, values)
            except OverflowError:  # a number that SQLite cannot store is in no row
                return []
            rows = cursor.fetchall()
        return list(map(make, compiler.apply_converters(rows, converters) if converters else rows))

    return run


@cache
def _columns(model: type[models.Model], names: tuple[str, ...]) -> tuple[list[Any], list[str]]:
    """The named fields, or without names all that the database does not fill, and their quoted columns."""
    meta: Any = model._meta
    fields = [*map(meta.get_field, names)] or [f for f in meta.concrete_fields if f is not meta.auto_field]
    return fields, [connection.ops.quote_name(field.column) for field in fields]


def insert(row: models.Model) -> None:
    """Saves a new row."""
    database = connections[DEFAULT_DB_ALIAS]
    fields, columns = _columns(type(row), ())
    row._prepare_related_fields_for_save("save")  # type: ignore[attr-defined]
    values = [field.get_db_prep_save(field.pre_save(row, True), database) for field in fields]
    with database.cursor() as cursor:
        cursor.execute(
            f"INSERT INTO {row._meta.db_table} ({', '.join(columns)}) "
            f"VALUES ({', '.join(['%s'] * len(columns))}) RETURNING {row._meta.pk.column}",
            values,
        )
        [(row.pk,)] = cursor.fetchall()
    row._state.adding, row._state.db = False, DEFAULT_DB_ALIAS


def update(model: type[models.Model], pk: int, **values: int | str) -> None:
    _fields, columns = _columns(model, tuple(values))
    settings = ", ".join(f"{column} = %s" for column in columns)
    with connection.cursor() as cursor:
        cursor.execute(f"UPDATE {model._meta.db_table} SET {settings} WHERE id = %s", [*values.values(), pk])


def delete(model: type[models.Model], **equal: int | str) -> None:
    _fields, columns = _columns(model, tuple(equal))
    conditions = " AND ".join(f"{column} = %s" for column in columns)
    with connection.cursor() as cursor:
        cursor.execute(f"DELETE FROM {model._meta.db_table} WHERE {conditions}", list(equal.values()))
