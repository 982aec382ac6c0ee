"""What a file's label names mean in a corpus whose rule may be newer than the file."""

from collections.abc import Iterator
from hashlib import sha256
from typing import NamedTuple

import orjson

from annotations.codebook.codebook import Codebook
from annotations.formats.dataset import Dataset
from annotations.formats.sources.first_rule import proposed_rule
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
    digest, records = sha256(), dataset.records
    for start in range(0, len(records), RECORDS_PER_DIGEST):
        digest.update(orjson.dumps([record[:8] for record in records[start : start + RECORDS_PER_DIGEST]]))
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


def _names_under(rule: Rule) -> Iterator[tuple[str, Meaning]]:
    """Later ones outrank earlier ones. A file may use a name that has since been changed or merged away."""
    codebook, version = rule.codebook, rule.version
    for key, changed_in in codebook.redefined.items():
        yield codebook.name_given(key, changed_in - 1), Meaning(key, changed_in - 1)
    for key in (*codebook.retired, *codebook.by_key):
        yield key, Meaning(key, version)
    for name_of in (codebook.name_of, codebook.name_now):
        yield from ((name_of(key), Meaning(key, version)) for key in codebook.retired)
    yield from ((label.name, Meaning(label.key, version)) for label in codebook.labels)


def _in_an_export(meaning: Meaning, dataset: Dataset, codebook: Codebook) -> Meaning:
    """An export marks the labels that await recoding, so one without that mark is older than the change."""
    key, settings = meaning.key, dataset.settings
    label = codebook.read_given(key, meaning.rule_version)
    if label is None or key not in codebook.redefined:
        return meaning
    exported = settings and settings.rule and proposed_rule(dataset).find(label.name)
    if exported and exported.definition != label.definition:
        return Meaning(key, codebook.redefined[key] - 1)
    return meaning._replace(recodes=bool(settings and codebook.name_given(key, 0) in settings.to_recode))


def meanings_of(dataset: Dataset, rule: Rule, coded_under: Rule) -> dict[str, Meaning]:
    """By the file's label names. Refuses those that the rule does not know."""
    known = {name.casefold(): meaning for each in (rule, coded_under) for name, meaning in _names_under(each)}
    if unknown := [name for name in dataset.label_names if name.casefold() not in known]:
        message = _("“%(label)s” is not a label of the coding rule, which has: %(labels)s.")
        labels = ", ".join(label.name for label in rule.codebook.labels)
        file = dataset.files[0].name if len(dataset.files) == 1 else ""
        raise BadFile(
            Problem(message, {"label": name, "labels": labels}, file, dataset.first_line_with(name))
            for name in unknown[: MOST_PROBLEMS_LISTED + 1]
        )
    meanings = {name: known[name.casefold()] for name in dataset.label_names}
    if dataset.is_export:
        return {name: _in_an_export(meaning, dataset, rule.codebook) for name, meaning in meanings.items()}
    return meanings
