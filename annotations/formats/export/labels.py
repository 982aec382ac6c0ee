"""Our own export of labels: a row for each sentence, or in the long form a row for each coder's label."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import chain
from typing import Any, NamedTuple

from annotations import limits
from annotations.formats.dataset import ExportSettings, Pairs, Predictions, SourceFile
from annotations.formats.export import safe_csv, writers
from annotations.formats.export.settings import settings_cells
from annotations.formats.sources.columns import column_key
from annotations.formats.sources.label_names import MISSING_WORDS
from annotations.formats.sources.mapping import ColumnMapping, is_coder_name
from annotations.formats.sources.predictions import read_score
from annotations.formats.sources.records import ABSENT, Layout
from annotations.formats.tables.json_rows import parse_json
from annotations.formats.tables.table import Row, Table
from annotations.formats.tables.workbooks import EXACT_DIGITS
from annotations.problems import gettext_noop, refusal

CONTENT_TYPES = {
    "csv": "text/csv; charset=utf-8",
    "xlsx": "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet",
    "jsonl": "application/jsonl",
}
ATTRIBUTE_PREFIX, CONTEXT_PREFIX, CODER_PREFIX = "attribute:", "context:", "coder:"
LONG_COLUMNS = ("record_id", "question", "coder", "label")
OUTCOME_COLUMNS = ("reference", "path", "rule_version", "score", "dispute")

Cells = list[object]


class Answers(NamedTuple):
    """A sentence under one question."""

    labels: Pairs = ()  # (coder, label name)
    reference: str = ""
    path: str = ""
    rule_version: int | None = None
    score: float | str | None = None
    dispute: str = ""

    @property
    def outcome(self) -> Cells:
        return [
            self.reference or None,
            self.path or None,
            self.rule_version,
            self.score,
            self.dispute or None,
        ]


class ExportRow(NamedTuple):
    record_id: str
    text: str
    document: str = ""
    split: str = ""
    attributes: Pairs = ()  # (name, value)
    context: Pairs = ()  # (name, text)
    answers: Sequence[Answers] = (Answers(),)  # for each question


class Columns(NamedTuple):
    questions: Sequence[str]
    coders: Sequence[str] = ()  # the long form needs none
    attributes: Sequence[str] = ()
    context: Sequence[str] = ()

    @property
    def of_sentence(self) -> list[str]:
        return [
            *("text", "document", "split"),
            *(CONTEXT_PREFIX + name for name in self.context),
            *(ATTRIBUTE_PREFIX + name for name in self.attributes),
        ]

    def describe(self, row: ExportRow) -> Cells:
        cells: Cells = [row.text, row.document or None, row.split or None]
        if self.context:
            cells += map(dict(row.context).get, self.context)
        if self.attributes:
            cells += map(dict(row.attributes).get, self.attributes)
        return cells


def _wide(rows: Iterable[ExportRow], columns: Columns) -> tuple[list[str], Iterator[Cells]]:
    prefixes = [f"{name}/" for name in columns.questions] if len(columns.questions) > 1 else [""]
    of_question = [*(CODER_PREFIX + name for name in columns.coders), *OUTCOME_COLUMNS]

    def cells_of(row: ExportRow) -> Cells:
        cells: Cells = [row.record_id, *columns.describe(row)]
        for answers in row.answers:
            cells += map(dict(answers.labels).get, columns.coders)
            cells += answers.outcome
        return cells

    header = [
        "record_id",
        *columns.of_sentence,
        *(first + name for first in prefixes for name in of_question),
    ]
    return header, map(cells_of, rows)


def _long(rows: Iterable[ExportRow], columns: Columns) -> tuple[list[str], Iterator[Cells]]:
    """Only a question's first row has its outcome, and only a sentence's first row describes it."""

    def cells_of(row: ExportRow) -> Iterator[Cells]:
        asked = list(zip(columns.questions, row.answers, strict=True))
        answered = [(question, answers) for question, answers in asked if answers != Answers()]
        description = columns.describe(row)
        for question, answers in answered or asked[:1]:
            once = answers.outcome + description
            for pair in answers.labels or [(None, None)]:
                yield [row.record_id, question, *pair, *once]
                once = description = []

    return [*LONG_COLUMNS, *OUTCOME_COLUMNS, *columns.of_sentence], chain.from_iterable(map(cells_of, rows))


def _with_exact_scores(row: ExportRow) -> ExportRow:
    """A workbook would round a long number, perhaps across the threshold, so that one goes in as text."""

    def exact(answers: Answers) -> Answers:
        is_long = (
            isinstance(answers.score, float) and float(f"{answers.score:.{EXACT_DIGITS}g}") != answers.score
        )
        return answers._replace(score=repr(answers.score)) if is_long else answers

    return row._replace(answers=list(map(exact, row.answers)))


def _completed(rows: Iterator[Cells], settings: Iterable[str], width: int) -> Iterator[Cells]:
    """With the settings in the first row, and the others filled to `width`."""
    for first in rows:
        yield [*first, *settings]
        yield from (cells + [None] * (width - len(cells)) for cells in rows)


def export_chunks(
    format: str, rows: Iterable[ExportRow], columns: Columns, settings: ExportSettings, *, long: bool = False
) -> Iterator[bytes]:
    """`format` is a key of CONTENT_TYPES. What a workbook cannot hold raises BadFile from this call."""
    if format == "xlsx" and settings.model:
        rows = map(_with_exact_scores, rows)
    header, cells = (_long if long else _wide)(rows, columns)
    last = settings_cells(settings, format)
    header += last
    # Naming every empty column in every line would double the size of the long form.
    cells = _completed(cells, last.values(), 0 if long and format == "jsonl" else len(header))
    if format == "xlsx":
        notice = " ".join(filter(None, (settings.credit, settings.licence)))
        return writers.xlsx_chunks(header, cells, properties={"comments": notice})
    return {"csv": safe_csv.csv_chunks, "jsonl": writers.json_lines_chunks}[format](header, cells)


SETTINGS_COLUMN = "prigovor_settings"
# Its own name says that the cells carry safe_csv's apostrophes, also after a save as a workbook.
CSV_SETTINGS_COLUMN = "prigovor_csv_settings"
_DERIVED_COLUMNS = {"rule_version", "score", "dispute", SETTINGS_COLUMN, CSV_SETTINGS_COLUMN}


def is_export(table: Table) -> bool:
    return table.has(SETTINGS_COLUMN) or table.has(CSV_SETTINGS_COLUMN)


class ExportReader:
    """Gives an export's layout, and gathers its settings and scores while the table's rows are read."""

    def __init__(self, table: Table, mapping: ColumnMapping) -> None:
        self.table = table
        self.settings: ExportSettings | None = None
        self._escaped = table.has(CSV_SETTINGS_COLUMN)
        self._scores: list[tuple[str, str, int]] = []
        if self._escaped:
            table.header = [safe_csv.unescape(name) for name in table.header]
        layout = Layout(
            text=table.column("text"),
            id=table.column("record_id"),
            document=self._position("document"),
            split=self._position("split"),
            reference=self._position("reference"),
            path=self._position("path"),
            coders=self._prefixed(CODER_PREFIX),
            attributes=self._prefixed(ATTRIBUTE_PREFIX),
        )
        self.left_out: list[str] = []
        self.layout = self._with_added_columns(layout, mapping)
        table.rows = self._watch(table.rows)

    def _with_added_columns(self, layout: Layout, mapping: ColumnMapping) -> Layout:
        """A column that someone added is read as `mapping` says, or as a coder's if it is named like one."""
        coders, attributes, read = dict(layout.coders), dict(layout.attributes), layout.positions()
        kept, chosen = set(map(column_key, mapping.keep)), set(map(column_key, mapping.coders or ()))
        for position, name in enumerate(self.table.header):
            key = column_key(name)
            if position in read or key in _DERIVED_COLUMNS:
                continue
            if key == column_key(mapping.reference or ""):
                layout = replace(layout, reference=self.table.column(name), path=ABSENT)
            elif key in kept and name not in attributes:
                attributes[name] = self.table.column(name)
            elif (key in chosen or (mapping.coders is None and is_coder_name(name))) and name not in coders:
                coders[name] = self.table.column(name)
            else:
                self.left_out.append(name)
        return replace(layout, coders=coders, attributes=attributes)

    def label_names(self) -> list[str]:
        """The rule's. It reads ahead to the settings, which sorting may have moved from the first row."""
        ahead = []
        for row in self.table.rows:
            ahead.append(row)
            if self.settings:
                break
        self.table.rows = chain(ahead, self.table.rows)
        return [*self.settings.labels, *self.settings.to_recode] if self.settings else []

    def predictions(self, files: list[SourceFile]) -> list[Predictions]:
        """Scores from votes follow from the labels, so only a model's are imported."""
        if not (self.settings and self.settings.model and self._scores):
            return []
        column = self._position("score")
        rows: dict[str, tuple[str, float | str, int]] = {
            record_id: (record_id, read_score(self.table, score, line, column), line)
            for record_id, score, line in self._scores
        }
        return [Predictions(self.settings.model, "score", list(rows.values()), files)]

    def _position(self, name: str) -> int:
        return self.table.column(name) if self.table.has(name) else ABSENT

    def _prefixed(self, prefix: str) -> dict[str, int]:
        names = [
            name for name in self.table.header if column_key(name).startswith(prefix) and name[len(prefix) :]
        ]
        return {name[len(prefix) :]: self.table.column(name) for name in names}

    def _watch(self, rows: Iterator[Row]) -> Iterator[Row]:
        settings_at = self.table.column(CSV_SETTINGS_COLUMN if self._escaped else SETTINGS_COLUMN)
        score_at = self._position("score")
        for line, cells in rows:
            if self._escaped and "'" in "".join(cells):
                cells = [safe_csv.unescape(cell) for cell in cells]
            if _is_filled(cells[settings_at]):
                self._take_settings(cells[settings_at], line)
            if (
                (self.settings is None or self.settings.model)
                and score_at != ABSENT
                and _is_filled(cells[score_at])
            ):
                self._scores.append((cells[self.layout.id].strip(), cells[score_at], line))
            yield line, cells

    def _take_settings(self, text: str, line: int) -> None:
        settings = _as_settings(parse_json(text, self.table.name, line))
        if settings is None:
            message = gettext_noop("The export's settings in the last column were changed. Empty that cell.")
            raise refusal(message, self.table.name, line)
        if self.settings not in (None, settings):
            message = gettext_noop(
                "Exports with different settings were joined here. Import them one at a time."
            )
            raise refusal(message, self.table.name, line)
        self.settings = settings


def _is_filled(cell: str) -> bool:
    return bool(cell.strip()) and cell.strip().casefold() not in MISSING_WORDS


def _as_settings(values: Any) -> ExportSettings | None:
    try:
        settings = ExportSettings(**values)
    except TypeError:
        return None
    lists = (settings.labels, settings.target, settings.votes, settings.to_recode)
    is_sound = (
        all(isinstance(names, list) and len(names) <= limits.MOST_LABELS for names in lists)
        and all(
            isinstance(name, str) and 0 < len(name) <= limits.MOST_NAME_LENGTH
            for names in lists
            for name in names
        )
        and type(settings.threshold) in (int, float)
        and 0 <= settings.threshold <= 1
        and type(settings.least_coders) is int
        and 1 <= settings.least_coders <= limits.MOST_COLUMNS
        and all(isinstance(text, str) for text in (settings.model, settings.licence, settings.credit))
        and all(isinstance(part, dict | None) for part in (settings.rule, settings.policy))
    )
    return settings if is_sound else None
