"""What labelling tools' exports share: items with the user's own fields and each coder's label."""

import hashlib
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from pathlib import Path

from annotations.formats import json_rows, limits, splits
from annotations.formats.dataset import Dataset
from annotations.formats.label_names import unify_labels
from annotations.formats.mapping import ColumnMapping, propose_mapping
from annotations.formats.problems import BadFile, gettext_noop, refusal
from annotations.formats.records import ABSENT, Layout, RecordReader
from annotations.formats.tables import NO_ROWS, Row, Table
from annotations.formats.text import source_file

MULTI_LABEL = gettext_noop(
    "This is multi-label data: %(labels)s were chosen together. A sentence takes one label from each coder."
)
SPANS = gettext_noop(
    "This is span data: it marks parts of a text. Only labels of whole texts can be imported."
)


@dataclass
class Item:
    generated_id: str
    fields: dict[str, str]
    labels: list[tuple[str, str]] = field(default_factory=list)  # (coder, label name)
    record_id: str = ""  # settled by `dataset_of`


def generate_id(tool_id: str, *identity: str) -> str:
    """Every installation counts from 1, so the number alone would collide with other projects' numbers.

    It depends on no other item, so a later export of the same project gives the same ids.
    """
    digest = hashlib.sha256("\0".join(identity).replace("\r\n", "\n").encode())
    return f"{tool_id}-{digest.hexdigest()[:12]}"


def place(name: str, position: int) -> str:
    """An item is known by its position, not by a line."""
    return f"{name} #{position}"


def dataset_of(items: list[Item], path: Path, name: str, given: ColumnMapping) -> Dataset:
    """The items' fields are mapped and checked as a table's columns are."""
    if not items:
        raise refusal(NO_ROWS, name)
    try:
        return _read(items, path, name, given)
    except BadFile as error:
        raise BadFile(
            replace(problem, file=place(name, problem.line), line=None) if problem.line else problem
            for problem in error.problems
        ) from None


def _read(items: list[Item], path: Path, name: str, given: ColumnMapping) -> Dataset:
    fields = json_rows.header_of(enumerate((item.fields for item in items), 1), name)
    table = Table(name, header=fields)
    proposal = propose_mapping(table, replace(given, coders=[], coder="", label=""))
    if proposal.doubts:
        raise BadFile(proposal.doubts)
    mapping = proposal.mapping

    def position(column: str | None) -> int:
        return table.column(column) if column else ABSENT

    layout = Layout(
        text=position(mapping.text),
        document=position(mapping.document),
        split=position(mapping.split),
        reference=position(mapping.reference),
        attributes={fields[index]: index for index in map(position, mapping.keep)},
        id=len(fields),
        coder=len(fields) + 1,
        label=len(fields) + 2,
    )
    own_id = fields[position(mapping.id)] if mapping.id else None
    for item in items:
        item.record_id = (own_id and item.fields.get(own_id, "").strip()) or item.generated_id
    used = set(map(position, [*mapping.columns(), *mapping.keep]))
    left_out = [column for index, column in enumerate(fields) if index not in used]
    if left_out:
        table.note(gettext_noop("These columns were left out: %(columns)s."), columns=", ".join(left_out))
    if mapping.reference and given.reference is None:
        table.note(gettext_noop("The reference labels are those in “%(column)s”."), column=mapping.reference)

    table.header = [*fields, own_id or "id", "coder", "label"]
    table.rows = _row_per_label(items, fields, name)
    records = RecordReader(table, layout, missing=mapping.missing, make_split=mapping.make_split).read()
    dataset = Dataset(
        records=records,
        files=[source_file(path, name)],
        label_names=unify_labels(records),
        attribute_names=list(layout.attributes),
        has_references=bool(mapping.reference),
        options=mapping.to_json(),
        passport={"rows_read": len(items), "dropped": {}, "fields_left_out": left_out},
        notes=table.notes,
    )
    if merged := len(items) - len(records):
        dataset.passport["dropped"][gettext_noop("joined to an earlier row with the same id")] = merged
    if mapping.split or mapping.make_split:
        method = splits.GROUPED_SPLIT if mapping.make_split else splits.SPLIT_FROM_FILE
        dataset.passport["split_method"] = method
        splits.check_leakage(dataset)
    return dataset


def _row_per_label(items: list[Item], fields: list[str], name: str) -> Iterator[Row]:
    for position, item in enumerate(items, 1):
        cells = [item.fields.get(column, "") for column in fields]
        if max(map(len, cells)) > limits.MOST_CELL_LENGTH:
            raise limits.past_limit(limits.CELL_TOO_LONG, limits.MOST_CELL_LENGTH, name, position)
        for coder, label in item.labels or [("", "")]:
            yield position, [*cells, item.record_id, coder, label]
