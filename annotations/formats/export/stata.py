"""Rows as a file for Stata 14 and later. A variable's label holds the name that its column has elsewhere."""

import re
from collections.abc import Collection, Iterable, Sequence
from itertools import count, islice
from typing import IO, Any, NamedTuple

from annotations.problems import gettext_noop, refusal

LONGEST_NAME, LONGEST_LABEL, MOST_VARIABLES = 32, 80, 32_767
MOST_ROWS = 300_000  # pandas holds the whole table in memory, in the server too
NAME_STEM = LONGEST_NAME - len(f"_{MOST_VARIABLES}")
# Past this, a text is a strL, which pads no row to the longest. Ids stay below, since merge takes no strL.
WIDEST_PLAIN_TEXT = 200


class Coded(NamedTuple):
    """Columns whose answers are numbers with one set of value labels."""

    columns: Sequence[str]
    labels: Sequence[str]  # in the rule's order


def _variable_name(column: str) -> str:
    name = "".join(
        letter if (letter.isalpha() and letter >= "À") or (letter.isascii() and letter.isalnum()) else "_"
        for letter in column
    )
    return (name if name[0].isalpha() else f"q{name}")[:LONGEST_NAME]


def _variable_names(header: Sequence[str]) -> dict[str, str]:
    """By column."""
    columns: dict[str, str] = {}
    for column in header:
        name = plain = _variable_name(column)
        numbers = count(2)
        while name in columns:
            name = f"{plain[:NAME_STEM]}_{next(numbers)}"
        columns[name] = column
    return {column: name for name, column in columns.items()}


def column_name(variable: str, label: str | None) -> str:
    """For reading an export again. A variable that someone added or relabelled keeps its name."""
    return label if label and variable.startswith(_variable_name(label)[:NAME_STEM]) else variable


def _codes(labels: Sequence[str], answers: set[str]) -> dict[str, int]:
    """Labels that are whole numbers are their own codes. Answers such as “not asked” follow the labels."""
    are_numbers = all(re.fullmatch(r"0|-?[1-9][0-9]{0,7}", label) for label in labels)
    codes = {label: int(label) if are_numbers else number for number, label in enumerate(labels, 1)}
    return codes | dict(zip(sorted(answers.difference(codes)), count(max(codes.values()) + 1)))


def _is_long(cells: Iterable[str]) -> bool:
    """Readers drop the spaces at the end of any other string."""
    return any(len(cell) > WIDEST_PLAIN_TEXT or cell.endswith(" ") for cell in cells)


def write_stata(
    file: IO[bytes],
    header: Sequence[str],
    rows: Iterable[Sequence[object]],
    *,
    numbers: Collection[str],
    coded: Iterable[Coded],
) -> None:
    import pandas as pd

    if len(header) > MOST_VARIABLES or max(map(len, header)) > LONGEST_LABEL:
        message = gettext_noop(
            "A Stata file holds at most %(columns)s columns, with names of up to %(length)s characters. "
            "Export as Parquet or CSV."
        )
        raise refusal(message, "", columns=MOST_VARIABLES, length=LONGEST_LABEL)
    names = _variable_names(header)
    frame = pd.DataFrame(islice(rows, MOST_ROWS + 1), columns=list(header), dtype=object)
    if len(frame) > MOST_ROWS:
        message = gettext_noop("A Stata export has at most %(limit)s rows. Export as Parquet or CSV.")
        raise refusal(message, "", limit=MOST_ROWS)
    value_labels: dict[Any, dict[float, str]] = {}
    for columns, labels in coded:
        codes = _codes(labels, {answer for column in columns for answer in frame[column].dropna().unique()})
        for column in columns:
            frame[column] = frame[column].map(codes).astype("Int32")
            value_labels[names[column]] = {code: label for label, code in codes.items()}
    texts = [column for column in header if column not in numbers and names[column] not in value_labels]
    for column in texts:
        frame[column] = frame[column].where(frame[column].notna(), "")
    frame.astype(dict.fromkeys(numbers, "float64")).rename(columns=names).to_stata(
        file,
        version=118,
        write_index=False,
        variable_labels={name: column for column, name in names.items()},
        value_labels=value_labels,
        convert_strl=[names[column] for column in texts if _is_long(frame[column])],
    )
