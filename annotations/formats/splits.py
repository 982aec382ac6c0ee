"""The document-grouped split, and the check that nothing sits on both sides of a split."""

import hashlib
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from annotations.formats.dataset import SPLITS, Dataset, Record
from annotations.formats.problems import Problem, gettext_noop

# The textbook's salt, so that ParlaSent splits here as it does there.
SALT = "statistika-p3-text-parlasent-only-v1|"
VALIDATION_SHARE = 0.2

GROUPED_SPLIT = gettext_noop(
    "Whole documents were assigned by a hash of their id: about 20 in 100 to validation, the rest to train."
)
SPLIT_FROM_FILE = gettext_noop("The split is the one in the file.")

SPLIT_NAMES = {
    **dict.fromkeys(("train", "training", "ucenje", "učenje"), "train"),
    **dict.fromkeys(("validation", "valid", "val", "dev", "development", "provjera"), "validation"),
    **dict.fromkeys(("test", "testing", "ispitivanje"), "test"),
}
UNKNOWN_SPLIT = gettext_noop("“%(value)s” is not a split. Use train, validation or test.")


def split_of_document(document: str) -> str:
    digest = hashlib.sha256((SALT + document).encode()).digest()
    return "validation" if int.from_bytes(digest[:8]) < VALIDATION_SHARE * 2**64 else "train"


class Leakage(NamedTuple):
    """How many documents, and how many texts, are in more than one split."""

    documents: int
    texts: int

    @property
    def found(self) -> bool:
        return any(self)


Placed = tuple[str, str, str]  # a sentence's split, document and text


def count_leaks(sentences: Iterable[Placed]) -> Leakage:
    documents: dict[str, set[object]] = {split: set() for split in SPLITS}
    texts: dict[str, set[object]] = {split: set() for split in SPLITS}
    for split, document, text in sentences:
        if split:
            documents[split].add(document)
            texts[split].add(hash(text))  # so that the texts need not all be in memory

    def shared(train: set[object], validation: set[object], test: set[object]) -> int:
        return len((train & validation | train & test | validation & test) - {""})

    return Leakage(shared(*documents.values()), shared(*texts.values()))


def check_leakage(dataset: Dataset) -> None:
    """Counts in the passport, and notes, the documents and texts that are in more than one split."""
    records = dataset.records
    for key, field, message in (
        (
            "documents_in_several_splits",
            "document",
            gettext_noop("Documents with sentences in more than one split: %(count)s."),
        ),
        (
            "texts_in_several_splits",
            "text",
            gettext_noop("Identical texts in more than one split: %(count)s."),
        ),
    ):
        dataset.passport[key] = count = len(_in_several_splits(records, Record._fields.index(field)))
        if count:
            dataset.notes.append(Problem(message, {"count": count}))


def _in_several_splits(records: Sequence[Record], field: int) -> set[object]:
    def values(split: str) -> Iterable[object]:
        return (record[field] for record in records if record.split == split)

    # Train is the largest by far, so it is compared without being held in a set.
    validation, test = set(values("validation")), set(values("test"))
    shared = validation & test
    for held_out in filter(None, (validation, test)):
        shared |= held_out.intersection(values("train"))
    return shared - {""}
