"""The document-grouped split, and the check that nothing sits on both sides of a split."""

import hashlib
from collections.abc import Iterable
from typing import NamedTuple

from annotations.formats.dataset import SPLITS
from annotations.problems import gettext_noop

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


class Placements:
    """Which splits each document and each text is in. It holds their hashes, so that all fit in memory."""

    def __init__(self, sentences: Iterable[Placed] = ()) -> None:
        self._documents: dict[str, set[int]] = {split: set() for split in SPLITS}
        self._texts: dict[str, set[int]] = {split: set() for split in SPLITS}
        self.add(sentences)

    def add(self, sentences: Iterable[Placed]) -> None:
        for split, document, text in sentences:
            if split:
                self._documents[split].add(hash(document))
                self._texts[split].add(hash(text))

    @property
    def leakage(self) -> Leakage:
        def shared(train: set[int], validation: set[int], test: set[int]) -> int:
            return len((train & validation | train & test | validation & test) - {hash("")})

        return Leakage(shared(*self._documents.values()), shared(*self._texts.values()))
