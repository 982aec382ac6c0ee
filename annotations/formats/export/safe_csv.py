"""CSV that opens right in a spreadsheet, runs no formula there, and reads back exactly.

An apostrophe goes in two places, and `unescape` removes it from both: before a cell that starts like a
formula, and inside a cell where a formula follows a semicolon, a tab or a line break.
"""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice, zip_longest
from types import NoneType
from typing import Any

ROWS_PER_CHUNK = 1000

_FORMULA = r"(?!-[0-9]+(?:\.[0-9]+)?\Z)'*[=+\-@\t\r]"
_starts_formula = re.compile(_FORMULA).match
_FORMULA_STARTS = frozenset("'=+-@\t\r")
_ANY_FORMULA_START = re.compile(r"\0['=+\-@]")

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
    """UTF-8 with a byte-order mark, which Excel needs. None is an empty cell, as are missing ones."""
    yield _lines([header], len(header)).encode("utf-8-sig")
    rows = iter(rows)
    while part := list(islice(rows, ROWS_PER_CHUNK)):
        yield _lines(part, len(header)).encode()


def _lines(rows: Sequence[Iterable[object]], width: int) -> str:
    columns = list(map(_column, zip_longest(*rows)))
    cells = zip(*columns, *[[""] * len(rows)] * (width - len(columns)), strict=True)
    return "\r\n".join([line or '""' for line in map(",".join, cells)]) + "\r\n"


def _column(values: Sequence[Any]) -> Iterable[str]:
    """Most columns need no care, or repeat a few labels, which are each written once."""
    kinds = set(map(type, values))
    if kinds == {str}:
        return values if _are_plain(values) else map(_text, values)
    if len(kinds - {NoneType}) > 1:  # a set would take 1 for 1.0
        return map(_cell, values)
    return map({value: _cell(value) for value in set(values)}.__getitem__, values)


def _are_plain(texts: Sequence[str]) -> bool:
    together = "\0" + "\0".join(texts)
    return not (_needs_quotes(together) or _ANY_FORMULA_START.search(together))


def _cell(value: object) -> str:
    return "" if value is None else str(value) if isinstance(value, (int, float)) else _text(str(value))


def _needs_quotes(text: str) -> bool:
    """csv.writer cannot be told to quote semicolons and tabs, short of quoting every cell."""
    return "," in text or '"' in text or ";" in text or "\n" in text or "\r" in text or "\t" in text


def _text(text: str) -> str:
    text = escape(text)
    return '"' + text.replace('"', '""') + '"' if _needs_quotes(text) else text
