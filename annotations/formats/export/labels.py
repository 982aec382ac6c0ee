"""Our own export of labels: a row for each sentence, or in the long form a row for each coder's label."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import chain
from typing import NamedTuple

from annotations.codebook.question import SEVERAL
from annotations.formats.dataset import ExportSettings, Pairs
from annotations.formats.export import safe_csv, writers
from annotations.formats.export.settings import exported_rule, settings_cells
from annotations.formats.export.stata import Coded, write_stata
from annotations.formats.tables.workbooks import EXACT_DIGITS

CONTENT_TYPES = {
    "csv": "text/csv; charset=utf-8",
    "xlsx": "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet",
    "jsonl": "application/jsonl",
    "parquet": "application/vnd.apache.parquet",
    "dta": "application/x-stata-dta",
}
ATTRIBUTE_PREFIX, CONTEXT_PREFIX, CODER_PREFIX = "attribute:", "context:", "coder:"
LONG_COLUMNS = ("record_id", "question", "coder", "label")
OUTCOME_COLUMNS = ("reference", "path", "rule_version", "score", "dispute")
NUMBER_TYPES = {"rule_version": "int64", "score": "float64"}
MOST_COMBINATIONS_KEPT = 5000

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

    def prefixes(self, *, long: bool = False) -> list[str]:
        """What each question's columns start with."""
        is_named = len(self.questions) > 1 and not long
        return [f"{name}/" if is_named else "" for name in self.questions]

    def describer(self) -> Callable[[ExportRow], Cells]:
        """For the cells of `of_sentence`."""
        attributes = lru_cache(MOST_COMBINATIONS_KEPT)(lambda pairs: [*map(dict(pairs).get, self.attributes)])
        names = self.context

        def describe(row: ExportRow) -> Cells:
            _id, text, document, split, pairs, context, _answers = row
            shown = map(dict(context).get, names) if names else ()
            return [text, document or None, split or None, *shown, *attributes(pairs)]

        return describe


def _wide(rows: Iterable[ExportRow], columns: Columns) -> tuple[list[str], Iterator[Cells]]:
    of_question = [*(CODER_PREFIX + name for name in columns.coders), *OUTCOME_COLUMNS]
    describe = columns.describer()

    @lru_cache(MOST_COMBINATIONS_KEPT)
    def answered(answers: Answers) -> Cells:
        return [*map(dict(answers.labels).get, columns.coders), *answers.outcome]

    def cells_of(row: ExportRow) -> Cells:
        cells: Cells = [row.record_id, *describe(row)]
        for answers in row.answers:
            cells += answered(answers)
        return cells

    header = [
        "record_id",
        *columns.of_sentence,
        *(first + name for first in columns.prefixes() for name in of_question),
    ]
    return header, map(cells_of, rows)


def _long(rows: Iterable[ExportRow], columns: Columns) -> tuple[list[str], Iterator[Cells]]:
    """Only a question's first row has its outcome, and only a sentence's first row describes it."""
    describe = columns.describer()

    def cells_of(row: ExportRow) -> Iterator[Cells]:
        asked = list(zip(columns.questions, row.answers, strict=True))
        answered = [(question, answers) for question, answers in asked if answers != Answers()]
        description = describe(row)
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
        yield from (cells + [None] * (width - len(cells)) for cells in rows) if width else rows


def _coded(columns: Columns, settings: ExportSettings, *, long: bool) -> Iterator[Coded]:
    """Answers stay text where they can be several labels, or where questions share their columns."""
    if long and len(columns.questions) > 1:
        return
    answers = ["reference", *(["label"] if long else (CODER_PREFIX + name for name in columns.coders))]
    for prefix, question in zip(columns.prefixes(), exported_rule(settings, "").questions, strict=True):
        if question.kind != SEVERAL:
            yield Coded([prefix + name for name in answers], [label.name for label in question.labels])


def export_chunks(
    format: str, rows: Iterable[ExportRow], columns: Columns, settings: ExportSettings, *, long: bool = False
) -> Iterator[bytes]:
    """`format` is a key of CONTENT_TYPES. What the format cannot hold raises BadFile from this call."""
    if format == "xlsx" and settings.model:
        rows = map(_with_exact_scores, rows)
    header, cells = (_long if long else _wide)(rows, columns)
    last = settings_cells(settings, format)
    header += last
    # Naming every empty column in every line would double the size of the long form. CSV fills its own.
    may_end_early = format == "csv" or (long and format == "jsonl")
    cells = _completed(cells, last.values(), 0 if may_end_early else len(header))
    if format == "xlsx":
        notice = " ".join(filter(None, (settings.credit, settings.licence)))
        return writers.xlsx_chunks(header, cells, properties={"comments": notice})
    numbers = {
        first + name: kind for first in columns.prefixes(long=long) for name, kind in NUMBER_TYPES.items()
    }
    if format == "parquet":
        return writers.built_chunks(writers.write_parquet, header, cells, numbers=numbers)
    if format == "dta":
        coded = _coded(columns, settings, long=long)
        return writers.built_chunks(write_stata, header, cells, numbers=numbers, coded=coded)
    return {"csv": safe_csv.csv_chunks, "jsonl": writers.json_lines_chunks}[format](header, cells)
