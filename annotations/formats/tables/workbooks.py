"""Rows of an XLSX, XLS or ODS workbook.

Calamine allocates a sheet's whole rectangle and copies a shared text into each cell that has it, so it runs
in a bounded process.
"""

import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from annotations import limits
from annotations.formats.tables.bounded import Crashed, read_apart
from annotations.formats.tables.text import NOT_TEXT
from annotations.problems import BadFile, gettext_noop, refusal

EXACT_DIGITS = 15  # what a spreadsheet keeps of a number
XLSX_MEMBER, ODS_MEMBER = "xl/workbook.xml", "content.xml"


@dataclass(frozen=True)
class Sheet:
    name: str
    all_names: list[str]  # of the visible sheets
    uncalculated: dict[int, int]  # by a column's position, its first line with a formula that has no result
    rows: Iterator[tuple[int, list[str]]]


def members_of(path: Path) -> set[str]:
    """Empty for XLS, which is no archive, though it may hold one."""
    with path.open("rb") as file:
        if file.read(2) != b"PK":
            return set()
        with zipfile.ZipFile(file) as archive:
            return set(archive.namelist())


@contextmanager
def open_sheet(path: Path, name: str, wanted: str) -> Iterator[Sheet]:
    """Unless a sheet is wanted, it is the first that has a text column, else the longest."""
    if (members := members_of(path)) and members.isdisjoint({XLSX_MEMBER, ODS_MEMBER}):
        raise refusal(NOT_TEXT, name)
    try:
        with read_apart("sheet_reader", path, name, wanted=wanted) as (summary, rows):
            yield Sheet(summary["name"], summary["all_names"], dict(summary["uncalculated"]), rows)
    except Crashed:  # Rust ends a process that is refused memory
        raise limits.past_limit(limits.GROWS_TOO_MUCH, limits.MOST_GROWTH, name) from None


@contextmanager
def refusing_damage(name: str) -> Iterator[None]:
    try:
        yield
    except (BadFile, KeyboardInterrupt, SystemExit):
        raise
    except MemoryError:
        raise limits.past_limit(limits.GROWS_TOO_MUCH, limits.MOST_GROWTH, name) from None
    except BaseException as error:  # a panic in calamine's Rust code is not an Exception
        if "Cell limit exceeded" in str(error):
            raise limits.past_limit(limits.TOO_MANY_CELLS, limits.MOST_CELLS, name) from None
        message = gettext_noop(
            "The workbook is damaged or has a password. Open it and save it again as XLSX or CSV."
        )
        raise refusal(message, name) from error
