"""What one version of a coding rule says: its instructions and its questions."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass
from functools import cached_property
from typing import Any

import orjson

from annotations.codebook.question import NOT_ASKED, ONE, SCALE, Label, Question, Retired

PARLASENT_SCALE = ("Negative", "M_Negative", "N_Neutral", "P_Neutral", "M_Positive", "Positive")

# The stored reference, and its rule version, of a question's parent, then of that one's parent, and so on.
Premises = Sequence[tuple[str, int]]


def _implied_kind(content: Mapping[str, Any]) -> str:
    """Sealed content cannot gain a kind. Without one, only ParlaSent's labels in their order are a scale."""
    keys = [label["key"] for label in content["labels"]]
    is_parlasent = {*keys, *content["retired"]} >= set(PARLASENT_SCALE)
    return SCALE if is_parlasent and keys == [key for key in PARLASENT_SCALE if key in keys] else ONE


def _stored_question(content: Mapping[str, Any]) -> Question:
    read: dict[str, Any] = {
        "labels": tuple(
            Label(**label | {"examples": tuple(label["examples"])}) for label in content["labels"]
        ),
        "target": tuple(content["target"]),
        "when": tuple(content.get("when", ())),
        "kind": content.get("kind") or _implied_kind(content),
        "retired": {key: Retired(**value) for key, value in content["retired"].items()},
        "counts_redefined": content.get("counts_redefined", True),
    }
    return Question(**{name: value for name, value in content.items() if name != "instructions"} | read)


@dataclass(frozen=True)
class Codebook:
    questions: tuple[Question, ...]  # in the order in which they are asked
    instructions: str = ""
    retired: tuple[Question, ...] = ()  # each as it last stood, so that its answers can still be read

    @cached_property
    def by_key(self) -> dict[int, Question]:
        """Every question that it ever had, each after its parent."""
        return {each.key: each for each in sorted((*self.questions, *self.retired), key=lambda q: q.key)}

    @property
    def has_several(self) -> bool:
        return len(self.questions) > 1

    def find(self, name: str) -> Question | None:
        wanted = name.strip().casefold()
        return next((each for each in self.questions if each.name.casefold() == wanted), None)

    def parent_of(self, question: Question) -> Question | None:
        """The question that its condition rests on."""
        return self.by_key[question.parent] if question.when and question.parent is not None else None

    def dependants_of(self, question: Question) -> list[Question]:
        return [each for each in self.questions if each.when and each.parent == question.key]

    def meets_condition(self, question: Question, answer: str, rule_version: int) -> bool | None:
        """Whether this stored answer to its parent calls for the question. None if it does not count."""
        parent = self.parent_of(question)
        if parent is None or answer == NOT_ASKED:
            return parent is None
        label = parent.read_given(answer, rule_version)
        return label.is_among(question.when) if label else None

    def applies(self, question: Question, premises: Premises) -> bool | None:
        """Whether a sentence's references call for the question. None until they say."""
        parent = self.parent_of(question)
        if parent is None:
            return True
        verdicts = {self.meets_condition(question, *premises[0]), self.applies(parent, premises[1:])}
        return False if False in verdicts else None if None in verdicts else True

    def as_json(self) -> dict[str, Any]:
        return orjson.loads(orjson.dumps(asdict(self)))

    @classmethod
    def from_json(cls, content: Mapping[str, Any]) -> "Codebook":
        """From stored content, which for a rule of 0.1.0 is its one question. Rule files are drafts."""
        if "questions" not in content:
            return cls((_stored_question(content),), content["instructions"])
        asked, retired = (tuple(map(_stored_question, content[part])) for part in ("questions", "retired"))
        return cls(asked, content["instructions"], retired)
