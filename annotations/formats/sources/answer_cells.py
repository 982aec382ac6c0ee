"""One question's answers in a table's rows."""

import re
from collections import Counter

from annotations import limits
from annotations.codebook.question import written_answer
from annotations.formats.dataset import Pairs, Record
from annotations.formats.sources.cells import ABSENT, VALUE_MISSING, CellReader, Layout
from annotations.formats.sources.label_lists import is_list, items_in, possible_parts
from annotations.formats.sources.label_names import MISSING_WORDS, label_key
from annotations.formats.tables.table import Table
from annotations.problems import gettext_noop

TICKS = dict.fromkeys(("1", "true", "yes", "da", "x"), True) | dict.fromkeys(
    ("0", "false", "no", "ne"), False
)
NOT_A_LIST_OF_LABELS = gettext_noop(
    "%(value)s is not a list of different labels. If it holds several coders’ labels, give each coder "
    "a column or a row."
)

_is_spreadsheet_error = re.compile(r"#(?:REF!|VALUE!|NAME\?|DIV/0!|NUM!|NULL!|SPILL!)").fullmatch


# Labels, reference, path and the unlabelled, as they stand in a `Record`.
RowAnswers = tuple[Pairs, str, str, tuple[str, ...]]


class Gathered:
    """The answers in a sentence's rows so far."""

    def __init__(self, first: Record) -> None:
        self.labels, self.unlabelled = dict(first.labels), list(first.unlabelled)
        self.reference, self.path, self.line = first.reference, first.path, first.line

    def answers(self) -> RowAnswers:
        unlabelled = tuple(sorted(set(self.unlabelled).difference(self.labels)))
        return tuple(sorted(self.labels.items())), self.reference, self.path, unlabelled


class AnswerReader(CellReader):
    def __init__(self, table: Table, layout: Layout, missing: set[str], coder_names: dict[str, str]) -> None:
        """`coder_names` has each coder's first spelling, and is shared by a file's questions."""
        super().__init__(table, layout, missing)
        self.columns_in_use: set[int] = set()
        self.label_lines: dict[str, int] = {}
        self.missing_words: Counter[str] = Counter()
        self.has_lists = bool(layout.ticks)
        self._coder_names = coder_names
        self._labels_seen: set[str] = set()
        self._row = self._shared(self._read_row, *layout.answer_positions())

    def read(self, cells: list[str], line: int) -> RowAnswers:
        answers, missing_words = self._row(cells, line)
        if missing_words:
            self.missing_words.update(missing_words)
        return answers

    def _read_row(self, cells: list[str], line: int) -> tuple[RowAnswers, list[str]]:
        at = self.layout
        filled = {coder: column for coder, column in at.coders.items() if cells[column]}
        labels = [(coder, self._answer(cells, line, column)) for coder, column in filled.items()]
        label, reference = (self._answer(cells, line, column) for column in (at.label, at.reference))
        if at.ticks and at.coder == ABSENT:
            reference = self._ticked(cells, line)
        elif at.ticks:
            label = self._ticked(cells, line)
        coder = self._short(cells, line, at.coder)
        coder = self._coder_names.setdefault(label_key(coder), coder)
        if label and not coder:
            self._fault(VALUE_MISSING, line, at.coder)
        given = tuple(pair for pair in (*labels, (coder, label)) if pair[1])
        blank = (coder,) if coder and not label else ()
        words = (cells[column].strip() for column in {at.reference, at.label, *filled.values()})
        missing_words = [word for word in words if word and self._is_missing_word(word)]
        return (given, reference, self._short(cells, line, at.path), blank), missing_words

    def _is_missing_word(self, value: str) -> bool:
        key = label_key(value)
        return key in MISSING_WORDS and key in self.missing

    def _ticked(self, cells: list[str], line: int) -> str:
        """A row of zeros is an answer, and a row of empty cells is none."""
        ticks = {}
        for name, column in self.layout.ticks.items():
            key = label_key(cells[column])
            if key in self.missing:
                continue
            self.columns_in_use.add(column)
            ticks[name] = TICKS.get(key)
            if key not in TICKS:
                message = gettext_noop("A column that stands for one label holds only 0 and 1.")
                self._fault(message, line, column)
        answer = written_answer(name for name in ticks if ticks[name]) if ticks else ""
        self.label_lines.setdefault(label_key(answer), line)
        return answer

    def _answer(self, cells: list[str], line: int, column: int) -> str:
        value = cells[column].strip()
        if value:
            self.columns_in_use.add(column)
        if label_key(value) in self.missing:
            return ""
        if is_list(value):
            items = items_in(value)
            if items is None:
                self._fault(NOT_A_LIST_OF_LABELS, line, column, value=value[: limits.MOST_NAME_LENGTH])
                return ""
            self.has_lists, value = True, written_answer(items)
        if label_key(value) not in self.label_lines:
            self._check_new(value, line, column)
        return value

    def _check_new(self, answer: str, line: int, column: int) -> None:
        """The limits are on labels, of which the answer may turn out to list several."""
        parts = possible_parts(answer)
        if max(map(len, parts)) > limits.MOST_NAME_LENGTH:
            self._fault(limits.NAME_TOO_LONG, line, column, limit=limits.MOST_NAME_LENGTH)
        elif _is_spreadsheet_error(answer):
            message = gettext_noop("%(value)s is a spreadsheet's error. Correct it, or name it as missing.")
            self._fault(message, line, column, flag="--missing", value=answer)
        else:
            self.label_lines[label_key(answer)] = line
            self._labels_seen.update(map(label_key, parts))
        if min(len(self._labels_seen), len(self.label_lines)) > limits.MOST_LABELS:
            name, header = self.table.name, self.table.header
            raise limits.past_limit(limits.TOO_MANY_LABELS, limits.MOST_LABELS, name, line, header[column])

    def gather(self, so_far: Gathered, row: RowAnswers, line: int) -> list[bool]:
        """Takes a sentence's next row. Of two answers by one coder, the later counts.

        Says of each answer that the coder had given before whether it changed.
        """
        given, (labels, reference, path, unlabelled), changes = so_far.labels, row, []
        for coder, label in labels:
            if coder in given:
                changes.append(label_key(given[coder]) != label_key(label))
            given[coder] = label
        if len(given) > limits.MOST_COLUMNS:
            message = gettext_noop("A sentence has more than %(limit)s coders.")
            raise limits.past_limit(message, limits.MOST_COLUMNS, self.table.name, line)
        if so_far.reference != reference:
            keys = label_key(so_far.reference), label_key(reference)
            self._agreed(*keys, self.layout.reference, (so_far.line, line))
        so_far.reference, so_far.path = so_far.reference or reference, so_far.path or path
        so_far.unlabelled += unlabelled
        return changes
