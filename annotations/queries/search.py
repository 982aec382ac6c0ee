"""Finding sentences by words in their text, or by their record id."""

from collections import defaultdict
from dataclasses import dataclass

from django.db.models import Q

from annotations.formats import trigrams
from annotations.formats.folding import fold
from annotations.models import SearchShelf, Sentence
from annotations.models.database import among, holds
from annotations.queries.reading import Reading

MOST_WORDS = 30
# Further buckets cost more to read than they rule out.
MOST_BUCKETS = 6
# With more candidates than this share of the sentences, reading them all is quicker.
LARGEST_SHARE = 0.3


@dataclass(frozen=True)
class Search:
    text: str = ""

    @property
    def words(self) -> list[str]:
        return fold(self.text).split()[:MOST_WORDS]

    @property
    def condition(self) -> Q:
        if not self.words:
            return Q()
        return Q(*(holds("folded", word) for word in self.words)) | Q(record_id=self.text.strip())

    def candidates(self, reading: Reading) -> Q:
        """Keeps every sentence that meets `condition`, and spares the database reading most others."""
        buckets = sorted({bucket for word in self.words for bucket in trigrams.buckets_of(word)})
        buckets = buckets[:MOST_BUCKETS]
        if not buckets:
            return Q()
        stored = SearchShelf.objects.filter(
            corpus=reading.corpus,
            number__in={bucket // trigrams.BUCKETS_PER_SHELF for bucket in buckets},
            first_sentence__lte=reading.last_sentence,
        )
        runs: dict[int, dict[int, bytes]] = defaultdict(dict)
        for first, number, bits in stored.values_list("first_sentence", "number", "bits"):
            runs[first][number] = bytes(bits)
        found = {first: trigrams.in_every_bucket(shelves, buckets) for first, shelves in runs.items()}
        span = sum(map(int.bit_length, found.values()))
        if sum(map(int.bit_count, found.values())) > max(LARGEST_SHARE * span, 1000):
            return Q()
        named = Sentence.objects.filter(corpus=reading.corpus, record_id=self.text.strip())
        ids = [pk for first, bits in found.items() for pk in trigrams.set_bits(bits, first)]
        return Q(id__in=among([*ids, *named.values_list("id", flat=True)]))
