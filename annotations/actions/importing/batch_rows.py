"""Writing a batch's rows while it is invisible, and updating the summaries when it is published."""

from collections import Counter
from collections.abc import Sequence
from functools import lru_cache
from typing import Any

from annotations import trail
from annotations.actions.importing.staging import turn
from annotations.actions.summaries import (
    apply_moves,
    as_moves,
    insert_summaries,
    moves_to_make,
    state_groups_for,
)
from annotations.formats.dataset import Record
from annotations.formats.folding import fold_all
from annotations.models import (
    Batch,
    CoderLabel,
    Entry,
    Importable,
    Move,
    Policy,
    Reference,
    Rule,
    Sentence,
)
from annotations.models.database import any_of, insert_rows
from annotations.models.per_request import add_to_counts
from annotations.models.search_index import add_to_index, index_later
from annotations.models.sentence import fingerprint, pack_context
from annotations.models.summary import MOVE_COLUMNS
from annotations.permissions import Actor
from annotations.queries.importing.additions import Addition
from annotations.queries.importing.answers import Labelling
from annotations.queries.visible import published

SENTENCE_COLUMNS = (*Sentence.sealed_fields()[1:], "folded", "fingerprint")
# The server adds the rest of a larger import to the search index.
CHARACTERS_INDEXED_AT_ONCE = 500_000


class BatchRows:
    def __init__(self, actor: Actor, batch: Batch, founding: tuple[Rule, Policy] | None = None) -> None:
        self.actor, self.batch, self._founding = actor, batch, founding
        self.seal = trail.Seal()
        self.last_sentence = actor.corpus.last_sentence
        self.lengths: Counter[int] = Counter()  # of the new sentences' texts
        self._characters = 0  # in those texts
        self._started_at = actor.corpus.head
        self._arrivals: Counter[int] = Counter()  # the new sentences, by state group
        self._changed: set[int] = set()  # the questions under which known sentences get rows
        self._packed_attributes = lru_cache(20_000)(lambda pairs: trail.canonical(dict(pairs)).decode())

    def _insert(self, model: type[Importable | Move], columns: tuple[str, ...], rows: list[Any]) -> None:
        insert_rows(model, columns, rows, corpus_id=self.batch.corpus_id, batch_id=self.batch.pk)

    def stage(self, addition: Addition) -> None:
        """All that needs no lock is done between turns, which is when reviewers get theirs."""
        ids = self._stage_sentences(addition.sentences) if addition.sentences else []
        changed = set()
        for key, part in addition.parts.items():
            if ids:
                self._stage_new_answers(key, ids, part.labellings)
            if part.labels or part.references:
                labels = [(pk, *coding, key) for pk, coding in part.labels]
                references = [(pk, *new, key) for pk, new in part.references]
                with turn(self.actor, self.batch):
                    self._insert_answers(labels, references)
                self._seal_answers(labels, references)
                changed |= {row[0] for row in (*labels, *references)}
                self._changed.add(key)
        if changed:
            # Whatever people change from here on is put right when the batch is published.
            moves = moves_to_make(self.actor.corpus, changed, self._changed, with_batch=self.batch)
            with turn(self.actor, self.batch):
                self._insert(Move, MOVE_COLUMNS, as_moves(self.actor.corpus, moves))

    def _stage_sentences(self, records: Sequence[Record]) -> list[int]:
        record_ids, texts, documents, splits, attributes, *_labels, contexts = zip(*records, strict=True)
        packed = list(map(self._packed_attributes, attributes)), list(map(pack_context, contexts))
        described = record_ids, texts, documents, splits, *packed
        rows = list(zip(*described, fold_all(texts), map(fingerprint, texts), strict=True))
        with turn(self.actor, self.batch):
            self._insert(Sentence, SENTENCE_COLUMNS, rows)
            inserted = Sentence.objects.filter(corpus=self.batch.corpus_id, id__gt=self.last_sentence)
            ids = list(inserted.order_by("id").values_list("id", flat=True))
            if self._characters < CHARACTERS_INDEXED_AT_ONCE:
                add_to_index(inserted)
            else:
                index_later(ids[0], ids[-1])
        self._characters += sum(map(len, texts))
        self.last_sentence = ids[-1]
        self.seal.add(Sentence, zip(ids, *described, strict=True))
        self.lengths.update(map(len, texts))
        return ids

    def _stage_new_answers(self, key: int, ids: list[int], labellings: list[Labelling]) -> None:
        labelled = list(zip(ids, labellings, strict=True))
        labels = [(pk, *coding, key) for pk, each in labelled for coding in each.codings]
        references = [
            (pk, state.reference, state.reference_rule, state.path, key)
            for pk, each in labelled
            if (state := each.state).reference
        ]
        states = {each: each.state._replace(batch=self.batch.pk) for each in dict.fromkeys(labellings)}
        with turn(self.actor, self.batch):
            groups = state_groups_for(self.actor.corpus, states.values(), self._founding)
            group_of = {each: groups[state] for each, state in states.items()}
            summaries = [(pk, group_of[each], each.coded) for pk, each in labelled]
            insert_summaries(self.actor.corpus, key, summaries)
            self._insert_answers(labels, references)
        self._arrivals.update(map(group_of.__getitem__, labellings))
        self._seal_answers(labels, references)

    def _insert_answers(self, labels: list[Any], references: list[Any]) -> None:
        self._insert(CoderLabel, CoderLabel.sealed_fields(), labels)
        self._insert(Reference, Reference.sealed_fields(), references)

    def _seal_answers(self, labels: list[Any], references: list[Any]) -> None:
        self.seal.add(CoderLabel, labels)
        self.seal.add(Reference, references)

    def _restage_touched(self) -> None:
        """People kept working meanwhile, so the sentences that they touched are summarised again."""
        corpus = self.actor.corpus
        meanwhile = Entry.objects.filter(corpus=corpus, number__gt=self._started_at)
        named = published(corpus).filter(record_id__in=meanwhile.values("record_id"))
        moved = Move.objects.filter(corpus=corpus, entry__gt=self._started_at)
        touched = {*named.values_list("id", flat=True), *moved.values_list("sentence", flat=True)}
        Move.objects.filter(sentence__in=any_of(touched), batch=self.batch).delete()
        moves = moves_to_make(corpus, touched, self._changed, with_batch=self.batch)
        self._insert(Move, MOVE_COLUMNS, as_moves(corpus, moves))

    def publish(self, entry: Entry) -> None:
        """Part of the transaction that appends the batch's entry."""
        self._restage_touched()
        add_to_counts(self._arrivals)
        Move.objects.filter(corpus=self.actor.corpus, entry=None, batch=self.batch).update(entry=entry.number)
        apply_moves(entry)
