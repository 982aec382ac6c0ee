"""Which column holds what: the user's choices, and a proposal for the rest."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable
from dataclasses import asdict, dataclass, field, fields, replace
from itertools import product
from typing import Any, Self

from annotations import limits
from annotations.formats.sources.coder_lists import separator_of
from annotations.formats.sources.columns import TEXT_NAMES, column_key, comma_list
from annotations.formats.sources.label_names import label_key, missing_keys
from annotations.formats.tables.stacks import ORIGIN
from annotations.formats.tables.table import Table
from annotations.problems import Problem, gettext_noop

SAMPLE_ROWS = 2000
FEW_LABELS = 30
MAY_BE_CODERS = gettext_noop("These columns may hold coders' labels: %(columns)s. Choose the coders.")
MAY_BE_REFERENCE = gettext_noop(
    "These columns also seem to hold labels: %(columns)s. "
    "Choose the reference label’s column, or none, and the coders."
)
MAY_BE_A_MODEL = gettext_noop(
    "The labels may be a model’s, since the file has: %(columns)s. If so, choose no reference column, "
    "name the labels, and then import the same file as predictions. "
    "If not, choose “%(label)s” as the reference."
)
MAY_BE_TEXT = gettext_noop(
    "Choose the column that holds the text, or none to go by the ids alone. It could be: %(columns)s."
)
CHOOSE_TEXT = gettext_noop(
    "Choose the column that holds the text. The columns are: %(columns)s. "
    "If that is already a sentence, add a first row that names the columns, such as “text”."
)

_CODER_WORDS = ("coder", "annotator", "rater", "labeler", "labeller", "worker", "koder", "anotator")
_CODER_COLUMN = re.compile(
    rf"(?:.+_)?(?:{'|'.join(_CODER_WORDS)})(?:s?[_.].+|[0-9]+.*|[a-z])|labels?_?[0-9]+|labels\..+"
)
_ABOUT_A_CODER = re.compile(
    r".*[_.](?:id|name|notes?|comments?|time|date|confidence|count|age|gender|agreement)"
)
_AFTER_A_NUMBER = re.compile(r"(?<=[0-9])[_.].*")
_LABEL_NAMES = {"label", "oznaka", "annotation", "sentiment", "class", "category"}
_OF_A_MODEL = {"confidence", "rationale", "reasoning", "explanation"}
_LISTS_CODERS = re.compile(rf"(?:.+\.)?(?:{'|'.join(_CODER_WORDS)}|user)s?(?:[_.](?:id|name)s?)?").fullmatch
_LISTS_LABELS = re.compile(rf"(?:.+\.)?(?:{'|'.join(_LABEL_NAMES)}|answer|rating)s?").fullmatch

# For each part, the names that suggest it. A later set counts only when no earlier one is present.
_NAMES: dict[str, list[set[str]]] = {
    "text": [set(TEXT_NAMES), {"body", "message", "comment", "review", "statement", "izjava", "komentar"}],
    "id": [
        {"record_id"},
        {"id", "uid", "uuid", "sentence_id", "text_id", "item_id", "tweet_id", "comment_id"},
    ],
    "document": [{"document", "document_id", "doc", "doc_id", "dokument"}],
    "split": [{"split", "data_split", "partition"}],
    "coder": [
        {word + ending for word in _CODER_WORDS for ending in ("", "_name")},
        {f"{word}_id" for word in _CODER_WORDS},
    ],
    "label": [{"label", "oznaka"}, _LABEL_NAMES],
    "reference": [
        {"reference", "reference_label"},
        {
            "final",
            "final_label",
            "gold",
            "gold_label",
            "reconciliation",
            "adjudicated",
            "ground_truth",
            "referenca",
            "konačna_oznaka",
        },
        {"label", "oznaka"},
        _LABEL_NAMES,
    ],
}
CODER_NAMES = frozenset().union(*_NAMES["coder"])


@dataclass(frozen=True)
class QuestionColumns:
    """Where one question's answers are. A cell may list several labels."""

    question: str = ""  # its name; empty for the one that the policy routes on
    coders: list[str] | None = None  # a column for each coder
    reference: str | None = None
    # The answer of the row's coder; without a column of coders, the reference. Either one column, or
    # 0/1 columns, each of which is a label of that name.
    label: str | None = None
    ticks: list[str] = field(default_factory=list)

    def answer_columns(self) -> list[str]:
        return [name for name in (self.reference, self.label, *self.ticks, *(self.coders or ())) if name]


