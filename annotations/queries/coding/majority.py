"""What settling by majority would do, and what taking that back would."""

from collections import Counter
from collections.abc import Collection
from dataclasses import dataclass
from functools import cached_property
from hashlib import sha256

from django.db.models import Exists, OuterRef, Q

from annotations.codebook.question import Label
from annotations.models import Action, Entry, Erasure, Objection, Reference, ReferencePath
from annotations.models.database import any_of
from annotations.models.reference import TAKEN_BACK, NewReference
from annotations.models.summary import unpack_state
from annotations.permissions import Actor, ids_of
from annotations.queries.audit.entries import entries_of
from annotations.queries.coding.agreed import CodingTerms
from annotations.queries.coding.stages import awaiting_reconciliation, awaits_reconciliation
from annotations.queries.corpora.filters import Filters
from annotations.queries.corpora.sentences import Selection
from annotations.queries.reading import Reading, Standing, majority_of
from annotations.queries.tallies import Among, outlines_of
from annotations.queries.visible import moves_of, summaries_of
from annotations.trail import canonical

SettledRow = tuple[int, str, int, str, int]  # the sealed fields of a Reference


@dataclass
class Settlement:
    """Of the sentences that await reconciliation under one question: all, or those that are chosen."""

    actor: Actor
    reading: Reading
    filters: Filters
    records: Collection[str] | None = None

    @cached_property
    def _chosen(self) -> Selection:
        return self.filters.select(self.reading)

    def _awaits(self, standing: Standing) -> bool:
        return awaits_reconciliation(self.actor.corpus, standing.state) and self._chosen.accepts(standing)

    @cached_property
    def _awaiting(self) -> Among:
        """Spares a crowd the pass over the states that have a reference."""
        return outlines_of(self.reading, awaiting_reconciliation(self.reading).tallies)

    @cached_property
    def waiting(self) -> Selection:
        named = Q() if self.records is None else Q(sentence__record_id__in=any_of(self.records))
        return Selection(self.reading, self._awaits, where=self._chosen.where & named, among=self._awaiting)

    @cached_property
    def contested(self) -> list[int]:
        """The sentences whose label this person contested, as `has_contested` has it."""
        user = self.actor.user
        if user is None:
            return []
        ids = ids_of(self.actor.corpus, user.pk)
        theirs = Q(filed_by__in=ids) | Q(appealed_by__in=ids) | Q(notice__issuers__in=ids)
        cases = Objection.objects.filter(theirs, corpus=self.actor.corpus, question=self.reading.question.key)
        return list(cases.exclude(status=Objection.Status.WITHDRAWN).values_list("sentence", flat=True))

    @cached_property
    def settled(self) -> Selection:
        """The narrowest majority first, since those are the ones to read."""
        barred = [] if self.actor.corpus.allows_self_decision else self.contested
        return Selection(
            self.reading,
            lambda standing: self._awaits(standing) and bool(majority_of(standing.labels)),
            where=self.waiting.where & (~Q(sentence__in=any_of(barred)) if barred else Q()),
            rank=lambda standing: max(Counter(standing.labels).values()) / len(standing.labels),
            among=self._awaiting,
        )

    @property
    def ties(self) -> int:
        return sum(each.sentences for each in self.waiting.tallies if not majority_of(each.standing.labels))

    @property
    def for_someone_else(self) -> int:
        return len(self.waiting) - self.ties - len(self.settled)

    @cached_property
    def _answers(self) -> dict[int, Label]:
        """By state group."""
        tallies = self.settled.tallies
        return {each.state_group: label for each in tallies if (label := majority_of(each.standing.labels))}

    @property
    def by_answer(self) -> list[tuple[Label, int]]:
        sizes: Counter[Label] = Counter()
        for each in self.settled.tallies:
            sizes[self._answers[each.state_group]] += each.sentences
        return sizes.most_common()

    @cached_property
    def summaries(self) -> list[tuple[int, int, str]]:
        """(sentence, state group, coded) of each one that is settled."""
        querysets = (each for _size, each in self.settled.querysets())
        return sorted(
            row for each in querysets for row in each.values_list("sentence", "state_group", "coded")
        )

    @cached_property
    def rows(self) -> list[SettledRow]:
        rest = self.reading.rule.version, ReferencePath.MAJORITY.value, self.reading.question.key
        return [(pk, self._answers[group].key, *rest) for pk, group, _coded in self.summaries]

    @property
    def digest(self) -> str:
        """Ties a preview to what is then settled."""
        return sha256(canonical(self.rows)).hexdigest()


def undoable_settlement(actor: Actor, number: int | None = None) -> Entry | None:
    """The person's own or the command line's, by default the latest, unless it was undone."""
    steps = entries_of(actor.corpus).filter(action__in=(Action.MAJORITY_SETTLED, Action.MAJORITY_UNDONE))
    standing: dict[int, Entry] = {}
    # Sorted here, since an order in the query leads the database through the whole trail.
    for entry in sorted(steps.order_by(), key=lambda entry: entry.number):
        if entry.action == Action.MAJORITY_UNDONE:
            standing.pop(entry.facts["undoes"][0], None)
        elif entry.actor in (actor.name, Actor(actor.corpus).name):
            standing[entry.number] = entry
    return standing.get(max(standing, default=0) if number is None else number)


def rows_to_undo(reading: Reading, settled: Entry) -> list[SettledRow]:
    """A reference that has been contested or replaced since stays, or undoing would be a way round a case.

    So does that of an erased sentence, which nobody could set again.
    """
    later = {"sentence": OuterRef("sentence"), "question": settled.question, "entry__gt": settled.number}
    moves = moves_of(reading).filter(
        ~Exists(Reference.objects.filter(**later)),
        ~Exists(Objection.objects.filter(**later).exclude(status=Objection.Status.WITHDRAWN)),
        ~Exists(Erasure.objects.filter(sentence=OuterRef("sentence"))),
        entry=settled.number,
    )
    before = dict(moves.values_list("sentence", "before__packed"))
    now = summaries_of(reading).filter(sentence__in=any_of(before)).order_by("sentence")
    terms, rows = CodingTerms(reading.rule, reading.corpus.coders_per_sentence), []
    for pk, packed in now.values_list("sentence", "state_group__packed"):
        then, restored = unpack_state(before[pk]), NewReference("", reading.rule.version, TAKEN_BACK)
        if then.reference:
            restored = NewReference(then.reference, then.reference_rule, then.path)
        # Coders may have come to agree while the majority's reference stood in the way.
        key, version, path = terms.agreement_in(unpack_state(packed).with_reference(*restored)) or restored
        rows.append((pk, key, version, str(path), settled.question))
    return rows
