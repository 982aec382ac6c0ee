"""Writing a batch's rows while it is invisible, and updating the summaries when it is published."""

from collections import Counter
from collections.abc import Collection, Sequence
from functools import cache
from typing import Any

from django.db import connection
from django.db.models import QuerySet

from annotations import trail
from annotations.actions.importing.staging import turn
from annotations.actions.summaries import state_groups_for
from annotations.formats.dataset import Record
from annotations.formats.folding import fold_all
from annotations.models import (
    Batch,
    CoderLabel,
    Entry,
    Importable,
    Move,
    Objection,
    Reference,
    Sentence,
)
from annotations.models.database import any_of, insert_rows
from annotations.models.per_request import add_to_counts
from annotations.models.search_index import add_to_index
from annotations.models.summary import MOVE_COLUMNS
from annotations.permissions import Actor
from annotations.queries.importing.additions import Addition, Labelling
from annotations.queries.recount import Recounted, recount

SENTENCE_COLUMNS = (
    "record_id",
    "text",
    "document",
    "split",
    "attributes",
    "folded",
    "coded",
    "state_group_id",
)


class BatchRows:
    def __init__(self, actor: Actor, batch: Batch) -> None:
        self.actor, self.batch = actor, batch
        self.seal = trail.Seal()
        self.last_sentence = actor.corpus.last_sentence
        self.lengths: Counter[int] = Counter()  # of the new sentences' texts
        self._started_at = actor.corpus.head
        self._count_changes: Counter[int] = Counter()  # of each state group's sentences
        self._packed_attributes = cache(lambda pairs: trail.canonical(dict(pairs)).decode())

    def _insert(self, model: type[Importable | Move], columns: tuple[str, ...], rows: list[Any]) -> None:
        insert_rows(model, columns, rows, corpus_id=self.batch.corpus_id, batch_id=self.batch.pk)

    def stage(self, addition: Addition) -> None:
        """All that needs no lock is done between turns, which is when reviewers get theirs."""
        if addition.sentences:
            self._stage_sentences(*zip(*addition.sentences, strict=True))
        if addition.labels or addition.references:
            labels = [(pk, *coding) for pk, coding in addition.labels]
            references = [(pk, *new) for pk, new in addition.references]
            with turn(self.actor, self.batch):
                self._insert_labels(labels, references)
            self._seal_labels(labels, references)
            changed = {row[0] for row in (*labels, *references)}
            # Whatever people change from here on is put right when the batch is published.
            after = recount(self.actor.corpus, changed, with_batch=self.batch)
            with turn(self.actor, self.batch):
                self._stage_moves(after)

    def _stage_sentences(self, records: Sequence[Record], labellings: Sequence[Labelling]) -> None:
        record_ids, texts, documents, splits, attributes, *_labels = zip(*records, strict=True)
        described = record_ids, texts, documents, splits, list(map(self._packed_attributes, attributes))
        folded, coded = fold_all(texts), [each.coded for each in labellings]
        states = {each: each.state._replace(batch=self.batch.pk) for each in dict.fromkeys(labellings)}
        with turn(self.actor, self.batch):
            state_groups = state_groups_for(self.actor.corpus, states.values())
            state_group_of = {each: state_groups[state] for each, state in states.items()}
            state_group_ids = [state_group_of[each] for each in labellings]
            self._insert(
                Sentence, SENTENCE_COLUMNS, list(zip(*described, folded, coded, state_group_ids, strict=True))
            )
            inserted = Sentence.objects.filter(corpus=self.batch.corpus_id, id__gt=self.last_sentence)
            add_to_index(inserted)
            ids = list(inserted.order_by("id").values_list("id", flat=True))
        self.last_sentence = ids[-1]
        self.seal.add(Sentence, zip(ids, *described, strict=True))
        self.lengths.update(map(len, texts))
        self._count_changes.update(state_group_ids)

        labelled = list(zip(ids, labellings, strict=True))
        labels = [(pk, coder, key, version) for pk, each in labelled for coder, key, version in each.codings]
        references = [
            (pk, state.reference, state.reference_rule, state.path)
            for pk, each in labelled
            if (state := each.state).reference
        ]
        with turn(self.actor, self.batch):
            self._insert_labels(labels, references)
        self._seal_labels(labels, references)

    def _insert_labels(self, labels: list[Any], references: list[Any]) -> None:
        self._insert(CoderLabel, CoderLabel.SEALED, labels)
        self._insert(Reference, Reference.SEALED, references)

    def _seal_labels(self, labels: list[Any], references: list[Any]) -> None:
        self.seal.add(CoderLabel, labels)
        self.seal.add(Reference, references)

    def _stage_moves(self, after: dict[int, Recounted]) -> None:
        state_groups = state_groups_for(self.actor.corpus, {each.state for each in after.values()})
        before = Sentence.objects.filter(id__in=any_of(after)).values_list("id", "state_group", "coded")
        moves = [
            (pk, state_group, state_groups[after[pk].state], coded, after[pk].coded)
            for pk, state_group, coded in before
        ]
        self._insert(Move, MOVE_COLUMNS, moves)
        self._count_changes.subtract(Counter(move[1] for move in moves))
        self._count_changes.update(move[2] for move in moves)

    def _moves_of(self, ids: Collection[int]) -> QuerySet[Move]:
        return Move.objects.filter(sentence__in=any_of(ids), batch=self.batch)

    def _restage_touched(self) -> None:
        """People kept working meanwhile, so the sentences that they touched are summarised again."""
        meanwhile = Entry.objects.filter(corpus=self.batch.corpus_id, number__gt=self._started_at)
        touched = Sentence.objects.filter(
            corpus=self.batch.corpus_id, record_id__in=meanwhile.values("record_id")
        )
        moved = Move.objects.filter(corpus=self.batch.corpus_id, entry__gt=self._started_at)
        outdated = self._moves_of(
            {*touched.values_list("id", flat=True), *moved.values_list("sentence", flat=True)}
        )
        ids = []
        for pk, before, after in outdated.values_list("sentence", "before", "after"):
            ids.append(pk)
            self._count_changes[before] += 1
            self._count_changes[after] -= 1
        outdated.delete()
        self._stage_moves(recount(self.actor.corpus, ids, with_batch=self.batch))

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
                """UPDATE annotations_sentence SET state_group_id = move.after_id, coded = move.coded_after
                   FROM annotations_move AS move
                   WHERE move.sentence_id = annotations_sentence.id
                     AND move.corpus_id = %s AND move.entry = %s""",
                [corpus.pk, entry.number],
            )
