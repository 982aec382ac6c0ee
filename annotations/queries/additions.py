"""What a dataset would add to a corpus. An import stores exactly this, and a preview counts it."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cache, lru_cache
from hashlib import sha256

import orjson

from annotations.formats.codebook import Codebook
from annotations.formats.dataset import Dataset, Pairs, Record
from annotations.formats.problems import MOST_PROBLEMS_LISTED, BadFile, Problem
from annotations.formats.problems import gettext_noop as _
from annotations.models import Batch, Corpus, ReferencePath, Sentence, State
from annotations.models.database import among
from annotations.models.reference import NewReference
from annotations.models.summary import Coding, pack_coded
from annotations.queries.agreed import reference_by_agreement
from annotations.queries.recount import Recounted, recount

RECORDS_PER_STEP = 4000


@dataclass(frozen=True, eq=False)
class Labelling:
    """A new sentence's labels as they will be stored. Sentences that are labelled alike share one."""

    state: State  # its batch is not known yet
    codings: tuple[Coding, ...]
    coded: str


@dataclass
class Change:
    """What a record brings to a known sentence. Those that stand alike and get alike share one."""

    codings: list[Coding] = field(default_factory=list)
    reference: NewReference | None = None
    counted: list[str] = field(default_factory=list)  # the counts that it raises by one


@dataclass
class Addition:
    sentences: list[tuple[Record, Labelling]] = field(default_factory=list)
    # For sentences that the corpus already has, by id.
    labels: list[tuple[int, Coding]] = field(default_factory=list)
    references: list[tuple[int, NewReference]] = field(default_factory=list)


def content_digest(dataset: Dataset) -> str:
    """The same for a file however it was saved."""
    digest = sha256()
    for start in range(0, len(dataset.records), RECORDS_PER_STEP):
        digest.update(
            orjson.dumps([record[:-1] for record in dataset.records[start : start + RECORDS_PER_STEP]])
        )
    return digest.hexdigest()


def imported_before(corpus: Corpus, digest: str) -> bool:
    return Batch.objects.filter(corpus=corpus, entry__isnull=False, options__content=digest).exists()


