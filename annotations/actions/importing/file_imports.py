"""Importing files of labels by options alone, with nobody to ask: for the command and the API."""

import re
from collections.abc import Sequence
from dataclasses import fields, replace
from pathlib import Path
from typing import Annotated, Any

from django.contrib.auth.models import User
from django.utils.translation import gettext as _
from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, field_validator

from annotations.actions.importing.imports import corpus_to_import_into
from annotations.actions.importing.label_imports import Outcome, import_labels
from annotations.actions.importing.staging import Progress
from annotations.codebook.drafts import codebook_from_draft
from annotations.codebook.question import KINDS
from annotations.formats.dataset import Dataset
from annotations.formats.sources.columns import comma_list
from annotations.formats.sources.first_rule import RuleChoices
from annotations.formats.sources.labels import read_labels
from annotations.formats.sources.mapping import ColumnMapping
from annotations.models import Entry, Job
from annotations.problems import BadFile, Problem
from annotations.queries.importing.spellings import label_names
from annotations.refusals import Conflict, Invalid

FILES = "files"  # the kind of job

Names = Annotated[
    list[str], BeforeValidator(lambda given: comma_list(given) if isinstance(given, str) else given)
]


def condition(text: str) -> tuple[str, list[str]]:
    parent, _equals, labels = text.partition("=")
    if text and not (parent.strip() and comma_list(labels)):
        raise ValueError("write QUESTION=LABEL,LABEL")
    return parent.strip(), comma_list(labels)


class ImportOptions(BaseModel):
    """The flags of `import_labels`. A column that is not named is found by its header; "" means none."""

    model_config = ConfigDict(extra="forbid", coerce_numbers_to_str=True)

    id: str | None = None
    text: str | None = None
    reference: str | None = None
    coder: str | None = None
    label: str | Names | None = Field(None, description="A list names 0/1 columns, each a label.")
    split: str | None = None
    document: str | None = None
    coders: Names | None = None
    coder_per_file: bool | None = None
    context: Names = []
    keep: Names = []
    split_by_document: bool = False
    question: str = ""
    when: str = Field("", description="`QUESTION=LABEL,LABEL`")
    rule: dict[str, Any] | None = Field(None, description="In the format of a rule file.")
    labels: Names = []
    target: Names | None = None
    kind: str = Field("", pattern=f"^({'|'.join(KINDS)})?$")
    same_person: Names = []
    other_person: Names = []
    missing: Names = []
    encoding: str | None = None
    sheet: str = ""
    dry_run: bool = False

    @field_validator("when")
    @classmethod
    def _names_a_condition(cls, text: str) -> str:
        condition(text)
        return text

    @property
    def mapping(self) -> ColumnMapping:
        given = self.model_dump(include={part.name for part in fields(ColumnMapping)})
        if isinstance(self.label, list):
            given |= {"label": "", "ticks": self.label} if len(self.label) != 1 else {"label": self.label[0]}
        return ColumnMapping(**given, make_split=self.split_by_document)


def import_files(
    user: User | None, slug: str, files: Sequence[Path], options: ImportOptions, progress: Progress
) -> tuple[Dataset, Outcome]:
    corpus = corpus_to_import_into(user, slug)
    if both := set(options.same_person) & set(options.other_person):
        raise Invalid(f"Give {min(both)} to either --same-person or --other-person.")
    rule = None if options.rule is None else codebook_from_draft(options.rule)
    named = [
        *label_names(corpus),
        *options.labels,
        *(options.target or ()),
        *([label.name for question in rule.questions for label in question.labels] if rule else ()),
    ]
    file, *further = files
    dataset = read_labels(file, name=file.name, mapping=options.mapping, named_labels=named, further=further)
    return dataset, import_labels(
        user,
        corpus.slug,
        dataset,
        RuleChoices(options.labels, {}, options.target, options.kind, *condition(options.when)),
        rule=rule,
        same_person=dict.fromkeys(options.same_person, True) | dict.fromkeys(options.other_person, False),
        dry_run=options.dry_run,
        progress=progress,
    )


def refuse_if_taken(user: User, slug: str) -> None:
    if corpus_to_import_into(user, slug).head:
        raise Conflict(_("There is already a corpus “%(name)s”.") % {"name": slug})


def _with_option(problem: Problem) -> str:
    """With the flag that helps, spelt as its option."""
    option = re.sub(r"--([a-z-]+)", lambda flag: "option " + flag[1].replace("-", "_"), problem.flag)
    return str(replace(problem, flag=option))


def run_file_import(job: Job, files: list[Path], progress: Progress) -> tuple[list[str], Entry | None]:
    """Leaves what a script may want to check among the job's options, as `report`."""
    if job.options["founds"]:
        refuse_if_taken(job.user, job.corpus_slug)
    progress(_("Reading the files"), 0, 0)
    options = ImportOptions(**job.options["given"])
    try:
        dataset, outcome = import_files(job.user, job.corpus_slug, files, options, progress)
    except BadFile as error:
        raise Invalid("\n".join(map(_with_option, error.problems))) from None
    parts = (
        "id",
        "text",
        "reference",
        "coder",
        "label",
        "ticks",
        "coders",
        "split",
        "document",
        "context",
        "keep",
    )
    job.options["report"] = {
        "counts": {"sentences": 0, "coder_labels": 0, "references": 0, **+outcome.counts},
        "columns": {part: dataset.options[part] for part in parts if dataset.options.get(part)},
        "labels": {each.name: [label.name for label in each.labels] for each in outcome.codebook.questions},
        "notes": list(map(_with_option, outcome.notes)),
    }
    job.save(update_fields=["options"])
    return outcome.result, outcome.entry
