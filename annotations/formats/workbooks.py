"""Rows of an XLSX workbook."""

import datetime
import re
import zipfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from annotations.formats import limits
from annotations.formats.columns import TEXT_NAMES, column_key
from annotations.formats.problems import BadFile, gettext_noop, refusal
from annotations.formats.text import NOT_TEXT, check_storable

EXACT_DIGITS = 15  # what a spreadsheet keeps of a number
CELL_BYTES = 32  # what calamine takes for a cell, even an empty one
BLOCK_BYTES = 1 << 20
MOST_BYTES_BETWEEN_CELLS = 100 * BLOCK_BYTES  # formatted empty rows can fill many megabytes

_SHARED_TEXT_END = re.compile(rb"</(?:\w+:)?si>|<(?:\w+:)?si/>")
_SHARED_TEXT_USE = re.compile(rb"""t=["']s["'][^<>]*>\s*<(?:\w+:)?v>([0-9]+)""")
_FILLED_CELL = re.compile(rb"""[<:]c\s(?:[^<>]*?\s)?r=["']([A-Za-z]+)([0-9]+)["'][^<>/]*>""")


def read_sheet(path: Path, name: str, wanted: str) -> tuple[str, list[str], Iterator[tuple[int, list[str]]]]:
    """The chosen sheet's name, all visible sheets' names, and the chosen sheet's numbered rows.

    Unless one is wanted, it is the first that has a text column, else the longest.
    """
    from python_calamine import CalamineSheet, CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

    with _refusing_damage(name), path.open("rb") as file:
        _check_extent(path, name)
        workbook = CalamineWorkbook.from_filelike(file)
        names = [
            sheet.name
            for sheet in workbook.sheets_metadata
            if sheet.typ == SheetTypeEnum.WorkSheet and sheet.visible == SheetVisibleEnum.Visible
        ]
        if wanted and wanted not in names:
            message = gettext_noop("There is no sheet “%(wanted)s”. The sheets are: %(sheets)s.")
            raise refusal(message, name, wanted=wanted, sheets=", ".join(names))
        chosen: CalamineSheet | None = None
        for sheet_name in [wanted] if wanted else names:
            sheet = workbook.get_sheet_by_name(sheet_name, load_merged_cells=False)
            if any(column_key(str(cell)) in TEXT_NAMES for row in sheet.to_python(nrows=10) for cell in row):
                chosen = sheet
                break
            if chosen is None or sheet.height > chosen.height:
                chosen = sheet
        if chosen is None:
            raise refusal(NOT_TEXT, name)
        check_storable("".join(names), name)

    def rows() -> Iterator[tuple[int, list[str]]]:
        with _refusing_damage(name):
            if not chosen.height:
                return
            sheet_rows: Iterator[Sequence[object]] = chosen.iter_rows(preserve_errors=True)
            for number, values in enumerate(sheet_rows, 1):
                cells = [value if isinstance(value, str) else _as_text(value) for value in values]
                check_storable("".join(cells), name, number)
                yield number, cells

    return chosen.name, names, rows()


def _as_text(value: object) -> str:
    if isinstance(value, bool):
        return str(value).upper()
    if isinstance(value, float):
        # A longer number comes out with an exponent, which shows that it has lost digits.
        return f"{value:.{EXACT_DIGITS}G}"
    if isinstance(value, (datetime.date, datetime.time)):
        return value.isoformat()
    return str(getattr(value, "value", value))  # an error cell's value is "#N/A" or the like


@contextmanager
def _refusing_damage(name: str) -> Iterator[None]:
    try:
        yield
    except (BadFile, GeneratorExit, KeyboardInterrupt, SystemExit):
        raise
    except BaseException as error:  # a panic in calamine's Rust code is not an Exception
        message = gettext_noop("The workbook is damaged. Open it and save it again as XLSX or CSV.")
        raise refusal(message, name) from error


def _check_extent(path: Path, name: str) -> None:
    """Calamine allocates a sheet's whole rectangle and copies a shared text into each cell that has it.

    So one far-off cell, or one long text used many times, could exhaust the memory.
    """
    with zipfile.ZipFile(path) as archive:
        limits.check_unpacked_size(archive, name)
        if "xl/workbook.xml" not in archive.namelist():
            raise refusal(NOT_TEXT, name)
        text_sizes = [
            len(text)
            for member in archive.infolist()
            if member.filename.lower().endswith("sharedstrings.xml")
            for block in _blocks(archive, member, b"</si>", name)
            for text in _SHARED_TEXT_END.split(block)[:-1]
        ]
        unpacked = 0
        for member in archive.infolist():
            height = width = 0
            for block in _blocks(archive, member, b"c>", name):
                if cells := _FILLED_CELL.findall(block):
                    columns, rows = zip(*cells, strict=True)
                    height = max(height, *map(int, set(rows)))
                    width = max(width, *map(_column_number, set(columns)))
                unpacked += sum(text_sizes[int(index)] for index in _SHARED_TEXT_USE.findall(block))
                if height > limits.MOST_ROWS:
                    raise limits.past_limit(limits.TOO_MANY_ROWS, limits.MOST_ROWS, name)
                if width > limits.MOST_COLUMNS:
                    raise limits.past_limit(limits.TOO_MANY_COLUMNS, limits.MOST_COLUMNS, name)
                if height * width > limits.MOST_CELLS:
                    raise limits.past_limit(limits.TOO_MANY_CELLS, limits.MOST_CELLS, name)
                limits.check_unpacked_bytes(max(unpacked, CELL_BYTES * height * width), archive, name)


def _blocks(archive: zipfile.ZipFile, member: zipfile.ZipInfo, ending: bytes, name: str) -> Iterator[bytes]:
    """A member's bytes, cut only after `ending` so that no cell is divided."""
    with archive.open(member) as part:
        rest = part.read(BLOCK_BYTES)
        while more := part.read(BLOCK_BYTES):
            whole, found, rest = (rest + more).rpartition(ending)
            if len(rest) > MOST_BYTES_BETWEEN_CELLS:
                raise limits.past_limit(limits.CELL_TOO_LONG, limits.MOST_CELL_LENGTH, name)
            yield whole + found
        yield rest


def _column_number(letters: bytes) -> int:
    number = 0
    for letter in letters.upper()[:4]:
        number = number * 26 + letter - ord("A") + 1
    return number
