"""Sentences as a reading sees them: one by one, or a selection of any size."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property, reduce
from operator import or_
from typing import Any, NamedTuple

import orjson
from django.db.models import Exists, OuterRef, Q, QuerySet
from django.db.models.expressions import RawSQL
from django.utils.translation import gettext as _

from annotations.models import Corpus, Move, StateGroup, Summary
from annotations.models.database import any_of, snapshot
from annotations.models.per_request import sentence_ids_named
from annotations.models.sentence import unpack_context
from annotations.models.summary import Coding, unpack_coded
from annotations.queries.corpora.sorting import BY_SCORE, INDEXED, in_order_of, in_order_of_score
from annotations.queries.reading import BY_OUTLINE, BY_STATE, Predicted, Reading, Standing
from annotations.queries.tallies import Among, Tally, among_groups, outlined, tallies
from annotations.queries.visible import summaries_of, with_output, with_state_group
from annotations.refusals import NotFound

DESCRIPTION = ("id", "record_id", "text", "document", "attributes", "context")
COLUMNS = ("coded", "state_group__packed", *(f"sentence__{name}" for name in DESCRIPTION))
ROWS_PER_READ = 5000
# Where more state groups meet a condition, their sentences are so dense that a walk soon fills a page.
MOST_GROUPS_NAMED = 2000
# Up to so many sentences are gathered and sorted. For more, it can be quicker to walk along an index.
MOST_GATHERED = 5000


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
    rows = list(sentences.values_list(*COLUMNS, "predicted" if reading.model else RawSQL("NULL", [])))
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
    if then:
        rows = [(*then[row[2]], *row[2:]) if row[2] in then else row for row in rows]
    standing = reading.standing_of_packed
    return [
        SentenceView(
            pk,
            record_id,
            text,
            document,
            attributes,
            context,
            unpack_coded(coded),
            predicted,
            standing(packed, predicted),
            reading,
        )
        for coded, packed, pk, record_id, text, document, attributes, context, predicted in rows
    ]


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
    for pk in filter(corpus.has_sentence, sentence_ids_named(corpus.pk, record_id)):
        return pk
    raise NotFound(_("There is no such sentence in this corpus."))


def any_standing(standing: Standing) -> bool:
    return True


def same_rank(standing: Standing) -> int:
    return 0


def _by_output(counted: Iterable[Tally]) -> dict[Predicted, set[int]]:
    found: dict[Predicted, set[int]] = defaultdict(set)
    for tally in counted:
        found[tally.predicted].add(tally.state_group)
    return found


def _size(counted: Iterable[Tally]) -> int:
    return sum([tally.sentences for tally in counted])


class GroupTest(NamedTuple):
    """What no outline tells, asked of a column of the state group. `holds` asks the same of one sentence."""

    lookup: str
    value: Any
    holds: Callable[[Standing], bool]


class Selection:
    """The sentences whose standing `accepts` takes and whose summary meets `where`. Has a length, and slices.

    `rank` orders them by their standing; sentences of equal rank follow `order`, a list of columns.
    `outlined` promises that those two, and whoever reads `tallies`, ask only what an outline tells.
    `among` names state groups outside which `accepts` takes none, so that those are not read.
    `ignores_model` promises that nothing asks for a model's output, which costs a pass over the sentences.
    """

    def __init__(
        self,
        reading: Reading,
        accepts: Callable[[Standing], bool] = any_standing,
        *,
        where: Q | None = None,
        rank: Callable[[Standing], Any] = same_rank,
        order: Sequence[str] = ("sentence",),
        outlined: bool = False,
        tests: Sequence[GroupTest] = (),
        among: Among = (),
        ignores_model: bool = False,
    ) -> None:
        self.reading, self._accepts, self.rank, self.order = reading, accepts, rank, order
        self.where, self._tests, self._within = where or Q(), tests, among
        self._outlined = outlined or (accepts is any_standing and rank is same_rank)
        self._ignores_model = ignores_model

    def accepts(self, standing: Standing) -> bool:
        return self._accepts(standing) and all(test.holds(standing) for test in self._tests)

    def narrowed(self, accepts: Callable[[Standing], bool], where: Q | None = None) -> "Selection":
        """`accepts` asks only what an outline tells."""
        return Selection(
            self.reading,
            lambda standing: self._accepts(standing) and accepts(standing),
            where=self.where & (where or Q()),
            rank=self.rank,
            order=self.order,
            outlined=self._outlined,
            tests=self._tests,
            among=self._within,
        )

    @cached_property
    def _grain(self) -> str:
        return self.reading.grain if self._outlined else BY_STATE

    @cached_property
    def _among(self) -> Among:
        return tuple(test[:2] for test in self._tests) if self._grain == BY_OUTLINE else ()

    @property
    def _is_unfiltered(self) -> bool:
        return self._accepts is any_standing and not (self.where or self._tests or self._within)

    @property
    def _counted_as(self) -> Reading:
        is_plain = self._is_unfiltered and self.rank is same_rank
        return self.reading.by_votes if is_plain or self._ignores_model else self.reading

    def _count(self, where: Q) -> list[Tally]:
        return (outlined if self._outlined else tallies)(
            self._counted_as, where=where, among=self._among + self._within
        )

    def _accepted(self, counted: list[Tally]) -> list[Tally]:
        accepts = self.accepts if self._tests and not self._among else self._accepts
        return counted if accepts is any_standing else [each for each in counted if accepts(each.standing)]

    @cached_property
    def _all_tallies(self) -> list[Tally]:
        return self._count(self.where)

    @cached_property
    def tallies(self) -> list[Tally]:
        return self._accepted(self._all_tallies)

    @cached_property
    def _length(self) -> int:
        return _size(outlined(self.reading.by_votes) if self._is_unfiltered else self.tallies)

    def __len__(self) -> int:
        return self._length

    @cached_property
    def _passing_groups(self) -> set[int] | None:
        """The state groups that pass the tests, unless there are none of those or too many of these."""
        if not self._among:
            return None
        reading = self.reading
        its = StateGroup.objects.filter(corpus=reading.corpus, question=reading.question.key)
        passing = its.filter(among_groups(self._among)).values_list("id", flat=True)
        ids = set(passing[: MOST_GROUPS_NAMED + 1] if reading.is_current else passing)
        return None if reading.is_current and len(ids) > MOST_GROUPS_NAMED else ids

    def _queryset(self, chosen: list[Tally], everything: list[Tally]) -> QuerySet[Summary]:
        reading, within, rest = self.reading, Q(), self.where
        outlines = {tally.state_group for tally in chosen}
        # With a model's output joined to them, SQLite would read all sentences of these for the first few.
        gathered = (each for each in everything if each.state_group in outlines)
        walking = bool(reading.model) and _size(gathered) > MOST_GATHERED

        def named(ids: set[int], grain: str = self._grain) -> Q:
            return with_state_group(reading, ids, as_of=not reading.is_current, grain=grain, walking=walking)

        if len(chosen) < len(everything) or self._within:
            wanted, every = (
                _by_output(chosen),
                _by_output(everything if self._counted_as.model and not self._within else ()),
            )
            if not chosen or any(its != every.get(output) for output, its in wanted.items()):
                within = named(outlines)
            if self._counted_as.model:
                kinds = (
                    with_output(reading, output) & (Q() if its == every.get(output) else named(its))
                    for output, its in wanted.items()
                )
                rest &= reduce(or_, kinds, Q())
        if self._passing_groups is not None:
            within &= named(self._passing_groups, BY_STATE)
        elif self._among:
            rest &= Q(
                Exists(StateGroup.objects.filter(among_groups(self._among), pk=OuterRef("state_group")))
            )
        summaries = summaries_of(reading).filter(within) if walking else summaries_of(reading, within)
        return summaries.filter(rest)

    def _ordered(self, chosen: list[Tally]) -> QuerySet[Summary]:
        return self._queryset(chosen, self._all_tallies).order_by(*self.order)

    def _ranks(self) -> list[list[Tally]]:
        if self.rank is same_rank:
            return [self.tallies] if self.tallies else []
        ranks: dict[Any, list[Tally]] = defaultdict(list)
        for tally in self.tallies:
            ranks[self.rank(tally.standing)].append(tally)
        return [ranks[rank] for rank in sorted(ranks)]

    def querysets(self) -> Iterator[tuple[int, QuerySet[Summary]]]:
        """For each rank in turn, its number of sentences and their ordered queryset."""
        for chosen in self._ranks():
            yield _size(chosen), self._ordered(chosen)

    def ids(self) -> Iterator[QuerySet[Summary, int]]:
        """The sentences' ids, rank by rank."""
        return (summaries.values_list("sentence", flat=True) for _size, summaries in self.querysets())

    def _span(self, chosen: list[Tally], first: int, last: int, *, backwards: bool) -> list[int]:
        is_whole = len(chosen) == len(self._all_tallies) and not (self.where or self._among or self._within)
        reading, order, size = self.reading, self.order[0], _size(chosen)
        summaries, column = self._ordered(chosen), order.removeprefix("-")
        # So dense that a walk gets to the last place in fewer steps than there are sentences to gather.
        is_dense = size > MOST_GATHERED and not self.where and last * len(Selection(reading)) / size < size
        among = None if is_whole else summaries.filter(question=reading.question.key)
        if column in INDEXED and (is_whole or is_dense):
            backwards = backwards == (column == order)
            return in_order_of(reading, column, first, last, backwards=backwards, among=among)
        if order in BY_SCORE and is_dense and not backwards and (sent := chosen[0].standing.sent) is not None:
            return in_order_of_score(reading, order, first, last, among=among, sent=sent)
        ids = summaries.values_list("sentence", flat=True)
        return list((ids.reverse() if backwards else ids)[first:last])

    def __getitem__(self, span: slice) -> list[SentenceView]:
        start, stop, _step = span.indices(len(self))
        reading = self.reading
        if self._is_unfiltered and self.order[0] in BY_SCORE and reading.target and not reading.question.when:
            scored = in_order_of_score(reading, self.order[0], start, stop)
            if len(scored) == stop - start:
                return see_sentences(reading, scored)
        ids: list[int] = []
        for chosen in self._ranks():
            size = _size(chosen)
            first, last = max(start, 0), min(stop, size)
            if first < last and first > size - last:  # nearer the end, so count from there
                ids += self._span(chosen, size - last, size - first, backwards=True)[::-1]
            elif first < last:
                ids += self._span(chosen, first, last, backwards=False)
            start, stop = start - size, stop - size
        return see_sentences(self.reading, ids)

    def uncounted(self) -> QuerySet[Summary]:
        """In import order, without a pass to count those that meet `where`."""
        takes_all = self._accepts is any_standing and len(self._tests) == len(self._among)
        everything = [] if takes_all else self._count(Q())
        return self._queryset(self._accepted(everything), everything).order_by("sentence")

    def following(self, after: int, most: int) -> list[SentenceView]:
        """The next few in import order, after the sentence with this id."""
        return _see(self.reading, self.uncounted().filter(sentence__gt=after)[:most])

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
            accepts = self.accepts if self._tests else self._accepts
            yield [seen for seen in rows if accepts(seen.standing)]


class FirstFew:
    """The first `most` of a selection in import order, for when counting the rest would read them all."""

    def __init__(self, selection: Selection, most: int) -> None:
        self.reading = selection.reading
        ids = list(selection.uncounted().values_list("sentence", flat=True)[: most + 1])
        self._ids, self.has_more = ids[:most], len(ids) > most

    def __len__(self) -> int:
        return len(self._ids)

    def __getitem__(self, span: slice) -> list[SentenceView]:
        return see_sentences(self.reading, self._ids[span])
