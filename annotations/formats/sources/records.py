"""A table's rows as records, once it is known which column holds what."""

import hashlib
import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import replace

from annotations import limits
from annotations.formats.dataset import Pairs, Record
from annotations.formats.sources import splits
from annotations.formats.sources.answer_cells import AnswerReader
from annotations.formats.sources.cells import ABSENT, VALUE_MISSING, CellReader, Layout
from annotations.formats.sources.label_names import MISSING_WORDS, label_key
from annotations.formats.tables.table import NO_ROWS, Table
from annotations.problems import gettext_noop, refusal

REPEATED_ROW = gettext_noop("repeats an earlier row")
REPLACED_ROW = gettext_noop("replaced by the same coder’s later row")
ROUNDED_TO_ONE = gettext_noop(
    "A spreadsheet has rounded this id and the one on line %(first)s to %(value)s. "
    "Use the original, with its ids as text."
)
TEXTS_DIFFER = gettext_noop(
    "If a spreadsheet has damaged the texts, import a sound file first, then the others without text."
)
ONLY_A_HEADING = gettext_noop("The value is missing. If the row is a heading or one merged cell, delete it.")
READ_AS_MISSING = gettext_noop(
    "Cells with %(values)s, which were read as empty: %(count)s. If that is a label, list it as one."
)

_has_lost_digits = re.compile(r"[0-9](?:[.,][0-9]+)?[Ee]\+[0-9]+").fullmatch
_is_whole_float = re.compile(r"[0-9]+\.0").fullmatch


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
        for _name, text in sorted(record.context):
            digest.update(b"\0\0" + text.replace("\r\n", "\n").encode() + b"\0")
    prefix = digest.hexdigest()[:12]
    for index, record in enumerate(records):
        records[index] = Record._make((f"{prefix}-{index + 1:04d}", *record[1:]))


