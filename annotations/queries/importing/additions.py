"""What a dataset would change in a corpus. An import stores exactly this, and a preview counts it."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from typing import Any

import orjson

from annotations.codebook.question import Question
from annotations.formats.dataset import Dataset, Record
from annotations.models import Corpus, Erasure, Rule, State
from annotations.models.database import any_of
from annotations.models.erasure import text_digest
from annotations.models.reference import NewReference
from annotations.models.sentence import unpack_context
from annotations.models.summary import Coding
from annotations.problems import BadFile, Problem
from annotations.problems import gettext_noop as _
from annotations.queries.importing.answers import Answers, Change, Labelling
from annotations.queries.importing.known_sentences import adopt_known_ids, like_any_of
from annotations.queries.reading import question_in
from annotations.queries.recount import Recounted, recount
from annotations.queries.visible import published

SILENT = Record("", "")


@dataclass
class Part:
    """An addition under one question."""

    labellings: list[Labelling]  # for each new sentence
    # For sentences that the corpus already has, by id.
    labels: list[tuple[int, Coding]] = field(default_factory=list)
    references: list[tuple[int, NewReference]] = field(default_factory=list)
    states: dict[int, tuple[State, State]] = field(default_factory=dict)  # before and after


@dataclass
class Addition:
    sentences: list[Record]
    parts: dict[int, Part] = field(default_factory=dict)  # for every question


class Additions:
    """Iterate once. Afterwards `counts` says what was changed, and what was left as it was.

    Its "coder_labels" and "references" include those that replace or recode another, but no removals.
    """

    def __init__(
        self, corpus: Corpus, dataset: Dataset, rule: Rule, coded_under: Rule, usual: Question
    ) -> None:
        self.corpus, self.dataset, self.codebook = corpus, dataset, rule.codebook
        self.counts: Counter[str] = Counter(sentences=0, coder_labels=0, references=0)
        self.done = 0  # of the dataset's records
        self._file = dataset.files[0].name if len(dataset.files) == 1 else ""
        given = {
            question_in(self.codebook, each.question or usual.key).key: each
            for each in (dataset, *dataset.others)
        }
        self._answers = {
            key: Answers(corpus, question, given.get(key), rule, coded_under)
            for key, question in self.codebook.by_key.items()
        }
        self._problems: list[Problem] = []
        erasures = Erasure.objects.filter(corpus=corpus) if corpus.head else Erasure.objects.none()
        self._erased = dict(erasures.values_list("sentence", "text_digest"))
        self._erased_texts = set(self._erased.values())

    @property
    def coders(self) -> list[str]:
        """Those who get a label."""
        return list(dict.fromkeys(coder for each in self._answers.values() for coder in each.coders))

    def _stored(self, records: list[Record]) -> dict[str, Any]:
        if not self.corpus.last_sentence:
            return {}
        stored = published(self.corpus).filter(record_id__in=any_of([record.record_id for record in records]))
        columns = ["record_id", "id", "split", "document", "attributes"]
        # A step is sized by the file's own texts, so others stay where they are.
        columns += ["text"] * self.dataset.has_texts + ["context"] * any(each.context for each in records)
        return {row.record_id: row for row in stored.values_list(*columns, named=True)}

    def _check(self, record: Record, stored: Any) -> None:
        if self.dataset.has_texts and stored.text != record.text:
            message = _("The corpus already has the id “%(id)s”, with a different text.")
            flag = "--text= to go by the ids alone"
            self._problems.append(
                Problem(message, {"id": record.record_id}, self._file, record.line, flag=flag)
            )
        self.counts["known"] += 1
        self.counts["descriptions_kept"] += (
            record.split not in ("", stored.split)
            or record.document not in ("", stored.document)
            or any(pair not in orjson.loads(stored.attributes).items() for pair in record.attributes)
            or any(pair not in unpack_context(stored.context) for pair in record.context)
        )

    def _count_repeats(self, new: list[Record]) -> None:
        """Ids that a spreadsheet has changed, as from 007 to 7, would double a corpus without a word."""
        if new and self.corpus.last_sentence:
            alike = published(self.corpus).filter(like_any_of(record.text for record in new))
            held = set(alike.values_list("text", flat=True).distinct())
            self.counts.update("repeats" for record in new if record.text in held)

    def _is_erased(self, record: Record, stored: Any) -> bool:
        if stored:
            return stored.id in self._erased
        return bool(self._erased) and text_digest(self.corpus, record.text) in self._erased_texts

    def _recount(self, ids: list[int], question: Question) -> dict[int, Recounted]:
        if ids and question.key not in self.corpus.rule.codebook.by_key:  # only proposed, so it has no past
            question = replace(question, parent=None, since=1)
        return recount(self.corpus, ids, question)

    def _plan(self, span: slice) -> Addition:
        records = self.dataset.records[span]
        stored = self._stored(records)
        found = {at: stored.get(record.record_id) for at, record in enumerate(records)}
        found = {at: row for at, row in found.items() if not self._is_erased(records[at], row)}
        self.counts["erased"] += len(records) - len(found)
        new = [at for at, row in found.items() if not row]
        known = {at: row for at, row in found.items() if row}
        for at, row in known.items():
            self._check(records[at], row)
        addition, changes = Addition([records[at] for at in new]), dict[int, dict[int, Change]]()
        for key, answers in self._answers.items():
            rows = answers.dataset.records[span] or [SILENT._replace(split=each.split) for each in records]
            parent = answers.question.parent
            parents: Any = [None] * len(new) if parent is None else addition.parts[parent].labellings
            part = addition.parts[key] = Part(list(map(answers.for_new, (rows[at] for at in new), parents)))
            for labelling, size in Counter(part.labellings).items():
                for name, count in labelling.counts.items():
                    self.counts[name] += count * size
            recounted = self._recount([row.id for row in known.values()], answers.question)
            changes[key] = {}
            for at, row in known.items():
                before = recounted[row.id]
                change = answers.for_known(rows[at], before, None if parent is None else changes[parent][at])
                changes[key][at] = change
                self._note(part, row.id, before.state, change)
        return addition

    def _note(self, part: Part, pk: int, before: State, change: Change) -> None:
        for name in change.counted:
            self.counts[name] += 1
        part.labels += [(pk, coding) for coding in change.given]
        if change.reference:
            part.references.append((pk, change.reference))
        if change.state != before:
            part.states[pk] = before, change.state

    def __iter__(self) -> Iterator[Addition]:
        adopt_known_ids(self.dataset, self.corpus)
        for span in self.dataset.records.spans():
            addition = self._plan(span)
            if self._problems:
                raise BadFile(self._problems)
            self.counts["sentences"] += len(addition.sentences)
            self._count_repeats(addition.sentences)
            self.done = span.stop
            yield addition


def changes_anything(counts: Counter[str]) -> bool:
    changes = (
        "sentences",
        "coder_labels",
        "references",
        "labels_ruled_out",
        "labels_removed",
        "references_removed",
    )
    return any(counts[name] for name in changes)
