"""Whether a corpus's splits are independent, however many imports they came in."""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import chain

from django.db.models import Q

from annotations.formats.dataset import Record
from annotations.formats.sources.splits import Leakage, Placed, count_leaks
from annotations.models import Corpus, Entry, Erasure, Sentence
from annotations.models.database import pages_of
from annotations.queries.reading import Reading, reading_of
from annotations.queries.tallies import tallies
from annotations.queries.visible import is_visible, published


def _splits(reading: Reading) -> set[str]:
    return {tally.standing.state.split for tally in tallies(reading.by_votes)} - {""}


def _stored(corpus_id: int, visible: Q) -> Iterator[Placed]:
    in_a_split = Sentence.objects.filter(visible, corpus=corpus_id, erasure=None).exclude(split="")
    return (row[1:] for page in pages_of(in_a_split, "id", "split", "document", "text") for row in page)


@lru_cache(64)
def _counted(corpus_id: int, visible: Q, import_hash: str, erasures: int) -> Leakage:
    """The hash of the last sentence's entry vouches for all sentences, also after a backup is restored."""
    return count_leaks(_stored(corpus_id, visible))


def leakage_of(reading: Reading) -> Leakage | None:
    """None with fewer than two splits. It costs one pass over the sentences after new ones came in."""
    if len(_splits(reading)) < 2:
        return None
    number = Sentence.objects.values_list("batch__entry", flat=True).get(pk=reading.last_sentence)
    entry = Entry.objects.get(corpus=reading.corpus, number=number)
    erasures = Erasure.objects.filter(corpus=reading.corpus).count()
    return _counted(reading.corpus.pk, is_visible(reading, "id"), entry.hash, erasures)


def leakage_with(corpus: Corpus, new: Sequence[Record]) -> Leakage | None:
    """Once these sentences are added. None where they cannot change it."""
    splits = {record.split for record in new} - {""}
    if splits and corpus.head:
        splits |= _splits(reading_of(corpus))
    if len(splits) < 2:
        return None
    stored = _stored(corpus.pk, is_visible(corpus, "id")) if corpus.head else ()
    return count_leaks(chain(stored, ((record.split, record.document, record.text) for record in new)))


def documents_in_test(corpus: Corpus) -> set[str]:
    if not corpus.head:
        return set()
    return set(published(corpus).filter(split="test").values_list("document", flat=True).distinct())
