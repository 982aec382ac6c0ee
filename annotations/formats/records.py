"""A table's rows as records, once it is known which column holds what."""

import hashlib
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from operator import itemgetter
from typing import Any

from annotations.formats import limits, splits
from annotations.formats.dataset import Pairs, Record
from annotations.formats.label_names import label_key
from annotations.formats.problems import gettext_noop, refusal
from annotations.formats.tables import NO_ROWS, Table

ABSENT = -1  # the position of the empty cell that is added to each row
MOST_VALUES_SHARED = 20_000
MOST_CODERS_SHARED = 10  # more coders' labels hardly recur, and each step towards them would be kept
REPEATED_ROW = gettext_noop("repeats an earlier row")
SEVERAL_LABELS = gettext_noop("%(value)s holds several labels. A coder gives a sentence only one.")
VALUE_MISSING = gettext_noop("The value is missing.")

_has_lost_digits = re.compile(r"[0-9](?:[.,][0-9]+)?[Ee]\+[0-9]+").fullmatch
_is_list = re.compile(r"""\[\s*["'{].*,.*\]|\[[-0-9., ]+,[-0-9., ]+\]""", re.DOTALL).fullmatch
_is_spreadsheet_error = re.compile(r"#(?:N/A|REF!|VALUE!|NAME\?|DIV/0!|NUM!|NULL!|SPILL!)").fullmatch


@dataclass(frozen=True)
class Layout:
    """Positions in a row."""

    text: int
    id: int = ABSENT
    document: int = ABSENT
    split: int = ABSENT
    reference: int = ABSENT
    path: int = ABSENT
    coder: int = ABSENT
    label: int = ABSENT
    coders: dict[str, int] = field(default_factory=dict)
    attributes: dict[str, int] = field(default_factory=dict)


def check_id(table: Table, value: str, line: int, column: int) -> str:
    value = value.strip()
    if not value:
        table.problems.add(VALUE_MISSING, line, table.header[column])
    elif len(value) > limits.MOST_NAME_LENGTH:
        table.problems.add(limits.NAME_TOO_LONG, line, table.header[column], limit=limits.MOST_NAME_LENGTH)
    elif "+" in value and _has_lost_digits(value):
        message = gettext_noop(
            "A spreadsheet has rounded this id to %(value)s. Use the original, with its ids as text."
        )
        table.problems.add(message, line, table.header[column], value=value)
    return value


def generate_ids(records: list[Record]) -> None:
    """The same texts in the same order get the same ids however they were saved, and no other file does."""
    digest = hashlib.sha256()
    for record in records:
        digest.update(record.text.replace("\r\n", "\n").encode() + b"\0")
    prefix = digest.hexdigest()[:12]
    for index, record in enumerate(records):
        records[index] = Record._make((f"{prefix}-{index + 1:04d}", *record[1:]))


