"""The questions that a file of labels suggests, and the first coding rule of a corpus that starts from it."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from annotations.codebook.codebook import Codebook
from annotations.codebook.drafts import codebook_from_draft, question_draft
from annotations.codebook.question import ONE, SCALE, USUAL_NAME, Label, Question, names_in
from annotations.formats.dataset import Dataset, Predictions
from annotations.formats.export.settings import exported_rule
from annotations.formats.sources.label_names import in_natural_order, label_key, propose_target
from annotations.problems import BadFile, Problem, gettext_noop, refusal

TOO_FEW_LABELS = gettext_noop(
    "A question needs at least two labels, and the file has %(count)s. Name the labels to code with. "
    "If the file does hold labels, name their columns."
)
LABEL_FLAGS = "such as --labels Negative,Neutral,Positive, or --rule; --coders or --reference"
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
        return replace(cls(**values), others=others)


def choices_by_question(dataset: Dataset, choices: RuleChoices) -> dict[str, RuleChoices]:
    """By the name of each of the file's questions."""
    further = {name.casefold(): each for name, each in choices.others.items()}
    given = [replace(choices, others={}), *(further.get(each.question.casefold()) for each in dataset.others)]
    by_question = {}
    for each, chosen in zip(dataset.questions, given, strict=True):
        if chosen and chosen.kind == SCALE and not chosen.labels:  # 0/1 columns were named in its order
            chosen = replace(chosen, labels=each.listed_labels)
        by_question[each.question] = chosen or RuleChoices()
    return by_question


def _proposed_question(dataset: Dataset, predictions: Sequence[Predictions], *, alone: bool) -> Question:
    """What the answers suggest. A target starts routing, so none is guessed for one of several questions."""
    own = (model for model in predictions if model.question in ("", dataset.question))
    answers = [*sorted({str(row[1]) for model in own for row in model.rows}), *dataset.label_names]
    used = [name for answer in answers for name in names_in(answer)] if dataset.has_lists else answers
    names = dataset.listed_labels or in_natural_order({label_key(name): name for name in used}.values())
    labels = tuple(Label(name, name, name) for name in names)
    kind = dataset.kind or ONE
    target = propose_target(names) if alone else []
    return Question(labels, tuple(target), kind=kind, name=dataset.question or USUAL_NAME)


def proposed_rule(dataset: Dataset) -> Codebook:
    """What the file itself suggests."""
    settings = dataset.settings
    if settings is None:
        proposed = (
            _proposed_question(each, dataset.predictions, alone=not dataset.others)
            for each in dataset.questions
        )
        return Codebook(tuple(replace(question, key=key) for key, question in enumerate(proposed)))
    return exported_rule(settings, dataset.files[0].name)


def _ordered_by_alphabet(names: list[str]) -> bool:
    are_numbers = all(re.fullmatch(r"-?[0-9.]+", label_key(name)) for name in names)
    return not are_numbers and names == in_natural_order(names)


def _chosen(proposed: Question, choices: RuleChoices, *, alone: bool) -> Question:
    """Refuses, with what to add, unless the two together make a whole question."""
    known = {label_key(label.name): label for label in proposed.labels}
    names = choices.labels or [label.name for label in proposed.labels]
    if len(names) < 2:
        raise refusal(TOO_FEW_LABELS, "", flag=LABEL_FLAGS, count=len(names))
    spelling, listed = {label_key(name): name for name in names}, ", ".join(names)
    if choices.kind == SCALE and not (choices.labels or proposed.is_scale) and _ordered_by_alphabet(names):
        raise refusal(NO_ORDER, "", flag="--labels", labels=listed)
    target = choices.target
    if target is None:
        target = [name for name in proposed.target if label_key(name) in spelling]
        target = target or (propose_target(names) if choices.labels and alone else [])
    for name in target:
        if label_key(name) not in spelling:
            with_comma = next((name for name in names if "," in name), None)
            flag = f"such as --target '\"{with_comma}\"'" if with_comma else "--target, --labels"
            raise refusal(UNKNOWN_TARGET, "", flag=flag, name=name, labels=listed)
    target = [spelling[label_key(name)] for name in target]

    def described(name: str) -> Label:
        label = known.get(label_key(name), Label(name, name, name))
        return replace(label, key=name, name=name, group=choices.groups.get(name) or label.group)

    return replace(
        proposed,
        labels=tuple(map(described, names)),
        target=tuple(target),
        target_name=proposed.target_name if set(target) == set(proposed.target) else "",
        kind=choices.kind or proposed.kind,
    )


def chosen_draft(codebook: Codebook, proposed: Question, choices: RuleChoices) -> dict[str, Any]:
    """The question as a rule file would have it. `codebook` holds its parent, if it has one yet."""
    try:
        draft = question_draft(codebook, _chosen(proposed, choices, alone=not codebook.has_several))
    except BadFile as error:
        heading = Problem(gettext_noop("In the question “%(name)s”:"), {"name": proposed.name})
        raise BadFile([*([] if proposed.name == USUAL_NAME else [heading]), *error.problems]) from None
    condition = {"when": {"question": choices.parent, "labels": choices.when}} if choices.parent else {}
    return draft | condition | {"key": None}


def first_rule(codebook: Codebook, choices: Mapping[str, RuleChoices]) -> Codebook:
    """`choices` are by the names of the questions."""
    drafts = [
        chosen_draft(codebook, each, choices.get(each.name, RuleChoices())) for each in codebook.questions
    ]
    chosen = codebook_from_draft({"instructions": codebook.instructions, "questions": drafts})

    def with_retired(question: Question, proposed: Question) -> Question:
        current = {label_key(label.name) for label in question.labels}
        retired = {key: each for key, each in proposed.retired.items() if label_key(key) not in current}
        return replace(question, retired=retired)

    return replace(chosen, questions=tuple(map(with_retired, chosen.questions, codebook.questions)))
