"""Reading our own export back, also after someone has sorted it, added to it or saved it otherwise."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import chain, count, takewhile
from pathlib import Path

from annotations.codebook.question import NOT_ASKED_NAME, names_in
from annotations.formats.dataset import Dataset, ExportSettings, Predicted, Predictions, SourceFile
from annotations.formats.export import safe_csv
from annotations.formats.export.labels import (
    ATTRIBUTE_PREFIX,
    CODER_PREFIX,
    CONTEXT_PREFIX,
    LONG_COLUMNS,
    OUTCOME_COLUMNS,
)
from annotations.formats.export.settings import (
    CSV_SETTINGS_COLUMN,
    SETTINGS_COLUMN,
    as_settings,
    settings_by_question,
    settings_column,
)
from annotations.formats.sources.cells import ABSENT, Layout
from annotations.formats.sources.columns import column_key
from annotations.formats.sources.label_names import MISSING_WORDS, unify_labels
from annotations.formats.sources.mapped_tables import dataset_from
from annotations.formats.sources.mapping import ColumnMapping
from annotations.formats.sources.predictions import read_score
from annotations.formats.sources.proposal import is_coder_name
from annotations.formats.spool import Spool
from annotations.formats.tables.json_rows import parse_json
from annotations.formats.tables.table import Row, Table
from annotations.problems import gettext_noop, refusal

_of_a_question = re.compile(rf"(.+?)/(?:{CODER_PREFIX}.+|reference)", re.DOTALL).fullmatch
# A long row's cells that belong to its question.
_ANSWER = ("label", "reference", "path", "score")


def is_export(table: Table) -> bool:
    return table.has(SETTINGS_COLUMN) or table.has(CSV_SETTINGS_COLUMN)


def _is_filled(cell: str) -> bool:
    return bool(cell.strip()) and cell.strip().casefold() not in MISSING_WORDS


class ExportReader:
    """Gives an export's layout, and gathers its settings and scores while the table's rows are read."""

    settings: ExportSettings | None = None

    def __init__(self, table: Table) -> None:
        self.table = table
        self.by_question: dict[str, ExportSettings] = {}
        self._escaped = table.has(CSV_SETTINGS_COLUMN)
        if self._escaped:
            table.header = [safe_csv.unescape(name) for name in table.header]
        first = CSV_SETTINGS_COLUMN if self._escaped else SETTINGS_COLUMN
        names = takewhile(table.has, (settings_column(first, number) for number in count(1)))
        self._settings_at = list(map(table.column, names))
        self._accounted_for = set(self._settings_at)
        self._id, self._text = table.column("record_id"), self._position("text")
        self._scores = Spool(Predicted)
        self._score_at: dict[str, int] = {}  # by question
        self.left_out: list[str] = []

        table.rows = self._watch_settings(table.rows)
        # Sorting may have moved the settings from the first row. Without them, these are all the rows.
        ahead = table.read_ahead(until=lambda: self.settings)
        routed = None
        if self.settings:
            self.by_question = settings_by_question(self.settings, table.name)
            routed = (self.settings.policy or {}).get("question")
        self._layouts = self._long_layouts(ahead) if table.has(*LONG_COLUMNS) else self._wide_layouts()
        # The one that the policy routes on comes first. An only question needs no name.
        self.questions = sorted(self._layouts, key=lambda name: name != routed)
        if self.settings and self.settings.model and self._score_at[self.questions[0]] != ABSENT:
            table.rows = self._watch_scores(table.rows)

    def _position(self, name: str) -> int:
        position = self.table.column(name) if self.table.has(name) else ABSENT
        self._accounted_for.add(position)
        return position

    def _prefixed(self, prefix: str) -> dict[str, int]:
        return {
            name[len(prefix) :]: self._position(name)
            for position, name in enumerate(self.table.header)
            if name[: len(prefix)].casefold() == prefix.casefold()
            and name[len(prefix) :]
            and position not in self._accounted_for
        }

    def _wide_layouts(self) -> dict[str, Layout]:
        named = [found[1] for found in map(_of_a_question, self.table.header) if found]
        layouts = {}
        for question in [""] if self.settings and not self.by_question else dict.fromkeys(named or [""]):
            prefix = question and f"{question}/"
            at = {name: self._position(prefix + name) for name in OUTCOME_COLUMNS}
            coders, self._score_at[question] = self._prefixed(prefix + CODER_PREFIX), at["score"]
            layouts[question] = Layout(self._text, reference=at["reference"], path=at["path"], coders=coders)
        return layouts

    def _long_layouts(self, ahead: Iterator[Row]) -> dict[str, Layout]:
        """Each question gets columns of its own after the file's, and its rows' cells are copied there."""
        table = self.table
        at = {name: self._position(name) for name in (*LONG_COLUMNS, *OUTCOME_COLUMNS)}
        in_rows = dict.fromkeys(cells[at["question"]].strip() for _line, cells in ahead)
        questions = list(self.by_question if self.settings else in_rows)
        if len(questions) > 1:
            present = [name for name in _ANSWER if at[name] != ABSENT]
            table.rows = self._spread(table.rows, at["question"], questions, [at[name] for name in present])
            places = {
                question: at
                | {name: len(table.header) + n * len(present) + m for m, name in enumerate(present)}
                for n, question in enumerate(questions)
            }
            added = [f"{question}/{name}" for question in questions for name in present]
            self._accounted_for.update(range(len(table.header), len(table.header) + len(added)))
            table.header = table.header + added
        else:
            places = {"": at}
        table.rows = self._text_first(table.rows)
        self._score_at = {question: its["score"] for question, its in places.items()}
        return {
            question: Layout(
                self._text,
                coder=at["coder"],
                label=its["label"],
                reference=its["reference"],
                path=its["path"],
            )
            for question, its in places.items()
        }

    def _spread(
        self, rows: Iterator[Row], column: int, questions: list[str], answer: list[int]
    ) -> Iterator[Row]:
        starts = {name.casefold(): number * len(answer) for number, name in enumerate(questions)}
        message = gettext_noop("“%(name)s” is not one of the export’s questions, which are: %(names)s.")
        for line, cells in rows:
            added, name = [""] * (len(questions) * len(answer)), cells[column].strip()
            if (start := starts.get(name.casefold())) is None:
                self.table.problems.add(message, line, "question", name=name, names=", ".join(questions))
            else:
                added[start : start + len(answer)] = [cells[position] for position in answer]
            yield line, cells + added

    def _text_first(self, rows: Iterator[Row]) -> Iterator[Row]:
        """Sorting may have put a sentence's other rows before the one that has its text."""
        described, waiting = set[str](), defaultdict[str, list[Row]](list)
        for row in rows:
            record_id = row[1][self._id].strip()
            if record_id in described or row[1][self._text]:
                described.add(record_id)
                yield row
                yield from waiting.pop(record_id, ())
            else:
                waiting[record_id].append(row)
        yield from chain.from_iterable(waiting.values())

    def layout(self, mapping: ColumnMapping) -> Layout:
        first, *others = self.questions
        layout = replace(
            self._layouts[first],
            id=self._id,
            text=ABSENT if mapping.text == "" else self._text,
            document=self._position("document"),
            split=self._position("split"),
            context=self._prefixed(CONTEXT_PREFIX),
            attributes=self._prefixed(ATTRIBUTE_PREFIX),
            others={name: self._layouts[name] for name in others},
        )
        return self._with_added_columns(layout, mapping)

    def _with_added_columns(self, layout: Layout, mapping: ColumnMapping) -> Layout:
        """A column that someone added is read as `mapping` says, or as a coder's if it is named like one."""
        coders, attributes = dict(layout.coders), dict(layout.attributes)
        kept, chosen = set(map(column_key, mapping.keep)), set(map(column_key, mapping.coders or ()))
        may_guess = mapping.coders is None and not layout.others and layout.coder == ABSENT
        for position, name in enumerate(self.table.header):
            key = column_key(name)
            if position in self._accounted_for or position in (self._id, self._text):
                continue
            if key == column_key(mapping.reference or ""):
                layout = replace(layout, reference=self.table.column(name), path=ABSENT)
            elif key in kept and name not in attributes:
                attributes[name] = self.table.column(name)
            elif (key in chosen or (may_guess and is_coder_name(name))) and name not in coders:
                coders[name] = self.table.column(name)
            else:
                self.left_out.append(name)
        return replace(layout, coders=coders, attributes=attributes)

    def _watch_settings(self, rows: Iterator[Row]) -> Iterator[Row]:
        for line, cells in rows:
            if self._escaped and "'" in "".join(cells):
                cells = [safe_csv.unescape(cell) for cell in cells]
            if _is_filled(cells[self._settings_at[0]]):
                self._take_settings("".join(cells[position] for position in self._settings_at), line)
            yield line, cells

    def _take_settings(self, text: str, line: int) -> None:
        settings = as_settings(parse_json(text, self.table.name, line))
        if settings is None:
            message = gettext_noop("The export's settings in the last column were changed. Empty that cell.")
            raise refusal(message, self.table.name, line)
        if self.settings not in (None, settings):
            message = gettext_noop(
                "Exports with different settings were joined here. Import them one at a time."
            )
            raise refusal(message, self.table.name, line)
        self.settings = settings

    def _watch_scores(self, rows: Iterator[Row]) -> Iterator[Row]:
        """Scores from votes follow from the labels, so only a model's are imported."""
        column = self._score_at[self.questions[0]]
        for line, cells in rows:
            if _is_filled(cells[column]):
                score = read_score(self.table, cells[column], line, column)
                self._scores.append(Predicted(cells[self._id].strip(), score, line))
            yield line, cells

    def predictions(self, files: list[SourceFile]) -> list[Predictions]:
        if not (self.settings and self._scores):
            return []
        # Of a sentence's several rows, the last counts.
        last = dict(self._scores.columns("record_id", "line"))
        rows = Spool(Predicted, (row for row in self._scores if last[row.record_id] == row.line))
        return [Predictions(self.settings.model, "score", rows, files)]


