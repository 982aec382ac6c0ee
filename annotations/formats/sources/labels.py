"""The one way in for a file of labels, whatever made it."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import NamedTuple

from annotations import limits
from annotations.formats.dataset import Dataset
from annotations.formats.export.corpus_file import is_corpus_file
from annotations.formats.export.reading import is_export, read_export
from annotations.formats.sources import doccano, label_studio, prodigy
from annotations.formats.sources.coder_files import with_coders_by_file
from annotations.formats.sources.coder_lists import spread_coders
from annotations.formats.sources.mapped_tables import layout_of, read_mapped, restore_whole_ids
from annotations.formats.sources.mapping import ColumnMapping
from annotations.formats.sources.proposal import Proposal, propose_mapping
from annotations.formats.sources.tool_items import Item, table_of_fields
from annotations.formats.tables.stacks import open_parts, stacked
from annotations.formats.tables.table import Table
from annotations.problems import BadFile, Problem, gettext_noop, refusal

PREVIEW_ROWS = 10
ON_ITS_OWN = gettext_noop("This export names its own coders. Import it on its own, as it is.")
A_WHOLE_CORPUS = gettext_noop("This file holds a whole corpus. Use “Load a corpus” on the start page.")

Files = Sequence[tuple[Path, str]]  # each with its name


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
    if is_corpus_file(path):  # like doccano's, it is an archive of JSON Lines
        return ""
    return next((name for name, tool in TOOLS.items() if tool.wrote(path)), "")


def _preview_of(source: str, table: Table, proposal: Proposal) -> Preview:
    return Preview(
        source=source,
        mapping=replace(proposal.mapping, sheet=table.sheet or proposal.mapping.sheet),
        encoding=table.encoding,
        sheets=table.sheets,
        header=table.header,
        rows=[cells for _, cells in table.peek(PREVIEW_ROWS)],
        doubts=proposal.doubts,
        notes=table.notes,
    )


def _tool_of(files: Files) -> str:
    for path, name in files:
        limits.check_file_size(path, name)
        if is_corpus_file(path):
            raise refusal(A_WHOLE_CORPUS, name, flag="import_corpus")
        if tool := tool_of(path):
            if len(files) > 1:
                raise refusal(ON_ITS_OWN, name)
            return tool
    return ""


@contextmanager
def _proposed(files: Files, mapping: ColumnMapping) -> Iterator[tuple[Table, Proposal]]:
    """The files as one table. Our own export needs no proposal."""
    every_sheet = bool(mapping.coder_per_file)
    with open_parts(files, encoding=mapping.encoding, sheet=mapping.sheet, every_sheet=every_sheet) as parts:
        first = next(iter(parts.values()))
        if len(parts) == 1 and not mapping.coder_per_file:
            yield first, Proposal(mapping, []) if is_export(first) else propose_mapping(first, mapping)
            return
        if export := next(filter(is_export, parts.values()), None):
            raise refusal(ON_ITS_OWN, export.name)
        mapping, doubts = with_coders_by_file(list(parts.values()), mapping)
        table = stacked(parts)
        table.files = files
        proposal = propose_mapping(table, mapping)
        yield table, Proposal(proposal.mapping, doubts + proposal.doubts)
        table.problems.refuse_if_any()


def preview(
    path: Path, *, name: str, mapping: ColumnMapping | None = None, further: Sequence[Path] = ()
) -> Preview:
    mapping, files = mapping or ColumnMapping(), [(path, name), *((each, each.name) for each in further)]
    if tool := _tool_of(files):
        items, _rest = TOOLS[tool].read_items(path, name, mapping)
        return _preview_of(tool, *table_of_fields(items, name, mapping))
    with _proposed(files, mapping) as (table, proposal):
        return _preview_of("prigovor" if is_export(table) else "table", table, proposal)


def read_labels(
    path: Path,
    *,
    name: str,
    mapping: ColumnMapping | None = None,
    named_labels: Sequence[str] = (),
    further: Sequence[Path] = (),
) -> Dataset:
    """Parts of `mapping` that are not set are proposed; where that would be a guess, the file is refused.

    `named_labels` are the rule's. Among them, a word like “NA” is a label and not an empty cell.
    `further` files have the same columns, and are read with the first as one table.
    """
    mapping, files = mapping or ColumnMapping(), [(path, name), *((each, each.name) for each in further)]
    if tool := _tool_of(files):
        return TOOLS[tool].read(path, name=name, mapping=mapping, named_labels=named_labels)
    with _proposed(files, mapping) as (table, proposal):
        if is_export(table):
            return read_export(path, table, mapping, named_labels)
        if proposal.doubts:
            raise BadFile(proposal.doubts)
        dataset = _read_table(path, table, proposal.mapping, named_labels)
        dataset.guesses_reference = mapping.reference is None and dataset.has_references
        return dataset


def _read_table(path: Path, table: Table, mapping: ColumnMapping, named_labels: Sequence[str]) -> Dataset:
    layout = layout_of(table, mapping)
    if mapping.coder_per_file:
        message = gettext_noop("Each of these is one coder’s, and gives the coder its name: %(files)s.")
        table.notes.append(Problem(message, {"files": table.name}))
    else:
        spread_coders(table, layout)
    dataset = read_mapped(path, table, layout, mapping, named_labels)
    restore_whole_ids(dataset, table)
    if not mapping.id and table.format != "txt":
        message = gettext_noop(
            "Without an id column, a sentence is known by its text, context and document. "
            "An edited text is new."
        )
        table.note(message, flag="--id")
    if mapping.coder and mapping.id and not mapping.coder_per_file and not dataset.has_two_coders:
        message = gettext_noop(
            "No sentence has two coders. Check that “%(column)s” names sentences, not rows."
        )
        table.note(message, column=mapping.id)
    return dataset
