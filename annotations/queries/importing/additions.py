"""What a dataset would change in a corpus. An import stores exactly this, and a preview counts it."""

from collections import Counter
from collections.abc import Collection, Iterator
from dataclasses import dataclass, field
from functools import cache, lru_cache

import orjson

from annotations.formats.dataset import Dataset, Pairs, Record
from annotations.models import Corpus, ReferencePath, Rule, Sentence, State
from annotations.models.database import any_of
from annotations.models.reference import NewReference
from annotations.models.summary import Coding, pack_coded
from annotations.problems import BadFile, Problem
from annotations.problems import gettext_noop as _
from annotations.queries.coding.agreed import reference_by_agreement
from annotations.queries.importing.file_labels import Meaning, meanings_of
from annotations.queries.importing.known_sentences import adopt_known_ids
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

    state: State  # afterwards
    codings: list[Coding] = field(default_factory=list)  # an empty key removes the coder's label
    reference: NewReference | None = None
    counted: list[str] = field(default_factory=list)  # the counts that it raises by one


@dataclass
class Addition:
    sentences: list[tuple[Record, Labelling]] = field(default_factory=list)
    # For sentences that the corpus already has, by id.
    labels: list[tuple[int, Coding]] = field(default_factory=list)
    references: list[tuple[int, NewReference]] = field(default_factory=list)
    states: dict[int, tuple[State, State]] = field(default_factory=dict)  # before and after


class Additions:
    """Iterate once. Afterwards `counts` says what was changed, and what was left as it was.

    Its "coder_labels" and "references" include those that replace or recode another, but no removals.
    """

    def __init__(self, corpus: Corpus, dataset: Dataset, rule: Rule, coded_under: Rule) -> None:
        self.corpus, self.dataset = corpus, dataset
        self.codebook, self.rule_version = rule.codebook, rule.version
        self.counts: Counter[str] = Counter(sentences=0, coder_labels=0, references=0)
        self.coders: dict[str, None] = {}  # those who get a label
        self.new_records: list[Record] = []
        self._file = dataset.files[0].name if len(dataset.files) == 1 else ""
        self._meanings = meanings_of(dataset, rule, coded_under)
        self._coder_columns = set(dataset.coder_columns)
        self._labelling = cache(self._label)
        self._change = lru_cache(maxsize=20_000)(self._compare)
        self._problems: list[Problem] = []

    def _coding(self, coder: str, name: str) -> Coding:
        self.coders[coder] = None
        return Coding(coder, *self._meanings[name][:2])

    def _given_reference(self, name: str, path: str) -> NewReference:
        return NewReference(*self._meanings[name][:2], path if path in ReferencePath.values else "imported")

    def _agreed(self, state: State, codings: Collection[Coding]) -> NewReference | None:
        needed = self.corpus.coders_per_sentence
        return reference_by_agreement(self.codebook, self.rule_version, state, codings, coders_needed=needed)

    def _label(self, split: str, labels: Pairs, reference: str, path: str) -> Labelling:
        codings = tuple(self._coding(*pair) for pair in labels)
        state = State(0, split).with_codings(codings)
        if reference:
            state = state.with_reference(*self._given_reference(reference, path))
        elif not self.dataset.has_references and (agreed := self._agreed(state, codings)):
            state = state.with_reference(*agreed)
        return Labelling(state, codings, pack_coded(codings))

    def _effect(self, key: str, rule_version: int, new: Meaning) -> str:
        """What `new` does to a stored label or reference. Empty where they agree."""
        if not (key and new.key):
            return "removed" if key else "added" if new.key else ""
        if self.codebook.name_now(key) != self.codebook.name_now(new.key):
            return "replaced"
        is_stale = self.codebook.needs_recoding
        recodes = new.recodes and is_stale(key, rule_version) and not is_stale(new.key, new.rule_version)
        return "recoded" if recodes else ""

    def _compare_labels(
        self, change: Change, stored: Recounted, labels: Pairs, unlabelled: tuple[str, ...]
    ) -> Collection[Coding]:
        """Returns the sentence's labels afterwards."""
        codings, given = stored.codings.copy(), dict(labels)
        for coder, name in labels:
            _coder, key, version = codings.get(coder) or Coding(coder, "", 0)
            effect = self._effect(key, version, self._meanings[name])
            if effect and coder in stored.coders_here:
                change.counted.append("labels_kept")
            elif effect:
                codings[coder] = self._coding(coder, name)
                change.codings.append(codings[coder])
                change.counted += ["coder_labels", f"labels_{effect}"]
        for coder in sorted(stored.codings.keys() - given.keys() - stored.coders_here):
            if coder in self._coder_columns or coder in unlabelled:
                del codings[coder]
                change.codings.append(Coding(coder, "", self.rule_version))
                change.counted.append("labels_removed")
        return codings.values()

    def _without_reference(self, state: State, codings: Collection[Coding]) -> NewReference | None:
        """For a record that gives none. A reference that the coders' agreement made follows their labels."""
        if not self.dataset.has_references or state.path == ReferencePath.AGREED:
            return self._agreed(state, codings)
        return NewReference("", self.rule_version, "") if self.dataset.fills_references else None

    def _compare(
        self, stored: Recounted, labels: Pairs, unlabelled: tuple[str, ...], reference: str, path: str
    ) -> Change:
        state, change = stored.state, Change(stored.state)
        codings = self._compare_labels(change, stored, labels, unlabelled)
        change.state = state.with_codings(codings)
        new = self._given_reference(reference, path) if reference else self._without_reference(state, codings)
        if new is None:
            return change
        meaning = self._meanings[reference] if reference else Meaning(new.key, new.rule_version)
        effect = self._effect(state.reference, state.reference_rule, meaning)
        if effect and stored.reference_here:
            change.counted += ["references_kept"] if new.key else []
        elif effect:
            change.reference, change.state = new, change.state.with_reference(*new)
            change.counted += [f"references_{effect}", *(["references"] if new.key else [])]
        return change

    def _add_to_known(self, addition: Addition, pk: int, record: Record, stored: Recounted) -> None:
        change = self._change(stored, record.labels, record.unlabelled, record.reference, record.path)
        for name in change.counted:
            self.counts[name] += 1
        for coding in change.codings:
            addition.labels.append((pk, coding))
        if change.reference:
            addition.references.append((pk, change.reference))
        if change.codings or change.reference:
            addition.states[pk] = stored.state, change.state

    def _plan(self, records: list[Record]) -> Addition:
        known = {}
        if self.corpus.last_sentence:
            stored = Sentence.objects.filter(
                corpus=self.corpus,
                id__lte=self.corpus.last_sentence,
                record_id__in=any_of([record.record_id for record in records]),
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
        adopt_known_ids(self.dataset, self.corpus)
        records = self.dataset.records
        for start in range(0, len(records), RECORDS_PER_STEP):
            addition = self._plan(records[start : start + RECORDS_PER_STEP])
            if self._problems:
                raise BadFile(self._problems)
            labellings = [labelling for _record, labelling in addition.sentences]
            self.counts["sentences"] += len(labellings)
            self.counts["coder_labels"] += sum([len(each.codings) for each in labellings])
            self.counts["references"] += sum([bool(each.state.reference) for each in labellings])
            self.new_records += [record for record, _labelling in addition.sentences]
            yield addition


def changes_anything(counts: Counter[str]) -> bool:
    changes = ("sentences", "coder_labels", "references", "labels_removed", "references_removed")
    return any(counts[name] for name in changes)
