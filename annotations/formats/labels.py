"""The one way in for a file of labels, whatever made it."""

from collections import Counter
from dataclasses import dataclass, field
from pathlib import Path

from annotations.formats import doccano, export, label_studio, limits, splits
from annotations.formats.dataset import Dataset
from annotations.formats.label_names import propose_target, unify_labels
from annotations.formats.mapping import ColumnMapping, Proposal, propose_mapping
from annotations.formats.problems import BadFile, Problem, gettext_noop, refusal
from annotations.formats.records import ABSENT, REPEATED_ROW, Layout, RecordReader
from annotations.formats.tables import Table, open_table
from annotations.formats.text import source_file

__all__ = ["ColumnMapping", "Preview", "preview", "propose_target", "read_labels"]

PREVIEW_ROWS = 10


@dataclass(frozen=True)
class Preview:
    """Only a plain table gets a proposed mapping, and other tools' files have no rows to show."""

    source: str  # table, prigovor (our own export), label_studio or doccano
    mapping: ColumnMapping
    encoding: str = ""  # empty for a workbook
    sheets: list[str] = field(default_factory=list)
    header: list[str] = field(default_factory=list)
    rows: list[list[str]] = field(default_factory=list)
    doubts: list[Problem] = field(default_factory=list)
    notes: list[Problem] = field(default_factory=list)


def preview(path: Path, *, name: str, mapping: ColumnMapping | None = None) -> Preview:
    mapping = mapping or ColumnMapping()
    limits.check_file_size(path, name)
    if doccano.is_doccano(path):
        return Preview("doccano", mapping)
    if label_studio.is_label_studio(path):
        return Preview("label_studio", mapping)
    with open_table(path, name=name, encoding=mapping.encoding, sheet=mapping.sheet) as table:
        is_export = export.is_export(table)
        proposal = Proposal(mapping, []) if is_export else propose_mapping(table, mapping)
        return Preview(
            source="prigovor" if is_export else "table",
            mapping=proposal.mapping,
            encoding=table.encoding,
            sheets=table.sheets,
            header=table.header,
            rows=[cells for _, cells in table.peek(PREVIEW_ROWS)],
            doubts=proposal.doubts,
            notes=table.notes,
        )


def read_labels(path: Path, *, name: str, mapping: ColumnMapping | None = None) -> Dataset:
    """Parts of `mapping` that are not set are proposed; where that would be a guess, the file is refused."""
    mapping = mapping or ColumnMapping()
    limits.check_file_size(path, name)
    if doccano.is_doccano(path):
        return doccano.read_doccano(path, name=name, mapping=mapping)
    if label_studio.is_label_studio(path):
        return label_studio.read_label_studio(path, name=name, mapping=mapping)
    with open_table(path, name=name, encoding=mapping.encoding, sheet=mapping.sheet) as table:
        if export.is_export(table):
            return _read_export(path, table, mapping)
        proposal = propose_mapping(table, mapping)
        if proposal.doubts:
            raise BadFile(proposal.doubts)
        return _read_mapped(path, table, proposal.mapping)


def _read_mapped(path: Path, table: Table, mapping: ColumnMapping) -> Dataset:
    layout = _layout(table, mapping)
    dataset = _read(path, table, layout, mapping)
    dataset.label_names = unify_labels(dataset.records)
    used = set(map(table.column, [*mapping.columns(), *mapping.keep]))
    left_out = [column for index, column in enumerate(table.header) if index not in used]
    dataset.passport["fields_left_out"] = left_out
    if left_out:
        table.note(gettext_noop("These columns were left out: %(columns)s."), columns=", ".join(left_out))
    if mapping.coder and mapping.id and all(len(record.labels) < 2 for record in dataset.records):
        message = gettext_noop(
            "No sentence has two coders. Check that “%(column)s” names sentences, not rows."
        )
        table.note(message, column=mapping.id)
    if mapping.document and not mapping.split and not mapping.make_split:
        table.note(
            gettext_noop("The file has documents but no split. It can be split by document on import.")
        )
    return dataset


def _read_export(path: Path, table: Table, mapping: ColumnMapping) -> Dataset:
    reading = export.ExportReader(table)
    dataset = _read(path, table, reading.layout, mapping)
    dataset.settings = settings = reading.settings
    dataset.label_names = unify_labels(dataset.records, settings.labels if settings else ())
    if settings is None:
        table.note(
            gettext_noop("The row with the export's settings is gone, so its target and policy are unknown.")
        )
        return dataset
    in_use = dataset.label_names
    dataset.label_names = [name for name in dict.fromkeys([*settings.labels, *in_use]) if name in in_use]
    credits = {"licence": settings.licence, "credit": settings.credit}
    dataset.passport.update({key: value for key, value in credits.items() if value})
    dataset.predictions = reading.predictions(dataset.files)
    return dataset


def _read(path: Path, table: Table, layout: Layout, mapping: ColumnMapping) -> Dataset:
    for column in (*layout.coders, *layout.attributes):
        if len(column) > limits.MOST_NAME_LENGTH:
            raise limits.past_limit(
                limits.NAME_TOO_LONG, limits.MOST_NAME_LENGTH, table.name, column=column[:40]
            )
    reader = RecordReader(table, layout, missing=mapping.missing, make_split=mapping.make_split)
    dataset = Dataset(
        records=reader.read(),
        files=[source_file(path, table.name)],
        label_names=[],
        attribute_names=list(layout.attributes),
        has_references=layout.reference != ABSENT,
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
        splits.check_leakage(dataset)
    return dataset


def _layout(table: Table, mapping: ColumnMapping) -> Layout:
    if bool(mapping.coder) != bool(mapping.label) or (mapping.coder and mapping.coders):
        message = gettext_noop(
            "Choose either a column for each coder (--coders), or both a column of coders' names and a "
            "column of their labels (--coder and --label)."
        )
        raise refusal(message, table.name)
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
