"""CSV that opens right in a spreadsheet, runs no formula there, and reads back exactly.

An apostrophe goes in two places, and `unescape` removes it from both: before a cell that starts like a
formula, and inside a cell where a formula follows a semicolon, a tab or a line break.
"""

import re
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import islice

ROWS_PER_CHUNK, CELLS_KEPT = 1000, 512

_FORMULA = r"(?!-[0-9]+(?:\.[0-9]+)?\Z)'*[=+\-@\t\r]"
_starts_formula = re.compile(_FORMULA).match
_FORMULA_STARTS = frozenset("'=+-@\t\r")

# A spreadsheet that splits at semicolons or tabs ignores the quotes of a comma-separated cell, so it
# can start a cell of its own inside ours: after any of these separators, and past any quotes.
_INNER_FORMULA = re.compile(r"""([;\t\r\n])(?=['"]*[=+\-@])""")
_ESCAPED_INNER_FORMULA = re.compile(r"""([;\t\r\n])'(?=['"]*[=+\-@])""")


def escape(text: str) -> str:
    """Puts an apostrophe wherever a spreadsheet could start a formula. Plain numbers stay as they are."""
    if ";" in text or "\n" in text or "\t" in text or "\r" in text:
        text = _INNER_FORMULA.sub(r"\1'", text)
    return "'" + text if text[:1] in _FORMULA_STARTS and _starts_formula(text) else text


def unescape(text: str) -> str:
    if "'" not in text:
        return text
    if text[0] == "'" and _starts_formula(text):
        text = text[1:]
    return _ESCAPED_INNER_FORMULA.sub(r"\1", text)


def csv_chunks(header: Sequence[str], rows: Iterable[Iterable[object]]) -> Iterator[bytes]:
    """UTF-8 with a byte-order mark, which Excel needs. None is an empty cell."""
    cell = lru_cache(CELLS_KEPT, typed=True)(_cell)  # most cells are labels, which come again and again

    def line(row: Iterable[object]) -> str:
        return (",".join(map(cell, row)) or '""') + "\r\n"

    yield line(header).encode("utf-8-sig")
    lines = map(line, rows)
    while chunk := "".join(islice(lines, ROWS_PER_CHUNK)):
        yield chunk.encode()


def _cell(value: object) -> str:
    if value is None:
        return ""
    if isinstance(value, (int, float)):
        return str(value)
    text = escape(str(value))
    # csv.writer cannot be told to quote semicolons and tabs, short of quoting every cell.
    if "," in text or '"' in text or ";" in text or "\n" in text or "\r" in text or "\t" in text:
        return '"' + text.replace('"', '""') + '"'
    return text
