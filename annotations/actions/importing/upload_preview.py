"""What an uploaded file holds and would add. A job works it out, so the server never reads the file."""

from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from django.contrib.auth.models import User
from django.utils.translation import gettext as _

from annotations.actions.importing.imports import corpus_to_import_into
from annotations.actions.importing.label_imports import preview_labels
from annotations.formats.dataset import Dataset
from annotations.formats.sources.kept_columns import Chosen, carried_over
from annotations.formats.sources.label_names import label_key
from annotations.formats.sources.labels import Preview, preview, read_labels, tool_of
from annotations.formats.sources.mapping import ColumnMapping
from annotations.problems import BadFile, Problem
from annotations.queries.importing.earlier_columns import earlier_columns

SHOWN_ROWS = 3
SHOWN_LENGTH = 160


@dataclass
class UploadPreview:
    """As much as could be read before the first problem. Plain values only, as it is kept as JSON."""

    file: str
    mapping: dict[str, Any]
    source: str
    encoding: str = ""
    sheets: list[str] = field(default_factory=list)
    header: list[str] = field(default_factory=list)
    rows: list[list[str]] = field(default_factory=list)
    doubts: list[str] = field(default_factory=list)
    problems: list[str] = field(default_factory=list)
    labels: list[tuple[str, str, int]] = field(default_factory=list)  # (name, group, uses in the file)
    target: list[str] = field(default_factory=list)
    is_scale: bool = False
    namesakes: list[tuple[str, str, bool | None]] = field(default_factory=list)  # as Namesake
    result: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)


def for_a_page(problems: Iterable[Problem], file: str) -> list[str]:
    """The page names the file once."""
    return [(replace(each, file="") if each.file == file else each).describe(_) for each in problems]


def _uses(dataset: Dataset) -> Counter[str]:
    uses = Counter(record.reference for record in dataset.records)
    uses.update(label for record in dataset.records for _coder, label in record.labels)
    return Counter({label_key(name): count for name, count in uses.items()})


def _start_from(earlier: list[Chosen], path: Path, given: ColumnMapping) -> Preview:
    """With the earlier choice of columns that knows most of this file's, if any knows some."""
    start = preview(path, name=path.name, mapping=given)
    chosen = max(earlier, key=lambda each: len(each.known_among(start.header)), default=None)
    if chosen is None or start.source == "prigovor" or not (known := chosen.known_among(start.header)):
        return start
    mapping = carried_over(chosen, start.mapping, start.header)
    new = set(start.header) - known

    def is_open(doubt: Problem) -> bool:
        if doubt.flag == "--text":
            return not mapping.text
        return not new.isdisjoint(str(doubt.values["columns"]).split(", "))

    return replace(start, mapping=mapping, doubts=list(filter(is_open, start.doubts)))


def preview_upload(
    user: User,
    slug: str,
    path: Path,
    given: ColumnMapping,
    *,
    named_labels: list[str],
    chosen: Chosen | None,
    same_person: Mapping[str, bool],
) -> UploadPreview:
    """Where `given` names no columns, they follow what was `chosen` on the page, or for the corpus before."""
    shown = UploadPreview(path.name, given.to_json(), tool_of(path) or "table")
    earlier = [*filter(None, [chosen]), *earlier_columns(corpus_to_import_into(user, slug))]
    try:
        start = _start_from(earlier if given.text is None else [], path, given)
        shown = replace(
            shown,
            mapping=start.mapping.to_json(),
            source=start.source,
            encoding=start.encoding,
            sheets=start.sheets,
            header=start.header,
            rows=[[cell[:SHOWN_LENGTH] for cell in row] for row in start.rows[:SHOWN_ROWS]],
        )
        dataset = read_labels(path, name=path.name, mapping=start.mapping, named_labels=named_labels)
        shown.doubts = for_a_page(start.doubts, path.name)
        outcome = preview_labels(user, slug, dataset, same_person)
    except BadFile as error:
        return replace(shown, problems=for_a_page(error.problems, path.name))
    uses, question = _uses(dataset), outcome.codebook.questions[0]
    return replace(
        shown,
        labels=[(label.name, label.group, uses[label_key(label.name)]) for label in question.labels],
        target=list(map(question.name_of, question.target)),
        is_scale=question.is_scale,
        namesakes=list(outcome.namesakes),
        result=outcome.result,
        notes=for_a_page(outcome.notes, path.name),
    )
