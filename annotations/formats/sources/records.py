"""A table's rows as records, once it is known which column holds what."""

import hashlib
import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import replace
from itertools import product

import orjson

from annotations import limits
from annotations.formats.dataset import Pairs, Record
from annotations.formats.sources import splits
from annotations.formats.sources.answer_cells import AnswerReader, Gathered, RowAnswers
from annotations.formats.sources.cells import ABSENT, VALUE_MISSING, CellReader, Layout
from annotations.formats.sources.label_names import MISSING_WORDS, label_key
from annotations.formats.spool import Piles, Spool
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

# A further row of a sentence: the sentence's index, the row's line, its fields from the id to the attributes,
# its context, and its answers to each question. Plain tuples are several times quicker to put away.
Repeat = tuple[int, int, tuple[str, str, str, str, Pairs], Pairs, list[RowAnswers]]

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


def generate_ids(records: Spool[Record]) -> None:
    """The same sentences in the same order get the same ids however saved, and no other file does."""
    digest = hashlib.sha256()
    for text, document, context in records.columns("text", "document", "context"):
        digest.update(text.replace("\r\n", "\n").encode() + b"\0")
        if document:
            digest.update(b"\0" + document.encode() + b"\0")
        for _name, part in sorted(context):
            digest.update(b"\0\0" + part.replace("\r\n", "\n").encode() + b"\0")
    prefix = digest.hexdigest()[:12]
    records.replace("record_id", (f"{prefix}-{number:04d}" for number in range(1, len(records) + 1)))


def _content_key(document: str, text: str, context: Pairs) -> bytes:
    return hashlib.blake2b(orjson.dumps([document, text, context]), digest_size=16).digest()


