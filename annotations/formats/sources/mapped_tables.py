"""A table as a dataset, once its columns are mapped."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from annotations import limits
from annotations.formats.dataset import Dataset, Record, SourceFile
from annotations.formats.sources import splits
from annotations.formats.sources.answer_cells import AnswerReader
from annotations.formats.sources.cells import ABSENT, Layout
from annotations.formats.sources.label_lists import split_evident_lists
from annotations.formats.sources.label_names import label_key, missing_keys, unify_labels
from annotations.formats.sources.mapping import ColumnMapping, QuestionColumns
from annotations.formats.sources.records import RecordReader, were_saved_as_floats
from annotations.formats.spool import Spool
from annotations.formats.tables.stacks import ORIGIN
from annotations.formats.tables.table import Table
from annotations.formats.tables.text import source_file
from annotations.problems import gettext_noop, refusal

OFTEN_MISSING = frozenset({"n/a", "none", "x", "-", "?"})


def _in_order_of_codes(names: list[str], table: Table) -> list[str]:
    """Empty unless one set of the file's value labels has them all."""
    by_key = {label_key(name): name for name in names}
    for order in (order for part in table.parts or [table] for order in part.label_orders):
        keys = dict.fromkeys(map(label_key, order))
        if by_key.keys() <= keys.keys():
            return [by_key[key] for key in keys if key in by_key]
    return []


def read_mapped(
    path: Path, table: Table, layout: Layout, mapping: ColumnMapping, named_labels: Sequence[str]
) -> Dataset:
    """For a table of the user's own, whose labels have any spelling and whose other columns are dropped."""
    dataset = dataset_from(path, table, layout, mapping, named_labels)
    for each in dataset.questions:
        each.label_names = unify_labels(each.records, each.listed_labels, are_lists=each.has_lists)
        split_evident_lists(each, named_labels)
        each.listed_labels = each.listed_labels or _in_order_of_codes(each.label_names, table)
    for name in dict.fromkeys(name for each in dataset.questions for name in each.label_names):
        if label_key(name) in OFTEN_MISSING:
            message = gettext_noop("“%(name)s” counts as a label. If it means “no label”, say so.")
            table.note(message, flag="--missing", name=name)
    left_out = [column for index, column in enumerate(table.header) if index not in layout.positions()]
    left_out = dataset.passport["fields_left_out"] = [column for column in left_out if column != ORIGIN]
    if left_out:
        table.note(
            gettext_noop("These columns were left out: %(columns)s."),
            flag="--keep, --context",
            columns=", ".join(left_out),
        )
    if mapping.document and not mapping.split and not mapping.make_split:
        message = gettext_noop("The file has documents but no split. It can be split by document.")
        table.note(message, flag="--split-by-document")
    return dataset


def restore_whole_ids(dataset: Dataset, table: Table) -> None:
    records = dataset.records
    if were_saved_as_floats(table, records.column("record_id")):
        records.replace("record_id", (each.removesuffix(".0") for each in records.column("record_id")))


def _answers(question: str, records: Spool[Record], reader: AnswerReader, files: list[SourceFile]) -> Dataset:
    at, in_use = reader.layout, reader.columns_in_use
    references = {at.reference, *(at.ticks.values() if at.coder == ABSENT else ())} - {ABSENT}
    return Dataset(
        records=records,
        files=files,
        label_names=[],
        has_references=bool(references),
        coder_columns=[coder for coder, column in at.coders.items() if column in in_use],
        fills_references=bool(references & in_use),
        label_lines=reader.label_lines,
        notes=reader.table.notes,
        question=question,
        has_lists=reader.has_lists,
        listed_labels=list(at.ticks),
    )


