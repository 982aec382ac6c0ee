"""Checking that today's trail extends an earlier export of it, which alone exposes a rewritten chain."""

import csv
from collections.abc import Iterator
from pathlib import Path

from annotations import trail
from annotations.formats.export.safe_csv import unescape
from annotations.models import (
    Corpus,
    Entry,
)
from annotations.models.database import pages_of
from annotations.queries.audit.entries import CSV_COLUMNS
from annotations.queries.audit.verification import Fault
from annotations.refusals import Invalid


def _exported_rows(path: Path) -> Iterator[dict[str, str]]:
    csv.field_size_limit(2**31 - 1)
    try:
        with path.open(encoding="utf-8-sig", newline="") as file:
            reader = csv.DictReader(file, restval="")
            if not set(CSV_COLUMNS) <= set(reader.fieldnames or ()):
                raise Invalid(
                    f"{path.name} is not an export of an audit trail, or a spreadsheet has saved it anew."
                )
            for row in reader:
                yield {column: unescape(row[column]) for column in CSV_COLUMNS}
    except (OSError, UnicodeError, csv.Error) as error:
        raise Invalid(f"{path.name} cannot be read: {error}") from None


def faults_against(corpus: Corpus, export: Path) -> Iterator[Fault]:
    """Today's trail must hold every entry of an earlier export, unchanged."""
    stored = (row for page in pages_of(Entry.objects.filter(corpus=corpus), "number", "hash") for row in page)
    number, stored_hash, rows = 0, "", 0
    for rows, row in enumerate(_exported_rows(export), 1):
        if row["corpus"] != str(corpus.uid):
            yield Fault(None, f"{export.name} is the trail of another corpus.")
            return
        if not row["number"].isdecimal() or int(row["number"]) <= number:
            raise Invalid(f"{export.name}, row {rows}: the entries are not in their exported order.")
        exported = int(row["number"])
        intact = row["hash"] == trail.hash_of(row["corpus"], [row[field] for field in trail.HASHED])
        if row["reason"] or (row["reason_digest"] and not row["redacted_by"]):
            intact = intact and row["reason_digest"] == trail.reason_digest(row["reason_salt"], row["reason"])
        if not intact:
            yield Fault(exported, f"its row in {export.name} was changed after the export.")
        while number < exported and (following := next(stored, None)):
            number, stored_hash = following
        if number != exported:
            yield Fault(exported, f"it is in {export.name}, but no longer in the trail.")
            return
        if stored_hash != row["hash"]:
            yield Fault(exported, f"it differs from {export.name}: the trail has been rewritten.")
            return
    if not rows:
        raise Invalid(f"{export.name} holds no entries.")
