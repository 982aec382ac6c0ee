"""Sentences as a reading sees them: one by one, or a selection of any size."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import orjson
from django.db.models import Q, QuerySet
from django.utils.translation import gettext as _

from annotations.models import Corpus, Move, Sentence
from annotations.models.database import among, snapshot
from annotations.models.statements import compiled
from annotations.models.summary import Coding, unpack_coded, unpack_state
from annotations.queries.reading import Predicted, Reading, Standing
from annotations.queries.search import Search
from annotations.queries.tallies import Tally, tallies
from annotations.queries.visible import published, visible_sentences, with_profile
from annotations.refusals import NotFound

COLUMNS = ("id", "record_id", "text", "document", "attributes", "coded", "profile__packed")
ROWS_PER_READ = 5000
# How far a search reads on before it turns to the index, which a common word has no need of.
NEARBY = 1500
# Beyond this many, walking the corpus beats fetching sentences profile by profile and sorting them.
MOST_FETCHED_SINGLY = 10_000


@dataclass(slots=True)
class Seen:
    """A sentence at the reading's entry."""

    id: int
    record_id: str
    text: str
    document: str
    packed_attributes: str
    codings: tuple[Coding, ...]
    predicted: Predicted
    standing: Standing
    reading: Reading

    @property
    def attributes(self) -> dict[str, str]:
        return orjson.loads(self.packed_attributes)


def _see(reading: Reading, sentences: QuerySet[Sentence], *, head_may_have_moved: bool = False) -> list[Seen]:
    rows = list(sentences.values_list(*COLUMNS, *(["predicted"] if reading.model else [])))
    return _seen_from(reading, rows, head_may_have_moved=head_may_have_moved)


def _seen_from(reading: Reading, rows: list[Any], *, head_may_have_moved: bool = False) -> list[Seen]:
    then: dict[int, tuple[str, str]] = {}
    if head_may_have_moved or not reading.is_current:
        moves = Move.objects.filter(sentence__in=among([row[0] for row in rows]), entry__gt=reading.entry)
        for moved, *earlier in moves.order_by("-id").values_list(
            "sentence", "coded_before", "before__packed"
        ):
            then[moved] = (earlier[0], earlier[1])
    standings: dict[tuple[str, Predicted], Standing] = {}
    seen = []
    for pk, record_id, text, document, attributes, coded, packed, *output in rows:
        if pk in then:
            coded, packed = then[pk]
        predicted = output[0] if output else None
        standing = standings.get((packed, predicted))
        if standing is None:
            standing = standings[packed, predicted] = reading.standing(unpack_state(packed), predicted)
        seen.append(
            Seen(pk, record_id, text, document, attributes, unpack_coded(coded), predicted, standing, reading)
        )
    return seen


def see_sentences(reading: Reading, ids: Sequence[int]) -> list[Seen]:
    """In the order of `ids`."""
    by_id = {seen.id: seen for seen in _see(reading, visible_sentences(reading).filter(id__in=among(ids)))}
    return [by_id[pk] for pk in ids if pk in by_id]


@compiled
def _row_of(corpus_id: int, last_sentence: int, sentence_id: int) -> QuerySet[Sentence, Any]:
    return published(corpus_id, last_sentence).filter(id=sentence_id).values_list(*COLUMNS)


def see_sentence(reading: Reading, **lookup: Any) -> Seen:
    """By `id` or by `record_id`."""
    if reading.model is None and "id" in lookup:
        found = _seen_from(reading, _row_of(reading.corpus.pk, reading.last_sentence, lookup["id"]))
    else:
        found = _see(reading, visible_sentences(reading).filter(**lookup))
    for seen in found:
        return seen
    raise NotFound(_("There is no such sentence in this corpus."))


@compiled
def _id_of(corpus_id: int, last_sentence: int, record_id: str) -> QuerySet[Sentence, Any]:
    return published(corpus_id, last_sentence).filter(record_id=record_id).values_list("id")


def sentence_id_of(corpus: Corpus, record_id: str) -> int:
    for (pk,) in _id_of(corpus.pk, corpus.last_sentence, record_id):
        return pk
    raise NotFound(_("There is no such sentence in this corpus."))


def any_standing(standing: Standing) -> bool:
    return True


def _size(counted: Iterable[Tally]) -> int:
    return sum([tally.sentences for tally in counted])


