"""What a file's label names mean in a corpus whose rule may be newer than the file."""

from collections.abc import Iterator
from hashlib import sha256
from itertools import islice
from typing import NamedTuple

from annotations.codebook.question import NOT_ASKED, NOT_ASKED_NAME, Label, Question, names_in, stored_answer
from annotations.formats.dataset import Dataset, Record
from annotations.formats.sources.first_rule import proposed_rule
from annotations.formats.spool import json_list
from annotations.models import Batch, Corpus, Rule
from annotations.problems import MOST_PROBLEMS_LISTED, BadFile, Problem
from annotations.problems import gettext_noop as _

RECORDS_PER_DIGEST = 4000


class Meaning(NamedTuple):
    key: str
    rule_version: int
    recodes: bool = True  # whether giving a sentence this name again confirms it under a changed meaning


def content_digest(dataset: Dataset) -> str:
    """The same for a file however it was saved."""
    digest = sha256()
    for each in dataset.questions:
        rows = each.records.columns(*Record._fields[:8])
        for _start in range(0, len(each.records), RECORDS_PER_DIGEST):
            for piece in json_list(islice(rows, RECORDS_PER_DIGEST)):
                digest.update(piece)
    return digest.hexdigest()


def rule_at_first_import(corpus: Corpus, dataset: Dataset) -> Rule:
    """A file that was imported before cannot have been coded under a rule that came later."""
    if corpus.rule.version > 1:
        digest, checksums = content_digest(dataset), {file.sha256 for file in dataset.files}
        batches = Batch.objects.filter(corpus=corpus, entry__lt=corpus.rule.entry).order_by("entry")
        for entry, files, options in batches.values_list("entry", "files", "options"):
            if options.get("content") == digest or checksums == {file["sha256"] for file in files}:
                return Rule.objects.filter(corpus=corpus, entry__lt=entry).latest("version")
    return corpus.rule


def _names_under(rule: Rule, asked: int) -> Iterator[tuple[str, Meaning]]:
    """Later ones outrank earlier ones. A file may use a name that has since been changed or merged away."""
    question, version = rule.codebook.by_key[asked], rule.version
    if question.parent is not None:
        yield NOT_ASKED_NAME, Meaning(NOT_ASKED, 0)
    for key, changed_in in question.redefined.items():
        yield question.name_given(key, changed_in - 1), Meaning(key, changed_in - 1)
    for key in (*question.retired, *question.by_key):
        yield key, Meaning(key, version)
    for name_of in (question.name_of, question.name_now):
        yield from ((name_of(key), Meaning(key, version)) for key in question.retired)
    yield from ((label.name, Meaning(label.key, version)) for label in question.labels)


def _exported_label(dataset: Dataset, question: Question, name: str) -> Label | None:
    codebook = proposed_rule(dataset)
    return (codebook.find(dataset.name_in_tool or question.name) or codebook.questions[0]).find(name)


def _in_an_export(meaning: Meaning, dataset: Dataset, question: Question) -> Meaning:
    """An export marks the labels that await recoding, so one without that mark is older than the change."""
    key, settings = meaning.key, dataset.settings
    label = question.read_given(key, meaning.rule_version)
    if label is None or key not in question.redefined:
        return meaning
    exported = settings and settings.rule and _exported_label(dataset, question, label.name)
    if exported and exported.definition != label.definition:
        return Meaning(key, question.redefined[key] - 1)
    return meaning._replace(recodes=bool(settings and question.name_given(key, 0) in settings.to_recode))


def meanings_of(dataset: Dataset, question: Question, rule: Rule, coded_under: Rule) -> dict[str, Meaning]:
    """By the file's names for its answers. Refuses those that the rule does not know."""
    rules = [each for each in (rule, coded_under) if question.since <= each.version]
    known = {name.casefold(): meaning for each in rules for name, meaning in _names_under(each, question.key)}

    def parts(answer: str) -> list[str]:
        return names_in(answer) if question.takes_several and answer.casefold() not in known else [answer]

    answers = [*dataset.label_names, *([NOT_ASKED_NAME] if question.parent is not None else [])]
    if unknown := {name: each for each in answers for name in parts(each) if name.casefold() not in known}:
        message = _("“%(label)s” is not a label of the coding rule, which has: %(labels)s.")
        labels = ", ".join(label.name for label in question.labels)
        file = dataset.files[0].name if len(dataset.files) == 1 else ""
        problems = (
            Problem(message, {"label": name, "labels": labels}, file, dataset.first_line_with(answer))
            for name, answer in islice(unknown.items(), MOST_PROBLEMS_LISTED + 1)
        )
        raise BadFile(sorted(problems, key=lambda problem: problem.line or 0))

    def meaning(answer: str) -> Meaning:
        each = [known[name.casefold()] for name in parts(answer)]
        if dataset.is_export:
            each = [_in_an_export(one, dataset, question) for one in each]
        version = min((one.rule_version for one in each), default=rules[-1].version)
        return Meaning(stored_answer(one.key for one in each), version, all(one.recodes for one in each))

    return {answer: meaning(answer) for answer in answers}
