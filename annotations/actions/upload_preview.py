"""What an uploaded file holds and would add. A job works it out, so the server never reads the file."""

import re
from collections import Counter
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from django.contrib.auth.models import User
from django.utils.translation import gettext as _

from annotations.actions.label_imports import preview_labels
from annotations.formats.dataset import Dataset
from annotations.formats.label_names import label_key
from annotations.formats.labels import preview, read_labels, tool_of
from annotations.formats.mapping import ColumnMapping
from annotations.formats.problems import BadFile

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
    summary: str = ""
    notes: list[str] = field(default_factory=list)


def for_a_page(lines: list[str], file: str) -> list[str]:
    """The page names the file once, and has controls in place of the command's flags."""
    return [
        re.sub(r" \(--[a-z -]+\)", "", line.removeprefix(f"{file}: ").removeprefix(f"{file}, "))
        for line in lines
    ]


def _uses(dataset: Dataset) -> Counter[str]:
    uses = Counter(record.reference for record in dataset.records)
    uses.update(label for record in dataset.records for _coder, label in record.labels)
    return Counter({label_key(name): count for name, count in uses.items()})


def preview_upload(user: User, slug: str, path: Path, given: ColumnMapping) -> UploadPreview:
    shown = UploadPreview(path.name, given.to_json(), tool_of(path) or "table")
    try:
        start = preview(path, name=path.name, mapping=given)
        shown = replace(
            shown,
            mapping=start.mapping.to_json(),
            source=start.source,
            encoding=start.encoding,
            sheets=start.sheets,
            header=start.header,
            rows=[[cell[:SHOWN_LENGTH] for cell in row] for row in start.rows[:SHOWN_ROWS]],
        )
        dataset = read_labels(path, name=path.name, mapping=start.mapping)
        shown.doubts = for_a_page([doubt.describe(_) for doubt in start.doubts], path.name)
        outcome = preview_labels(user, slug, dataset)
    except BadFile as error:
        return replace(shown, problems=for_a_page([each.describe(_) for each in error.problems], path.name))
    uses, codebook = _uses(dataset), outcome.codebook
    return replace(
        shown,
        labels=[(label.name, label.group, uses[label_key(label.name)]) for label in codebook.labels],
        target=list(map(codebook.name_of, codebook.target)),
        summary=outcome.summary,
        notes=for_a_page(outcome.notes, path.name),
    )
