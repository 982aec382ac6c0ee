"""Rows of an XLSX, XLS or ODS workbook, read by a process whose memory and time are bounded.

Calamine allocates a sheet's whole rectangle and copies a shared text into each cell that has it, so a tiny
file can ask for any amount of memory.
"""

import json
import subprocess
import sys
import time
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

from annotations import limits
from annotations.formats.tables.text import NOT_TEXT
from annotations.problems import BadFile, Problem, gettext_noop, refusal

EXACT_DIGITS = 15  # what a spreadsheet keeps of a number
SECONDS_BETWEEN_CHECKS = 0.01
SUMMARY_FILE, ROWS_FILE = "summary.json", "rows.jsonl"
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
    with TemporaryDirectory() as temporary:
        folder = Path(temporary)
        _run_reader(path, name, wanted, folder)
        summary = json.loads((folder / SUMMARY_FILE).read_bytes())
        if "problems" in summary:
            raise BadFile(Problem(**problem) for problem in summary["problems"])
        with (folder / ROWS_FILE).open("rb") as lines:
            rows = enumerate(map(json.loads, lines), 1)
            yield Sheet(summary["name"], summary["all_names"], dict(summary["uncalculated"]), rows)


def _run_reader(path: Path, name: str, wanted: str, folder: Path) -> None:
    """Watched from outside, since neither Windows nor macOS has a memory limit that Python can set."""
    import psutil

    request = json.dumps({"path": str(path.resolve()), "name": name, "wanted": wanted, "folder": str(folder)})
    command = [sys.executable, "-m", "annotations.formats.tables.sheet_reader", request]
    deadline = time.monotonic() + limits.MOST_WORKBOOK_SECONDS
    with psutil.Popen(command, cwd=Path(__file__).parents[3], stderr=subprocess.DEVNULL) as reader:
        processes = [reader]
        try:
            while reader.poll() is None:
                with suppress(psutil.NoSuchProcess):
                    if psutil.WINDOWS:  # where a virtual environment's Python only starts the real one
                        processes = [*reader.children(), reader]
                    limits.check_unpacked_bytes(sum(each.memory_info().rss for each in processes), path, name)
                if time.monotonic() > deadline:
                    raise limits.past_limit(limits.TOO_SLOW, limits.MOST_WORKBOOK_SECONDS, name)
                time.sleep(SECONDS_BETWEEN_CHECKS)
        finally:
            for process in processes:
                with suppress(psutil.NoSuchProcess):
                    process.kill()
    if reader.returncode == 1:
        raise RuntimeError(f"The workbook reader failed. To see why, run: {command}")
    if reader.returncode:  # Rust ends a process that is refused memory
        raise limits.past_limit(limits.GROWS_TOO_MUCH, limits.MOST_GROWTH, name)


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
