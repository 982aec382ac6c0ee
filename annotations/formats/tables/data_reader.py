"""The process that `data_files` starts. It gives each value as a person would write it.

It calls the engines that pandas itself reads with, since a DataFrame would round whole numbers beside a gap.
"""

import datetime
import json
import math
from collections import Counter
from collections.abc import Iterator, Sequence
from decimal import Decimal
from itertools import count
from pathlib import Path
from typing import Any

import numpy as np

from annotations import limits
from annotations.formats.export.settings import SETTINGS_COLUMN
from annotations.formats.export.stata import column_name
from annotations.formats.tables.bounded import answer, check_shape, write_rows
from annotations.formats.tables.data_files import DAMAGED, PARQUET, STATA
from annotations.formats.tables.text import WRONG_ENCODING, is_storable
from annotations.problems import BadFile, refusal

# A Stata or SPSS file is parsed from its start for each part, so its parts are large.
PARQUET_ROWS, CELLS_PER_PART = 1000, 2_000_000

Rows = Iterator[Sequence[str]]
# The header, each set of value labels in the order of its codes, and the rows.
Contents = tuple[list[str], list[list[str]], Rows]


def _number(value: float, *, is_single: bool) -> str:
    if math.isnan(value):
        return ""
    if not value.is_integer():
        # In single precision, 0.7 is a little less, and would miss a threshold of 0.7.
        return str(np.float32(value)) if is_single else repr(value)
    # A longer number comes out with an exponent, which shows that it has lost digits.
    return str(int(value)) if abs(value) <= 2 ** (24 if is_single else 53) else f"{value:.16E}"


def _text(value: Any, is_single: bool = False) -> str:
    match value:
        case str():
            return value
        case None:
            return ""
        case float():
            return _number(value, is_single=is_single)
        case bool():
            return json.dumps(value)
        case list() | tuple() | dict():
            return json.dumps(_texts_within(value), ensure_ascii=False)
        case Decimal():
            return str(int(value)) if value == int(value) else f"{value:f}"
        case datetime.date() | datetime.time():
            return value.isoformat()
        case bytes():  # text from an older writer, or else such as a picture
            text = value.decode(errors="surrogateescape")
            return text if is_storable(text) else ""
    return str(value)


def _texts_within(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _texts_within(part) for key, part in value.items()}
    return list(map(_texts_within, value)) if isinstance(value, list | tuple) else _text(value)


def _parquet_columns(name: str, kind: Any, values: list[Any]) -> Iterator[tuple[str, list[str]]]:
    """As in JSON, an object's parts become columns, and those of a list of objects run in parallel."""
    import pyarrow as pa

    if pa.types.is_struct(kind):
        for field in kind:
            parts = [value and value[field.name] for value in values]
            yield from _parquet_columns(f"{name}.{field.name}", field.type, parts)
    elif isinstance(kind, pa.ListType | pa.LargeListType) and pa.types.is_struct(kind.value_type):
        for field in kind.value_type:
            lists = [[each and each[field.name] for each in value] if value else None for value in values]
            yield f"{name}.{field.name}", list(map(_text, lists))
    else:
        is_single = pa.types.is_float32(kind)
        yield name, [_text(value, is_single) for value in values]


def _parquet(path: Path, name: str) -> Contents:
    import pyarrow as pa
    import pyarrow.parquet as pq

    file = pq.ParquetFile(path.open("rb"), pre_buffer=False, page_checksum_verification=True)
    fields = list(file.schema_arrow)
    header = [column for each in fields for column, _cells in _parquet_columns(each.name, each.type, [])]
    check_shape(file.metadata.num_rows, len(header), name)

    def rows() -> Rows:
        for batch in file.iter_batches(PARQUET_ROWS, use_threads=False):
            columns = (
                cells
                for field, values in zip(fields, batch.columns, strict=True)
                for _name, cells in _parquet_columns(field.name, field.type, values.to_pylist())
            )
            yield from zip(*columns, strict=True)

    ordered = [each.name for each in fields if pa.types.is_dictionary(each.type) and each.type.ordered]
    first = next(file.iter_batches(1, columns=ordered, use_threads=False), None) if ordered else None
    orders = [list(map(_text, each.dictionary.to_pylist())) for each in first.columns] if first else []
    return header, orders, rows()


def _labelled(values: Any, labels: dict[Any, str], *, is_single: bool) -> list[str]:
    """Codes that share a label stay apart."""
    uses = Counter(labels.values())
    names = {
        code: label if uses[label] == 1 else f"{label} ({_text(code)})"
        for code, label in labels.items()
        if label.strip()
    }
    return [names.get(value) or _text(value, is_single) for value in values]


def _code_order(code: float | str) -> tuple[bool, float | str]:
    """Stata's extended missing values are letters among the numbers."""
    return isinstance(code, str), code


def _is_cut_short(path: Path, about: Any) -> bool:
    """Stata's value labels come last, and ReadStat goes on without them. Older files have no end tag."""
    with path.open("rb") as file:
        if file.read(1) != b"<":
            return not set(about.variable_to_label.values()) <= set(about.value_labels)
        file.seek(max(path.stat().st_size - 64, 0))
        return b"</stata_dta>" not in file.read()


def _statistical(path: Path, name: str, format: str, encoding: str | None) -> Contents:
    """User-defined and extended missing values come as None, whatever their label."""
    import pyreadstat

    def read(**options: Any) -> Any:
        reader = pyreadstat.read_dta if format == STATA else pyreadstat.read_sav
        with path.open("rb") as file:
            return reader(file, encoding=encoding, output_format="dict", **options)

    about = read(metadataonly=True)[1]
    if format == STATA and _is_cut_short(path, about):
        raise refusal(DAMAGED, name, format=format)
    variables = header = about.column_names
    check_shape(about.number_rows or 0, len(variables), name)
    if SETTINGS_COLUMN in variables:
        header = list(map(column_name, variables, about.column_labels))

    def rows() -> Rows:
        size = CELLS_PER_PART // len(variables)
        for start in count(0, size):
            part, described = read(row_offset=start, row_limit=size)
            labels, types = described.variable_value_labels, described.readstat_variable_types
            columns = [
                _labelled(part.pop(each), labels.get(each, {}), is_single=types[each] == "float")
                for each in variables
            ]
            yield from zip(*columns, strict=True)
            if len(columns[0]) < size or start + size == about.number_rows:
                return

    orders = [
        [labels[code] for code in sorted(labels, key=_code_order)] for labels in about.value_labels.values()
    ]
    return header, orders, rows()


def read(path: Path, name: str, format: str, encoding: str | None) -> dict[str, Any]:
    try:
        header, orders, rows = (
            _parquet(path, name) if format == PARQUET else _statistical(path, name, format, encoding)
        )
        write_rows(rows, path, name)
    except BadFile as error:
        raise error.by_position(name) from None
    except ImportError:
        raise
    except MemoryError:
        raise limits.past_limit(limits.GROWS_TOO_MUCH, limits.MOST_GROWTH, name) from None
    except Exception as error:
        if format != PARQUET and (isinstance(error, UnicodeError) or "encoding" in str(error)):
            raise refusal(WRONG_ENCODING, name, flag="--encoding", encoding=encoding or "UTF-8") from None
        raise refusal(DAMAGED, name, format=format) from None
    return {"header": header, "orders": orders}


if __name__ == "__main__":
    answer(read)