def _answers_in(record: Record) -> RowAnswers:
    return record.labels, record.reference, record.path, record.unlabelled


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
        self._records = [Spool(Record) for _each in self.questions]

    def read(self) -> list[Spool[Record]]:
        """The same sentences for each question. Only the first's have their text."""
        table, (first, *others) = self.table, self._records
        for block, repeats in self._read_rows():
            self._merge(first.spans()[block], repeats)
        if table.parts and any(
            each.column == table.header[self.layout.text] for each in table.problems.found
        ):
            table.problems.add(TEXTS_DIFFER, flag="--text=")
        table.problems.refuse_if_any()
        if not first:
            raise refusal(NO_ROWS, table.name)
        self._add_notes(first)
        if self.layout.id == ABSENT:
            generate_ids(first)
        for records, field in product(others, ("record_id", "split")):
            records.replace(field, first.column(field))
        return self._records

    def _read_rows(self) -> Piles[Repeat]:
        """Keeps each sentence's first row, and returns the others by the block that their sentence is in."""
        table, at = self.table, self.layout
        placing = self._shared(self._placing, at.document, at.split)
        describing = self._shared(self._attributes, ABSENT, *at.attributes.values())
        has_ids, is_long = at.id != ABSENT, at.coder != ABSENT
        answering, records = self.questions[0].read, self._records[0]
        further = list(zip(self.questions, self._records, strict=True))[1:]
        indexes: dict[object, int] = {}  # all that stays in memory of each sentence
        repeats, previous = Piles[Repeat](), None
        for line, cells in table.rows:
            self.rows_read += line is not previous  # a row that lists its coders comes once for each
            previous = line
            cells.append("")
            text = cells[at.text]
            record_id = check_id(table, cells[at.id], line, at.id) if has_ids else ""
            document, split = placing(cells, line)
            attributes = describing(cells, line) if at.attributes else ()
            context = self._context(cells) if at.context else ()
            characters = len(text) + sum(len(part) for _name, part in context) if context else len(text)
            if key := record_id or (is_long and _content_key(document, text, context)):
                if (index := indexes.get(key)) is not None:
                    answers = [each.read(cells, line) for each in self.questions]
                    repeat = index, line, (record_id, text, document, split, attributes), context, answers
                    repeats.add(records.block_of(index), repeat, characters)
                    continue
                indexes[key] = len(records)
            row = (record_id, text, document, split, attributes, *answering(cells, line), line, context)
            records.append(Record._make(row), characters)
            for question, its_records in further:
                its_records.append(Record("", "", "", "", (), *question.read(cells, line), line))
            if (not text or text.isspace()) and at.text != ABSENT:
                is_heading = table.format == "xlsx" and sum(map(bool, cells)) == 1
                self._fault(ONLY_A_HEADING if is_heading else VALUE_MISSING, line, at.text)
        return repeats

    def _note_rounded(self, message: str, records: Spool[Record], field: str) -> None:
        if count := sum(map(is_rounded, records.column(field))):
            value, line = next(row for row in records.columns(field, "line") if is_rounded(row[0]))
            self.table.note(message, line, value=value, count=count)

    def _add_notes(self, records: Spool[Record]) -> None:
        table, at = self.table, self.layout
        note_missing_words(table, sum((each.missing_words for each in self.questions), Counter()), "--labels")
        message = gettext_noop(
            "Ids that a spreadsheet has rounded, such as %(value)s: %(count)s. They are kept, "
            "but will not match the whole ids in another file."
        )
        self._note_rounded(message, records, "record_id")
        message = gettext_noop(
            "Sentences whose document’s id a spreadsheet has rounded, such as %(value)s: %(count)s. "
            "Documents that were rounded alike count as one."
        )
        self._note_rounded(message, records, "document")
        if at.coder != ABSENT and self.dropped:
            message = gettext_noop(
                "Rows in which a coder labels a sentence again: %(count)s, and %(changed)s of them with "
                "another answer. The later row counts."
            )
            table.note(message, count=self.dropped.total(), changed=self.dropped[REPLACED_ROW])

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

    def _merge(self, span: slice, repeats: Iterable[Repeat]) -> None:
        """Further rows with one id: plain repeats, or in a long table other coders' answers."""
        at, blocks = self.layout, [records[span] for records in self._records]
        gathered: dict[int, list[Gathered]] = {}
        for index, line, described, context, answers in repeats:
            place, (record_id, text) = index - span.start, described[:2]
            earlier = blocks[0][place]
            is_alike = described == earlier[:5] and context == earlier.context
            if is_rounded(record_id) and (at.coder == ABSENT or earlier.text != text):
                self._fault(ROUNDED_TO_ONE, line, at.id, value=record_id, first=earlier.line)
            elif (
                is_alike
                and place not in gathered
                and answers == [_answers_in(each[place]) for each in blocks]
            ):
                self.dropped[REPEATED_ROW] += 1
            elif at.coder == ABSENT:
                self._fault_in_id(earlier, line)
            else:
                if not is_alike:
                    later = Record(*described, line=line, context=context)
                    blocks[0][place] = self._described_by_both(earlier, later)
                if place not in gathered:
                    gathered[place] = [Gathered(each[place]) for each in blocks]
                changes = []
                for question, so_far, row in zip(self.questions, gathered[place], answers, strict=True):
                    changes += question.gather(so_far, row, line)
                if changes:
                    self.dropped[REPLACED_ROW if any(changes) else REPEATED_ROW] += 1
        for place, by_question in gathered.items():
            for block, so_far in zip(blocks, by_question, strict=True):
                first = block[place]
                block[place] = Record(*first[:5], *so_far.answers(), first.line, first.context)
        for records, block in zip(self._records, blocks, strict=True) if gathered else ():
            records[span] = block

    def _fault_in_id(self, earlier: Record, line: int) -> None:
        table, column = self.table, self.layout.id
        message = gettext_noop("The id “%(id)s” is also on line %(first)s, with other values.")
        self._fault(message, line, column, id=earlier.record_id, first=earlier.line)
        if len(table.problems.found) > 1:
            return
        if table.parts:
            table.problems.add(gettext_noop("If each file is one coder’s, say so."), flag="--coder-per-file")
        else:
            way_out = gettext_noop("If it does not hold ids, choose another column or none.")
            table.problems.add(way_out, None, table.header[column], flag="--id=")

    def _described_by_both(self, earlier: Record, later: Record) -> Record:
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
