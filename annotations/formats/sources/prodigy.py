"""Prodigy's export: JSON Lines, with a row for each question that a coder accepted, rejected or ignored."""

from collections.abc import Sequence
from pathlib import Path

from annotations.formats.dataset import Dataset
from annotations.formats.sources.label_lists import items_in
from annotations.formats.sources.mapping import ColumnMapping
from annotations.formats.sources.tool_items import SPANS, Item, dataset_of, generate_id, questions_to_read
from annotations.formats.tables.table import open_table
from annotations.formats.tables.text import SAMPLE_BYTES
from annotations.problems import gettext_noop, refusal

UNNAMED_CODER = "prodigy"
VERDICTS = {"accept": "yes", "reject": "no"}
OWN_FIELDS = ("label", "answer", "accept", "options")


def is_prodigy(path: Path) -> bool:
    try:
        with path.open("rb") as file:
            first = file.readline(SAMPLE_BYTES).lstrip()
    except OSError:
        return False
    return first.startswith(b"{") and all(key in first for key in (b'"_input_hash"', b'"answer"'))


def _answer(row: dict[str, str]) -> tuple[str, list[str]]:
    """A label that is put to the coder is a yes/no question. Options to choose from are one question."""
    verdict = row.get("answer", "")
    if label := row.get("label", "").strip():
        return label, [VERDICTS[verdict]] if verdict in VERDICTS else []
    chosen = row.get("accept", "") if verdict == "accept" else ""
    labels = items_in(chosen) if chosen.startswith("[") else None
    return "", labels if labels is not None else [chosen] if chosen else []


def read_items(path: Path, name: str, mapping: ColumnMapping) -> tuple[list[Item], list[str]]:
    """With the names of the questions."""
    items: dict[str, Item] = {}
    questions: dict[str, None] = {}
    with open_table(path, name=name, encoding=mapping.encoding) as table:
        if not {"label", "accept"} & set(table.header):
            raise refusal(SPANS, name)
        for _line, cells in table.rows:
            row = dict(zip(table.header, cells, strict=True))
            generated_id = generate_id(row.get("_input_hash", ""), row.get("text", ""))
            fields = {
                key: cell
                for key, cell in row.items()
                if key.partition(".")[0] not in OWN_FIELDS and key[0] != "_"
            }
            item = items.setdefault(generated_id, Item(generated_id, fields))
            question, labels = _answer(row)
            questions[question] = None
            coder = row.get("_annotator_id") or row.get("_session_id") or UNNAMED_CODER
            if labels:
                item.answers.append((coder, {question: labels}))
    if "" in questions and len(questions) > 1:
        raise refusal(
            gettext_noop("The file mixes tasks of different kinds. Export one dataset at a time."), name
        )
    return list(items.values()), list(questions)


def read_prodigy(
    path: Path, *, name: str, mapping: ColumnMapping, named_labels: Sequence[str] = ()
) -> Dataset:
    items, found = read_items(path, name, mapping)
    questions = questions_to_read(found, name, mapping)
    dataset = dataset_of(items, path, name, mapping, named_labels, questions)
    if questions[0]:
        dataset.question = dataset.question or questions[0]
        for each in dataset.questions:
            each.listed_labels = list(VERDICTS.values())
    return dataset
