"""A table as a dataset, once its columns are mapped."""

import re
from collections import Counter
from collections.abc import Sequence
from pathlib import Path

from annotations import limits
from annotations.formats.dataset import Dataset
from annotations.formats.sources import splits
from annotations.formats.sources.label_names import label_key, missing_keys, unify_labels
from annotations.formats.sources.mapping import ColumnMapping
from annotations.formats.sources.records import (
    ABSENT,
    REPEATED_ROW,
    SEVERAL_LABELS,
    Layout,
    RecordReader,
    were_saved_as_floats,
)
from annotations.formats.tables.table import Table
from annotations.formats.tables.text import source_file
from annotations.problems import gettext_noop, refusal

OFTEN_MISSING = frozenset({"n/a", "none", "x", "-", "?"})
_is_grouped_number = re.compile(r"[0-9]{1,3}(?:,[0-9]{3})+").fullmatch


def read_mapped(
    path: Path, table: Table, layout: Layout, mapping: ColumnMapping, named_labels: Sequence[str]
) -> Dataset:
    """For a table of the user's own, whose labels have any spelling and whose other columns are dropped."""
    dataset = dataset_from(path, table, layout, mapping, named_labels)
    dataset.label_names = unify_labels(dataset.records)
    _refuse_joined_labels(dataset, table)
    for name in dataset.label_names:
        if label_key(name) in OFTEN_MISSING:
            message = gettext_noop("“%(name)s” counts as a label. If it means “no label”, say so.")
            table.note(message, flag="--missing", name=name)
    left_out = [column for index, column in enumerate(table.header) if index not in layout.positions()]
    dataset.passport["fields_left_out"] = left_out
    if left_out:
        table.note(
            gettext_noop("These columns were left out: %(columns)s."),
            flag="--keep",
            columns=", ".join(left_out),
        )
    if mapping.document and not mapping.split and not mapping.make_split:
        message = gettext_noop("The file has documents but no split. It can be split by document.")
        table.note(message, flag="--split-by-document")
    return dataset


def _refuse_joined_labels(dataset: Dataset, table: Table) -> None:
    """“anger, fear” is two labels in one cell if the file also uses each of them alone."""
    keys = set(map(label_key, dataset.label_names))
    for name in dataset.label_names:
        parts = set(map(label_key, re.split("[,;|]", name)))
        if len(parts) > 1 and parts <= keys and not _is_grouped_number(name):
            table.problems.add(SEVERAL_LABELS, dataset.first_line_with(name), value=f"“{name}”")
    table.problems.refuse_if_any()


def restore_whole_ids(dataset: Dataset, table: Table) -> None:
    records = dataset.records
    if were_saved_as_floats(table, (record.record_id for record in records)):
        records[:] = [record._replace(record_id=record.record_id.removesuffix(".0")) for record in records]


def dataset_from(
    path: Path, table: Table, layout: Layout, mapping: ColumnMapping, named_labels: Sequence[str]
) -> Dataset:
    for column in (*layout.coders, *layout.attributes):
        if len(column) > limits.MOST_NAME_LENGTH:
            raise limits.past_limit(
                limits.NAME_TOO_LONG, limits.MOST_NAME_LENGTH, table.name, column=column[:40]
            )
    missing = missing_keys(named_labels, also=mapping.missing)
    reader = RecordReader(table, layout, missing=missing, make_split=mapping.make_split)
    dataset = Dataset(
        records=reader.read(),
        files=[source_file(path, table.name)],
        label_names=[],
        attribute_names=list(layout.attributes),
        has_references=layout.reference != ABSENT,
        coder_columns=[coder for coder, column in layout.coders.items() if column in reader.columns_in_use],
        fills_references=layout.reference in reader.columns_in_use,
        has_generated_ids=layout.id == ABSENT,
        label_lines=reader.label_lines,
        options=mapping.to_json() | {"encoding": table.encoding or None, "sheet": table.sheet},
        passport={"rows_read": reader.rows_read, "dropped": {}},
        notes=table.notes,
    )
    if reader.rows_repeated:
        dataset.passport["dropped"][REPEATED_ROW] = reader.rows_repeated
    if mapping.make_split or layout.split != ABSENT:
        dataset.passport["split_method"] = (
            splits.GROUPED_SPLIT if mapping.make_split else splits.SPLIT_FROM_FILE
        )
    return dataset


def layout_of(table: Table, mapping: ColumnMapping) -> Layout:
    if bool(mapping.coder) != bool(mapping.label) or (mapping.coder and mapping.coders):
        message = gettext_noop(
            "Choose either a column for each coder, or both a column of coders' names and a "
            "column of their labels."
        )
        raise refusal(message, table.name, flag="--coders, or --coder and --label")
    if mapping.make_split and (mapping.split or not mapping.document):
        message = gettext_noop("A split by document needs a document column and no split column.")
        raise refusal(message, table.name)
    # One person's labels may also serve as the reference, and a sentence may be its own document.
    exclusive = [mapping.text, mapping.coder, mapping.label, mapping.split, *(mapping.coders or ())]
    for index, uses in Counter(table.column(column) for column in exclusive if column).items():
        if uses > 1:
            raise refusal(
                gettext_noop("This column was chosen twice."), table.name, column=table.header[index]
            )

    def position(column: str | None) -> int:
        return table.column(column) if column else ABSENT

    def by_name(columns: list[str]) -> dict[str, int]:
        return {table.header[index]: index for index in map(table.column, columns)}

    return Layout(
        text=position(mapping.text),
        id=position(mapping.id),
        document=position(mapping.document),
        split=position(mapping.split),
        reference=position(mapping.reference),
        coder=position(mapping.coder),
        label=position(mapping.label),
        coders=dict(sorted(by_name(mapping.coders or []).items())),
        attributes=by_name(mapping.keep),
    )
