"""Sentences as a reading sees them: one by one, or a selection of any size."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property, reduce
from operator import or_
from typing import Any

import orjson
from django.db.models import Q, QuerySet
from django.utils.translation import gettext as _

from annotations.models import Corpus, Move, Summary
from annotations.models.database import any_of, snapshot
from annotations.models.sentence import unpack_context
from annotations.models.summary import Coding, unpack_coded, unpack_state
from annotations.queries.reading import Predicted, Reading, Standing
from annotations.queries.tallies import Tally, tallies
from annotations.queries.visible import published, summaries_of, with_output, with_state_group
from annotations.refusals import NotFound

DESCRIPTION = ("id", "record_id", "text", "document", "attributes", "context")
COLUMNS = ("coded", "state_group__packed", *(f"sentence__{name}" for name in DESCRIPTION))
ROWS_PER_READ = 5000


@dataclass(slots=True)
class SentenceView:
    """A sentence under the reading's question, at its entry."""

    id: int
    record_id: str
    text: str
    document: str
    packed_attributes: str
    packed_context: str
    codings: tuple[Coding, ...]
    predicted: Predicted
    standing: Standing
    reading: Reading

    @property
    def attributes(self) -> dict[str, str]:
        return orjson.loads(self.packed_attributes)

    @property
    def context(self) -> tuple[tuple[str, str], ...]:
        return unpack_context(self.packed_context)

    @property
    def under_every_question(self) -> list["SentenceView"]:
        return [
            self if each is self.reading else see_sentence(each, id=self.id)
            for each in self.reading.every_question
        ]


def _see(
    reading: Reading, sentences: QuerySet[Summary], *, head_may_have_moved: bool = False
) -> list[SentenceView]:
    rows = list(sentences.values_list(*COLUMNS, *(["predicted"] if reading.model else [])))
    then: dict[int, tuple[str, str]] = {}
    if head_may_have_moved or not reading.is_current:
        moves = Move.objects.filter(
            sentence__in=any_of([row[2] for row in rows]),
            question=reading.question.key,
            entry__gt=reading.entry,
        )
        for moved, *earlier in moves.order_by("-id").values_list(
            "sentence", "coded_before", "before__packed"
        ):
            then[moved] = (earlier[0], earlier[1])
    standings: dict[tuple[str, Predicted], Standing] = {}
    seen = []
    for coded, packed, pk, record_id, text, document, attributes, context, *output in rows:
        if pk in then:
            coded, packed = then[pk]
        predicted = output[0] if output else None
        standing = standings.get((packed, predicted))
        if standing is None:
            standing = standings[packed, predicted] = reading.standing(unpack_state(packed), predicted)
        seen.append(
            SentenceView(
                pk,
                record_id,
                text,
                document,
                attributes,
                context,
                unpack_coded(coded),
                predicted,
                standing,
                reading,
            )
        )
    return seen


def see_sentences(reading: Reading, ids: Sequence[int]) -> list[SentenceView]:
    """In the order of `ids`."""
    by_id = {seen.id: seen for seen in _see(reading, summaries_of(reading).filter(sentence__in=any_of(ids)))}
    return [by_id[pk] for pk in ids if pk in by_id]


def see_sentence(reading: Reading, **lookup: Any) -> SentenceView:
    """By `id` or by `record_id`."""
    named = {f"sentence__{name}": value for name, value in lookup.items()}
    for seen in _see(reading, summaries_of(reading).filter(**named)):
        return seen
    raise NotFound(_("There is no such sentence in this corpus."))


def sentence_id_of(corpus: Corpus, record_id: str) -> int:
    for pk in published(corpus).filter(record_id=record_id).values_list("id", flat=True):
        return pk
    raise NotFound(_("There is no such sentence in this corpus."))


def any_standing(standing: Standing) -> bool:
    return True


def _size(counted: Iterable[Tally]) -> int:
    return sum([tally.sentences for tally in counted])