class RecordReader(CellReader):
    def __init__(self, table: Table, layout: Layout, *, missing: set[str], make_split: bool = False) -> None:
        super().__init__(table, layout, missing)
        self.make_split = make_split
        self.rows_read = 0
        self.dropped: Counter[str] = Counter()  # rows, by cause
        coder_names: dict[str, str] = {}
        self.questions = [
            AnswerReader(table, replace(each, coder=layout.coder), missing, coder_names)
            for each in (layout, *layout.others.values())
        ]
        # For each question, the records by what tells sentences apart.
        self._records: list[dict[object, Record]] = [{} for _each in self.questions]

    def read(self) -> list[list[Record]]:
        """The same sentences for each question. Only the first's have their text."""
        table, at = self.table, self.layout
        placing = self._shared(self._placing, at.document, at.split)
        describing = self._shared(self._attributes, ABSENT, *at.attributes.values())
        has_ids, is_long = at.id != ABSENT, at.coder != ABSENT
        answering, records = self.questions[0].read, self._records[0]
        previous = None
        for line, cells in table.rows:
            self.rows_read += line is not previous  # a row that lists its coders comes once for each
            previous = line
            cells.append("")
            text = cells[at.text]
            record_id = check_id(table, cells[at.id], line, at.id) if has_ids else ""
            document, split = placing(cells, line)
            attributes = describing(cells, line) if at.attributes else ()
            context = self._context(cells) if at.context else ()
            record = Record(
                record_id, text, document, split, attributes, *answering(cells, line), line, context
            )
            key = record_id or ((document, text, context) if is_long else self.rows_read)
            if key in records:
                self._merge(key, [record, *self._further(cells, line)])
                continue
            records[key] = record
            if at.others:
                for kept, further in zip(self._records[1:], self._further(cells, line), strict=True):
                    kept[key] = further
            if (not text or text.isspace()) and at.text != ABSENT:
                is_heading = table.format == "xlsx" and sum(map(bool, cells)) == 1
                self._fault(ONLY_A_HEADING if is_heading else VALUE_MISSING, line, at.text)
        if table.parts and any(each.column == table.header[at.text] for each in table.problems.found):
            table.problems.add(TEXTS_DIFFER, flag="--text=")
        table.problems.refuse_if_any()
        if not records:
            raise refusal(NO_ROWS, table.name)
        return self._finish()

    def _finish(self) -> list[list[Record]]:
        first, *others = (list(records.values()) for records in self._records)
        for by_key in self._records:
            by_key.clear()
        self._add_notes(first)
        if self.layout.id == ABSENT:
            generate_ids(first)
        for records in others:
            records[:] = [
                own._replace(record_id=main.record_id, split=main.split)
                for own, main in zip(records, first, strict=True)
            ]
        return [first, *others]

    def _add_notes(self, records: list[Record]) -> None:
        table, at = self.table, self.layout
        note_missing_words(table, sum((each.missing_words for each in self.questions), Counter()), "--labels")
        if at.id != ABSENT and (rounded := [each for each in records if is_rounded(each.record_id)]):
            message = gettext_noop(
                "Ids that a spreadsheet has rounded, such as %(value)s: %(count)s. They are kept, "
                "but will not match the whole ids in another file."
            )
            table.note(message, rounded[0].line, value=rounded[0].record_id, count=len(rounded))
        if at.document != ABSENT and (rounded := [each for each in records if is_rounded(each.document)]):
            message = gettext_noop(
                "Sentences whose document’s id a spreadsheet has rounded, such as %(value)s: %(count)s. "
                "Documents that were rounded alike count as one."
            )
            table.note(message, rounded[0].line, value=rounded[0].document, count=len(rounded))
        if at.coder != ABSENT and self.dropped:
            message = gettext_noop(
                "Rows in which a coder labels a sentence again: %(count)s, and %(changed)s of them with "
                "another answer. The later row counts."
            )
            table.note(message, count=self.dropped.total(), changed=self.dropped[REPLACED_ROW])

    def _further(self, cells: list[str], line: int) -> list[Record]:
        return [Record("", "", "", "", (), *each.read(cells, line), line) for each in self.questions[1:]]

    def _context(self, cells: list[str]) -> Pairs:
        return tuple((name, cells[at]) for name, at in self.layout.context.items() if cells[at].strip())

    def _placing(self, cells: list[str], line: int) -> tuple[str, str]:
        at = self.layout
        document = self._short(cells, line, at.document)
        if document.casefold() in MISSING_WORDS:
            document = ""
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

    def _merge(self, key: object, row: list[Record]) -> None:
        """Two rows with one id: a plain repeat, or in a long table another coder's answers."""
        at, stored = self.layout, [records[key] for records in self._records]
        earlier, later = stored[0], row[0]
        pairs = list(zip(stored, row, strict=True))
        if is_rounded(later.record_id) and (at.coder == ABSENT or earlier.text != later.text):
            self._fault(ROUNDED_TO_ONE, later.line, at.id, value=later.record_id, first=earlier.line)
        elif all(old._replace(line=new.line) == new for old, new in pairs):
            self.dropped[REPEATED_ROW] += 1
        elif at.coder == ABSENT:
            message = gettext_noop("The id “%(id)s” is also on line %(first)s, with other values.")
            self._fault(message, later.line, at.id, id=later.record_id, first=earlier.line)
            if len(self.table.problems.found) == 1 and self.table.parts:
                way_out = gettext_noop("If each file is one coder’s, say so.")
                self.table.problems.add(way_out, flag="--coder-per-file")
            elif len(self.table.problems.found) == 1:
                way_out = gettext_noop("If it does not hold ids, choose another column or none.")
                self.table.problems.add(way_out, None, self.table.header[at.id], flag="--id=")
        else:
            self._count_repeat(pairs)
            stored[0] = self._described_by_both(earlier, later)
            for question, records, old, new in zip(self.questions, self._records, stored, row, strict=True):
                records[key] = question.merge(old, new)

    def _count_repeat(self, pairs: list[tuple[Record, Record]]) -> None:
        changes = [
            label_key(before) != label_key(label)
            for old, new in pairs
            for coder, label in new.labels
            if (before := dict(old.labels).get(coder))
        ]
        if changes:
            self.dropped[REPLACED_ROW if any(changes) else REPEATED_ROW] += 1

    def _described_by_both(self, earlier: Record, later: Record) -> Record:
        if (earlier[:5], earlier.context) == (later[:5], later.context):
            return earlier
        at, lines = self.layout, (earlier.line, later.line)

        def named(first: Pairs, second: Pairs, columns: dict[str, int]) -> Pairs:
            old, new = dict(first), dict(second)
            pairs = (
                (name, self._agreed(old.get(name), new.get(name), columns[name], lines)) for name in columns
            )
            return tuple(pair for pair in pairs if pair[1])

        return earlier._replace(
            text=self._agreed(earlier.text, later.text, at.text, lines),
            document=self._agreed(earlier.document, later.document, at.document, lines),
            split=self._agreed(earlier.split, later.split, at.split, lines),
            attributes=named(earlier.attributes, later.attributes, at.attributes),
            context=named(earlier.context, later.context, at.context),
        )
