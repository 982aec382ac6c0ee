"""A model's output: a score or a label for each record id."""

import re
import sys
from collections import Counter
from collections.abc import Sequence
from pathlib import Path

from annotations import limits
from annotations.codebook.question import names_in, written_answer
from annotations.formats.dataset import Predictions
from annotations.formats.sources.columns import column_key
from annotations.formats.sources.label_lists import is_list, items_in
from annotations.formats.sources.label_names import missing_keys
from annotations.formats.sources.records import (
    ROUNDED_TO_ONE,
    check_id,
    is_rounded,
    note_missing_words,
    were_saved_as_floats,
)
from annotations.formats.tables.table import NO_ROWS, Table, open_table
from annotations.formats.tables.text import source_file
from annotations.problems import gettext_noop, refusal

SCORE_NAMES = frozenset({"score", "probability", "prob", "proba"})
LABEL_NAMES = frozenset({"label", "group", "predicted_label"})

_is_number = re.compile(r"[-+]?(?:[0-9]+(?:[.,][0-9]*)?|[.,][0-9]+)(?:[eE][-+]?[0-9]+)?").fullmatch


def read_predictions(
    path: Path,
    *,
    name: str,
    model: str,
    encoding: str | None = None,
    named_labels: Sequence[str] = (),
    question: str = "",
) -> Predictions:
    """`named_labels` are the rule's labels and groups. Among them, a word like “NA” is a prediction."""
    with open_table(path, name=name, encoding=encoding) as table:
        id_column, value_column = _find_columns(table)
        is_score = column_key(table.header[value_column]) in SCORE_NAMES
        rows: list[tuple[str, float | str, int]] = []
        lines: dict[str, int] = {}
        names: set[str] = set()
        missing, missing_words = missing_keys(() if is_score else named_labels), Counter[str]()
        for line, cells in table.rows:
            record_id = check_id(table, cells[id_column], line, id_column)
            first = lines.setdefault(record_id, line)
            if first != line and is_rounded(record_id):
                table.problems.add(
                    ROUNDED_TO_ONE, line, table.header[id_column], value=record_id, first=first
                )
            elif record_id and first != line:
                message = gettext_noop("The id “%(id)s” is also on line %(first)s.")
                table.problems.add(message, line, table.header[id_column], id=record_id, first=first)
            if not (value := cells[value_column].strip()):
                continue
            if value.casefold() in missing:
                missing_words[value] += 1
                continue
            if is_score:
                rows.append((record_id, read_score(table, value, line, value_column), line))
                continue
            if is_list(value) and (items := items_in(value)) is not None:
                value = written_answer(items)
            if any(len(part) > limits.MOST_NAME_LENGTH for part in names_in(value)):
                raise limits.past_limit(limits.NAME_TOO_LONG, limits.MOST_NAME_LENGTH, name, line)
            names.update(names_in(value))
            if len(names) > limits.MOST_LABELS:
                raise limits.past_limit(limits.TOO_MANY_LABELS, limits.MOST_LABELS, name, line)
            rows.append((record_id, sys.intern(value), line))
    note_missing_words(table, missing_words)
    if not rows:
        empty = gettext_noop("The column is empty, so there are no predictions to import.")
        raise refusal(empty, name, column=table.header[value_column]) if lines else refusal(NO_ROWS, name)
    if were_saved_as_floats(table, lines):
        rows = [(record_id.removesuffix(".0"), value, line) for record_id, value, line in rows]
    files = [source_file(path, name)]
    return Predictions(model, "score" if is_score else "name", rows, files, table.notes, question)


def read_score(table: Table, value: str, line: int, column: int) -> float:
    """A comma can only be a decimal one here, since no score reaches a thousand."""
    number = value.strip().removesuffix("%").rstrip()
    score = -1.0
    if _is_number(number):
        score = float(number.replace(",", "."))
        if "%" in value:
            score = round(score / 100, 12)  # so that 57.1% meets a threshold of 0.571
    if not 0 <= score <= 1:
        message = gettext_noop(
            "“%(value)s” is not a score from 0 to 1. Leave the cell empty if there is none."
        )
        table.problems.add(message, line, table.header[column], value=value[: limits.MOST_NAME_LENGTH])
    return score


def _find_columns(table: Table) -> tuple[int, int]:
    values = [name for name in table.header if column_key(name) in SCORE_NAMES | LABEL_NAMES]
    id_name = "record_id" if table.has("record_id") else "id"
    if not values or not table.has(id_name):
        message = gettext_noop(
            "Predictions need the columns “record_id” and either “score” or “label”. Found: %(columns)s."
        )
        raise refusal(message, table.name, columns=", ".join(table.header))
    if len(values) > 1:
        # Beside a label, a score is often the confidence in that label rather than in the target.
        message = gettext_noop(
            "Keep only one of these columns: %(columns)s. A score must be that of the target."
        )
        raise refusal(message, table.name, columns=", ".join(values))
    return table.column(id_name), table.column(values[0])
