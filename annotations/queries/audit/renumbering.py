"""Row ids as earlier entries knew them. Receiving a corpus raises each table's ids by one number."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from annotations import trail
from annotations.models import Action, Corpus, Entry, Recorded
from annotations.models.corpus_tables import id_columns

OBJECTION = trail.HASHED.index("objection")


def shifted(row: Sequence[Any], shifts: Mapping[int, int]) -> list[Any]:
    """`shifts` are by position. None and 0 name no row, and stay."""
    row = list(row)
    for position, shift in shifts.items():
        if row[position]:
            row[position] += shift
    return row


class Renumbering:
    def __init__(self, corpus: Corpus) -> None:
        arrivals = Entry.objects.filter(corpus=corpus, action=Action.CORPUS_RECEIVED)
        self._shifts = {entry.number: entry.facts["ids_raised_by"] for entry in arrivals}

    def raised_since(self, entry: int, table: str) -> int:
        return sum(shifts.get(table, 0) for number, shifts in self._shifts.items() if number > entry)

    def as_sealed(
        self, model: type[Recorded], rows: Iterable[Sequence[Any]], entry: int | None
    ) -> Iterable[Sequence[Any]]:
        """Rows of `sealed_fields`, as they were when this entry recorded their digest."""
        if not (self._shifts and entry):
            return rows
        ids = id_columns(model)
        back = {
            at: -self.raised_since(entry, ids[name])
            for at, name in enumerate(model.sealed_fields())
            if name in ids
        }
        return (shifted(row, back) for row in rows)

    def as_hashed(self, values: Sequence[Any]) -> Sequence[Any]:
        """An entry's HASHED values, and any after them, as they were when it was made."""
        if not (self._shifts and values[OBJECTION]):
            return values
        return shifted(values, {OBJECTION: -self.raised_since(values[0], "Objection")})
