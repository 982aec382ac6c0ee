"""Rebuildable summaries, written in the same transaction as what they summarise.

Sentences that stand alike share one state group. It holds labels as stored, so no rule, policy or threshold
changes a sentence's group. A crowd or daily imports make many groups, but these share few outlines.
"""

from collections.abc import Iterable
from functools import lru_cache
from typing import NamedTuple

import orjson
from django.db import models

from annotations.codebook.question import NOT_ASKED
from annotations.models.recorded import link, question_key
from annotations.models.reference import PATHS_OF_CHECKING, ReferencePath


class Coding(NamedTuple):
    """A coder's latest label."""

    coder: str
    key: str
    rule_version: int


def pack_label(key: str, rule_version: int) -> str:
    """Empty for a coder who was not asked, so that the database finds no label of theirs."""
    return "" if key == NOT_ASKED else f"{rule_version}:{key}"


def pack_coded(codings: Iterable[Coding]) -> str:
    """A JSON object by coder, so that the database can look one up."""
    return orjson.dumps({coder: pack_label(key, version) for coder, key, version in sorted(codings)}).decode()


def unpack_label(packed: str) -> tuple[str, int]:
    version, key = (packed or f"0:{NOT_ASKED}").split(":", 1)
    return key, int(version)


@lru_cache(maxsize=20_000)
def unpack_coded(packed: str) -> tuple[Coding, ...]:
    return tuple([Coding(coder, *unpack_label(label)) for coder, label in orjson.loads(packed).items()])


class State(NamedTuple):
    """All that figures and filters need to know of a sentence under one question."""

    batch: int
    split: str
    labels: tuple[tuple[str, int], ...] = ()  # (key, rule version) per coder, sorted
    reference: str = ""
    reference_rule: int = 0
    path: str = ""
    reviewed: bool = False
    dispute: str = ""  # "", "open" or "closed"
    question: int = 0
    premises: tuple[tuple[str, int], ...] = ()  # as `Codebook.applies` takes them
    erased: bool = False
    checked: str = ""  # the name of the model whose label a reviewer judged, for want of a reference

    def is_blind_to(self, model_name: str) -> bool:
        """False if the reference came of confirming or correcting a label of any version of that model."""
        return self.checked != model_name or self.path not in PATHS_OF_CHECKING

    @property
    def bare(self) -> "State":
        """Only what decides a sentence's cell, so that more sentences count as one."""
        return self._replace(batch=0, reviewed=False, dispute="")

    @property
    def shown_path(self) -> str:
        """Where one coder is enough, their label is stored as an agreement, so that later labels move it."""
        is_alone = self.path == ReferencePath.AGREED and len(self.labels) == 1
        return ReferencePath.ONE_CODER.value if is_alone else self.path

    @property
    def as_premises(self) -> tuple[tuple[str, int], ...]:
        """For the questions whose parent this is."""
        return ((self.reference, self.reference_rule), *self.premises)

    def with_codings(self, codings: Iterable[Coding]) -> "State":
        answers = ((key, version) for _coder, key, version in codings if key != NOT_ASKED)
        return self._replace(labels=tuple(sorted(answers)))

    def with_reference(self, key: str, rule_version: int, path: str) -> "State":
        if not key:
            return self._replace(reference="", reference_rule=0, path="")
        return self._replace(reference=key, reference_rule=rule_version, path=str(path))

    def pack(self) -> str:
        unset = 0 if self.checked else 1 if self.erased else 2 if self.question else 4
        return orjson.dumps(self[: len(self) - unset]).decode()


@lru_cache(maxsize=50_000)
def unpack_state(packed: str) -> State:
    batch, split, labels, *rest = orjson.loads(packed)
    state = State(batch, split, tuple(map(tuple, labels)), *rest)
    return state._replace(premises=tuple((key, version) for key, version in state.premises))


def labels_in(packed: str) -> tuple[tuple[str, int], ...]:
    """A packed state's, for a pass over many."""
    return tuple(map(tuple, orjson.loads(packed)[2]))


class Outline(models.Model):
    """What everyday pages ask of a state (`queries/outlines.py`), and its published sentences."""

    corpus = link("annotations.Corpus")
    question = question_key()
    terms = models.CharField(max_length=64)  # the `Reading.outline_terms` that it was made under
    digest = models.CharField(max_length=64)
    packed = models.TextField()  # one of its states, which stands in for all
    count = models.IntegerField(default=0)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["corpus", "digest"], name="one_outline")]
        indexes = [models.Index(fields=["corpus", "question"], name="outlines_of_a_question")]


class StateGroup(models.Model):
    """A state, and the number of published sentences that are in it now. Withdrawn ones do not count."""

    corpus = link("annotations.Corpus")
    question = question_key()
    digest = models.CharField(max_length=64)  # of `packed`, which can be too long for an index
    packed = models.TextField()
    count = models.IntegerField(default=0)
    # What the database can ask of the state, as the rule and policy in force read it.
    batch = link("annotations.Batch", db_constraint=False)
    outline = link("annotations.Outline", db_constraint=False)
    chosen = models.TextField(default="")  # see chosen_among
    majority = models.TextField(default="")  # see majority_among

    class Meta:
        constraints = [models.UniqueConstraint(fields=["corpus", "digest"], name="one_profile_per_state")]
        indexes = [models.Index(fields=["corpus", "question"], name="groups_of_a_question")]

    @property
    def state(self) -> State:
        return unpack_state(self.packed)


DESCRIPTION_COLUMNS = ("batch_id", "outline_id", "chosen", "majority")


def groups_of_batch(corpus_id: int, batch_id: int) -> models.QuerySet[StateGroup]:
    return StateGroup.objects.filter(corpus=corpus_id, batch=batch_id)


class Summary(models.Model):
    """Where a sentence stands under one question. Each has one for every question that the rule ever had."""

    corpus = link("annotations.Corpus")
    corpus_id: int
    question = question_key()
    sentence = link("annotations.Sentence", related_name="summaries")
    sentence_id: int
    state_group = link("annotations.StateGroup")
    state_group_id: int
    outline = link("annotations.Outline", db_constraint=False)  # its state group's
    outline_id: int
    coded = models.TextField()  # see pack_coded

    class Meta:
        constraints = [models.UniqueConstraint(fields=["sentence", "question"], name="one_summary")]
        indexes = [
            models.Index(
                fields=["corpus", "question", "sentence", "outline", "state_group"], name="summaries_in_order"
            ),
            models.Index(fields=["outline", "sentence"], name="summaries_by_outline"),
            models.Index(fields=["state_group", "sentence"], name="summaries_by_group"),
        ]

    @property
    def state(self) -> State:
        return self.state_group.state

    @property
    def codings(self) -> tuple[Coding, ...]:
        return unpack_coded(self.coded)


MOVE_COLUMNS = ("question", "sentence_id", "before_id", "after_id", "coded_before", "coded_after")


class Move(models.Model):
    """A sentence's change of summary. Undoing the moves after an entry gives the corpus as of that entry."""

    corpus = link("annotations.Corpus")
    entry = models.PositiveIntegerField(null=True)  # None while its batch is unpublished
    batch = link("annotations.Batch", null=True)
    sentence = link("annotations.Sentence", related_name="moves", db_index=True)
    sentence_id: int
    question = question_key()
    before = link("annotations.StateGroup", db_constraint=False)
    before_id: int
    after = link("annotations.StateGroup", db_constraint=False)
    after_id: int
    coded_before = models.TextField()
    coded_after = models.TextField()

    class Meta:
        indexes = [models.Index(fields=["corpus", "entry"], name="moves_by_entry")]
