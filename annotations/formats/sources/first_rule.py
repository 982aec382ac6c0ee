"""The first coding rule of a corpus that starts from a file of labels."""

import re
from dataclasses import dataclass, field, replace
from typing import Any

from annotations.codebook.codebook import Codebook
from annotations.codebook.drafts import codebook_from_draft, draft_of
from annotations.codebook.question import SCALE, Label, Question, Retired
from annotations.formats.dataset import Dataset
from annotations.formats.sources.label_names import in_natural_order, label_key, propose_target
from annotations.problems import gettext_noop, refusal

TOO_FEW_LABELS = gettext_noop(
    "A new corpus needs at least two labels, and the file has %(count)s. Name the labels to code with and "
    "the target among them. If the file does hold labels, name their columns."
)
LABEL_FLAGS = (
    "such as --labels Negative,Neutral,Positive --target Negative, or --rule; --coders or --reference"
)
UNKNOWN_TARGET = gettext_noop(
    "The target “%(name)s” is not one of the labels, which are: %(labels)s. "
    "Correct the target, or list all the labels."
)
NO_ORDER = gettext_noop(
    "A scale needs an order, and these labels have only the alphabet’s: %(labels)s. "
    "List them from one end of the scale to the other."
)


@dataclass(frozen=True)
class RuleChoices:
    """What the admin says of the file's first question. Whatever is left empty comes from the file."""

    labels: list[str] = field(default_factory=list)
    groups: dict[str, str] = field(default_factory=dict)  # by label name
    target: list[str] | None = None  # an empty list says that there is none
    kind: str = ""
    parent: str = ""  # with `when`: it is asked only if this question got one of those labels
    when: list[str] = field(default_factory=list)
    others: dict[str, "RuleChoices"] = field(default_factory=dict)  # for the further questions, by name

    @classmethod
    def from_json(cls, values: dict[str, Any]) -> "RuleChoices":
        others = {name: cls(**each) for name, each in values.get("others", {}).items()}
        return cls(**values | {"others": others})


def _with_first(codebook: Codebook, **parts: Any) -> Codebook:
    return replace(codebook, questions=(replace(codebook.questions[0], **parts), *codebook.questions[1:]))


def proposed_rule(dataset: Dataset) -> Codebook:
    """What the file itself suggests. It may lack labels and a target."""
    settings = dataset.settings
    if settings is None:
        predicted = sorted({str(row[1]) for model in dataset.predictions for row in model.rows})
        names = in_natural_order(
            {label_key(name): name for name in (*predicted, *dataset.label_names)}.values()
        )
        return Codebook(
            (Question(tuple(Label(name, name, name) for name in names), tuple(propose_target(names))),)
        )
    draft = settings.rule or {
        "labels": [{"name": name} for name in settings.labels],
        "target": settings.target,
    }
    retired = {name: Retired(name, None) for name in settings.to_recode}
    return _with_first(codebook_from_draft(draft, file=dataset.files[0].name), retired=retired)


def _ordered_by_alphabet(names: list[str]) -> bool:
    are_numbers = all(re.fullmatch(r"-?[0-9.]+", label_key(name)) for name in names)
    return not are_numbers and names == in_natural_order(names)


def first_rule(codebook: Codebook, choices: RuleChoices) -> Codebook:
    """Refuses, with what to add, unless the two together make a whole rule."""
    proposed = codebook.questions[0]
    known = {label_key(label.name): label for label in proposed.labels}
    names = choices.labels or [label.name for label in proposed.labels]
    if len(names) < 2:
        raise refusal(TOO_FEW_LABELS, "", flag=LABEL_FLAGS, count=len(names))
    spelling, listed = {label_key(name): name for name in names}, ", ".join(names)
    if choices.kind == SCALE and not (choices.labels or proposed.is_scale) and _ordered_by_alphabet(names):
        raise refusal(NO_ORDER, "", flag="--labels", labels=listed)
    target = choices.target or [name for name in proposed.target if label_key(name) in spelling]
    target = target or propose_target(names)
    for name in target:
        if label_key(name) not in spelling:
            raise refusal(UNKNOWN_TARGET, "", flag="--target, --labels", name=name, labels=listed)
    target = [spelling[label_key(name)] for name in target]

    def described(name: str) -> Label:
        label = known.get(label_key(name), Label(name, name, name))
        return replace(label, key=name, name=name, group=choices.groups.get(name) or label.group)

    target_name = proposed.target_name if set(target) == set(proposed.target) else ""
    chosen = _with_first(
        codebook,
        labels=tuple(map(described, names)),
        target=tuple(target),
        target_name=target_name,
        kind=choices.kind or proposed.kind,
    )
    retired = {key: each for key, each in proposed.retired.items() if label_key(key) not in spelling}
    return _with_first(codebook_from_draft(draft_of(chosen)), retired=retired)
