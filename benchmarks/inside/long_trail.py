"""Lengthens the trail to the given number of entries by repeating its last confirmations.

The real action would take most of an hour for a million, so the rows are written in bulk, chained with the
trail's own hash. `verify_audit` then has to accept them.
"""

import sys
from itertools import cycle, islice

from django.db import connection, transaction
from django.utils import timezone

from annotations import trail
from annotations.models import Action, Corpus, Entry, Review
from annotations.models.database import insert_rows
from benchmarks.cast import CORPUS

ENTRIES_PER_STEP = 20_000
ENTRY_COLUMNS = (*trail.HASHED, "user_id", "request_digest", "hash")
REVIEW_COLUMNS = (*Review.sealed_fields(), "entry")


@transaction.atomic
def lengthen_trail(length: int) -> None:
    corpus = Corpus.objects.get(slug=CORPUS)
    confirmations = Entry.objects.filter(
        corpus=corpus, action=Action.REVIEW_CONFIRMED, rule_version=corpus.rule.version
    )
    reviews = {review["entry"]: review for review in Review.objects.values(*REVIEW_COLUMNS)}
    repeated = cycle([(entry, reviews[entry["number"]]) for entry in confirmations.values(*ENTRY_COLUMNS)])
    while corpus.head < length:
        new_entries, new_reviews = [], []
        for entry, review in islice(repeated, min(ENTRIES_PER_STEP, length - corpus.head)):
            corpus.head += 1
            entry.update(number=corpus.head, previous_hash=corpus.head_hash, time=timezone.now())
            texts = trail.as_texts([entry[field] for field in trail.HASHED])
            entry["hash"] = corpus.head_hash = trail.hash_of(str(corpus.uid), texts)
            entry["time"] = connection.ops.adapt_datetimefield_value(entry["time"])
            new_entries.append(tuple(entry[column] for column in ENTRY_COLUMNS))
            new_reviews.append((*(review[column] for column in Review.sealed_fields()), corpus.head))
        insert_rows(Entry, ENTRY_COLUMNS, new_entries, corpus_id=corpus.pk)
        insert_rows(Review, REVIEW_COLUMNS, new_reviews, corpus_id=corpus.pk)
    corpus.save(update_fields=["head", "head_hash"])


if __name__ == "__main__":
    lengthen_trail(int(sys.argv[1]))
