"""doccano's export: a zip with a JSON Lines, JSON or CSV file for each member of the project."""

import re
import shutil
import tempfile
import zipfile
from collections.abc import Sequence
from pathlib import Path, PurePosixPath

from annotations import limits
from annotations.formats.dataset import Dataset
from annotations.formats.sources.label_lists import items_in
from annotations.formats.sources.mapping import ColumnMapping
from annotations.formats.sources.tool_items import SPANS, Item, dataset_of, generate_id
from annotations.formats.tables.table import NO_ROWS, Table, open_table
from annotations.problems import BadFile, Problem, gettext_noop, refusal

ENDINGS = {".jsonl", ".json", ".csv"}
SHARED_MEMBER = "all"  # the only file of a project whose members share their labels

NOT_DOCCANO = gettext_noop(
    "This is not doccano's export of a text classification project. Unpack the archive and import one table."
)

# A table's cell holds a list as JSON, and a list of one as its only element: here, [start, end, label].
_is_span = re.compile(r'\[\[.*|\["[0-9]+", "[0-9]+", ".*"\]').fullmatch


def is_doccano(path: Path) -> bool:
    try:
        with zipfile.ZipFile(path) as archive:
            members = _members(archive)
    except Exception:  # see _unpack
        return False
    return bool(members) and all(PurePosixPath(member.filename).suffix in ENDINGS for member in members)


def read_doccano(
    path: Path, *, name: str, mapping: ColumnMapping | None = None, named_labels: Sequence[str] = ()
) -> Dataset:
    """`mapping` chooses among the fields that the user uploaded to doccano with each text."""
    mapping = mapping or ColumnMapping()
    items, notes = read_items(path, name, mapping)
    dataset = dataset_of(items, path, name, mapping, named_labels)
    dataset.notes += notes
    return dataset


def read_items(path: Path, name: str, mapping: ColumnMapping) -> tuple[list[Item], list[Problem]]:
    limits.check_file_size(path, name)
    items: dict[str, Item] = {}
    notes: list[Problem] = []
    with tempfile.TemporaryDirectory() as folder:
        members = _unpack(path, name, Path(folder))
        for member, unpacked in members:
            try:
                with open_table(unpacked, name=f"{name}/{member}", encoding=mapping.encoding) as table:
                    _add_labels(items, table, coder=member.stem)
            except BadFile as error:
                # An export of approved texts has an empty file for a member who approved none.
                if error.problems[0].message != NO_ROWS:
                    raise
            else:
                notes += table.notes
    if [member.stem for member, _ in members] == [SHARED_MEMBER]:
        message = gettext_noop("The project's members share their labels, so they count as one coder, “all”.")
        notes.append(Problem(message, file=name))
    found = list(items.values())
    # An uploaded "id" takes the place of doccano's own number, and shows only when it is no number.
    if mapping.id != "id" and all(item.fields["id"].strip().isdecimal() for item in found):
        for item in found:
            del item.fields["id"]
    return found, notes


def _members(archive: zipfile.ZipFile) -> list[zipfile.ZipInfo]:
    """Without the folders and hidden files that come of packing an export again."""
    return [
        member
        for member in sorted(archive.infolist(), key=lambda member: member.filename)
        if not member.filename.endswith("/") and not PurePosixPath(member.filename).name.startswith(".")
    ]


def _unpack(path: Path, name: str, folder: Path) -> list[tuple[PurePosixPath, Path]]:
    unpacked = []
    try:
        with zipfile.ZipFile(path) as archive:
            limits.check_unpacked_size(archive, name)
            for number, member in enumerate(_members(archive)):
                copy = folder / str(number)
                with archive.open(member) as source, copy.open("wb") as target:
                    shutil.copyfileobj(source, target)
                unpacked.append((PurePosixPath(member.filename), copy))
    except BadFile:
        raise
    except Exception as error:  # zipfile lets each decompressor's own errors through
        message = gettext_noop("The archive cannot be unpacked (%(cause)s). Export it again.")
        raise refusal(message, name, cause=str(error)) from error
    return unpacked


def _add_labels(items: dict[str, Item], table: Table, *, coder: str) -> None:
    names = {column.partition(".")[0] for column in table.header}
    if "entities" in names and "label" not in names:
        raise refusal(SPANS, table.name)
    # Without "Comments", any zipped train.csv and test.csv would pass for two coders.
    if not ("Comments" in names and {"id", "text", "label"} <= set(table.header)):
        raise refusal(NOT_DOCCANO, table.name)
    for line, cells in table.rows:
        fields = dict(zip(table.header, cells, strict=True))
        labels = _labels_in(fields.pop("label"), table, line)
        generated_id = generate_id(fields["id"].strip(), fields["text"])
        item = items.setdefault(generated_id, Item(generated_id, fields))
        # doccano writes no label alike for a text that the member never saw.
        if labels:
            item.answers.append((coder, {"": labels}))


def _labels_in(cell: str, table: Table, line: int) -> list[str]:
    if table.format == "csv":
        return cell.split("#") if "#" in cell.strip("#") else [cell] if cell else []
    if _is_span(cell):
        raise refusal(SPANS, table.name, line)
    labels = items_in(cell) if cell.startswith(('["', "[]")) else None
    return labels if labels is not None else [cell] if cell else []
