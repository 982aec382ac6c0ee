"""Guessing, by names and values, the columns that the user has not chosen."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from itertools import product
from typing import Any

from annotations import limits
from annotations.formats.sources.coder_lists import separator_of
from annotations.formats.sources.columns import TEXT_NAMES, column_key, comma_list
from annotations.formats.sources.label_names import label_key, missing_keys
from annotations.formats.sources.mapping import ColumnMapping, QuestionColumns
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


class _Proposer:
    """Settles a mapping part by part. A column that one part takes is not offered to the next."""

    def __init__(self, table: Table, mapping: ColumnMapping) -> None:
        self.table, self.mapping = table, mapping
        self.doubts: list[Problem] = []
        self._kept = set(map(column_key, mapping.keep))

    def _set(self, **parts: Any) -> None:
        self.mapping = replace(self.mapping, **parts)

    def _doubt(self, message: str, flag: str, columns: Iterable[str], **values: object) -> None:
        values["columns"] = ", ".join(columns)
        self.doubts.append(Problem(message, values, self.table.name, flag=flag))

    def _unassigned(self) -> list[str]:
        taken = set(map(column_key, self.mapping.columns()))
        return [name for name in self.table.header if column_key(name) not in taken and name != ORIGIN]

    def _unkept(self) -> list[str]:
        return [name for name in self._unassigned() if column_key(name) not in self._kept]

    def _candidates(self, part: str) -> list[str]:
        free = self._unassigned()
        by_likeliness = ([name for name in free if column_key(name) in names] for names in _NAMES[part])
        return next(filter(None, by_likeliness), [])

    def _settle(self, part: str, *, possible: bool = True) -> None:
        if getattr(self.mapping, part) is not None:
            return
        found = self._candidates(part) if possible else []
        if len(found) > 1:
            message = gettext_noop("Choose the %(part)s column: it could be any of %(columns)s.")
            self._doubt(message, f"--{part}", found, part=part)
        self._set(**{part: found[0] if found else ""})

    def settle_sentences(self) -> None:
        for part in ("text", "id", "document"):
            self._settle(part)
        self._settle("split", possible=not self.mapping.make_split)

    def settle_labels(self) -> None:
        has_answers = bool(self.mapping.label or self.mapping.ticks)
        may_be_long = not self.mapping.coders and bool(has_answers or self._candidates("label"))
        self._settle("coder", possible=may_be_long)
        self._settle("label", possible=bool(self.mapping.coder) and not self.mapping.ticks)
        coders_open = self.mapping.coders is None and not self.mapping.coder and not has_answers
        self._set(coders=self._coders_by_name() if coders_open else self.mapping.coders or [])
        reference_open = self.mapping.reference is None
        self._settle("reference", possible=bool(self.mapping.coder) or not has_answers)
        if reference_open:
            self._drop_a_models_label()
        self._look_at_values(self._unkept() if coders_open else [], reference_open=reference_open)

    def _coders_by_name(self) -> list[str]:
        named = list(filter(is_coder_name, self._unkept()))
        one_each = _one_for_each_coder(named)
        if set(one_each) != set(named):
            self._doubt(MAY_BE_CODERS, "--coders", named)
        return one_each

    def _drop_a_models_label(self) -> None:
        """An unsigned label beside a confidence or a rationale is not taken for the reference."""
        mapping = self.mapping
        is_unsigned = not (mapping.coder or mapping.coders) and is_any_label(mapping.reference or "")
        signs = [name for name in self._unkept() if column_key(name) in _OF_A_MODEL]
        if is_unsigned and signs:
            self._doubt(MAY_BE_A_MODEL, "--reference=, --labels", signs, label=mapping.reference)
            self._set(reference="")

    def _look_at_values(self, free: list[str], *, reference_open: bool) -> None:
        coders, reference = self.mapping.coders, self.mapping.reference
        if not coders:
            if alike := _columns_of_labels(self.table, free, [reference] if reference else []):
                self._set(coders=alike)
                self._doubt(MAY_BE_CODERS, "--coders", alike)
        elif reference_open and not reference and (alike := _columns_of_labels(self.table, free, coders)):
            self._doubt(MAY_BE_REFERENCE, "--reference, --coders", alike)

    def doubt_missing_text(self, *, is_needed: bool, is_open: bool) -> None:
        mapping = self.mapping
        has_labels = any(each.answer_columns() for each in mapping.questions)
        if not (mapping.text or (mapping.id and has_labels and not is_needed)):
            self._doubt(CHOOSE_TEXT, "--text", self.table.header)
        elif not mapping.text and is_open and (free := self._unassigned()):
            # Another set of sentences may have the same ids, and only its text would show that.
            self._doubt(MAY_BE_TEXT, "--text", free)


def propose_mapping(
    table: Table, given: ColumnMapping | None = None, *, needs_text: bool = False
) -> Proposal:
    mapping = _with_answer_columns(table, given or ColumnMapping())
    if mapping.coder_per_file and table.has(ORIGIN):
        mapping = replace(mapping, coder=ORIGIN)
    else:
        mapping = _with_listed_coders(table, mapping)
    proposer = _Proposer(table, mapping)
    proposer.settle_sentences()
    proposer.settle_labels()
    proposer.doubt_missing_text(is_needed=needs_text, is_open=given is None or given.text is None)
    return Proposal(proposer.mapping, proposer.doubts)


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
