"""The merged cells of an ODS workbook, which calamine does not read."""

import zipfile
from collections.abc import Iterator
from pathlib import Path
from xml.etree import ElementTree

from annotations.formats.tables.workbooks import ODS_MEMBER

Range = tuple[tuple[int, int], tuple[int, int]]  # its first and its last row and column, counted from 0

_TABLE = "{urn:oasis:names:tc:opendocument:xmlns:table:1.0}"


def _number(element: ElementTree.Element, name: str) -> int:
    return int(element.get(f"{_TABLE}number-{name}", 1))


def merged_ranges(path: Path, sheet_name: str) -> Iterator[Range]:
    with zipfile.ZipFile(path) as archive, archive.open(ODS_MEMBER) as xml:
        row, sheet = 0, None
        for event, element in ElementTree.iterparse(xml, ("start", "end")):
            if (event, element.tag) == ("start", f"{_TABLE}table"):
                row, sheet = 0, element.get(f"{_TABLE}name")
            elif (event, element.tag) == ("end", f"{_TABLE}table-row"):
                column = 0
                for cell in element if sheet == sheet_name else ():
                    height, width = _number(cell, "rows-spanned"), _number(cell, "columns-spanned")
                    if height * width > 1:
                        yield (row, column), (row + height - 1, column + width - 1)
                    column += _number(cell, "columns-repeated")
                row += _number(element, "rows-repeated")
                element.clear()
