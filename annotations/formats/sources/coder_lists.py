"""Rows that list their coders in one cell and those coders' answers in another, in the same order."""

import json
from collections.abc import Iterator

from annotations.formats.sources.cells import ABSENT, Layout
from annotations.formats.sources.label_lists import SEPARATORS, literal_in
from annotations.formats.tables.table import Row, Table
from annotations.problems import gettext_noop

SAMPLE_ROWS = 2000
IN_BRACKETS = "[]"
UNEVEN = gettext_noop("The row lists %(coders)s coders, but this cell does not list as many answers.")


def _items(cell: str, separator: str) -> list[str]:
    value = literal_in(cell.strip()) if cell.lstrip().startswith("[") else None
    if not isinstance(value, list):
        return cell.split(separator) if separator in SEPARATORS else [cell]
    return [
        json.dumps(item, ensure_ascii=False, default=str)
        if isinstance(item, list | dict)
        else str("" if item is None else item)
        for item in value
    ]


def separator_of(table: Table, coder: int, answer: int) -> str:
    """Empty unless the two columns hold such lists. Under “coder”, “Kos, Ana” is one name."""
    pairs = [(cells[coder], cells[answer]) for _line, cells in table.peek(SAMPLE_ROWS) if cells[answer]]
    are_names = not table.header[coder].lower().endswith("s") and all(
        coders.count(",") == coders.count(", ") < 2 for coders, _given in pairs
    )
    for separator in (IN_BRACKETS, *SEPARATORS.replace(",", "" if are_names else ",")):
        sizes = [(len(_items(coders, separator)), len(_items(given, separator))) for coders, given in pairs]
        are_even = [coders == answers for coders, answers in sizes if coders > 1]
        if 2 * sum(are_even) >= len(are_even) > 0:
            return separator
    return ""


def _spread(
    table: Table, rows: Iterator[Row], coder: int, answers: list[int], separator: str
) -> Iterator[Row]:
    for line, cells in rows:
        if separator == IN_BRACKETS and "[" not in cells[coder]:
            yield line, cells
            continue
        coders = _items(cells[coder], separator)
        if coders == [cells[coder]] and (separator == IN_BRACKETS or not cells[coder].strip()):
            yield line, cells
            continue
        lists = {at: _items(cells[at], separator) for at in answers if cells[at].strip()}
        if uneven := [at for at, items in lists.items() if len(items) != len(coders)]:
            table.problems.add(UNEVEN, line, table.header[uneven[0]], coders=len(coders))
            continue
        for number in range(len(coders) or 1):
            row = cells.copy()
            for at, items in (lists | {coder: coders}).items():
                row[at] = items[number] if items else ""
            yield line, row


def spread_coders(table: Table, layout: Layout) -> None:
    """Leaves the table with a row for each coder and sentence."""
    if layout.coder != ABSENT:
        questions = (layout, *layout.others.values())
        answers = [at for each in questions for at in (each.label, *each.ticks.values()) if at != ABSENT]
        separator = separator_of(table, layout.coder, answers[0]) or IN_BRACKETS
        table.rows = _spread(table, table.rows, layout.coder, answers, separator)