class Selection:
    """The sentences whose standing `accepts` takes and whose summary meets `where`. Has a length, and slices.

    `rank` orders them by their standing; sentences of equal rank follow `order`, a list of columns.
    """

    def __init__(
        self,
        reading: Reading,
        accepts: Callable[[Standing], bool] = any_standing,
        *,
        where: Q | None = None,
        rank: Callable[[Standing], Any] = lambda standing: 0,
        order: Sequence[str] = ("sentence",),
    ) -> None:
        self.reading, self.accepts, self.rank, self.order = reading, accepts, rank, order
        self.where = where or Q()

    @cached_property
    def _all_tallies(self) -> list[Tally]:
        return tallies(self.reading, where=self.where)

    @cached_property
    def tallies(self) -> list[Tally]:
        return [tally for tally in self._all_tallies if self.accepts(tally.standing)]

    def __len__(self) -> int:
        return _size(self.tallies)

    def _queryset(self, chosen: list[Tally]) -> QuerySet[Summary]:
        reading = self.reading
        if len(chosen) == len(self._all_tallies):
            return summaries_of(reading).filter(self.where)
        by_output: dict[Predicted, set[int]] = defaultdict(set)
        for tally in chosen:
            by_output[tally.predicted].add(tally.state_group)

        def in_groups(state_groups: set[int]) -> Q:
            return with_state_group(reading, state_groups, as_of=not reading.is_current)

        summaries = summaries_of(reading, in_groups({tally.state_group for tally in chosen}))
        if reading.model:
            kinds = (in_groups(its) & with_output(reading, output) for output, its in by_output.items())
            summaries = summaries.filter(reduce(or_, kinds, Q()))
        return summaries.filter(self.where)

    def _ranks(self) -> list[list[Tally]]:
        ranks: dict[Any, list[Tally]] = defaultdict(list)
        for tally in self.tallies:
            ranks[self.rank(tally.standing)].append(tally)
        return [ranks[rank] for rank in sorted(ranks)]

    def querysets(self) -> Iterator[tuple[int, QuerySet[Summary]]]:
        """For each rank in turn, its number of sentences and their ordered queryset."""
        for chosen in self._ranks():
            yield _size(chosen), self._queryset(chosen).order_by(*self.order)

    def ids(self) -> Iterator[QuerySet[Summary, int]]:
        """The sentences' ids, rank by rank."""
        return (summaries.values_list("sentence", flat=True) for _size, summaries in self.querysets())

    def __getitem__(self, span: slice) -> list[SentenceView]:
        start, stop, _step = span.indices(len(self))
        ids: list[int] = []
        for chosen in self._ranks():
            size = _size(chosen)
            first, last = max(start, 0), min(stop, size)
            if first < last:
                column = self._queryset(chosen).order_by(*self.order).values_list("sentence", flat=True)
                if first > size - last:
                    # Nearer the end, so count from there.
                    ids += list(column.reverse()[size - last : size - first])[::-1]
                else:
                    ids += column[first:last]
            start, stop = start - size, stop - size
        return see_sentences(self.reading, ids)

    def following(self, after: int, most: int) -> list[SentenceView]:
        """The next few in import order, after the sentence with this id. It does not count the rest."""
        everywhere = Selection(self.reading, self.accepts)
        sentences = (
            summaries_of(self.reading)
            if self.accepts is any_standing
            else everywhere._queryset(everywhere.tallies)
        )
        return _see(
            self.reading, sentences.filter(self.where, sentence__gt=after).order_by("sentence")[:most]
        )

    def stream(self) -> Iterator[list[SentenceView]]:
        """All of them in import order and flat memory, as of the reading's entry however long it takes.

        Each read has a snapshot of its own, so that a slow download does not pin the database's log.
        """
        sentences = summaries_of(self.reading).filter(self.where).order_by("sentence")
        after = 0
        while True:
            with snapshot():
                rows = _see(
                    self.reading,
                    sentences.filter(sentence__gt=after)[:ROWS_PER_READ],
                    head_may_have_moved=True,
                )
            if not rows:
                return
            after = rows[-1].id
            yield [seen for seen in rows if self.accepts(seen.standing)]
