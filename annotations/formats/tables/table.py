"""Any table, as people really save it, as a header and numbered rows of text."""

import re
import zipfile
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, field
from itertools import chain, islice
from pathlib import Path
from statistics import median_high
from typing import NamedTuple, TextIO

from annotations import limits
from annotations.formats.sources.columns import TEXT_NAMES, column_key, find_column, has_known_column
from annotations.formats.spool import Spool
from annotations.formats.tables import json_rows
from annotations.formats.tables.data_files import SIGNATURE_BYTES, SIGNATURES, data_format, open_data_file
from annotations.formats.tables.delimited import delimited_rows, is_prose
from annotations.formats.tables.text import SAMPLE_BYTES, checked_lines, detect_encoding, open_text
from annotations.formats.tables.workbooks import open_sheet, refusing_damage
from annotations.problems import BadFile, Problem, Problems, gettext_noop, refusal

Row = tuple[int, list[str]]

HEADER_SEARCH_ROWS = 30
NO_ROWS = gettext_noop("The file has no rows to import.")
ONE_SHEET = gettext_noop("Only the sheet “%(sheet)s” was read.")
UNCALCULATED = gettext_noop(
    "This formula has never been calculated. Open the workbook in a spreadsheet, recalculate it and save it."
)

RELEASED_TABLE = "data.csv"  # in the archive that we write for a data repository

_ZIP = b"PK\x03\x04"
_XLS = b"\xd0\xcf\x11\xe0"
_JSON = re.compile(r'\s*(?:\{\s*["}]|\[\s*[\[\]{"])')
_JSON_LINES = re.compile(r"\s*\{[^\r\n]*[\r\n]\s*\{")


class _KeptRow(NamedTuple):
    line: int
    cells: list[str]


@dataclass
class Table:
    """`rows` can be read once. Each is as wide as the header, and none is blank."""

    name: str
    format: str = "csv"  # or xlsx (any workbook), json, jsonl, txt, or one of data_files
    header: list[str] = field(default_factory=list)
    rows: Iterator[Row] = field(default_factory=lambda: iter(()))
    encoding: str = ""
    sheet: str = ""
    sheets: list[str] = field(default_factory=list)
    uncalculated: dict[int, int] = field(default_factory=dict)  # see workbooks.Sheet
    label_orders: list[list[str]] = field(default_factory=list)  # sets of value labels, by their codes
    notes: list[Problem] = field(default_factory=list)
    parts: list["Table"] = field(default_factory=list)  # the files or sheets that it was stacked from
    files: Sequence[tuple[Path, str]] = ()  # those that the parts are in, each with its name
    # Faults in rows, the reader's own and its caller's. They are raised together when the table closes.
    problems: Problems = field(init=False)

    def __post_init__(self) -> None:
        self.problems = Problems(self.name)

    def column(self, wanted: str) -> int:
        """The position of a column that is to be read. What is in the others does no harm."""
        position = find_column(self.header, wanted, self.name)
        if any(part.has(self.header[position]) for part in self.parts):
            for part in self.parts:
                part.column(self.header[position])
        if line := self.uncalculated.get(position):
            raise refusal(UNCALCULATED, self.name, line, self.header[position])
        return position

    def has(self, *wanted: str) -> bool:
        return set(map(column_key, wanted)) <= set(map(column_key, self.header))

    def peek(self, count: int) -> list[Row]:
        first = list(islice(self.rows, count))
        self.rows = chain(first, self.rows)
        return first

    def read_ahead(self, until: Callable[[], object] = lambda: False) -> Iterator[Row]:
        """As `peek`, for any number of rows."""
        ahead = Spool(_KeptRow)
        for line, cells in self.rows:
            ahead.append(_KeptRow(line, cells), sum(map(len, cells)) + 4 * len(cells))
            if until():
                break
        self.rows = chain(ahead, self.rows)
        return iter(ahead)

    def note(self, message: str, line: int | None = None, *, flag: str = "", **values: object) -> None:
        self.notes.append(Problem(message, values, self.name, line, flag=flag))


