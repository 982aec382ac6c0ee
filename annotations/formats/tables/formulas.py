"""Formulas that a program wrote and no spreadsheet has calculated. Calamine reads them as 0 or as empty."""

import posixpath
import re
import zipfile
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from xml.etree import ElementTree

BLOCK_BYTES = 1 << 20

_FORMULA_TAG = re.compile(rb"[<:]f[\s>]")


def uncalculated_cells(path: Path, sheet_name: str) -> Iterator[tuple[int, int]]:
    """Each one's line, and its column counted from 0."""
    with zipfile.ZipFile(path) as archive:
        workbook = ElementTree.fromstring(archive.read("xl/workbook.xml"))
        member = _member_of(archive, workbook, sheet_name)
        if not _may_have_formulas(archive, member):
            return
        # XlsxWriter stores 0 for each result and asks for a calculation. Saving in a spreadsheet clears that.
        settings = workbook.iterfind("{*}calcPr")
        awaits_calculation = any(each.get("fullCalcOnLoad") in ("1", "true") for each in settings)
        with archive.open(member) as xml:
            line = 0
            for _event, row in ElementTree.iterparse(xml):
                if row.tag.rpartition("}")[2] != "row":
                    continue
                line, column = int(row.get("r", line + 1)), -1
                for cell in row.iterfind("{*}c"):
                    column = _column_of(cell.get("r", "")) if "r" in cell.attrib else column + 1
                    if cell.find("{*}f") is not None and not _has_result(cell, awaits_calculation):
                        yield line, column
                row.clear()


def _has_result(cell: ElementTree.Element, awaits_calculation: bool) -> bool:
    result = cell.findtext("{*}v")
    if awaits_calculation:
        return result not in (None, "", "0")
    return bool(result) or (result == "" and cell.get("t") == "str")


def _member_of(archive: zipfile.ZipFile, workbook: ElementTree.Element, sheet_name: str) -> str:
    sheet = next(each for each in workbook.iterfind("{*}sheets/{*}sheet") if each.get("name") == sheet_name)
    link = next(value for key, value in sheet.items() if key.endswith("}id"))
    links = ElementTree.fromstring(archive.read("xl/_rels/workbook.xml.rels"))
    target = next(each.attrib["Target"] for each in links if each.get("Id") == link)
    member = posixpath.normpath(posixpath.join("/xl", target)).lstrip("/")
    return next(name for name in archive.namelist() if name.replace("\\", "/").lower() == member.lower())


def _may_have_formulas(archive: zipfile.ZipFile, member: str) -> bool:
    """Most sheets have none, and parsing one takes longer than all the rest of reading it."""
    with archive.open(member) as xml:
        tail = b""
        for block in iter(partial(xml.read, BLOCK_BYTES), b""):
            if _FORMULA_TAG.search(tail + block):
                return True
            tail = block[-2:]
    return False


def _column_of(address: str) -> int:
    number = 0
    for letter in filter(str.isalpha, address.upper()):
        number = number * 26 + ord(letter) - ord("A") + 1
    return number - 1
