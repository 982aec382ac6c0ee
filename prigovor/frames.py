"""A DataFrame as rows of text for the server, and the server's rows as a typed DataFrame."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any

import numpy as np
import orjson
import pandas as pd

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


def _with_index(frame: pd.DataFrame) -> pd.DataFrame:
    """An index without a name counts only if it is text and no column holds ids."""
    if named := [name for name in frame.index.names if name is not None and name not in frame.columns]:
        return frame.reset_index(named)
    has_ids = any(str(name).lower() in ("id", "record_id") for name in frame.columns)
    is_text = frame.index.name is None and frame.index.inferred_type == "string"
    return frame.reset_index(names="record_id") if is_text and not has_ids else frame


def rows_of(frame: pd.DataFrame | pd.Series) -> Iterator[dict[str, str | None]]:
    if not isinstance(frame, pd.DataFrame | pd.Series):
        raise TypeError(f"Give a pandas DataFrame, not a {type(frame).__name__}.")
    frame = _with_index(pd.DataFrame(frame))
    names = list(map(str, frame.columns))
    if repeated := {name for name in names if names.count(name) > 1}:
        raise ValueError(f"Several columns are called “{min(repeated)}”. Rename one.")
    # As a Python float, a float32 score of 0.7 would fall below a threshold of 0.7.
    columns = (each.to_numpy() if each.dtype.kind == "f" else each.tolist() for _name, each in frame.items())
    return (dict(zip(names, map(_text, row), strict=True)) for row in zip(*columns, strict=True))


def declared_labels(frame: pd.DataFrame, options: Mapping[str, Any]) -> Json:
    """What a categorical column of answers says of a new question."""
    coders = options.get("coders")
    named = [options.get("reference", "reference"), options.get("label", "label")]
    named += coders.split(",") if isinstance(coders, str) else [] if coders is None else list(coders)
    chosen = {name for name in named if isinstance(name, str)}
    dtypes = [dtype for name, dtype in pd.DataFrame(frame).dtypes.items() if name in chosen]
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
