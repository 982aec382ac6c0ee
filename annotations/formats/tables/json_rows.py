"""JSON within the limits, and the rows of a JSON or JSON Lines table."""

import json
import re
from collections.abc import Iterable, Iterator
from typing import Any

import orjson

from annotations import limits
from annotations.formats.sources.columns import TEXT_NAMES, column_key, has_known_column
from annotations.formats.tables.text import check_storable
from annotations.problems import gettext_noop, refusal

# Numbers stay as they were written, so that long ids keep their digits. NaN is pandas' empty cell.
_AS_TEXT = json.JSONDecoder(parse_int=str, parse_float=str, parse_constant=lambda _: None)
_AS_NUMBERS = json.JSONDecoder()
_may_hide_unstorable = re.compile(r"\\u(?:0000|[dD][89a-fA-F])").search

NOT_AN_OBJECT = gettext_noop('Each row must be a JSON object, such as {"text": "…"}.')


def parse_json(text: str, name: str, line: int | None = None, *, numbers_as_text: bool = False) -> Any:
    """`line` is where the text is in its file; leave it out for a whole file."""
    containers = text.count("{") + text.count("[")
    if line is None:
        check_storable(text, name)
        # An object or a list takes several times a plain value's memory.
        if 4 * containers + text.count(",") > limits.MOST_CELLS:
            raise limits.past_limit(limits.TOO_MANY_CELLS, limits.MOST_CELLS, name)
    try:
        value = (_AS_TEXT if numbers_as_text else _AS_NUMBERS).decode(text)
    except RecursionError:
        raise limits.past_limit(limits.NESTED_TOO_DEEPLY, limits.MOST_JSON_NESTING, name, line) from None
    except ValueError as error:
        message = gettext_noop("This is not valid JSON (%(cause)s).")
        place = line or getattr(error, "lineno", None)
        raise refusal(message, name, place, cause=getattr(error, "msg", error)) from None
    if containers > limits.MOST_JSON_NESTING or _may_hide_unstorable(text):
        _check_contents(value, name, line, 1)
    return value


def _check_contents(value: Any, name: str, line: int | None, depth: int) -> None:
    if isinstance(value, str):
        check_storable(value, name, line)
    elif isinstance(value, (dict, list)):
        if depth > limits.MOST_JSON_NESTING:
            raise limits.past_limit(limits.NESTED_TOO_DEEPLY, limits.MOST_JSON_NESTING, name, line)
        for part in (*value, *value.values()) if isinstance(value, dict) else value:
            _check_contents(part, name, line, depth + 1)


def json_lines_objects(lines: Iterable[str], name: str) -> Iterator[tuple[int, dict[str, str]]]:
    for number, line in enumerate(lines, 1):
        if number > limits.MOST_ROWS:
            raise limits.past_limit(limits.TOO_MANY_ROWS, limits.MOST_ROWS, name)
        if line.strip():
            value = parse_json(line, name, number, numbers_as_text=True)
            if not isinstance(value, dict):
                raise refusal(NOT_AN_OBJECT, name, number)
            yield number, flatten(value, name)


def lines_with_new_keys(lines: Iterable[str]) -> Iterator[str]:
    """Blanks each line that is a flat object of known keys, so that finding the header takes little time."""
    known: set[str] = set()
    for line in lines:
        try:
            value = orjson.loads(line)
        except ValueError:  # the full reading judges it
            value = None
        if isinstance(value, dict) and {dict, list}.isdisjoint(map(type, value.values())):
            line = "" if known.issuperset(value) else line
            known.update(value)
        yield line


def _rows_of_objects(objects: dict[str, dict[str, Any]]) -> list[dict[str, Any]]:
    """Either each is a row under its id, or as pandas writes them, a column under its name."""
    inner = {key for each in objects.values() for key in each}
    if has_known_column(inner) or not (has_known_column(objects) or all(map(str.isdecimal, inner))):
        return [{"id": key} | row for key, row in objects.items()]
    rows: dict[str, dict[str, Any]] = {}
    for column, cells in objects.items():
        for index, cell in cells.items():
            rows.setdefault(index, {})[column] = cell
    return list(rows.values())


def json_items(text: str, name: str) -> list[Any]:
    """Takes a list of rows, an object that holds one such list, rows by id, pandas' columns or one row."""
    items = parse_json(text, name, numbers_as_text=True)
    if isinstance(items, dict) and any(
        column_key(key) in TEXT_NAMES and isinstance(value, str) for key, value in items.items()
    ):
        items = [items]
    if isinstance(items, dict):
        lists = [part for part in items.values() if isinstance(part, list) and part and type(part[0]) is dict]
        if len(lists) > 1:
            raise refusal(gettext_noop("The file holds several lists of rows. Import one at a time."), name)
        if lists:
            items = lists[0]
        elif all(isinstance(part, dict) for part in items.values()):
            items = _rows_of_objects(items)
        elif all(isinstance(part, list) for part in items.values()):
            raise refusal(NOT_AN_OBJECT, name)
        else:
            items = [items]
    if len(items) > limits.MOST_ROWS:
        raise limits.past_limit(limits.TOO_MANY_ROWS, limits.MOST_ROWS, name)
    if not all(isinstance(item, (dict, str)) for item in items):
        raise refusal(NOT_AN_OBJECT, name)
    return list(items)


def json_objects(items: list[Any], name: str) -> Iterator[tuple[int, dict[str, str]]]:
    for number, item in enumerate(items, 1):
        yield number, flatten(item, name) if isinstance(item, dict) else {"text": item}


def as_rows(
    objects: Iterable[tuple[int, dict[str, str]]], header: list[str]
) -> Iterator[tuple[int, list[str]]]:
    for number, cells in objects:
        yield number, [cells.get(column, "") for column in header]


def header_of(objects: Iterable[tuple[int, dict[str, str]]], name: str) -> list[str]:
    """Every key of every row, since a coder's key may first appear in the last one."""
    columns: dict[str, str] = {}
    for number, cells in objects:
        columns.update(cells)
        if len(columns) > limits.MOST_COLUMNS:
            raise limits.past_limit(limits.TOO_MANY_COLUMNS, limits.MOST_COLUMNS, name, number)
    return list(columns)


def flatten(row: dict[str, Any], name: str, prefix: str = "") -> dict[str, str]:
    """An object's parts become columns. Those of a list of objects become lists that run in parallel."""
    cells = {}
    for key, value in row.items():
        column = prefix + key.strip()
        if isinstance(value, str):
            cells[column] = value
            continue
        if isinstance(value, list) and len(value) == 1:
            value = value[0]
        elif isinstance(value, list) and value and all(isinstance(each, dict) for each in value):
            fields = dict.fromkeys(field for each in value for field in each)
            if len(fields) > limits.MOST_COLUMNS or len(fields) * len(value) > limits.MOST_LINE_LENGTH:
                raise limits.past_limit(limits.TOO_MANY_COLUMNS, limits.MOST_COLUMNS, name)
            value = {field: [each.get(field) for each in value] for field in fields}
        if isinstance(value, str):
            cells[column] = value
        elif isinstance(value, dict):
            if len(column) > limits.MOST_NAME_LENGTH:  # it is copied into the name of each of its parts
                raise limits.past_limit(
                    limits.NAME_TOO_LONG, limits.MOST_NAME_LENGTH, name, column=column[:40]
                )
            cells.update(flatten(value, name, column + "."))
        else:
            cells[column] = "" if value is None else json.dumps(value, ensure_ascii=False)
    return cells
