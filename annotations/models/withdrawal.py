"""The imports that were withdrawn. Their rows stay, for the trail and for readings at earlier entries."""

from typing import NamedTuple

from django.db.models import Q


class Withdrawal(NamedTuple):
    entry: int
    imported: int  # the import's entry
    batch: int
    # Imports take turns, so the batch's own sentences are the corpus's with ids in this span.
    after_sentence: int
    last_sentence: int


class Withdrawn(tuple[Withdrawal, ...]):
    """In the order of their entries."""

    def by(self, entry: int) -> "Withdrawn":
        return Withdrawn(each for each in self if each.entry <= entry)

    @property
    def batches(self) -> list[int]:
        return [each.batch for each in self]

    def of_sentence(self, pk: int) -> Withdrawal | None:
        return next((each for each in self if each.after_sentence < pk <= each.last_sentence), None)

    def spares(self, column: str = "sentence") -> Q:
        """Keeps the rows whose `column` is the id of a sentence that was not withdrawn."""
        spared, floor = Q(), 0
        for after, last in sorted((each.after_sentence, each.last_sentence) for each in self):
            if after <= floor:  # a lower bound lets an index skip the first imports
                floor = max(floor, last)
            elif after < last:
                spared &= ~Q((f"{column}__gt", after), (f"{column}__lte", last))
        return spared & Q((f"{column}__gt", floor)) if floor else spared
