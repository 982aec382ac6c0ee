"""The one shape that every importer produces."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any, Literal, NamedTuple

from annotations.codebook.question import SEVERAL, names_in
from annotations.formats.sources.label_names import label_key
from annotations.formats.spool import Spool
from annotations.problems import Problem

SPLITS = ("train", "validation", "test")

Pairs = tuple[tuple[str, str], ...]


class Record(NamedTuple):
    """One sentence. An absent value is the empty string, and an absent pair is left out."""

    record_id: str
    text: str
    document: str = ""
    split: str = ""
    attributes: Pairs = ()  # (name, value)
    labels: Pairs = ()  # (coder, label name)
    reference: str = ""  # a label name
    path: str = ""  # how the reference came about; empty means "imported"
    unlabelled: tuple[str, ...] = ()  # in a file with a row for each coder: those whose row has no label
    line: int = 0
    context: Pairs = ()  # (name, text), in the order in which they are shown


@dataclass(frozen=True)
class SourceFile:
    name: str
    sha256: str
    size: int


class Predicted(NamedTuple):
    record_id: str
    value: float | str
    line: int


class Beside(NamedTuple):
    """What a file gives beside a prediction's value."""

    label: str = ""  # beside a score
    confidence: float | None = None
    rationale: str = ""


@dataclass
class Predictions:
    """One model's output. Whether names are labels or groups is settled against the coding rule."""

    model: str
    kind: Literal["score", "name"]
    rows: Sequence[tuple[str, float | str, int]]  # as Predicted
    files: list[SourceFile]
    notes: list[Problem] = field(default_factory=list)
    question: str = ""  # its name; empty for the one that the policy routes on
    beside: Sequence[Beside] = ()  # for each row, or for none
    score_is_ambiguous: bool = False  # its column's name does not say that it is the target's
    first_texts: dict[str, str] = field(default_factory=dict)  # by record id, if the file has texts


@dataclass(frozen=True)
class ExportSettings:
    """What an export carries beside its rows, so that a new corpus gets the same confusion table."""

    labels: list[str]  # all of the rule's label names in order, also those that no sentence has
    target: list[str]
    votes: list[str]
    threshold: float
    least_coders: int = 2
    model: str = ""  # whose predictions the scores are; empty when they come from votes
    licence: str = ""
    credit: str = ""
    to_recode: list[str] = field(default_factory=list)  # labels that the rule dropped without a successor
    # Opaque here. Left out of a file whose cells are too small for them.
    rule: dict[str, Any] | None = None
    policy: dict[str, Any] | None = None


@dataclass
class Dataset:
    records: Spool[Record]
    files: list[SourceFile]
    # Every answer in use, in a natural order, each in the one spelling that the records use.
    label_names: list[str]
    attribute_names: list[str] = field(default_factory=list)
    # False when the file has no reference column, so that unanimous coders may set one.
    has_references: bool = False
    # The coders whose own column is in use, and whether the reference's is. An empty cell in such a
    # column says "no label", whereas a column that is empty throughout says nothing.
    coder_columns: list[str] = field(default_factory=list)
    fills_references: bool = False
    guesses_reference: bool = False  # nobody named the reference's column
    # The file has no ids, so the corpus may know its sentences under others.
    has_generated_ids: bool = False
    has_texts: bool = True  # False for ids and labels alone, of sentences that the corpus must have
    # By `label_key`, where a table first has each label. A sentence's own line is only that of its first row.
    label_lines: dict[str, int] = field(default_factory=dict)
    # The choices that decided how the files were read.
    options: dict[str, Any] = field(default_factory=dict)
    # For the passport, each optional: source, url, licence, credit, rows_read, dropped ({cause: rows}),
    # fields_left_out, sampling_limits (sentences), split_method.
    passport: dict[str, Any] = field(default_factory=dict)
    notes: list[Problem] = field(default_factory=list)
    predictions: list[Predictions] = field(default_factory=list)
    # The name of the question that the labels answer; empty for the one that the policy routes on.
    # Answers are named as `Question.find` and NOT_ASKED_NAME have them.
    question: str = ""
    # The file's further questions, each with the same sentences in the same order. Only their labels,
    # references and what describes those are read.
    others: list["Dataset"] = field(default_factory=list)
    name_in_tool: str = ""  # what another tool calls it, which counts only if the rule has such a question
    has_lists: bool = False  # whether the answers are written as those of a question of the kind `several`
    listed_labels: list[str] = field(default_factory=list)  # in order, where the file itself has a list
    is_export: bool = False  # one of our own
    # Only our own exports have these, unless their row was deleted.
    settings: ExportSettings | None = None

    @property
    def questions(self) -> list["Dataset"]:
        return [self, *self.others]

    @property
    def kind(self) -> str:
        """Of the question, where the file shows it."""
        return SEVERAL if self.has_lists and any(len(names_in(name)) > 1 for name in self.label_names) else ""

    @property
    def has_two_coders(self) -> bool:
        return any(len(labels) > 1 for each in self.questions for labels in each.records.column("labels"))

    def first_line_with(self, label: str) -> int | None:
        if line := self.label_lines.get(label_key(label)):
            return line
        rows = self.records.columns("line", "reference", "labels")
        return next((line for line, name, given in rows if label in (name, *dict(given).values())), None)
