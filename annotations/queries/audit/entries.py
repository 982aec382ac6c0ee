"""Reading the audit trail: as pages show it, and as CSV."""

from collections.abc import Iterator
from dataclasses import dataclass

from django.db.models import QuerySet

from annotations import trail
from annotations.formats.export.safe_csv import csv_chunks
from annotations.models import Corpus, Entry
from annotations.models.database import pages_of
from annotations.queries.audit.renumbering import Renumbering

# Readable columns first, then what a check of the chain needs.
CSV_COLUMNS = (
    "number",
    "time",
    "actor",
    "action",
    "record_id",
    "old_value",
    "new_value",
    "reason",
    "rule_version",
    "policy_version",
    "objection",
    "details",
    "redacted_by",
    "reason_salt",
    "reason_digest",
    "rows_digest",
    "format",
    "corpus",
    "previous_hash",
    "hash",
)


def entries_of(corpus: Corpus) -> QuerySet[Entry]:
    return Entry.objects.filter(corpus=corpus).select_related("remark").order_by("number")


@dataclass
class EntryRange:
    """The whole trail, newest first. Entries are numbered without gaps, so a slice needs no counting."""

    corpus: Corpus

    def __len__(self) -> int:
        return self.corpus.head

    def __getitem__(self, span: slice) -> list[Entry]:
        head = self.corpus.head
        return list(
            entries_of(self.corpus).filter(number__range=(head - span.stop + 1, head - span.start)).reverse()
        )


def trail_csv(corpus: Corpus, entries: QuerySet[Entry] | None = None) -> Iterator[bytes]:
    """The whole trail up to the corpus's head, or those of its entries that a filter kept."""
    chosen = (entries_of(corpus) if entries is None else entries).filter(number__lte=corpus.head)
    extras = {
        "hash": "hash",
        "reason": "remark__text",
        "reason_salt": "remark__salt",
        "redacted_by": "remark__redacted_by",
    }
    names = [*trail.HASHED, *extras, "format", "corpus"]
    order = [names.index(column) for column in CSV_COLUMNS]
    constants = (trail.FORMAT, str(corpus.uid))
    ids = Renumbering(corpus)

    def rows() -> Iterator[list[str]]:
        for page in pages_of(chosen, *trail.HASHED, *extras.values()):
            for row in page:
                texts = trail.as_texts((*ids.as_hashed(row), *constants))
                yield [texts[position] for position in order]

    return csv_chunks(CSV_COLUMNS, rows())
