"""The coding rule that a file is read under: a new corpus's first, or its own with any new questions."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from annotations.codebook.codebook import Codebook
from annotations.codebook.drafts import question_draft, question_drafts
from annotations.codebook.question import SEVERAL, USUAL_NAME, Question
from annotations.formats.dataset import Dataset
from annotations.formats.sources.first_rule import (
    RuleChoices,
    choices_by_question,
    chosen_draft,
    first_rule,
    proposed_rule,
)
from annotations.formats.sources.label_lists import take_as_one, take_as_several
from annotations.models import Corpus, Rule
from annotations.problems import BadFile, gettext_noop, refusal
from annotations.queries.reading import reading_of
from annotations.queries.rules.proposals import propose_rule


@dataclass(frozen=True)
class FileRule:
    codebook: Codebook
    # Where the file adds questions to a corpus: those, the version that has them, and its draft.
    added: list[Question] = field(default_factory=list)
    version: Rule | None = None
    draft: dict[str, Any] = field(default_factory=dict)
    passes_over_choices: bool = False  # some were made for a question that the corpus already has


def routed_question(codebook: Codebook, name: str = "") -> Question:
    """Of a new corpus: the question that is named, or else the first with a target, or else the first."""
    asked = codebook.questions
    return codebook.find(name) or next((each for each in asked if each.target), asked[0])


def _follow_renamings(corpus: Corpus, dataset: Dataset) -> None:
    """Gives an export's questions the names that they have now. One may even have taken another's."""
    current = corpus.rule.codebook
    rules = Rule.objects.filter(corpus=corpus).order_by("version")
    named = [(each.name.casefold(), each.key) for rule in rules for each in rule.codebook.questions]
    drafts = question_drafts(dataset.settings.rule) if dataset.settings and dataset.settings.rule else []
    exported = {str(draft.get("name", USUAL_NAME)).casefold(): draft.get("key", 0) for draft in drafts}
    for each in dataset.questions:
        each.name_in_tool = each.question or each.name_in_tool
        name = each.name_in_tool.casefold()
        keys = [key for then, key in named if then == name and key == exported.get(name, key)]
        if keys and current.by_key[keys[-1]] in current.questions:
            each.question = current.by_key[keys[-1]].name
        elif keys and not current.find(name):
            message = gettext_noop(
                "The question “%(name)s” has been retired since this export. Export again."
            )
            raise refusal(message, dataset.files[0].name, name=each.name_in_tool)


def _name_questions(dataset: Dataset, known: Codebook, usual: str) -> None:
    for each in dataset.questions:
        found = known.find(each.question or each.name_in_tool)
        each.question = found.name if found else each.question.strip() or usual
    if not dataset.is_export:
        for model in dataset.predictions:
            model.question = model.question or dataset.question


def _fit_answers(dataset: Dataset, known: Question | None, choices: RuleChoices) -> None:
    labels = [label.name for label in known.labels] if known else choices.labels
    if (known.kind if known else choices.kind or dataset.kind) == SEVERAL:
        take_as_several(dataset, labels)
    else:
        take_as_one(dataset, has_condition=bool(known.when if known else choices.when))


def _unfinished(
    codebook: Codebook, added: Sequence[Question], choices: dict[str, RuleChoices], version: int
) -> Codebook:
    """With questions that do not make a whole rule yet, so that a preview can ask for what they lack."""
    for question in added:
        chosen = choices.get(question.name, RuleChoices())
        new = replace(question, key=len(codebook.by_key), since=version, kind=chosen.kind or question.kind)
        if parent := codebook.find(chosen.parent):
            when = tuple(label.key for name in chosen.when if (label := parent.find(name)))
            new = replace(new, parent=parent.key, when=when) if when else new
        codebook = replace(codebook, questions=(*codebook.questions, new))
    return codebook


def _with_new_questions(
    corpus: Corpus, dataset: Dataset, choices: dict[str, RuleChoices], *, is_final: bool
) -> FileRule:
    current = corpus.rule.codebook
    ignores = any(current.find(name) and each != RuleChoices() for name, each in choices.items())
    new = [each for each in dataset.questions if not current.find(each.question)]
    if not new:
        return FileRule(current, passes_over_choices=ignores)
    in_file = proposed_rule(dataset)
    proposed = [each for each in in_file.questions if each.name in {one.question for one in new}]
    if dataset.settings is None:  # a guessed target could start routing by a side question
        proposed = [replace(each, target=()) for each in proposed]
    try:
        drafts = [chosen_draft(in_file, question, choices[question.name]) for question in proposed]
    except BadFile:
        if is_final:
            raise
        codebook = _unfinished(current, proposed, choices, corpus.rule.version + 1)
        unsaved = Rule(corpus=corpus, version=corpus.rule.version + 1, content=codebook.as_json())
        return FileRule(codebook, list(codebook.questions[len(current.questions) :]), unsaved, {}, ignores)
    questions = [*(question_draft(current, each) for each in current.questions), *drafts]
    draft = {"instructions": current.instructions, "questions": questions}
    version = propose_rule(corpus, draft).after.rule
    added = list(version.codebook.questions[len(current.questions) :])
    return FileRule(version.codebook, added, version, draft, ignores)


def rule_for(
    corpus: Corpus, dataset: Dataset, choices: RuleChoices, *, given: Codebook | None = None, is_final: bool
) -> FileRule:
    """Also names the file's questions as that rule does, and reads its lists as their kinds call for.

    `given` is a new corpus's rule file. Unless `is_final`, a new question may still lack labels.
    """
    if corpus.head:
        known, usual = corpus.rule.codebook, reading_of(corpus).question.name
    else:
        known = given or (proposed_rule(dataset) if dataset.settings else Codebook(()))
        usual = routed_question(known).name if known.questions else USUAL_NAME
    if dataset.settings and not dataset.others:  # it may be from before the corpus had further questions
        first = known.by_key[0]
        dataset.name_in_tool = proposed_rule(dataset).questions[0].name
        usual = first.name if first in known.questions else usual
    if corpus.head and dataset.is_export:
        _follow_renamings(corpus, dataset)
    _name_questions(dataset, known, usual)
    by_question = choices_by_question(dataset, choices)
    for each in () if dataset.is_export else dataset.questions:
        _fit_answers(each, known.find(each.question), by_question[each.question])
    if corpus.head:
        return _with_new_questions(corpus, dataset, by_question, is_final=is_final)
    proposed = known if known.questions else proposed_rule(dataset)
    try:
        return FileRule(first_rule(proposed, by_question))
    except BadFile:
        if is_final:
            raise
        return FileRule(_unfinished(replace(proposed, questions=()), proposed.questions, by_question, 1))
