"""Rows of a CSV or TSV file."""

import csv
import io
import re
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import suppress
from itertools import islice
from typing import TextIO

from annotations import limits
from annotations.formats.sources.columns import TEXT_NAMES, column_key, has_known_column
from annotations.formats.tables.text import checked_lines
from annotations.problems import gettext_noop, refusal

DELIMITERS = "\t;,|"
PLAIN_DELIMITERS = "\t|"  # so rare in text that many programs write them with no quoting
NO_DELIMITER = "\x1f"  # for a single column, whose commas are part of the text
SAMPLE_ROWS = 50

_EXCEL_HINT = re.compile(r'"?sep=([^"\r\n])"?\1*(?:\r|\n)', re.IGNORECASE)
_is_quoted = re.compile(r'"[^"]*(?:""[^"]*)*"').fullmatch

MAY_BE_ROWS = gettext_noop(
    "A quotation mark joins the lines from here to %(last)s into one row, though each looks like a row. "
    "If the mark is part of the text, put the whole cell in quotation marks and double those inside it."
)


def delimited_rows(
    file: TextIO, name: str, start: str, note: Callable[..., None]
) -> Iterator[tuple[int, list[str]]]:
    """Each row with the line that it starts on. `start` is the first part of the file."""
    hint = _EXCEL_HINT.match(start)
    delimiter = hint[1] if hint else _find_delimiter(start)
    # Spaces belong to the text, unless the header shows that one follows every delimiter.
    header = next((row for row in _sample(start, delimiter) if len(row) > 1), [])
    spaced = bool(header) and header[0][:1] != " " and all(cell[:1] == " " for cell in header[1:])
    width = len(next(filter(has_known_column, _sample(start, delimiter)), header))
    is_plain = delimiter in PLAIN_DELIMITERS and _has_no_quoting(file, name, delimiter, width)
    reader = csv.reader(
        checked_lines(file, name),
        delimiter=delimiter,
        skipinitialspace=spaced,
        quoting=csv.QUOTE_NONE if is_plain else csv.QUOTE_MINIMAL,
        strict=True,
    )
    line, noted = 1, False
    try:
        for count, cells in enumerate(reader):
            if count > limits.MOST_ROWS:
                raise limits.past_limit(limits.TOO_MANY_ROWS, limits.MOST_ROWS, name)
            if len(cells) > limits.MOST_COLUMNS:
                raise limits.past_limit(limits.TOO_MANY_COLUMNS, limits.MOST_COLUMNS, name, line)
            if reader.line_num > line and not noted and _looks_like_rows(cells, delimiter):
                note(MAY_BE_ROWS, line, last=reader.line_num)
                noted = True
            if line > 1 or not hint:
                yield line, cells
            line = reader.line_num + 1
    except csv.Error as error:
        if "field limit" in str(error):
            raise limits.past_limit(limits.CELL_TOO_LONG, limits.MOST_CELL_LENGTH, name, line) from None
        message = gettext_noop(
            "A quotation mark opens a cell here and does not close at its end. "
            "Put the whole cell in quotation marks and double those inside it."
        )
        raise refusal(message, name, line) from None


def is_prose(start: str) -> bool:
    """Whether the lines are sentences. A table has a known header, or rows of one width."""
    delimiter = _find_delimiter(start)
    rows = _sample(start, delimiter)
    if _EXCEL_HINT.match(start) or (rows and has_known_column(rows[0])):
        return False
    width = max((len(row) for row in rows[:10] if has_known_column(row)), default=len(rows[0]) if rows else 1)
    # In a sentence, a space follows each comma.
    even = [row for row in rows if len(row) == width > 1]
    return 2 * len(even) <= len(rows) or all(any(cell[:1] == " " for cell in row[1:]) for row in even)


def _has_no_quoting(file: TextIO, name: str, delimiter: str, width: int) -> bool:
    """True if some quotation marks enclose no cell, and each line with such a mark is a whole row.

    A quoted cell with a line break leaves such marks too, but on lines that are only parts of a row.
    """
    beginning, has_stray_marks = file.tell(), False
    try:
        for line in checked_lines(file, name):
            if '"' not in line:
                continue
            cells = line.rstrip("\r\n").split(delimiter)
            quoted = [cell for cell in cells if _is_quoted(cell.strip())]
            if has_known_column(cell.strip('" ') for cell in quoted):  # a program that quotes the header
                return False
            if len(quoted) < sum('"' in cell for cell in cells):
                if len(cells) != width:
                    return False
                has_stray_marks = True
        return has_stray_marks
    finally:
        file.seek(beginning)


def _looks_like_rows(cells: list[str], delimiter: str) -> bool:
    lines = delimiter.join(cells).splitlines()
    return len(cells) > 1 and all(line.count(delimiter) == len(cells) - 1 for line in lines)


def _find_delimiter(start: str) -> str:
    """The one that reveals a known column name, else the one that gives the most even rows.

    Not CleverCSV, which splits one-column files and takes 120 to 210 ms where this takes 2.
    """

    def fit(delimiter: str) -> tuple[bool, float, int]:
        rows = _sample(start, delimiter)
        widths = Counter(len(row) for row in rows)
        width = max(widths, key=lambda width: (widths[width], width), default=0)
        named = any(len(row) > 1 and has_known_column(row) for row in rows[:10])
        return named, widths[width] / len(rows) if width > 1 else 0, width

    whole_lines = _sample(start, NO_DELIMITER)
    if whole_lines and column_key(whole_lines[0][0]) in TEXT_NAMES:
        return NO_DELIMITER
    best = max(DELIMITERS, key=fit)
    named, evenness, _ = fit(best)
    return best if named or evenness else NO_DELIMITER


def _sample(start: str, delimiter: str) -> list[list[str]]:
    rows = []
    with suppress(csv.Error):  # the full reading reports it, with its line
        for row in islice(filter(any, csv.reader(io.StringIO(start, ""), delimiter=delimiter)), SAMPLE_ROWS):
            rows.append(row)
    return rows
