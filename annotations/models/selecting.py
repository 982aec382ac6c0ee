"""Model instances from a plain statement: `raw()` with `select_related()`, for `per_request.py`."""

from collections.abc import Iterator, Sequence
from datetime import UTC
from functools import cache
from typing import Any, TypeVar

from django.db import connection, models

M = TypeVar("M", bound=models.Model)


@cache
def _statement(model: Any, links: tuple[str, ...]) -> str:
    columns = [f'it."{field.column}"' for field in model._meta.concrete_fields]
    tables = f"{model._meta.db_table} AS it"
    for name in links:
        link = model._meta.get_field(name)
        columns += [f'"{name}"."{field.column}"' for field in link.related_model._meta.concrete_fields]
        tables += f' JOIN {link.related_model._meta.db_table} AS "{name}" ON "{name}".id = it.{link.column}'
    return f"SELECT {', '.join(columns)} FROM {tables}"


def _value(field: Any, stored: Any) -> Any:
    if stored is None:
        return None
    if hasattr(field, "from_db_value"):
        return field.from_db_value(stored, None, connection)
    if isinstance(field, models.DateTimeField):
        return stored.replace(tzinfo=stored.tzinfo or UTC)  # SQLite keeps no zone
    return field.to_python(stored)


def _instance(model: Any, row: Iterator[Any]) -> Any:
    fields = model._meta.concrete_fields
    values = [_value(field, next(row)) for field in fields]
    return model.from_db(connection.alias, [field.attname for field in fields], values)


def select(model: type[M], where: str, parameters: Sequence[Any], links: tuple[str, ...] = ()) -> list[M]:
    """`where` calls the model's table `it`, and a linked one by its link's name. No link may be empty."""
    found = []
    with connection.cursor() as cursor:
        cursor.execute(f"{_statement(model, links)} WHERE {where}", parameters)
        for row in map(iter, cursor.fetchall()):
            found.append(_instance(model, row))
            for name in links:
                setattr(found[-1], name, _instance(model._meta.get_field(name).related_model, row))
    return found