class RecordReader:
    """Cells that recur from row to row are checked once and shared, for speed and for memory."""

    def __init__(
        self, table: Table, layout: Layout, *, missing: Sequence[str] = (), make_split: bool = False
    ) -> None:
        self.table = table
        self.layout = layout
        self.missing = {"", *map(label_key, missing)}
        self.make_split = make_split
        self.rows_read = 0
        self.rows_repeated = 0
        self._label_keys: set[str] = set()
        self._coder_names: dict[str, str] = {}
        self._merged_labels: dict[Pairs, Pairs] = {}

    def read(self) -> list[Record]:
        table, at = self.table, self.layout
        coding = self._shared(self._coding, at.reference, at.path, at.coder, at.label, *at.coders.values())
        placing = self._shared(self._placing, at.document, at.split)
        describing = self._shared(self._attributes, ABSENT, *at.attributes.values())
        has_ids, is_long = at.id != ABSENT, at.coder != ABSENT
        records: dict[object, Record] = {}
        for line, cells in table.rows:
            self.rows_read += 1
            cells.append("")
            text = cells[at.text]
            record_id = check_id(table, cells[at.id], line, at.id) if has_ids else ""
            document, split = placing(cells, line)
            labels, reference, path = coding(cells, line)
            attributes = describing(cells, line) if at.attributes else ()
            record = Record(record_id, text, document, split, attributes, labels, reference, path, line)
            key = record_id or ((document, text) if is_long else line)
            earlier = records.setdefault(key, record)
            if earlier is not record:
                records[key] = self._merge(earlier, record)
            elif not text or text.isspace():
                table.problems.add(VALUE_MISSING, line, table.header[at.text])
        table.problems.refuse_if_any()
        if not records:
            raise refusal(NO_ROWS, table.name)
        found = list(records.values())
        records.clear()
        if not has_ids:
            generate_ids(found)
        return found

    def _shared(
        self, read: Callable[[list[str], int], Any], *positions: int
    ) -> Callable[[list[str], int], Any]:
        pick = itemgetter(*positions)
        known: dict[object, Any] = {}
        faults = self.table.problems.found

        def shared(cells: list[str], line: int) -> Any:
            key = pick(cells)
            value = known.get(key)
            if value is None:
                faults_before = len(faults)
                value = read(cells, line)
                if len(known) >= MOST_VALUES_SHARED:
                    known.clear()
                if len(faults) == faults_before:  # a fault is reported on each of its lines
                    known[key] = value
            return value

        return shared

    def _short(self, cells: list[str], line: int, column: int) -> str:
        value = cells[column].strip()
        if len(value) > limits.MOST_NAME_LENGTH:
            self._fault(limits.NAME_TOO_LONG, line, column, limit=limits.MOST_NAME_LENGTH)
        return value

    def _fault(self, message: str, line: int, column: int, **values: object) -> None:
        self.table.problems.add(message, line, self.table.header[column], **values)

    def _label(self, cells: list[str], line: int, column: int) -> str:
        value = self._short(cells, line, column)
        key = label_key(value)
        if key in self.missing:
            return ""
        if key in self._label_keys or len(value) > limits.MOST_NAME_LENGTH:
            return value
        if _is_list(value):
            self._fault(SEVERAL_LABELS, line, column, value=value)
        elif _is_spreadsheet_error(value):
            message = gettext_noop(
                "%(value)s is a spreadsheet's error. Correct it, or name it as missing (--missing)."
            )
            self._fault(message, line, column, value=value)
        else:
            self._label_keys.add(key)
        if len(self._label_keys) > limits.MOST_LABELS:
            name, header = self.table.name, self.table.header
            raise limits.past_limit(limits.TOO_MANY_LABELS, limits.MOST_LABELS, name, line, header[column])
        return value

    def _coding(self, cells: list[str], line: int) -> tuple[Pairs, str, str]:
        at = self.layout
        labels = [(coder, self._label(cells, line, column)) for coder, column in at.coders.items()]
        if label := self._label(cells, line, at.label):
            coder = self._short(cells, line, at.coder)
            if not coder:
                self._fault(VALUE_MISSING, line, at.coder)
            labels.append((self._coder_names.setdefault(label_key(coder), coder), label))
        given = tuple(pair for pair in labels if pair[1])
        return given, self._label(cells, line, at.reference), self._short(cells, line, at.path)

    def _placing(self, cells: list[str], line: int) -> tuple[str, str]:
        at = self.layout
        document = cells[at.document].strip() and check_id(self.table, cells[at.document], line, at.document)
        if self.make_split:
            return document, document and splits.split_of_document(document)
        value = cells[at.split].strip()
        split = splits.SPLIT_NAMES.get(value.casefold(), "")
        if not split and label_key(value) not in self.missing:
            self._fault(splits.UNKNOWN_SPLIT, line, at.split, value=value[: limits.MOST_NAME_LENGTH])
        return document, split

    def _attributes(self, cells: list[str], line: int) -> Pairs:
        pairs = ((name, self._short(cells, line, column)) for name, column in self.layout.attributes.items())
        return tuple(pair for pair in pairs if pair[1])

    def _merge(self, earlier: Record, later: Record) -> Record:
        """Two rows with one id: a plain repeat, or in a long table another coder's label."""
        at = self.layout
        if earlier[:-1] == later[:-1]:
            self.rows_repeated += 1
            return earlier
        if at.coder == ABSENT:
            message = gettext_noop("The id “%(id)s” is also on line %(first)s, with other values.")
            self._fault(message, later.line, at.id, id=later.record_id, first=earlier.line)
            if len(self.table.problems.found) == 1:
                way_out = gettext_noop("If it does not hold ids, choose another column or none (--id=).")
                self.table.problems.add(way_out, None, self.table.header[at.id])
            return earlier

        def agreed(first: str, second: str, column: int, key: Callable[[str], str] = str) -> str:
            if first and second and first != second and key(first) != key(second):
                message = gettext_noop(
                    "This differs from an earlier row of the sentence that starts on line %(first)s."
                )
                self._fault(message, later.line, column, first=earlier.line)
            return first or second

        by_coder = dict(earlier.labels)
        for coder, label in later.labels:
            by_coder[coder] = agreed(by_coder.get(coder, ""), label, at.label, label_key)
        if len(by_coder) > limits.MOST_COLUMNS:
            message = gettext_noop("A sentence has more than %(limit)s coders.")
            raise limits.past_limit(message, limits.MOST_COLUMNS, self.table.name, later.line)
        labels = tuple(sorted(by_coder.items()))
        if len(self._merged_labels) >= MOST_VALUES_SHARED:
            self._merged_labels.clear()
        if len(labels) <= MOST_CODERS_SHARED:
            labels = self._merged_labels.setdefault(labels, labels)
        attributes = earlier.attributes
        if later.attributes != attributes:
            first, second = dict(attributes), dict(later.attributes)
            pairs = (
                (name, agreed(first.get(name, ""), second.get(name, ""), column))
                for name, column in at.attributes.items()
            )
            attributes = tuple(pair for pair in pairs if pair[1])
        return earlier._replace(
            text=agreed(earlier.text, later.text, at.text),
            document=agreed(earlier.document, later.document, at.document),
            split=agreed(earlier.split, later.split, at.split),
            reference=agreed(earlier.reference, later.reference, at.reference, label_key),
            labels=labels,
            attributes=attributes,
        )
