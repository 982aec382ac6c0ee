"""The one way in for a file of labels, whatever made it."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import NamedTuple

from annotations import limits
from annotations.formats.dataset import Dataset
from annotations.formats.export.reading import is_export, read_export
from annotations.formats.sources import doccano, label_studio, prodigy
from annotations.formats.sources.mapped_tables import layout_of, read_mapped, restore_whole_ids
from annotations.formats.sources.mapping import ColumnMapping, Proposal, propose_mapping
from annotations.formats.sources.tool_items import Item, table_of_fields
from annotations.formats.tables.table import Table, open_table
from annotations.problems import BadFile, Problem, gettext_noop

PREVIEW_ROWS = 10


class Tool(NamedTuple):
    wrote: Callable[[Path], bool]
    read_items: Callable[[Path, str, ColumnMapping], tuple[list[Item], object]]
    read: Callable[..., Dataset]


TOOLS = {
    "doccano": Tool(doccano.is_doccano, doccano.read_items, doccano.read_doccano),
    "label_studio": Tool(
        label_studio.is_label_studio, label_studio.read_items, label_studio.read_label_studio
    ),
    "prodigy": Tool(prodigy.is_prodigy, prodigy.read_items, prodigy.read_prodigy),
}


@dataclass(frozen=True)
class Preview:
    """Of another tool's export, it shows the user's own fields. Our own export needs no mapping."""

    source: str  # table, prigovor (our own export), or one of TOOLS
    mapping: ColumnMapping
    encoding: str = ""  # empty for a workbook
    sheets: list[str] = field(default_factory=list)
    header: list[str] = field(default_factory=list)
    rows: list[list[str]] = field(default_factory=list)
    doubts: list[Problem] = field(default_factory=list)
    notes: list[Problem] = field(default_factory=list)


def tool_of(path: Path) -> str:
    """The other tool whose export this is, if any."""
    return next((name for name, tool in TOOLS.items() if tool.wrote(path)), "")


def _preview_of(source: str, table: Table, proposal: Proposal) -> Preview:
    return Preview(
        source=source,
        mapping=replace(proposal.mapping, sheet=table.sheet),
        encoding=table.encoding,
        sheets=table.sheets,
        header=table.header,
        rows=[cells for _, cells in table.peek(PREVIEW_ROWS)],
        doubts=proposal.doubts,
        notes=table.notes,
    )


def preview(path: Path, *, name: str, mapping: ColumnMapping | None = None) -> Preview:
    mapping = mapping or ColumnMapping()
    limits.check_file_size(path, name)
    if tool := tool_of(path):
        items, _rest = TOOLS[tool].read_items(path, name, mapping)
        return _preview_of(tool, *table_of_fields(items, name, mapping))
    with open_table(path, name=name, encoding=mapping.encoding, sheet=mapping.sheet) as table:
        if is_export(table):
            return _preview_of("prigovor", table, Proposal(mapping, []))
        return _preview_of("table", table, propose_mapping(table, mapping))


def read_labels(
    path: Path, *, name: str, mapping: ColumnMapping | None = None, named_labels: Sequence[str] = ()
) -> Dataset:
    """Parts of `mapping` that are not set are proposed; where that would be a guess, the file is refused.

    `named_labels` are the rule's. Among them, a word like “NA” is a label and not an empty cell.
    """
    mapping = mapping or ColumnMapping()
    limits.check_file_size(path, name)
    if tool := tool_of(path):
        return TOOLS[tool].read(path, name=name, mapping=mapping, named_labels=named_labels)
    with open_table(path, name=name, encoding=mapping.encoding, sheet=mapping.sheet) as table:
        if is_export(table):
            return read_export(path, table, mapping, named_labels)
        proposal = propose_mapping(table, mapping)
        if proposal.doubts:
            raise BadFile(proposal.doubts)
        dataset = _read_table(path, table, proposal.mapping, named_labels)
        dataset.guesses_reference = mapping.reference is None and bool(proposal.mapping.reference)
        return dataset


def _read_table(path: Path, table: Table, mapping: ColumnMapping, named_labels: Sequence[str]) -> Dataset:
    dataset = read_mapped(path, table, layout_of(table, mapping), mapping, named_labels)
    restore_whole_ids(dataset, table)
    if not mapping.id:
        message = gettext_noop(
            "Without an id column, a sentence is known by its text, context and document. "
            "An edited text is new."
        )
        table.note(message, flag="--id")
    if mapping.coder and mapping.id and not dataset.has_two_coders:
        message = gettext_noop(
            "No sentence has two coders. Check that “%(column)s” names sentences, not rows."
        )
        table.note(message, column=mapping.id)
    return dataset
