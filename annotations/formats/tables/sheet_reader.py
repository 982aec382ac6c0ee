"""The process that `workbooks` starts. It writes one sheet's rows."""

import datetime
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any

from python_calamine import CalamineSheet, CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

from annotations.formats.sources.columns import TEXT_NAMES, column_key, has_known_column
from annotations.formats.tables.bounded import answer, check_shape, write_rows
from annotations.formats.tables.formulas import uncalculated_cells
from annotations.formats.tables.ods_merges import Range, merged_ranges
from annotations.formats.tables.text import NOT_TEXT, check_storable
from annotations.formats.tables.workbooks import (
    EXACT_DIGITS,
    ODS_MEMBER,
    XLSX_MEMBER,
    members_of,
    refusing_damage,
)
from annotations.problems import gettext_noop, refusal


def _choose_sheet(path: Path, name: str, wanted: str) -> tuple[CalamineSheet, list[str]]:
    with path.open("rb") as file:
        workbook = CalamineWorkbook.from_filelike(file)
    names = [
        sheet.name
        for sheet in workbook.sheets_metadata
        if sheet.typ == SheetTypeEnum.WorkSheet and sheet.visible == SheetVisibleEnum.Visible
    ]
    check_storable("".join(names), name)
    if wanted and wanted not in names:
        message = gettext_noop("There is no sheet “%(wanted)s”. The sheets are: %(sheets)s.")
        raise refusal(message, name, wanted=wanted, sheets=", ".join(names))
    longest: CalamineSheet | None = None
    for sheet_name in [wanted] if wanted else names:
        sheet = workbook.get_sheet_by_name(sheet_name, load_merged_cells=ODS_MEMBER not in members_of(path))
        if any(column_key(str(cell)) in TEXT_NAMES for row in sheet.to_python(nrows=10) for cell in row):
            return sheet, names
        if longest is None or sheet.height > longest.height:
            longest = sheet
    if longest is None:
        raise refusal(NOT_TEXT, name)
    return longest, names


def _as_text(value: object) -> str:
    if isinstance(value, bool):
        return str(value).upper()
    if isinstance(value, float):
        # A longer number comes out with an exponent, which shows that it has lost digits.
        return f"{value:.{EXACT_DIGITS}G}"
    if isinstance(value, (datetime.date, datetime.time)):
        return value.isoformat()
    return str(getattr(value, "value", value))  # an error cell's value is "#N/A" or the like


def _rows(sheet: CalamineSheet, merges: Iterable[Range]) -> Iterator[list[str]]:
    """From the sheet's first row and its first column in use. Each part of a merged cell has its value."""
    if sheet.start is None:
        return
    offset = sheet.start[1]
    starting = defaultdict(list)
    for (top, left), (bottom, right) in merges:
        if 0 <= left - offset < sheet.width:
            starting[top].append((bottom, left - offset, min(right - offset + 1, sheet.width)))
    merged: list[tuple[int, slice, list[str]]] = []
    rows: Iterator[Sequence[object]] = sheet.iter_rows(preserve_errors=True)
    for index, values in enumerate(rows):
        cells = [value if isinstance(value, str) else _as_text(value) for value in values]
        if index in starting:
            # A title that is centred over the table is still one cell, and so is a column's name.
            is_heading = sum(map(bool, cells)) == 1 or has_known_column(cells)
            for bottom, left, end in starting[index]:
                width = 1 if is_heading else max(end - left, 1)
                merged.append((bottom, slice(left, left + width), [cells[left]] * width))
        merged = [each for each in merged if each[0] >= index]
        # A merged cell may reach past the table, and makes no row by itself.
        if any(cells):
            for _bottom, columns, filling in merged:
                cells[columns] = filling
        yield cells


def _write_sheet(path: Path, name: str, wanted: str) -> dict[str, Any]:
    sheet, names = _choose_sheet(path, name, wanted)
    check_shape(sheet.height, sheet.width, name)
    members = members_of(path)
    merges = merged_ranges(path, sheet.name) if ODS_MEMBER in members else sheet.merged_cell_ranges
    write_rows(_rows(sheet, merges), path, name)
    offset = sheet.start[1] if sheet.start else 0
    uncalculated: dict[int, int] = {}
    for line, column in uncalculated_cells(path, sheet.name) if XLSX_MEMBER in members else ():
        uncalculated.setdefault(column - offset, line)
    return {"name": sheet.name, "all_names": names, "uncalculated": list(uncalculated.items())}


def read(path: Path, name: str, wanted: str) -> dict[str, Any]:
    with refusing_damage(name):
        return _write_sheet(path, name, wanted)


if __name__ == "__main__":
    answer(read)
