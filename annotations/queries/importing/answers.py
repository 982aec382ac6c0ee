"""What a file's answers to one question bring to new sentences, and change in known ones."""

from collections.abc import Collection
from dataclasses import dataclass, field
from functools import lru_cache

from annotations.codebook.question import NONE_OF_THESE, NOT_ASKED, NOT_ASKED_NAME, Question
from annotations.formats.dataset import Dataset, Pairs, Record
from annotations.formats.spool import Spool
from annotations.models import Corpus, ReferencePath, Rule, State
from annotations.models.reference import NewReference
from annotations.models.summary import Coding, pack_coded
from annotations.queries.coding.agreed import reference_by_agreement
from annotations.queries.importing.file_labels import Meaning, meanings_of
from annotations.queries.recount import Recounted

MOST_SHARED = 2000  # for each question; where more sentences differ, few would be met again


@dataclass(frozen=True, eq=False)
class Labelling:
    """A new sentence's labels as they will be stored. Sentences that are labelled alike share one."""

    state: State  # its batch is not known yet
    codings: tuple[Coding, ...]
    coded: str
    counts: dict[str, int]  # what each such sentence adds to the import's


@dataclass(eq=False)
class Change:
    """What a record brings to a known sentence. Those that stand alike and get alike share one."""

    state: State  # afterwards
    codings: tuple[Coding, ...] = ()  # afterwards
    given: list[Coding] = field(default_factory=list)  # an empty key removes the coder's label
    reference: NewReference | None = None
    counted: list[str] = field(default_factory=list)  # the counts that it raises by one


class Answers:
    """`dataset` is None for a question of which the file says nothing.

    `parent` is where the import leaves the sentence under the question's parent.
    """

    def __init__(
        self, corpus: Corpus, question: Question, dataset: Dataset | None, rule: Rule, coded_under: Rule
    ) -> None:
        self.corpus, self.question, self.rule_version = corpus, question, rule.version
        self.codebook = rule.codebook
        self.dataset = dataset or Dataset(Spool(Record), [], [], has_references=True)
        self.coders: dict[str, None] = {}  # those who get a label
        self._meanings = meanings_of(self.dataset, question, rule, coded_under)
        self._coder_columns = set(self.dataset.coder_columns)
        self._labelling = lru_cache(maxsize=MOST_SHARED)(self._label)
        self._change = lru_cache(maxsize=MOST_SHARED)(self._compare)

    def for_new(self, record: Record, parent: Labelling | None) -> Labelling:
        return self._labelling(
            record.split, record.labels, record.unlabelled, record.reference, record.path, parent
        )

    def for_known(self, record: Record, stored: Recounted, parent: Change | None) -> Change:
        return self._change(stored, record.labels, record.unlabelled, record.reference, record.path, parent)

    def _as_asked(
        self, labels: Pairs, unlabelled: tuple[str, ...], parent: Labelling | Change | None
    ) -> tuple[Pairs, list[str]]:
        """With "not asked" where a coder's answer to the parent rules it out. An export says so itself."""
        if parent is None or self.dataset.is_export:
            return labels, []
        named = {*dict(labels), *unlabelled, *self._coder_columns}
        ruled_out = {
            coder
            for coder, key, version in parent.codings
            if coder in named and self.codebook.meets_condition(self.question, key, version) is False
        }
        dropped = [self._meanings[name].key for coder, name in labels if coder in ruled_out]
        asked = dict(labels) | dict.fromkeys(sorted(ruled_out), NOT_ASKED_NAME)
        return tuple(asked.items()), ["not_asked" for key in dropped if key not in (NONE_OF_THESE, NOT_ASKED)]

    def _coding(self, coder: str, name: str) -> Coding:
        self.coders[coder] = None
        key, version, _recodes = self._meanings[name]
        return Coding(coder, key, version)

    def _given_reference(self, name: str, path: str) -> NewReference:
        return NewReference(*self._meanings[name][:2], path if path in ReferencePath.values else "imported")

    def _agreed(self, state: State, codings: Collection[Coding]) -> NewReference | None:
        needed = self.corpus.coders_per_sentence
        return reference_by_agreement(self.question, self.rule_version, state, codings, coders_needed=needed)

    def _label(
        self,
        split: str,
        labels: Pairs,
        unlabelled: tuple[str, ...],
        reference: str,
        path: str,
        parent: Labelling | None,
    ) -> Labelling:
        labels, counted = self._as_asked(labels, unlabelled, parent)
        codings = tuple(self._coding(*pair) for pair in labels)
        premises = parent.state.as_premises if parent else ()
        state = State(0, split, question=self.question.key, premises=premises).with_codings(codings)
        if self._is_answer(reference):
            state = state.with_reference(*self._given_reference(reference, path))
        elif not self.dataset.has_references and (agreed := self._agreed(state, codings)):
            state = state.with_reference(*agreed)
        counts = {
            "coder_labels": len(state.labels),
            "references": bool(state.reference),
            "not_asked": len(counted),
        }
        return Labelling(state, codings, pack_coded(codings), counts)

    def _is_answer(self, name: str) -> bool:
        return bool(name) and self._meanings[name].key != NOT_ASKED

    def _effect(self, key: str, rule_version: int, new: Meaning) -> str:
        """What `new` does to a stored label or reference. Empty where they agree."""
        if not (key and new.key):
            return "removed" if key else "added" if new.key else ""
        if self.question.name_now(key) != self.question.name_now(new.key):
            return "replaced"
        is_stale = self.question.needs_recoding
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
                change.given.append(codings[coder])
                is_answer = codings[coder].key != NOT_ASKED
                ruled_out = ["labels_ruled_out", *(["labels_removed"] if key else [])]
                change.counted += ["coder_labels", f"labels_{effect}"] if is_answer else ruled_out
        for coder in sorted(stored.codings.keys() - given.keys() - stored.coders_here):
            if coder in self._coder_columns or coder in unlabelled:
                del codings[coder]
                change.given.append(Coding(coder, "", self.rule_version))
                change.counted.append("labels_removed")
        return codings.values()

    def _without_reference(self, state: State, codings: Collection[Coding]) -> NewReference | None:
        """For a record that gives none. A reference that the coders' agreement made follows their labels."""
        if self.dataset.records and (not self.dataset.has_references or state.path == ReferencePath.AGREED):
            return self._agreed(state, codings)
        return NewReference("", self.rule_version, "") if self.dataset.fills_references else None

    def _compare(
        self,
        stored: Recounted,
        labels: Pairs,
        unlabelled: tuple[str, ...],
        reference: str,
        path: str,
        parent: Change | None,
    ) -> Change:
        state, change = stored.state, Change(stored.state)
        labels, change.counted = self._as_asked(labels, unlabelled, parent)
        codings = change.codings = tuple(self._compare_labels(change, stored, labels, unlabelled))
        change.state = state.with_codings(codings)._replace(
            premises=parent.state.as_premises if parent else ()
        )
        reference = reference if self._is_answer(reference) else ""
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