class Additions:
    """Iterate once. Afterwards `counts` says what was added, and what was left as it was."""

    def __init__(self, corpus: Corpus, dataset: Dataset, codebook: Codebook, rule_version: int) -> None:
        self.corpus, self.dataset, self.codebook, self.rule_version = corpus, dataset, codebook, rule_version
        self.counts: Counter[str] = Counter(sentences=0, coder_labels=0, references=0)
        self.coders: dict[str, None] = {}
        self._file = dataset.files[0].name if len(dataset.files) == 1 else ""
        self._keys = self._label_keys()
        self._labelling = cache(self._label)
        self._change = lru_cache(maxsize=20_000)(self._compare)
        self._problems: list[Problem] = []

    def _label_keys(self) -> dict[str, str]:
        # A file may be older than the rule, and use a name that has since been changed or merged away.
        known = {key.casefold(): key for key in (*self.codebook.retired, *self.codebook.by_key)}
        known |= {retired.name.casefold(): key for key, retired in self.codebook.retired.items()}
        known |= {self.codebook.name_now(key).casefold(): key for key in self.codebook.retired}
        known |= {label.name.casefold(): label.key for label in self.codebook.labels}
        problems = []
        for name in self.dataset.label_names:
            if name.casefold() not in known:
                values = {"label": name, "labels": ", ".join(label.name for label in self.codebook.labels)}
                message = _("“%(label)s” is not a label of the coding rule, which has: %(labels)s.")
                problems.append(Problem(message, values, self._file, self.dataset.first_line_with(name)))
                if len(problems) > MOST_PROBLEMS_LISTED:
                    break
        if problems:
            raise BadFile(problems)
        return {name: known[name.casefold()] for name in self.dataset.label_names}

    def _codings(self, labels: Pairs) -> tuple[Coding, ...]:
        self.coders.update((coder, None) for coder, _name in labels)
        return tuple(Coding(coder, self._keys[name], self.rule_version) for coder, name in labels)

    def _reference(
        self, name: str, path: str, state: State, codings: tuple[Coding, ...]
    ) -> NewReference | None:
        if name:
            return NewReference(
                self._keys[name], self.rule_version, path if path in ReferencePath.values else "imported"
            )
        if self.dataset.has_references:
            return None
        needed = self.corpus.coders_per_sentence
        return reference_by_agreement(self.codebook, self.rule_version, state, codings, coders_needed=needed)

    def _label(self, split: str, labels: Pairs, reference: str, path: str) -> Labelling:
        codings = self._codings(labels)
        state = State(0, split).with_codings(codings)
        new = self._reference(reference, path, state, codings)
        return Labelling(state.with_reference(*new) if new else state, codings, pack_coded(codings))

    def _compare(self, stored: Recounted, labels: Pairs, reference: str, path: str) -> Change:
        def same(one: str, other: str) -> bool:
            return self.codebook.name_now(one) == self.codebook.name_now(other)

        change, codings = Change(), stored.codings.copy()
        for coding in self._codings(labels):
            earlier = codings.get(coding.coder)
            if earlier and same(earlier.key, coding.key):
                continue
            if coding.coder in stored.coders_here:
                change.counted.append("labels_kept")
                continue
            if earlier:
                change.counted.append("labels_replaced")
            codings[coding.coder] = coding
            change.codings.append(coding)
        new = self._reference(reference, path, stored.state, tuple(codings.values()))
        if new is None or same(new.key, stored.state.reference):
            return change
        if stored.reference_here:
            change.counted.append("references_kept")
            return change
        if stored.state.reference:
            change.counted.append("references_replaced")
        change.reference = new
        return change

    def _add_to_known(self, addition: Addition, pk: int, record: Record, stored: Recounted) -> None:
        change = self._change(stored, record.labels, record.reference, record.path)
        for name in change.counted:
            self.counts[name] += 1
        for coding in change.codings:
            addition.labels.append((pk, coding))
        if change.reference:
            addition.references.append((pk, change.reference))

    def _plan(self, records: list[Record]) -> Addition:
        known = {}
        if self.corpus.last_sentence:
            stored = Sentence.objects.filter(
                corpus=self.corpus,
                id__lte=self.corpus.last_sentence,
                record_id__in=among([record.record_id for record in records]),
            )
            known = {
                row[0]: row[1:]
                for row in stored.values_list("record_id", "id", "text", "split", "document", "attributes")
            }
        recounted = recount(self.corpus, [row[0] for row in known.values()])
        addition = Addition()
        for record in records:
            if record.record_id not in known:
                addition.sentences.append(
                    (record, self._labelling(record.split, record.labels, record.reference, record.path))
                )
                continue
            pk, text, split, document, attributes = known[record.record_id]
            if text != record.text:
                message = _("The corpus already has the id “%(id)s”, with a different text.")
                self._problems.append(Problem(message, {"id": record.record_id}, self._file, record.line))
            self.counts["known"] += 1
            self.counts["descriptions_kept"] += (
                record.split not in ("", split)
                or record.document not in ("", document)
                or not set(record.attributes) <= orjson.loads(attributes).items()
            )
            self._add_to_known(addition, pk, record, recounted[pk])
        return addition

    def __iter__(self) -> Iterator[Addition]:
        records = self.dataset.records
        for start in range(0, len(records), RECORDS_PER_STEP):
            addition = self._plan(records[start : start + RECORDS_PER_STEP])
            if self._problems:
                raise BadFile(self._problems)
            labellings = [labelling for _record, labelling in addition.sentences]
            self.counts["sentences"] += len(labellings)
            self.counts["coder_labels"] += len(addition.labels) + sum(
                [len(each.codings) for each in labellings]
            )
            self.counts["references"] += len(addition.references) + sum(
                [bool(each.state.reference) for each in labellings]
            )
            yield addition

    @property
    def anything(self) -> bool:
        return any(self.counts[name] for name in ("sentences", "coder_labels", "references"))
