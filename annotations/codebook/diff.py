"""What differs between two versions of a coding rule, word by word."""

import re
from collections.abc import Container
from dataclasses import dataclass
from difflib import SequenceMatcher
from typing import NamedTuple

from annotations.codebook.codebook import Codebook
from annotations.codebook.question import KINDS, Label, Question
from annotations.problems import gettext_noop as _


class Piece(NamedTuple):
    kind: str  # "same", "removed" or "added"
    text: str


class Difference(NamedTuple):
    part: str
    pieces: list[Piece]


@dataclass(frozen=True)
class LabelChange:
    name: str
    differences: list[Difference]
    added: bool = False
    dropped: bool = False
    heir: Label | None = None
    redefined: bool = False


class RuleDiff(NamedTuple):
    general: list[Difference]
    kinds: tuple[str, str] | None  # the old and the new, in words, where they differ
    labels: list[LabelChange]


def word_diff(old: str, new: str) -> list[Piece]:
    old_words, new_words = (re.findall(r"\S+\s*", text) for text in (old, new))
    pieces = []
    for step, *span in SequenceMatcher(None, old.split(), new.split()).get_opcodes():
        removed, added = "".join(old_words[span[0] : span[1]]), "".join(new_words[span[2] : span[3]])
        pieces += (
            [Piece("same", added)] if step == "equal" else [Piece("removed", removed), Piece("added", added)]
        )
    return [piece for piece in pieces if piece.text]


def _differences(old: dict[str, str], new: dict[str, str]) -> list[Difference]:
    return [Difference(part, word_diff(old[part], new[part])) for part in new if old[part] != new[part]]


def _label_parts(label: Label | None) -> dict[str, str]:
    label = label or Label("", "", "")
    return {
        _("Name"): label.name,
        _("Group"): label.group,
        _("Definition"): label.definition,
        _("Examples"): "\n".join(label.examples),
    }


def _general_parts(
    instructions: str, codebook: Question, newer: Question, shared: Container[str]
) -> dict[str, str]:
    return {
        _("Instructions"): instructions,
        _("Target"): " · ".join(label.name for label in codebook.labels if label.key in codebook.target),
        _("The target in words"): codebook.target_name,
        _("Order of the labels"): " · ".join(newer.name_of(key) for key in codebook.by_key if key in shared),
    }


def rule_diff(older_rule: Codebook, newer_rule: Codebook, *, older_version: int) -> RuleDiff:
    older, newer = older_rule.questions[0], newer_rule.questions[0]
    changes = []
    for label in newer.labels:
        earlier = older.by_key.get(label.key)
        differences = _differences(_label_parts(earlier), _label_parts(label))
        redefined = earlier is not None and newer.needs_recoding(label.key, older_version)
        if differences or redefined:
            changes.append(LabelChange(label.name, differences, added=earlier is None, redefined=redefined))
    for label in older.labels:
        if label.key not in newer.by_key:
            differences = _differences(_label_parts(label), _label_parts(None))
            changes.append(LabelChange(label.name, differences, dropped=True, heir=newer.read(label.key)))
    shared = older.by_key.keys() & newer.by_key.keys()
    general = _differences(
        _general_parts(older_rule.instructions, older, newer, shared),
        _general_parts(newer_rule.instructions, newer, newer, shared),
    )
    kinds = None if older.kind == newer.kind else (KINDS[older.kind], KINDS[newer.kind])
    return RuleDiff(general, kinds, changes)
