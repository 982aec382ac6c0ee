"""Where things are in a table's rows, and the checks that all its cells share."""

from collections.abc import Callable
from dataclasses import dataclass, field
from operator import itemgetter
from typing import Any

from annotations import limits
from annotations.formats.tables.table import Table
from annotations.problems import gettext_noop

ABSENT = -1  # the position of the empty cell that is added to each row
MOST_CELLS_SHARED = 200_000
VALUE_MISSING = gettext_noop("The value is missing.")


@dataclass(frozen=True)
class Layout:
    """Positions in a row."""

    text: int
    id: int = ABSENT
    document: int = ABSENT
    split: int = ABSENT
    reference: int = ABSENT
    path: int = ABSENT
    coder: int = ABSENT
    label: int = ABSENT
    coders: dict[str, int] = field(default_factory=dict)
    ticks: dict[str, int] = field(default_factory=dict)  # by label; without `coder`, they are the reference
    attributes: dict[str, int] = field(default_factory=dict)
    context: dict[str, int] = field(default_factory=dict)
    others: dict[str, "Layout"] = field(default_factory=dict)  # the answers to further questions, by name

    def answer_positions(self) -> set[int]:
        return {
            self.reference,
            self.path,
            self.coder,
            self.label,
            *self.coders.values(),
            *self.ticks.values(),
        }

    def positions(self) -> set[int]:
        described = {self.text, self.id, self.document, self.split, *self.attributes.values()}
        answers = (each.answer_positions() for each in (self, *self.others.values()))
        return described.union(self.context.values(), *answers)


class CellReader:
    """Cells that recur from row to row are checked once and shared, for speed and for memory."""

    def __init__(self, table: Table, layout: Layout, missing: set[str]) -> None:
        self.table, self.layout, self.missing = table, layout, missing

    def _shared(
        self, read: Callable[[list[str], int], Any], *positions: int
    ) -> Callable[[list[str], int], Any]:
        pick = itemgetter(*positions)
        known: dict[object, Any] = {}
        faults = self.table.problems.found

        def shared(cells: list[str], line: int) -> Any:
            key = pick(cells)
            value = known.get(key)
            if value is None:
                faults_before = len(faults)
                value = read(cells, line)
                if len(known) * len(positions) >= MOST_CELLS_SHARED:
                    known.clear()
                if len(faults) == faults_before:  # a fault is reported on each of its lines
                    known[key] = value
            return value

        return shared

    def _short(self, cells: list[str], line: int, column: int) -> str:
        value = cells[column].strip()
        if len(value) > limits.MOST_NAME_LENGTH:
            self._fault(limits.NAME_TOO_LONG, line, column, limit=limits.MOST_NAME_LENGTH)
        return value

    def _fault(self, message: str, line: int, column: int, *, flag: str = "", **values: object) -> None:
        self.table.problems.add(message, line, self.table.header[column], flag=flag, **values)

    def _agreed(self, first: Any, second: Any, column: int, lines: tuple[int, int]) -> Any:
        """The value on which two rows of one sentence agree. Either may leave it out."""
        if first and second and first != second:
            message = gettext_noop(
                "This differs from an earlier row of the sentence that starts on line %(first)s."
            )
            self._fault(message, lines[1], column, first=lines[0])
        return first or second
