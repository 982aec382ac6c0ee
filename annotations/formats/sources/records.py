"""A table's rows as records, once it is known which column holds what."""

import hashlib
import re
from collections import Counter
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from operator import itemgetter
from typing import Any

from annotations import limits
from annotations.formats.dataset import Pairs, Record
from annotations.formats.sources import splits
from annotations.formats.sources.label_names import MISSING_WORDS, label_key
from annotations.formats.tables.table import NO_ROWS, Table
from annotations.problems import gettext_noop, refusal

ABSENT = -1  # the position of the empty cell that is added to each row
MOST_VALUES_SHARED = 20_000
MOST_CODERS_SHARED = 10  # more coders' labels hardly recur, and each step towards them would be kept
REPEATED_ROW = gettext_noop("repeats an earlier row")
SEVERAL_LABELS = gettext_noop("%(value)s holds several labels. A coder gives a sentence only one.")
VALUE_MISSING = gettext_noop("The value is missing.")
ROUNDED_TO_ONE = gettext_noop(
    "A spreadsheet has rounded this id and the one on line %(first)s to %(value)s. "
    "Use the original, with its ids as text."
)
READ_AS_MISSING = gettext_noop(
    "Cells with %(values)s, which were read as empty: %(count)s. If that is a label, list it as one."
)

_has_lost_digits = re.compile(r"[0-9](?:[.,][0-9]+)?[Ee]\+[0-9]+").fullmatch
_is_whole_float = re.compile(r"[0-9]+\.0").fullmatch
_is_list = re.compile(r"""\[\s*["'{].*,.*\]|\[[-0-9., ]+,[-0-9., ]+\]""", re.DOTALL).fullmatch
_is_spreadsheet_error = re.compile(r"#(?:REF!|VALUE!|NAME\?|DIV/0!|NUM!|NULL!|SPILL!)").fullmatch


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

    def positions(self) -> set[int]:
        single = (
            self.text,
            self.id,
            self.document,
            self.split,
            self.reference,
            self.path,
            self.coder,
            self.label,
        )
        return {*single, *self.coders.values(), *self.attributes.values()}


def check_id(table: Table, value: str, line: int, column: int) -> str:
    value = value.strip()
    if not value:
        table.problems.add(VALUE_MISSING, line, table.header[column])
    elif len(value) > limits.MOST_NAME_LENGTH:
        table.problems.add(limits.NAME_TOO_LONG, line, table.header[column], limit=limits.MOST_NAME_LENGTH)
    return value


def is_rounded(record_id: str) -> bool:
    """A spreadsheet saves a long number as 1.36712E+18."""
    return "+" in record_id and bool(_has_lost_digits(record_id))


def were_saved_as_floats(table: Table, ids: Iterable[str]) -> bool:
    """pandas saves ids as 12.0 once their column has had a gap. They must still match the corpus's."""
    if found := all(map(_is_whole_float, ids)):
        table.note(gettext_noop("Every id ends in “.0”, so that ending was dropped."))
    return found


def note_missing_words(table: Table, words: Counter[str], flag: str = "") -> None:
    if words:
        values = ", ".join(f"“{word}”" for word in sorted(words))
        table.note(READ_AS_MISSING, flag=flag, values=values, count=words.total())


def generate_ids(records: list[Record]) -> None:
    """The same sentences in the same order get the same ids however saved, and no other file does."""
    digest = hashlib.sha256()
    for record in records:
        digest.update(record.text.replace("\r\n", "\n").encode() + b"\0")
        if record.document:
            digest.update(b"\0" + record.document.encode() + b"\0")
    prefix = digest.hexdigest()[:12]
    for index, record in enumerate(records):
        records[index] = Record._make((f"{prefix}-{index + 1:04d}", *record[1:]))


