"""Rebuildable summaries, written in the same transaction as what they summarise.

Sentences that stand alike share one state group, and a corpus of any size has few of them. They hold
labels as stored, so no rule, policy or threshold ever needs them rewritten.
"""

from collections.abc import Iterable
from functools import lru_cache
from typing import NamedTuple

import orjson
from django.db import models

from annotations.models.recorded import link


class Coding(NamedTuple):
    """A coder's latest label."""

    coder: str
    key: str
    rule_version: int


def pack_label(key: str, rule_version: int) -> str:
    return f"{rule_version}:{key}"


def pack_coded(codings: Iterable[Coding]) -> str:
    """A JSON object by coder, so that the database can look one up."""
    return orjson.dumps({coder: pack_label(key, version) for coder, key, version in sorted(codings)}).decode()


@lru_cache(maxsize=20_000)
def unpack_coded(packed: str) -> tuple[Coding, ...]:
    labels = ((coder, *label.split(":", 1)) for coder, label in orjson.loads(packed).items())
    return tuple(Coding(coder, key, int(version)) for coder, version, key in labels)


class State(NamedTuple):
    """All that figures and filters need to know of a sentence."""

    batch: int
    split: str
    labels: tuple[tuple[str, int], ...] = ()  # (key, rule version) per coder, sorted
    reference: str = ""
    reference_rule: int = 0
    path: str = ""
    reviewed: bool = False
    dispute: str = ""  # "", "open" or "closed"

    @property
    def bare(self) -> "State":
        """Only what decides a sentence's cell, so that more sentences count as one."""
        return State(0, self.split, self.labels, self.reference, self.reference_rule, self.path)

    def with_codings(self, codings: Iterable[Coding]) -> "State":
        return self._replace(labels=tuple(sorted((coding.key, coding.rule_version) for coding in codings)))

    def with_reference(self, key: str, rule_version: int, path: str) -> "State":
        if not key:
            return self._replace(reference="", reference_rule=0, path="")
        return self._replace(reference=key, reference_rule=rule_version, path=str(path))

    def pack(self) -> str:
        return orjson.dumps(tuple(self)).decode()


@lru_cache(maxsize=50_000)
def unpack_state(packed: str) -> State:
    batch, split, labels, *rest = orjson.loads(packed)
    return State(batch, split, tuple(map(tuple, labels)), *rest)


class StateGroup(models.Model):
    """A state, and the number of published sentences that are in it now."""

    corpus = link("annotations.Corpus")
    digest = models.CharField(max_length=64)  # of `packed`, which can be too long for an index
    packed = models.TextField()
    count = models.IntegerField(default=0)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["corpus", "digest"], name="one_state_group_per_state")]

    @property
    def state(self) -> State:
        return unpack_state(self.packed)


MOVE_COLUMNS = ("sentence_id", "before_id", "after_id", "coded_before", "coded_after")


class Move(models.Model):
    """A sentence's change of summary. Undoing the moves after an entry gives the corpus as of that entry."""

    corpus = link("annotations.Corpus")
    entry = models.PositiveIntegerField(null=True)  # None while its batch is unpublished
    batch = link("annotations.Batch", null=True)
    sentence = link("annotations.Sentence", related_name="moves", db_index=True)
    sentence_id: int
    before = link("annotations.StateGroup", db_constraint=False)
    before_id: int
    after = link("annotations.StateGroup", db_constraint=False)
    after_id: int
    coded_before = models.TextField()
    coded_after = models.TextField()

    class Meta:
        indexes = [models.Index(fields=["corpus", "entry"], name="moves_by_entry")]