class Selection:
    """The sentences whose standing `accepts` takes and that meet `where`. Has a length, and slices.

    `rank` orders them by their standing; sentences of equal rank follow `order`, a list of columns.
    """

    def __init__(
        self,
        reading: Reading,
        accepts: Callable[[Standing], bool] = any_standing,
        *,
        where: Q | None = None,
        search: Search | None = None,
        rank: Callable[[Standing], Any] = lambda standing: 0,
        order: Sequence[str] = ("id",),
    ) -> None:
        self.reading, self.accepts, self.rank, self.order = reading, accepts, rank, order
        self._search = search or Search()
        self.where = (where or Q()) & self._search.condition

    @cached_property
    def _candidates(self) -> Q:
        return self._search.candidates(self.reading)

    @cached_property
    def _all_tallies(self) -> list[Tally]:
        return tallies(self.reading, where=self.where & self._candidates)

    @cached_property
    def tallies(self) -> list[Tally]:
        return [tally for tally in self._all_tallies if self.accepts(tally.standing)]

    def __len__(self) -> int:
        return _size(self.tallies)

    def _with_output(self, predicted: Predicted) -> tuple[str, Any]:
        """The lookup that finds the sentences for which a tally's prediction stands."""
        threshold = self.reading.threshold
        if predicted is None:
            return "predicted__isnull", True
        if self.reading.model_gives_scores:
            return "predicted__gte" if float(predicted) >= threshold else "predicted__lt", threshold
        return "predicted", predicted

    def _queryset(self, chosen: list[Tally], *, reach: int | None) -> QuerySet[Sentence]:
        reading = self.reading
        sentences = visible_sentences(reading).filter(self.where & self._candidates)
        if len(chosen) == len(self._all_tallies):
            return sentences
        # In import order, the database can stop early in each profile, unless a model's output is joined.
        fetched = reach if reach and self.order == ("id",) and not self.where else _size(chosen)
        indexed = fetched < MOST_FETCHED_SINGLY and not (reading.model or self._candidates)

        def of(counted: list[Tally], *, indexed: bool = False) -> Q:
            profiles = {tally.profile for tally in counted}
            return with_profile(reading, profiles, as_of=not reading.is_current, indexed=indexed)

        if indexed and reading.is_current and _size(chosen) < MOST_FETCHED_SINGLY:
            # As a subquery, or SQLite would walk the whole corpus in order to find these few.
            return sentences.filter(id__in=Sentence.objects.filter(of(chosen, indexed=True)).values("id"))
        sentences = sentences.filter(of(chosen, indexed=indexed))
        if reading.model is None:
            return sentences
        outputs: dict[tuple[str, Any], list[Tally]] = defaultdict(list)
        for tally in chosen:
            outputs[self._with_output(tally.predicted)].append(tally)
        return sentences.filter(Q(*(of(its) & Q(output) for output, its in outputs.items()), _connector=Q.OR))

    def _ranks(self) -> list[list[Tally]]:
        ranks: dict[Any, list[Tally]] = defaultdict(list)
        for tally in self.tallies:
            ranks[self.rank(tally.standing)].append(tally)
        return [ranks[rank] for rank in sorted(ranks)]

    def querysets(self, *, reach: int | None = None) -> Iterator[tuple[int, QuerySet[Sentence]]]:
        """For each rank in turn, its number of sentences and their ordered queryset.

        `reach` says about how many of them will be read, if not all. It changes only the speed.
        """
        for chosen in self._ranks():
            yield _size(chosen), self._queryset(chosen, reach=reach).order_by(*self.order)

    def __getitem__(self, span: slice) -> list[Seen]:
        start, stop, _step = span.indices(len(self))
        ids: list[int] = []
        for chosen in self._ranks():
            size = _size(chosen)
            first, last = max(start, 0), min(stop, size)
            if first < last:
                queryset = self._queryset(chosen, reach=min(last, size - first))
                column = queryset.order_by(*self.order).values_list("id", flat=True)
                if first > size - last:
                    # Nearer the end, so count from there.
                    ids += list(column.reverse()[size - last : size - first])[::-1]
                else:
                    ids += column[first:last]
            start, stop = start - size, stop - size
        return see_sentences(self.reading, ids)

    def following(self, after: int, most: int) -> list[Seen]:
        """The next few in import order, after the sentence with this id. A search stops when it has them."""
        if self.accepts is any_standing:
            sentences = visible_sentences(self.reading)
        else:
            unsearched = Selection(self.reading, self.accepts)
            sentences = unsearched._queryset(unsearched.tallies, reach=None if self._search.words else most)
        sentences = sentences.filter(self.where, id__gt=after).order_by("id")
        if self._search.words:
            later = published(self.reading.corpus.pk, self.reading.last_sentence).filter(id__gt=after)
            nearby = _see(self.reading, sentences.filter(id__in=later.order_by("id")[:NEARBY])[:most])
            if len(nearby) == most:
                return nearby
        return _see(self.reading, sentences.filter(self._candidates)[:most])

    def stream(self) -> Iterator[list[Seen]]:
        """All of them in import order and flat memory, as of the reading's entry however long it takes.

        Each read has a snapshot of its own, so that a slow download does not pin the database's log.
        """
        sentences = visible_sentences(self.reading).filter(self.where).order_by("id")
        after = 0
        while True:
            with snapshot():
                rows = _see(
                    self.reading, sentences.filter(id__gt=after)[:ROWS_PER_READ], head_may_have_moved=True
                )
            if not rows:
                return
            after = rows[-1].id
            yield [seen for seen in rows if self.accepts(seen.standing)]