@dataclass(frozen=True)
class ColumnMapping(QuestionColumns):
    """The sentences' columns, with those of the file's first question.

    None leaves a part to the proposal; an empty name or list says that the file has no such column.
    """

    id: str | None = None
    text: str | None = None
    coder: str | None = None  # in a file with a row for each coder and sentence
    split: str | None = None
    document: str | None = None
    context: list[str] = field(default_factory=list)
    others: list[QuestionColumns] = field(default_factory=list)  # further questions; nothing is proposed
    keep: list[str] = field(default_factory=list)
    missing: list[str] = field(default_factory=list)  # values that mean "no label"
    encoding: str | None = None
    sheet: str = ""
    make_split: bool = False
    coder_per_file: bool | None = None  # or per sheet; each is named after its coder

    def to_json(self) -> dict[str, Any]:
        return asdict(self)

    @classmethod
    def from_json(cls, values: dict[str, Any]) -> Self:
        """Passes over whatever else a batch keeps among its options."""
        parts = {part.name: values[part.name] for part in fields(cls) if part.name in values}
        return replace(cls(**parts), others=[QuestionColumns(**each) for each in values.get("others", [])])

    @property
    def questions(self) -> list[QuestionColumns]:
        return [self, *self.others]

    def columns(self) -> list[str]:
        answers = (name for each in self.questions for name in each.answer_columns())
        single = (self.id, self.text, self.coder, self.split, self.document)
        return [name for name in (*single, *self.context, *answers) if name]


@dataclass(frozen=True)
class Proposal:
    """Every part of `mapping` is set. It is only a first guess while there are `doubts`."""

    mapping: ColumnMapping
    doubts: list[Problem]


def _with_answer_columns(table: Table, given: ColumnMapping) -> ColumnMapping:
    """Settles what the user's choices imply, and the columns that Label Studio's CSV shows to be answers."""
    if given.label and not table.has(given.label) and len(ticks := comma_list(given.label)) > 1:
        given = replace(given, label="", ticks=ticks)
    if any(each.answer_columns() for each in given.questions):
        # In a file of several questions, a column with a usual name may belong to any of them.
        is_one_of_several = given.question or given.others
        if is_one_of_several and (given.label or given.ticks or given.coders):
            return replace(given, reference=given.reference or "", coders=given.coders or [])
    elif given.label is None and table.has("annotation_id", "annotator"):
        rows = [cells for _, cells in table.peek(SAMPLE_ROWS)]
        found = [
            name
            for index, name in enumerate(table.header)
            if any(cells[index].startswith('{"choices"') for cells in rows)
        ]
        if found:
            others = [QuestionColumns(name, label=name) for name in found[1:] if not given.question]
            return replace(
                given, label=found[0], question=found[0] if others else given.question, others=others
            )
    return given


def _with_listed_coders(table: Table, given: ColumnMapping) -> ColumnMapping:
    """Finds the coders and labels that a row lists. The fields of a list go by their own names as well."""
    if given.coder == "" or given.coders or given.ticks:
        return given

    def named(wanted: str | None, is_usual: Callable[[str], object]) -> list[str]:
        keys = {name: column_key(name) for name in table.header if name not in given.keep}
        if wanted is None:
            return [name for name, key in keys.items() if is_usual(key)]
        return [name for name, key in keys.items() if f".{key}".endswith(f".{column_key(wanted)}")]

    for coder, label in product(named(given.coder, _LISTS_CODERS), named(given.label, _LISTS_LABELS)):
        are_one_object = "." in coder and coder.partition(".")[0] == label.partition(".")[0]
        if are_one_object or separator_of(table, table.header.index(coder), table.header.index(label)):
            return replace(given, coder=coder, label=label)
    return given


def is_any_label(column: str) -> bool:
    """Whether its name would suit one coder's labels as well as the reference."""
    return column_key(column) in _LABEL_NAMES


