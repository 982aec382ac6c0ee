"""A model's output: for each record id a score, a label or both, and perhaps a confidence and a rationale."""

import re
import sys
from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple

from annotations import limits
from annotations.codebook.question import names_in, written_answer
from annotations.formats.dataset import Beside, Predicted, Predictions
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
from annotations.formats.spool import Spool
from annotations.formats.tables.table import NO_ROWS, Table, open_table
from annotations.formats.tables.text import source_file
from annotations.problems import Problem, gettext_noop, refusal

# What a column holds, by its usual names. Where a file has two that hold the same, it is refused.
TARGET_SCORE = "target_score"
USUAL_NAMES = {
    "score": ("score", "probability", "prob", "proba", "predicted_score", "model_score", TARGET_SCORE),
    "label": ("label", "group", "predicted_label", "model_label", "llm_label"),
    "confidence": ("confidence", "conf", "certainty", "confidence_score", "label_confidence"),
    "rationale": ("rationale", "reasoning", "explanation", "justification", "reason"),
}
TEXT, TEXTS_KEPT = "text", 200
NOT_A_SCORE = gettext_noop("“%(value)s” is not a score from 0 to 1. Leave the cell empty if there is none.")
NOT_A_CONFIDENCE = gettext_noop("“%(value)s” is not a confidence from 0 to 1, or from 0%% to 100%%.")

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
        id_column, columns = _find_columns(table)
        reader = _Cells(table, columns, named_labels)
        lines: dict[str, int] = {}
        texts, text_column = dict[str, str](), table.column(TEXT) if table.has(TEXT) else None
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
            if text_column is not None and len(texts) < TEXTS_KEPT and cells[text_column].strip():
                texts[record_id] = cells[text_column]
            reader.take(record_id, line, cells)
    note_missing_words(table, reader.missing_words)
    main = "score" if "score" in reader.given or "label" not in columns else "label"
    if main not in reader.given:
        empty = gettext_noop("The column is empty, so there are no predictions to import.")
        raise refusal(empty, name, column=table.header[columns[main]]) if lines else refusal(NO_ROWS, name)
    if left_out := sum(value is None for value in reader.found.column(main)):
        message = gettext_noop("Rows that are left out, because “%(column)s” is empty in them: %(count)s.")
        first = next(line for value, line in reader.found.columns(main, "line") if value is None)
        table.notes.append(
            Problem(message, {"column": table.header[columns[main]], "count": left_out}, name, first)
        )
    suffix = ".0" if were_saved_as_floats(table, lines) else ""
    rows, beside, has_more = Spool(Predicted), Spool(Beside), len(reader.given) > 1
    for record_id, line, score, label, confidence, rationale in reader.found:
        if (value := score if main == "score" else label) is not None:
            rows.append(Predicted(record_id.removesuffix(suffix), value, line))
            if has_more:
                more = Beside(label if label and main == "score" else "", confidence, rationale or "")
                beside.append(more, len(more.rationale))
    return Predictions(
        model,
        "score" if main == "score" else "name",
        rows,
        [source_file(path, name)],
        table.notes,
        question,
        beside=beside,
        first_texts={record_id.removesuffix(suffix): text for record_id, text in texts.items()},
        score_is_ambiguous=main == "score" and column_key(table.header[columns[main]]) != TARGET_SCORE,
    )


class _Found(NamedTuple):
    record_id: str
    line: int
    score: float | None = None
    label: str | None = None
    confidence: float | None = None
    rationale: str | None = None


class _Cells:
    """Gathers the rows that give any part of a prediction."""

    def __init__(self, table: Table, columns: dict[str, int], named_labels: Sequence[str]) -> None:
        self.table, self.columns = table, columns
        self.found = Spool(_Found)
        self.given: set[str] = set()  # the parts that some row has
        self.missing_words = Counter[str]()
        self._missing = {part: missing_keys(named_labels if part == "label" else ()) for part in columns}
        self._names: set[str] = set()

    def take(self, record_id: str, line: int, cells: Sequence[str]) -> None:
        parts: dict[str, Any] = {}
        for part, column in self.columns.items():
            if not (value := cells[column].strip()):
                continue
            if value.casefold() in self._missing[part]:
                self.missing_words[value] += 1
            elif part == "label":
                parts[part] = self._label(value, line)
            elif part == "rationale":
                parts[part] = value
            else:
                fault = NOT_A_SCORE if part == "score" else NOT_A_CONFIDENCE
                parts[part] = read_score(self.table, value, line, column, fault)
        if parts:
            self.given.update(parts)
            self.found.append(_Found(record_id, line, **parts), len(parts.get("rationale", "")))

    def _label(self, value: str, line: int) -> str:
        if is_list(value) and (items := items_in(value)) is not None:
            value = written_answer(items)
        if any(len(part) > limits.MOST_NAME_LENGTH for part in names_in(value)):
            raise limits.past_limit(limits.NAME_TOO_LONG, limits.MOST_NAME_LENGTH, self.table.name, line)
        self._names.update(names_in(value))
        if len(self._names) > limits.MOST_LABELS:
            raise limits.past_limit(limits.TOO_MANY_LABELS, limits.MOST_LABELS, self.table.name, line)
        return sys.intern(value)


def read_score(table: Table, value: str, line: int, column: int, fault: str = NOT_A_SCORE) -> float:
    """A comma can only be a decimal one here, since no score reaches a thousand."""
    number = value.strip().removesuffix("%").rstrip()
    score = -1.0
    if _is_number(number):
        score = float(number.replace(",", "."))
        if "%" in value:
            score = round(score / 100, 12)  # so that 57.1% meets a threshold of 0.571
    if not 0 <= score <= 1:
        table.problems.add(fault, line, table.header[column], value=value[: limits.MOST_NAME_LENGTH])
    return score


def _find_columns(table: Table) -> tuple[int, dict[str, int]]:
    """The ids' column, and those of the parts that the file has. A note names all the others."""
    named = {
        part: names
        for part, usual in USUAL_NAMES.items()
        if (names := [name for name in table.header if column_key(name) in usual])
    }
    id_name = "record_id" if table.has("record_id") else "id"
    if not named.keys() & {"score", "label"} or not table.has(id_name):
        message = gettext_noop(
            "Predictions need the columns “record_id” and either “score” or “label”. Found: %(columns)s."
        )
        raise refusal(message, table.name, columns=", ".join(table.header))
    for names in named.values():
        if len(names) > 1:
            message = gettext_noop("Keep only one of these columns: %(columns)s.")
            raise refusal(message, table.name, columns=", ".join(names))
    if "confidence" in named and "label" not in named:
        message = gettext_noop("A confidence is in the model’s own label, so it needs a column “label”.")
        raise refusal(message, table.name, column=named["confidence"][0])
    id_column, columns = table.column(id_name), {part: table.column(name) for part, (name,) in named.items()}
    read = {id_column, *columns.values(), *([table.column(TEXT)] if table.has(TEXT) else [])}
    if unread := [name for column, name in enumerate(table.header) if name and column not in read]:
        message = gettext_noop(
            "These columns are not stored: %(columns)s. To keep one, name it “label”, “score”, "
            "“confidence” or “rationale”."
        )
        table.notes.append(Problem(message, {"columns": ", ".join(unread)}, table.name))
    return id_column, columns
