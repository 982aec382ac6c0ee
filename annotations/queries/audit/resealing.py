"""Sealing rows anew when text has to leave them. The entry that does so holds the new digests."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import Any

from annotations import trail
from annotations.models import Action, Batch, Corpus, Entry, Importable, Recorded
from annotations.models.database import any_of, pages_of
from annotations.queries.audit.renumbering import Renumbering

# By table and id, the fields' new values.
Edits = dict[type[Recorded], dict[int, dict[str, Any]]]
# By the number of the entry that made the rows, and by table. The number is a text, as in JSON.
Digests = dict[str, dict[str, str]]


class Resealed:
    """What erasures and redactions have vouched for so far."""

    def __init__(self, corpus: Corpus) -> None:
        self.corpus = corpus
        self.spot_checks: set[int] = set()  # drawn again while the attributes were still there
        self._digests: Digests = defaultdict(dict)
        self._sealed_by: dict[tuple[str, str], int] = {}
        self.ids = Renumbering(corpus)
        entries = Entry.objects.filter(corpus=corpus, action__in=(Action.TEXT_ERASED, Action.TEXT_REDACTED))
        for entry in entries.order_by("number").only("details"):
            self.spot_checks.update(entry.facts.get("spot_checks_verified", ()))
            for number, digests in entry.facts.get("resealed", {}).items():
                self._digests[number] |= digests
                self._sealed_by |= {(number, table): entry.number for table in digests}

    def as_sealed(self, model: type[Recorded], rows: Iterable[Sequence[Any]], number: int | None) -> Any:
        """The rows that an entry made, with the ids that they had when their digest in force was taken."""
        return self.ids.as_sealed(model, rows, self._sealed_by.get((str(number), model.__name__), number))

    def in_force(self, number: int, rows_digest: str) -> str:
        """An entry's `rows_digest`, with each table's latest digest."""
        if str(number) not in self._digests:
            return rows_digest
        own = dict(part.split(":", 1) for part in rows_digest.split() if ":" in part)
        return " ".join(f"{table}:{self._digests[str(number)].get(table, own[table])}" for table in own)

    def after(self, edits: Edits) -> Digests:
        """Rows that do not match their seal get no new one, so that an erasure hides no tampering."""
        digests: Digests = defaultdict(dict)
        for model, changes in edits.items():
            origin = "batch__entry" if issubclass(model, Importable) else "entry"
            numbers = model.objects.filter(pk__in=any_of(changes)).values(origin)
            for entry in Entry.objects.filter(corpus=self.corpus, number__in=numbers):
                before, after = self._seals(model, entry.number, changes)
                if before in self.in_force(entry.number, entry.rows_digest).split():
                    digests[str(entry.number)][model.__name__] = after.partition(":")[2]
        return digests

    def _seals(self, model: type[Recorded], number: int, changes: dict[int, Any]) -> tuple[str, str]:
        rows, fields = model.objects.filter(corpus=self.corpus), model.sealed_fields()
        if issubclass(model, Importable):
            rows = rows.filter(batch=Batch.objects.get(corpus=self.corpus, entry=number))
        else:
            rows = rows.filter(entry=number)

        def edited(row: Any) -> Any:
            if row[0] not in changes:
                return row[1:]
            return [changes[row[0]].get(*pair) for pair in zip(fields, row[1:], strict=True)]

        before, after = trail.Seal(), trail.Seal()
        for page in pages_of(rows, "pk", *fields):
            before.add(model, self.as_sealed(model, (row[1:] for row in page), number))
            after.add(model, map(edited, page))
        return str(before), str(after)
