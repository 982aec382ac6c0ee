"""Writing a batch's rows while it is invisible, and updating the summaries when it is published."""

from collections import Counter
from collections.abc import Collection
from functools import cache
from typing import Any

from django.db import connection
from django.db.models import QuerySet

from annotations import trail
from annotations.actions.staging import turn
from annotations.actions.summaries import add_to_counts, profiles_for
from annotations.formats.folding import fold
from annotations.formats.trigrams import shelves_of
from annotations.models import (
    Batch,
    CoderLabel,
    Entry,
    Importable,
    Move,
    Objection,
    Reference,
    SearchShelf,
    Sentence,
)
from annotations.models.database import among, insert_rows
from annotations.permissions import Actor
from annotations.queries.additions import Addition
from annotations.queries.recount import recount

SENTENCE_COLUMNS = ("record_id", "text", "document", "split", "attributes", "folded", "coded", "profile_id")
MOVE_COLUMNS = ("sentence_id", "before_id", "after_id", "coded_before", "coded_after")


class BatchRows:
    def __init__(self, actor: Actor, batch: Batch) -> None:
        self.actor, self.batch = actor, batch
        self.seal = trail.Seal()
        self.last_sentence = actor.corpus.last_sentence
        self.lengths: Counter[int] = Counter()  # of the new sentences' texts
        self._started_at = actor.corpus.head
        self._count_changes: Counter[int] = Counter()  # of each profile's sentences
        self._packed_attributes = cache(lambda pairs: trail.canonical(dict(pairs)).decode())

    def _insert(
        self, model: type[Importable | Move | SearchShelf], columns: tuple[str, ...], rows: list[Any]
    ) -> None:
        insert_rows(model, columns, rows, corpus_id=self.batch.corpus_id, batch_id=self.batch.pk)

    def stage(self, addition: Addition) -> None:
        """One turn. All that needs no lock is done outside it, which is when reviewers get theirs."""
        described = [
            (
                record.record_id,
                record.text,
                record.document,
                record.split,
                self._packed_attributes(record.attributes),
            )
            for record, _labelling in addition.sentences
        ]
        folded = [fold(record.text) for record, _labelling in addition.sentences]
        labellings = [labelling for _record, labelling in addition.sentences]
        states = {state: state._replace(batch=self.batch.pk) for state in {each.state for each in labellings}}
        labels = [(pk, *coding) for pk, coding in addition.labels]
        references = [(pk, *new) for pk, new in addition.references]
        known_changed = {row[0] for row in (*labels, *references)}

        with turn(self.actor, self.batch):
            profiles = profiles_for(self.actor.corpus, states.values())
            profile_ids = [profiles[states[each.state]] for each in labellings]
            summaries = zip(described, folded, labellings, profile_ids, strict=True)
            self._insert(
                Sentence,
                SENTENCE_COLUMNS,
                [(*row, text, each.coded, pk) for row, text, each, pk in summaries],
            )
            inserted = Sentence.objects.filter(corpus=self.batch.corpus_id, id__gt=self.last_sentence)
            ids = list(inserted.order_by("id").values_list("id", flat=True))
            for pk, each in zip(ids, labellings, strict=True):
                labels += [(pk, *coding) for coding in each.codings]
                if (state := each.state).reference:
                    references.append((pk, state.reference, state.reference_rule, state.path))
            self._insert(CoderLabel, CoderLabel.SEALED, labels)
            self._insert(Reference, Reference.SEALED, references)
            self._stage_moves(known_changed)

        self.seal.add(Sentence, [(pk, *row) for pk, row in zip(ids, described, strict=True)])
        self.seal.add(CoderLabel, labels)
        self.seal.add(Reference, references)
        self.lengths.update(len(record.text) for record, _labelling in addition.sentences)
        self._count_changes.update(profile_ids)
        self.last_sentence = ids[-1] if ids else self.last_sentence
        if ids:
            self._stage_search_index(ids, folded)

    def _stage_search_index(self, ids: list[int], folded: list[str]) -> None:
        shelves = shelves_of(folded, [pk - ids[0] for pk in ids])
        rows = [(ids[0], number, bits) for number, bits in enumerate(shelves)]
        with turn(self.actor, self.batch):
            self._insert(SearchShelf, ("first_sentence", "number", "bits"), rows)

    def _stage_moves(self, ids: Collection[int]) -> None:
        after = recount(self.actor.corpus, ids, with_batch=self.batch)
        profiles = profiles_for(self.actor.corpus, {each.state for each in after.values()})
        before = Sentence.objects.filter(id__in=among(ids)).values_list("id", "profile", "coded")
        moves = [
            (pk, profile, profiles[after[pk].state], coded, after[pk].coded) for pk, profile, coded in before
        ]
        self._insert(Move, MOVE_COLUMNS, moves)
        self._count_changes.subtract(Counter(move[1] for move in moves))
        self._count_changes.update(move[2] for move in moves)

    def _moves_of(self, ids: Collection[int]) -> QuerySet[Move]:
        return Move.objects.filter(sentence__in=among(ids), batch=self.batch)

    def _restage_touched(self) -> None:
        """People kept working meanwhile, so the sentences that they touched are summarised again."""
        meanwhile = Entry.objects.filter(corpus=self.batch.corpus_id, number__gt=self._started_at)
        touched = Sentence.objects.filter(
            corpus=self.batch.corpus_id, record_id__in=meanwhile.values("record_id")
        )
        outdated = self._moves_of(list(touched.values_list("id", flat=True)))
        ids = []
        for pk, before, after in outdated.values_list("sentence", "before", "after"):
            ids.append(pk)
            self._count_changes[before] += 1
            self._count_changes[after] -= 1
        outdated.delete()
        self._stage_moves(ids)

    def publish(self, entry: Entry) -> None:
        """Part of the transaction that appends the batch's entry."""
        corpus = self.actor.corpus
        self._restage_touched()
        add_to_counts(self._count_changes)
        waiting = Objection.objects.filter(corpus=corpus, status__in=Objection.PENDING)
        for move in self._moves_of(list(waiting.values_list("sentence", flat=True))).select_related(
            "before", "after"
        ):
            if move.before.state.reference != move.after.state.reference:
                waiting.filter(sentence=move.sentence_id).update(overtaken=True)
        Move.objects.filter(corpus=corpus, entry=None, batch=self.batch).update(entry=entry.number)
        with connection.cursor() as cursor:
            cursor.execute(
                """UPDATE annotations_sentence SET profile_id = move.after_id, coded = move.coded_after
                   FROM annotations_move AS move
                   WHERE move.sentence_id = annotations_sentence.id
                     AND move.corpus_id = %s AND move.entry = %s""",
                [corpus.pk, entry.number],
            )
