"""What labelling tools' exports share: items with the user's own fields and each coder's label."""

import hashlib
import json
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path, PurePath

from annotations import limits
from annotations.formats.dataset import Dataset
from annotations.formats.sources.cells import Layout
from annotations.formats.sources.mapped_tables import layout_of, read_mapped
from annotations.formats.sources.mapping import ColumnMapping
from annotations.formats.sources.proposal import Proposal, propose_mapping
from annotations.formats.tables import json_rows
from annotations.formats.tables.table import NO_ROWS, Row, Table
from annotations.problems import BadFile, gettext_noop, refusal

SPANS = gettext_noop(
    "This is span data: it marks parts of a text. Only labels of whole texts can be imported."
)


@dataclass
class Item:
    generated_id: str
    fields: dict[str, str]
    # Each coder's labels, by question. A project's only question may have no name.
    answers: list[tuple[str, dict[str, list[str]]]] = field(default_factory=list)
    record_id: str = ""  # settled by `dataset_of`


def generate_id(tool_id: str, *identity: str) -> str:
    """Every installation counts from 1, so the number alone would collide with other projects' numbers.

    It depends on no other item, so a later export of the same project gives the same ids.
    """
    digest = hashlib.sha256("\0".join(identity).replace("\r\n", "\n").encode())
    return f"{tool_id}-{digest.hexdigest()[:12]}"


def dataset_of(
    items: list[Item],
    path: Path,
    name: str,
    given: ColumnMapping,
    named_labels: Sequence[str],
    questions: Sequence[str] = ("",),
) -> Dataset:
    """The items' fields are mapped and checked as a table's columns are."""
    if given.coder_per_file:
        if len({coder for item in items for coder, _answers in item.answers}) > 1:
            raise refusal(gettext_noop("The file has several coders, so it cannot be one coder’s."), name)
        for item in items:
            item.answers = [(PurePath(name).stem, answers) for _coder, answers in item.answers]
    # A coder can choose only among the project's labels, so an “NA” here is one of them.
    chosen = {
        label
        for item in items
        for _, answers in item.answers
        for labels in answers.values()
        for label in labels
    }
    try:
        dataset = _read(items, path, name, given, [*named_labels, *chosen], questions)
    except BadFile as error:
        raise error.by_position(name) from None
    dataset.name_in_tool = questions[0]
    if len(questions) > 1:
        dataset.question = questions[0]
    return dataset


def questions_to_read(found: Collection[str], name: str, given: ColumnMapping) -> list[str]:
    """`label` picks one of a project's questions. Otherwise all are read, and `question` comes first."""
    wanted = given.label or (given.question if len(found) > 1 else "")
    first = [each for each in found if each.casefold() == wanted.casefold()]
    if wanted and not first:
        message = gettext_noop("Choose one of the project's questions: %(questions)s.")
        raise refusal(message, name, flag="--label", questions=", ".join(sorted(found)))
    return first[:1] if given.label else list(dict.fromkeys([*first, *found])) or [""]


def table_of_fields(items: list[Item], name: str, given: ColumnMapping) -> tuple[Table, Proposal]:
    """Coders and labels are the tool's to say, so `label` is free to name one of its questions."""
    if not items:
        raise refusal(NO_ROWS, name)
    header = json_rows.header_of(enumerate((item.fields for item in items), 1), name)
    rows = json_rows.as_rows(enumerate((item.fields for item in items), 1), header)
    table = Table(name, header=header, rows=rows)
    fields_only = replace(given, coders=[], coder="", label="", ticks=[], others=[])
    proposal = propose_mapping(table, fields_only, needs_text=True)
    return table, replace(proposal, mapping=replace(proposal.mapping, label=given.label or ""))


def _read(
    items: list[Item],
    path: Path,
    name: str,
    given: ColumnMapping,
    named_labels: Sequence[str],
    questions: Sequence[str],
) -> Dataset:
    table, proposal = table_of_fields(items, name, given)
    if proposal.doubts:
        raise BadFile(proposal.doubts)
    mapping, fields = proposal.mapping, table.header
    layout = layout_of(table, replace(mapping, label=""))
    own_id = fields[layout.id] if mapping.id else None
    for item in items:
        item.record_id = (own_id and item.fields.get(own_id, "").strip()) or item.generated_id
    if mapping.reference and given.reference is None:
        table.note(gettext_noop("The reference labels are those in “%(column)s”."), column=mapping.reference)

    columns = [f"label {number}" if number else "label" for number in range(len(questions))]
    table.header = [*fields, "coder", *columns, *([] if own_id else ["id"])]
    first, *others = range(len(fields) + 1, len(fields) + 1 + len(questions))
    layout = replace(
        layout,
        coder=len(fields),
        label=first,
        id=layout.id if own_id else len(table.header) - 1,
        others={each: Layout(layout.text, label=at) for each, at in zip(questions[1:], others, strict=True)},
    )
    table.rows = _row_per_coder(table, items, layout, questions)
    dataset = read_mapped(path, table, layout, mapping, named_labels)
    merged = len(items) - len(dataset.records)
    dropped = {gettext_noop("joined to an earlier row with the same id"): merged} if merged else {}
    dataset.passport |= {"rows_read": len(items), "dropped": dropped}
    return dataset


def _row_per_coder(
    table: Table, items: list[Item], layout: Layout, questions: Sequence[str]
) -> Iterator[Row]:
    for position, item in enumerate(items, 1):
        cells = [item.fields.get(column, "") for column in table.header]
        if max(map(len, cells)) > limits.MOST_CELL_LENGTH:
            raise limits.past_limit(limits.CELL_TOO_LONG, limits.MOST_CELL_LENGTH, table.name, position)
        cells[layout.id] = item.record_id
        for coder, answers in item.answers or [("", {})]:
            cells[layout.coder] = coder
            for column, question in enumerate(questions, layout.label):
                labels = answers.get(question, [])
                cells[column] = json.dumps(labels, ensure_ascii=False) if len(labels) > 1 else "".join(labels)
            yield position, cells.copy()