@contextmanager
def open_table(path: Path, *, name: str, encoding: str | None = None, sheet: str = "") -> Iterator[Table]:
    """The format is told from the content, since uploads and renamed files have no useful ending."""
    limits.check_file_size(path, name)
    table = Table(name)
    try:
        with ExitStack() as stack:
            with path.open("rb") as file:
                signature = file.read(SIGNATURE_BYTES)
            if format := data_format(signature):
                table.format = format
                data_file = open_data_file(path, name, format, encoding)
                table.label_orders, header, rows = stack.enter_context(data_file)
                _set_rows(table, header, rows)
            elif signature.startswith(_ZIP) and (released := _released_table(path, name, stack)):
                _open_text_table(table, released, encoding, stack)
            elif signature.startswith((_ZIP, _XLS)):
                _open_workbook(table, path, sheet, stack)
            else:
                _open_text_table(table, path, encoding, stack)
            yield table
            table.problems.refuse_if_any()
    except OSError as error:
        raise refusal(
            gettext_noop("The file cannot be read (%(cause)s)."), name, cause=error.strerror
        ) from None
    except BadFile as error:
        if table.format not in ("json", *SIGNATURES) or not table.header:
            raise
        raise error.by_position(name) from None


def _released_table(path: Path, name: str, stack: ExitStack) -> zipfile.Path | None:
    with refusing_damage(name):
        archive = stack.enter_context(zipfile.ZipFile(path))
        limits.check_unpacked_size(archive, name)
        if RELEASED_TABLE not in archive.namelist():
            return None
        with archive.open(RELEASED_TABLE) as member:
            while member.read(SAMPLE_BYTES):  # any damage shows here, and not amid the rows
                pass
        return zipfile.Path(archive, RELEASED_TABLE)


def _open_workbook(table: Table, path: Path, wanted: str, stack: ExitStack) -> None:
    sheet = stack.enter_context(open_sheet(path, table.name, wanted))
    table.format, table.sheet, table.sheets = "xlsx", sheet.name, sheet.all_names
    table.uncalculated = sheet.uncalculated
    if len(table.sheets) > 1:
        table.note(ONE_SHEET, flag="--sheet, or --coder-per-file", sheet=table.sheet)
    _take_header(table, sheet.rows)
    if sheet.uncalculated and not has_known_column(table.header):  # the header may be among the formulas
        line = min(sheet.uncalculated.values())
        if all(line < below for below, _cells in table.peek(1)):
            raise refusal(UNCALCULATED, table.name, line)


def _open_text_table(table: Table, path: Path | zipfile.Path, encoding: str | None, stack: ExitStack) -> None:
    name = table.name
    table.encoding = encoding or detect_encoding(path, name)
    if not encoding and not table.encoding.lower().startswith("utf"):
        message = gettext_noop(
            "The file was read as %(encoding)s. If accented letters look wrong, choose its encoding."
        )
        table.note(message, flag="--encoding", encoding=table.encoding)
    with open_text(path, name, table.encoding) as file:
        start = file.read(SAMPLE_BYTES)
    if start.lstrip().startswith("```"):
        message = gettext_noop(
            "The table is inside a Markdown code block. Delete the lines that start with ```."
        )
        raise refusal(message, name)
    file = stack.enter_context(open_text(path, name, table.encoding))
    # Broken JSON is not read as CSV, which would fail with some other cause.
    claims_json = name.lower().endswith((".json", ".jsonl")) and start.strip()
    if not (claims_json or _JSON.match(start)):
        if name.lower().endswith(".txt") and is_prose(start):
            table.format = "txt"
            _set_rows(table, ["text"], _sentence_lines(file, name))
        else:
            _take_header(table, delimited_rows(file, name, start, table.note))
        return
    objects: Iterator[tuple[int, dict[str, str]]]
    if _JSON_LINES.match(start):
        table.format = "jsonl"
        with open_text(path, name, table.encoding) as first_pass:
            lines = json_rows.lines_with_new_keys(checked_lines(first_pass, name))
            header = json_rows.header_of(json_rows.json_lines_objects(lines, name), name)
        objects = json_rows.json_lines_objects(checked_lines(file, name), name)
    else:
        table.format = "json"
        items = json_rows.json_items(file.read(), name)
        header = json_rows.header_of(json_rows.json_objects(items, name), name)
        objects = json_rows.json_objects(items, name)
    _set_rows(table, header, json_rows.as_rows(objects, header))