def _needs_its_rule(dataset: Dataset) -> bool:
    return any(name == NOT_ASKED_NAME or names_in(name) != [name] for name in dataset.label_names)


def read_export(path: Path, table: Table, mapping: ColumnMapping, named_labels: Sequence[str]) -> Dataset:
    reader = ExportReader(table)
    settings, by_question = reader.settings, reader.by_question
    exported = [
        name for each in (settings, *by_question.values()) if each for name in each.labels + each.to_recode
    ]
    dataset = dataset_from(path, table, reader.layout(mapping), mapping, [*named_labels, *exported])
    for name, part in zip(reader.questions, (dataset, *dataset.others), strict=True):
        part.question, part.is_export, part.settings = name, True, by_question.get(name, settings)
        known = part.settings.labels if part.settings else []
        in_use = unify_labels(part.records, known)
        part.label_names = list(dict.fromkeys([*filter(set(in_use).__contains__, known), *in_use]))
    if reader.left_out:
        dataset.passport["fields_left_out"] = reader.left_out
        message = gettext_noop(
            "These columns were added to the export, and were left out: %(columns)s. "
            "To import one, start its name with “coder:” or “attribute:”."
        )
        table.note(message, flag="--coders, --keep", columns=", ".join(reader.left_out))
    if settings is None:
        if not named_labels and any(map(_needs_its_rule, dataset.questions)):
            message = gettext_noop(
                "The row with the export’s settings is gone, and answers like “not asked” or “a | b” cannot "
                "be read without its rule. Put that row back, or import into a corpus that has the rule."
            )
            raise refusal(message, table.name, flag="--rule")
        table.note(
            gettext_noop("The row with the export's settings is gone, so its target and policy are unknown.")
        )
        return dataset
    credits = {"licence": settings.licence, "credit": settings.credit}
    dataset.passport.update({key: value for key, value in credits.items() if value})
    dataset.predictions = reader.predictions(dataset.files)
    return dataset