class RecordReader:
    """Cells that recur from row to row are checked once and shared, for speed and for memory."""

    def __init__(self, table: Table, layout: Layout, *, missing: set[str], make_split: bool = False) -> None:
        self.table = table
        self.layout = layout
        self.missing = missing
        self.make_split = make_split
        self.rows_read = 0
        self.rows_repeated = 0
        self.columns_in_use: set[int] = set()
        self.label_lines: dict[str, int] = {}
        self._missing_words: Counter[str] = Counter()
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
            labels, reference, path, blank, missing_words = coding(cells, line)
            if missing_words:
                self._missing_words.update(missing_words)
            attributes = describing(cells, line) if at.attributes else ()
            record = Record(
                record_id, text, document, split, attributes, labels, reference, path, blank, line
            )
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
        note_missing_words(table, self._missing_words, "--labels")
        if has_ids:
            self._note_rounded_ids(found)
        else:
            generate_ids(found)
        return found

    def _note_rounded_ids(self, records: list[Record]) -> None:
        if rounded := [record for record in records if is_rounded(record.record_id)]:
            message = gettext_noop(
                "Ids that a spreadsheet has rounded, such as %(value)s: %(count)s. They are kept, "
                "but will not match the whole ids in another file."
            )
            self.table.note(message, rounded[0].line, value=rounded[0].record_id, count=len(rounded))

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

    def _fault(self, message: str, line: int, column: int, *, flag: str = "", **values: object) -> None:
        self.table.problems.add(message, line, self.table.header[column], flag=flag, **values)

    def _label(self, cells: list[str], line: int, column: int) -> str:
        value = self._short(cells, line, column)
        if value:
            self.columns_in_use.add(column)
        key = label_key(value)
        if key in self.missing:
            return ""
        if key in self.label_lines or len(value) > limits.MOST_NAME_LENGTH:
            return value
        if _is_list(value):
            self._fault(SEVERAL_LABELS, line, column, value=value)
        elif _is_spreadsheet_error(value):
            message = gettext_noop("%(value)s is a spreadsheet's error. Correct it, or name it as missing.")
            self._fault(message, line, column, flag="--missing", value=value)
        else:
            self.label_lines[key] = line
        if len(self.label_lines) > limits.MOST_LABELS:
            name, header = self.table.name, self.table.header
            raise limits.past_limit(limits.TOO_MANY_LABELS, limits.MOST_LABELS, name, line, header[column])
        return value

    def _coding(self, cells: list[str], line: int) -> tuple[Pairs, str, str, tuple[str, ...], list[str]]:
        """The labels, the reference and its path, a coder whose row is empty, and words like “NA”."""
        at = self.layout
        labels = [(coder, self._label(cells, line, column)) for coder, column in at.coders.items()]
        label, coder = self._label(cells, line, at.label), self._short(cells, line, at.coder)
        coder = self._coder_names.setdefault(label_key(coder), coder)
        if label and not coder:
            self._fault(VALUE_MISSING, line, at.coder)
        given = tuple(pair for pair in (*labels, (coder, label)) if pair[1])
        blank = (coder,) if coder and not label else ()
        reference = self._label(cells, line, at.reference)
        words = (cells[column].strip() for column in {at.reference, at.label, *at.coders.values()})
        missing_words = [word for word in words if word and self._is_missing_word(word)]
        return given, reference, self._short(cells, line, at.path), blank, missing_words

    def _is_missing_word(self, value: str) -> bool:
        key = label_key(value)
        return key in MISSING_WORDS and key in self.missing

    def _placing(self, cells: list[str], line: int) -> tuple[str, str]:
        at = self.layout
        document = self._short(cells, line, at.document)
        if document.casefold() in MISSING_WORDS:
            document = ""
        elif is_rounded(document):
            # Rows share a document anyway, so nothing would show that two had become one.
            message = gettext_noop(
                "A spreadsheet has rounded this id to %(value)s. Use the original, with its ids as text."
            )
            self._fault(message, line, at.document, value=document)
        if self.make_split:
            return document, document and splits.split_of_document(document)
        value = cells[at.split].strip()
        split = splits.SPLIT_NAMES.get(value.casefold(), "")
        if not split and label_key(value) not in self.missing | MISSING_WORDS:
            self._fault(splits.UNKNOWN_SPLIT, line, at.split, value=value[: limits.MOST_NAME_LENGTH])
        return document, split

    def _attributes(self, cells: list[str], line: int) -> Pairs:
        pairs = ((name, self._short(cells, line, column)) for name, column in self.layout.attributes.items())
        return tuple(pair for pair in pairs if pair[1])

    def _merge(self, earlier: Record, later: Record) -> Record:
        """Two rows with one id: a plain repeat, or in a long table another coder's label."""
        at = self.layout
        if is_rounded(later.record_id) and (at.coder == ABSENT or earlier.text != later.text):
            self._fault(ROUNDED_TO_ONE, later.line, at.id, value=later.record_id, first=earlier.line)
            return earlier
        if earlier._replace(line=later.line) == later:
            self.rows_repeated += 1
            return earlier
        if at.coder == ABSENT:
            message = gettext_noop("The id “%(id)s” is also on line %(first)s, with other values.")
            self._fault(message, later.line, at.id, id=later.record_id, first=earlier.line)
            if len(self.table.problems.found) == 1:
                way_out = gettext_noop("If it does not hold ids, choose another column or none.")
                self.table.problems.add(way_out, None, self.table.header[at.id], flag="--id=")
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
            unlabelled=tuple(sorted({*earlier.unlabelled, *later.unlabelled}.difference(by_coder))),
        )
