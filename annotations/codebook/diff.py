"""What differs between two versions of a coding rule, word by word."""

import re
from collections.abc import Container, Iterable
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


@dataclass(frozen=True)
class QuestionChange:
    name: str
    differences: list[Difference]
    kinds: tuple[str, str] | None  # the old and the new, in words, where they differ
    labels: list[LabelChange]
    added: bool = False
    retired: bool = False


class RuleDiff(NamedTuple):
    general: list[Difference]
    questions: list[QuestionChange]
    names_questions: bool  # False while there is only the one

    @property
    def drops_anything(self) -> bool:
        return any(each.retired or any(label.dropped for label in each.labels) for each in self.questions)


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


def _question_parts(
    codebook: Codebook, newer: Codebook, question: Question, order: Iterable[str]
) -> dict[str, str]:
    """The parent goes by its newer name: renaming it changes no condition."""
    parent = codebook.parent_of(question)
    name = parent and newer.by_key.get(parent.key, parent).name
    return {
        _("Name"): question.name,
        _("Prompt"): question.prompt,
        _("Asked only after"): f"{name}: {_listed(parent, question.when)}" if parent else "",
        _("Target"): _listed(question, question.target),
        _("The target in words"): question.target_name,
        _("Order of the labels"): " · ".join(order),
    }


def _listed(question: Question, keys: Container[str]) -> str:
    return " · ".join(label.name for label in question.labels if label.key in keys)


def _label_changes(older: Question, newer: Question, older_version: int) -> list[LabelChange]:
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
    return changes


def _question_change(older: Codebook, newer: Codebook, new: Question, older_version: int) -> QuestionChange:
    old = older.by_key.get(new.key) or Question((), name="", kind="")
    shared = old.by_key.keys() & new.by_key.keys()
    parts = (
        _question_parts(rule, newer, question, (new.name_of(key) for key in question.by_key if key in shared))
        for rule, question in ((older, old), (newer, new))
    )
    kinds = None if old.kind == new.kind else (KINDS.get(old.kind, ""), KINDS[new.kind])
    labels = _label_changes(old, new, older_version)
    return QuestionChange(new.name, _differences(*parts), kinds, labels, added=new.key not in older.by_key)


def rule_diff(older: Codebook, newer: Codebook, *, older_version: int) -> RuleDiff:
    was, now = ([question.key for question in rule.questions] for rule in (older, newer))
    shared = set(was) & set(now)
    general = (
        {
            _("Instructions"): rule.instructions,
            _("Order of the questions"): " · ".join(newer.by_key[key].name for key in keys if key in shared),
        }
        for rule, keys in ((older, was), (newer, now))
    )
    compared = (_question_change(older, newer, question, older_version) for question in newer.questions)
    changes = [each for each in compared if each.differences or each.kinds or each.labels]
    gone = [question for question in older.questions if question.key not in shared]
    changes += [QuestionChange(question.name, [], None, [], retired=True) for question in gone]
    return RuleDiff(_differences(*general), changes, len({*was, *now}) > 1)
