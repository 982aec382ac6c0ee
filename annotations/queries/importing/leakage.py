"""Whether a corpus's splits are independent, however many imports they came in."""

from collections.abc import Sequence
from functools import cached_property, lru_cache
from operator import attrgetter

from django.db.models import Q, QuerySet, Value

from annotations.formats.dataset import Record
from annotations.formats.sources.splits import Leakage, Placed, Placements
from annotations.models import Corpus, Entry, Erasure, Sentence
from annotations.models.database import any_of, pages_of
from annotations.queries.importing.known_sentences import like_any_of
from annotations.queries.reading import Reading, reading_of
from annotations.queries.tallies import outlined
from annotations.queries.visible import batches_of, is_visible, published

SENTENCES_PER_PAGE = 1000


def _splits(reading: Reading) -> set[str]:
    return {tally.standing.state.split for tally in outlined(reading.by_votes)} - {""}


def _in_a_split(sentences: QuerySet[Sentence]) -> QuerySet[Sentence]:
    return sentences.filter(erasure=None).exclude(split="")


@lru_cache(64)
def _counted(corpus_id: int, visible: Q, import_hash: str, erasures: int) -> Leakage:
    """The hash of the last sentence's entry vouches for all sentences, also after a backup is restored."""
    sentences = _in_a_split(Sentence.objects.filter(visible, corpus=corpus_id))
    pages = pages_of(sentences, "id", "split", "document", "text", size=SENTENCES_PER_PAGE)
    return Placements(row[1:] for page in pages for row in page).leakage


def _losses(reading: Reading) -> list[int]:
    """How many erasures and withdrawals there were. Only they can outdate what an import counted."""
    return [Erasure.objects.filter(corpus=reading.corpus).count(), len(reading.withdrawn)]


def leakage_of(reading: Reading) -> Leakage | None:
    """None with fewer than two splits. It costs a pass over the sentences unless an import has counted it."""
    if len(_splits(reading)) < 2:
        return None
    counted = batches_of(reading).filter(counts__has_key="leakage").order_by("entry")
    latest, losses = counted.values_list("counts__leakage", flat=True).last(), _losses(reading)
    if latest and latest["losses"] == losses:
        return Leakage(*latest["found"])
    number = Sentence.objects.values_list("batch__entry", flat=True).get(pk=reading.last_sentence)
    entry = Entry.objects.get(corpus=reading.corpus, number=number)
    return _counted(reading.corpus.pk, is_visible(reading, "id"), entry.hash, losses[0])


class GrowingLeakage:
    """A corpus's leakage as sentences are added. Only those that share their documents or texts are read."""

    def __init__(self, corpus: Corpus) -> None:
        self._reading = reading_of(corpus) if corpus.head else None
        self._losses = _losses(self._reading) if self._reading else [0, 0]
        self._old_splits = _splits(self._reading) if self._reading else set()
        self._new_splits: set[str] = set()
        self._related, self._with_new = Placements(), Placements()

    def add(self, records: Sequence[Record]) -> None:
        new = list(map(attrgetter("split", "document", "text"), filter(attrgetter("split"), records)))
        self._new_splits.update(split for split, _document, _text in new)
        self._with_new.add(new)
        if new and self._reading and self._old_splits:
            stored = _in_a_split(published(self._reading))
            by_document = stored.filter(document__in=any_of({row[1] for row in new} - {""}))
            by_text = stored.filter(like_any_of(row[2] for row in new))
            related: list[Placed] = [
                *by_document.values_list("split", "document", Value("")).distinct(),
                *by_text.values_list("split", Value(""), "text").distinct(),
            ]
            self._related.add(related)
            self._with_new.add(related)

    @cached_property
    def total(self) -> Leakage | None:
        """Once all are added. None where they cannot change it."""
        if not self._new_splits or len(self._new_splits | self._old_splits) < 2:
            return None
        before = (self._reading and leakage_of(self._reading)) or Leakage(0, 0)
        parts = zip(before, self._with_new.leakage, self._related.leakage, strict=True)
        return Leakage(*(whole + with_new - without for whole, with_new, without in parts))

    def as_counts(self) -> dict[str, object]:
        """For the batch to keep."""
        return {"leakage": {"found": list(self.total), "losses": self._losses}} if self.total else {}


def documents_in_test(corpus: Corpus) -> set[str]:
    if not corpus.head:
        return set()
    return set(published(corpus).filter(split="test").values_list("document", flat=True).distinct())
