"""A DataFrame as rows of text for the server, and the server's rows as a typed DataFrame."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any

import numpy as np
import orjson
import pandas as pd
from pandas.api.types import is_list_like

from prigovor.connection import Json

NOT_ASKED, NONE_OF_THESE, SEPARATOR = "not asked", "none of these", "|"
TIME = "datetime64[us, UTC]"


def _text(value: Any) -> str | None:
    if isinstance(value, str):
        return value
    if isinstance(value, list | tuple | set | frozenset | np.ndarray):
        parts = sorted(value) if isinstance(value, set | frozenset) else value
        return orjson.dumps(list(map(_text, parts))).decode()
    if pd.isna(value):
        return None
    # One missing value turns a column of whole numbers into floats.
    return str(value).removesuffix(".0") if isinstance(value, float | np.floating) else str(value)


def with_labels_as_text(options: Mapping[str, Any]) -> Json:
    """So that `target=[1]` or `target=True` names what such a cell was sent as."""
    named = {
        name: options[name]
        for name in ("labels", "target", "votes", "missing")
        if not isinstance(options.get(name), str | None)
    }
    return dict(options) | {
        name: list(map(_text, given if is_list_like(given) else [given])) for name, given in named.items()
    }


def _has_ids(frame: pd.DataFrame) -> bool:
    return any(str(name).lower().replace(" ", "_") in ("id", "record_id") for name in frame.columns)


def with_record_ids(frame: pd.DataFrame | pd.Series, column: str) -> pd.DataFrame:
    """Predictions need them: in `column`, in one that is called so, or in the index."""
    given = _table(frame)
    table = _with_index(given)
    if column in table.columns:
        return table.drop(columns=list({"id", "record_id"} - {column}), errors="ignore").rename(
            columns={column: "record_id"}
        )
    if _has_ids(table) and not column:
        return table
    if given.index.name in table.columns and not column:
        return table.rename(columns={given.index.name: "record_id"})
    raise ValueError(
        "Name the column of ids with id=. "
        "Where the sentences came without ids, corpus.sentences() has the ones they got."
    )


def _table(frame: pd.DataFrame | pd.Series) -> pd.DataFrame:
    if not isinstance(frame, pd.DataFrame | pd.Series):
        raise TypeError(f"Give a pandas DataFrame, not a {type(frame).__name__}.")
    return pd.DataFrame(frame)


def _with_index(frame: pd.DataFrame) -> pd.DataFrame:
    """An index without a name counts only if it is text and no column holds ids."""
    if named := [name for name in frame.index.names if name is not None and name not in frame.columns]:
        return frame.reset_index(named)
    is_text = frame.index.name is None and frame.index.inferred_type == "string"
    return frame.reset_index(names="record_id") if is_text and not _has_ids(frame) else frame


def rows_of(frame: pd.DataFrame | pd.Series) -> Iterator[dict[str, str | None]]:
    frame = _with_index(_table(frame))
    names = list(map(str, frame.columns))
    if repeated := {name for name in names if names.count(name) > 1}:
        raise ValueError(f"Several columns are called “{min(repeated)}”. Rename one.")
    # As a Python float, a float32 score of 0.7 would fall below a threshold of 0.7.
    columns = (each.to_numpy() if each.dtype.kind == "f" else each.tolist() for _name, each in frame.items())
    return (dict(zip(names, map(_text, row), strict=True)) for row in zip(*columns, strict=True))


def has_categories(frame: pd.DataFrame) -> bool:
    return any(isinstance(each, pd.CategoricalDtype) for each in _table(frame).dtypes)


def declared_labels(frame: pd.DataFrame, columns: Mapping[str, Any]) -> Json:
    """What categorical answers say of a new question. `columns` says which column is what."""
    coders = columns.get("coders")
    named = [columns.get("reference", "reference"), columns.get("label", "label")]
    named += coders.split(",") if isinstance(coders, str) else [] if coders is None else list(coders)
    chosen = {str(name) for name in named}
    dtypes = [dtype for name, dtype in _table(frame).dtypes.items() if str(name) in chosen]
    if dtypes and all(isinstance(each, pd.CategoricalDtype) and each == dtypes[0] for each in dtypes):
        return {
            "labels": list(map(_text, dtypes[0].categories)),
            "kind": "scale" if dtypes[0].ordered else "",
        }
    return {}


def frame_of(rows: Sequence[Json], types: Mapping[str, str], *, key: str = "", entry: int) -> pd.DataFrame:
    """The key is both a column and the index, which has no name so that grouping by it is not ambiguous."""
    frame = pd.DataFrame({name: column_of([row[name] for row in rows], kind) for name, kind in types.items()})
    if key:
        frame.index = pd.Index(frame[key]).rename(None)
    frame.attrs["entry"] = entry
    return frame


def column_of(values: list[Any], kind: str) -> pd.Series:
    column = pd.Series(values, dtype=object)
    return (pd.to_datetime(column, utc=True, format="ISO8601") if kind == TIME else column).astype(kind)


def add_fields(frame: pd.DataFrame, prefix: str, fields: Sequence[Mapping[str, str]], kind: str) -> None:
    for name in dict.fromkeys(name for each in fields for name in each):
        frame[f"{prefix}:{name}"] = column_of([each.get(name) or None for each in fields], kind).array


def _chosen(answer: str) -> list[str]:
    return [] if answer == NONE_OF_THESE else [name.strip() for name in answer.split(SEPARATOR)]


def typed_answers(answers: pd.Series, asked: Iterable[str], questions: Mapping[str, Json]) -> pd.Series:
    """Lists where several may be chosen, or else a categorical. `asked` names each answer's question."""
    if several := {name for name, each in questions.items() if each["kind"] == "several"}:
        pairs = zip(answers, asked, strict=False)
        values = [_chosen(answer) if answer and name in several else answer for answer, name in pairs]
        return pd.Series(values, index=answers.index, dtype=object)
    labels = list(dict.fromkeys(label["name"] for each in questions.values() for label in each["labels"]))
    others = sorted(set(answers.dropna()).difference(labels))  # groups, and labels that await recoding
    is_scale = [each["kind"] for each in questions.values()] == ["scale"] and not others
    return answers.astype(pd.CategoricalDtype(labels + others, ordered=is_scale))
