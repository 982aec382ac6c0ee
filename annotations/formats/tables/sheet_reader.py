"""The process that `workbooks` starts. It writes one sheet's rows as JSON lines, and a summary."""

import datetime
import json
import sys
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import asdict
from pathlib import Path
from typing import Any

from python_calamine import CalamineSheet, CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

from annotations import limits
from annotations.formats.sources.columns import TEXT_NAMES, column_key, has_known_column
from annotations.formats.tables.formulas import uncalculated_cells
from annotations.formats.tables.ods_merges import Range, merged_ranges
from annotations.formats.tables.text import NOT_TEXT, check_storable
from annotations.formats.tables.workbooks import (
    EXACT_DIGITS,
    ODS_MEMBER,
    ROWS_FILE,
    SUMMARY_FILE,
    XLSX_MEMBER,
    members_of,
    refusing_damage,
)
from annotations.problems import BadFile, gettext_noop, refusal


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


def _write_rows(path: Path, name: str, wanted: str, target: Path) -> dict[str, Any]:
    sheet, names = _choose_sheet(path, name, wanted)
    if sheet.height > limits.MOST_ROWS:
        raise limits.past_limit(limits.TOO_MANY_ROWS, limits.MOST_ROWS, name)
    if sheet.width > limits.MOST_COLUMNS:
        raise limits.past_limit(limits.TOO_MANY_COLUMNS, limits.MOST_COLUMNS, name)
    written, members = 0, members_of(path)
    merges = merged_ranges(path, sheet.name) if ODS_MEMBER in members else sheet.merged_cell_ranges
    with target.open("wb") as file:
        for line, cells in enumerate(_rows(sheet, merges), 1):
            check_storable("".join(cells), name, line)
            written += file.write(json.dumps(cells, ensure_ascii=False).encode() + b"\n")
            if written > limits.FREE_UNPACKED_BYTES:
                limits.check_unpacked_bytes(written, path, name)
    offset = sheet.start[1] if sheet.start else 0
    uncalculated: dict[int, int] = {}
    for line, column in uncalculated_cells(path, sheet.name) if XLSX_MEMBER in members else ():
        uncalculated.setdefault(column - offset, line)
    return {"name": sheet.name, "all_names": names, "uncalculated": list(uncalculated.items())}


def main(path: str, name: str, wanted: str, folder: str) -> None:
    try:
        with refusing_damage(name):
            summary = _write_rows(Path(path), name, wanted, Path(folder, ROWS_FILE))
    except BadFile as error:
        summary = {"problems": [asdict(problem) for problem in error.problems]}
    Path(folder, SUMMARY_FILE).write_text(json.dumps(summary), encoding="ascii")


if __name__ == "__main__":
    main(**json.loads(sys.argv[1]))