def dataset_from(
    path: Path, table: Table, layout: Layout, mapping: ColumnMapping, named_labels: Sequence[str]
) -> Dataset:
    coders = (coder for each in (layout, *layout.others.values()) for coder in each.coders)
    for column in (*coders, *layout.attributes, *layout.context):
        if len(column) > limits.MOST_NAME_LENGTH:
            raise limits.past_limit(
                limits.NAME_TOO_LONG, limits.MOST_NAME_LENGTH, table.name, column=column[:40]
            )
    missing = missing_keys(named_labels, also=mapping.missing)
    reader = RecordReader(table, layout, missing=missing, make_split=mapping.make_split)
    read = zip([mapping.question, *layout.others], reader.read(), reader.questions, strict=True)
    files = [source_file(*each) for each in table.files or [(path, table.name)]]
    first, *others = (_answers(*each, files) for each in read)
    dataset = replace(
        first,
        others=others,
        attribute_names=list(layout.attributes),
        has_generated_ids=layout.id == ABSENT,
        has_texts=layout.text != ABSENT,
        options=mapping.to_json() | {"encoding": table.encoding or None, "sheet": table.sheet},
        passport={"rows_read": reader.rows_read, "dropped": dict(reader.dropped)},
    )
    if mapping.make_split or layout.split != ABSENT:
        dataset.passport["split_method"] = (
            splits.GROUPED_SPLIT if mapping.make_split else splits.SPLIT_FROM_FILE
        )
    return dataset


def _check(table: Table, mapping: ColumnMapping) -> None:
    questions = mapping.questions
    for each in questions:
        rivals = (each.label, ", ".join(each.ticks), "" if mapping.coder else each.reference)
        if len(clashing := [columns for columns in rivals if columns]) > 1:
            message = gettext_noop(
                "These columns cannot answer the same question: %(columns)s. "
                "Give them questions of their own, or leave some out."
            )
            raise refusal(message, table.name, flag="--label, --reference", columns="; ".join(clashing))
    if (mapping.coder and not any(each.label or each.ticks for each in questions)) or any(
        each.coders and (mapping.coder or each.label or each.ticks) for each in questions
    ):
        message = gettext_noop(
            "Choose either a column for each coder, or both a column of coders' names and a "
            "column of their labels."
        )
        raise refusal(message, table.name, flag="--coders, or --coder and --label")
    names = {each.question.strip().casefold() for each in questions}
    if len(names) < len(questions) or not all(each.question.strip() for each in mapping.others):
        raise refusal(gettext_noop("Give each question a name of its own."), table.name)
    if mapping.make_split and (mapping.split or not mapping.document):
        message = gettext_noop("A split by document needs a document column and no split column.")
        raise refusal(message, table.name)
    # One person's labels may also serve as the reference, and a sentence may be its own document.
    answers = (name for each in questions for name in (each.label, *each.ticks, *(each.coders or ())))
    exclusive = [mapping.text, mapping.coder, mapping.split, *mapping.context, *answers]
    for index, uses in Counter(table.column(column) for column in exclusive if column).items():
        if uses > 1:
            raise refusal(
                gettext_noop("This column was chosen twice."), table.name, column=table.header[index]
            )


def _by_coder(columns: dict[str, int], question: str) -> dict[str, int]:
    """“tone_ana” and “ana_topic” are one coder's answers to two questions."""
    name = re.escape(question)
    affix = re.compile(rf"^{name}[\W_]+(?=.)|(?<=.)[\W_]+{name}$", re.IGNORECASE)
    coders = {affix.sub("", column): position for column, position in columns.items()}
    return dict(sorted((coders if question and len(coders) == len(columns) else columns).items()))


def layout_of(table: Table, mapping: ColumnMapping) -> Layout:
    _check(table, mapping)

    def position(column: str | None) -> int:
        return table.column(column) if column else ABSENT

    def by_name(columns: list[str]) -> dict[str, int]:
        return {table.header[index]: index for index in map(table.column, columns)}

    def answers(columns: QuestionColumns) -> Layout:
        return Layout(
            text=position(mapping.text),
            reference=position(columns.reference if mapping.coder else columns.reference or columns.label),
            label=position(mapping.coder and columns.label),
            coders=_by_coder(by_name(columns.coders or []), columns.question),
            ticks=by_name(columns.ticks),
        )

    return replace(
        answers(mapping),
        id=position(mapping.id),
        document=position(mapping.document),
        split=position(mapping.split),
        coder=position(mapping.coder),
        attributes=by_name(mapping.keep),
        context=by_name(mapping.context),
        others={each.question: answers(each) for each in mapping.others},
    )