def propose_mapping(
    table: Table, given: ColumnMapping | None = None, *, needs_text: bool = False
) -> Proposal:
    mapping = _with_answer_columns(table, given or ColumnMapping())
    if mapping.coder_per_file and table.has(ORIGIN):
        mapping = replace(mapping, coder=ORIGIN)
    else:
        mapping = _with_listed_coders(table, mapping)
    doubts: list[Problem] = []

    def doubt(message: str, flag: str, **values: object) -> None:
        doubts.append(Problem(message, values, table.name, flag=flag))

    def unassigned() -> list[str]:
        taken = set(map(column_key, mapping.columns()))
        return [name for name in table.header if column_key(name) not in taken and name != ORIGIN]

    def candidates(part: str) -> list[str]:
        free = unassigned()
        return next(
            filter(None, ([name for name in free if column_key(name) in names] for names in _NAMES[part])), []
        )

    def settle(part: str, *, possible: bool = True) -> ColumnMapping:
        if getattr(mapping, part) is not None:
            return mapping
        found = candidates(part) if possible else []
        if len(found) > 1:
            message = gettext_noop("Choose the %(part)s column: it could be any of %(columns)s.")
            doubt(message, f"--{part}", part=part, columns=", ".join(found))
        choice: dict[str, Any] = {part: found[0] if found else ""}
        return replace(mapping, **choice)

    for part in ("text", "id", "document"):
        mapping = settle(part)
    mapping = settle("split", possible=not mapping.make_split)
    has_answers = bool(mapping.label or mapping.ticks)
    mapping = settle("coder", possible=not mapping.coders and bool(has_answers or candidates("label")))
    mapping = settle("label", possible=bool(mapping.coder) and not mapping.ticks)
    coders_open = mapping.coders is None and not mapping.coder and not has_answers
    kept = set(map(column_key, mapping.keep))
    if coders_open:
        named = [name for name in unassigned() if is_coder_name(name) and column_key(name) not in kept]
        mapping = replace(mapping, coders=(one_each := _one_for_each_coder(named)))
        if set(one_each) != set(named):
            doubt(MAY_BE_CODERS, "--coders", columns=", ".join(named))
    mapping = replace(mapping, coders=mapping.coders or [])
    reference_open = mapping.reference is None
    mapping = settle("reference", possible=bool(mapping.coder) or not has_answers)
    is_unsigned = not (mapping.coder or mapping.coders) and is_any_label(mapping.reference or "")
    signs = [name for name in unassigned() if column_key(name) in _OF_A_MODEL - kept]
    if reference_open and is_unsigned and signs:
        doubt(MAY_BE_A_MODEL, "--reference=, --labels", columns=", ".join(signs), label=mapping.reference)
        mapping = replace(mapping, reference="")
    free = [name for name in unassigned() if column_key(name) not in kept] if coders_open else []
    if not mapping.coders:
        if alike := _columns_of_labels(table, free, [mapping.reference] if mapping.reference else []):
            mapping = replace(mapping, coders=alike)
            doubt(MAY_BE_CODERS, "--coders", columns=", ".join(alike))
    elif (
        reference_open
        and not mapping.reference
        and (alike := _columns_of_labels(table, free, mapping.coders))
    ):
        doubt(MAY_BE_REFERENCE, "--reference, --coders", columns=", ".join(alike))
    has_labels = any(each.answer_columns() for each in mapping.questions)
    if not (mapping.text or (mapping.id and has_labels and not needs_text)):
        doubt(CHOOSE_TEXT, "--text", columns=", ".join(table.header))
    elif not mapping.text and (given is None or given.text is None) and unassigned():
        # Another set of sentences may have the same ids, and only its text would show that.
        doubt(MAY_BE_TEXT, "--text", columns=", ".join(unassigned()))
    return Proposal(mapping, doubts)


def is_coder_name(name: str) -> bool:
    key = column_key(name)
    is_plural = key.removesuffix("s") in _CODER_WORDS
    return bool(_CODER_COLUMN.fullmatch(key)) and not _ABOUT_A_CODER.fullmatch(key) and not is_plural


def _one_for_each_coder(names: list[str]) -> list[str]:
    """Of `coder1`, `coder1_label` and `coder1_sure`, only one holds labels. Its name hints at which."""
    by_coder = defaultdict(list)
    for name in names:
        by_coder[_AFTER_A_NUMBER.sub("", column_key(name))].append(name)

    def unlikeliness(name: str) -> tuple[bool, int]:
        return column_key(name).rpartition("_")[2] not in _LABEL_NAMES, len(name)

    return [min(own, key=unlikeliness) for own in by_coder.values()]


def _columns_of_labels(table: Table, names: list[str], known: list[str]) -> list[str]:
    """Those that draw on the same recurring values as a `known` column of labels, or else as each other."""
    if not names:
        return []
    rows = [cells for _, cells in table.peek(SAMPLE_ROWS)]

    def values(index: int) -> set[str]:
        return set(map(label_key, {cells[index] for cells in rows})) - missing_keys()

    def recur(index: int) -> bool:
        uses = Counter(filter(None, (cells[index] for cells in rows)))
        return len(uses) <= max(FEW_LABELS, min(limits.MOST_LABELS, 0.75 * uses.total()))

    found = {name: values(index) for name in names if recur(index := table.header.index(name))}
    others = {name: values(table.column(name)) for name in known} or found
    alike = {
        name
        for name, seen in found.items()
        if seen
        and any(other != name and 2 * len(seen & theirs) >= len(seen) for other, theirs in others.items())
    }
    if alike and len(rows) == SAMPLE_ROWS:  # a coder's share of the work may start further down
        alike.update(name for name, seen in found.items() if not seen)
    return [name for name in names if name in alike]