def _sentence_lines(file: TextIO, name: str) -> Iterator[Row]:
    for number, line in enumerate(checked_lines(file, name), 1):
        if number > limits.MOST_ROWS:
            raise limits.past_limit(limits.TOO_MANY_ROWS, limits.MOST_ROWS, name)
        yield number, [line.strip()]


def _take_header(table: Table, rows: Iterator[Row]) -> None:
    """Passes over a title: the rows at the top that are narrower than the table."""
    first = list(islice((row for row in rows if "".join(row[1]).strip()), HEADER_SEARCH_ROWS))
    if not first:
        raise refusal(UNCALCULATED if table.uncalculated else NO_ROWS, table.name)
    filled = [sum(1 for cell in cells if cell.strip()) for _, cells in first]
    usual_extent = median_high(_extent(cells) for _, cells in first)

    def is_header(index: int) -> bool:
        cells = first[index][1]
        if filled[index] == 1:
            return max(filled) == 1 or column_key("".join(cells)) in TEXT_NAMES
        return has_known_column(cells) or (2 * filled[index] > max(filled) and _extent(cells) >= usual_extent)

    fullest = filled.index(max(filled))
    position = next(filter(is_header, range(len(first))), 0)
    if has_known_column(first[fullest][1]) and not has_known_column(first[position][1]):
        position = fullest
    # In a header of two rows, “text” is merged down both, and the lower one names the other columns.
    while table.format == "xlsx" and any(
        above == below and has_known_column([above])
        for _, lower in first[position + 1 : position + 2]
        for above, below in zip(first[position][1], lower, strict=True)
    ):
        position += 1
    line, header = first[position]
    if position:
        table.note(
            gettext_noop("The header is on line %(number)s; what is above it was not read."), number=line
        )
    _set_rows(table, header, chain(first[position + 1 :], rows))


def _extent(cells: list[str]) -> int:
    return max((number for number, cell in enumerate(cells, 1) if cell.strip()), default=0)


def _set_rows(table: Table, header: list[str], rows: Iterator[Row]) -> None:
    if not header:
        raise refusal(NO_ROWS, table.name)
    table.header = [cell.strip() or f"#{number}" for number, cell in enumerate(header, 1)]
    table.rows = _even_rows(table, header, rows)


def _even_rows(table: Table, header: list[str], rows: Iterator[Row]) -> Iterator[Row]:
    width, named = len(header), _extent(header)
    longest = limits.MOST_CELL_LENGTH
    # Files that were joined end to end repeat their header.
    repeat = header if named > 1 else None
    for row in rows:
        line, cells = row
        joined = "".join(cells)
        if not joined or joined.isspace() or cells == repeat:
            continue
        if len(joined) > longest and max(map(len, cells)) > longest:
            raise limits.past_limit(limits.CELL_TOO_LONG, longest, table.name, line)
        if len(cells) == width:
            yield row
        elif len(cells) >= named and _extent(cells) <= width:
            yield line, (cells + [""] * width)[:width]
        else:
            message = gettext_noop(
                "The header has %(expected)s cells and this row has %(found)s. "
                "A cell that holds a separator or a line break must be in quotation marks."
            )
            table.problems.add(message, line, expected=named, found=len(cells))
