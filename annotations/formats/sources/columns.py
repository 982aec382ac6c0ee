"""What people call their columns."""

import csv
import re
import unicodedata
from collections.abc import Iterable

from annotations.problems import gettext_noop, refusal

TEXT_NAMES = frozenset(
    {"text", "sentence", "sentence_text", "full_text", "tweet_text", "tweet", "content", "utterance"}
    | {"tekst", "rečenica", "recenica"}
)
ID_NAMES = frozenset({"id", "record_id"})


def column_key(name: str) -> str:
    """The same for "Record ID", "record_id" and " record-id"."""
    return re.sub(r"[\s_-]+", "_", unicodedata.normalize("NFC", name).strip().casefold())


def comma_list(text: str) -> list[str]:
    """A name that holds a comma is in double quotation marks, as in CSV."""
    cells = next(csv.reader([" ".join(text.splitlines())], skipinitialspace=True), [])
    return [cell.strip() for cell in cells if cell.strip()]


def has_known_column(cells: Iterable[str]) -> bool:
    return any(key in TEXT_NAMES or key in ID_NAMES for key in map(column_key, cells))


def find_column(header: list[str], wanted: str, file: str) -> int:
    matches = [index for index, name in enumerate(header) if name == wanted] or [
        index for index, name in enumerate(header) if column_key(name) == column_key(wanted)
    ]
    if not matches:
        message = gettext_noop("There is no column “%(wanted)s”. The columns are: %(columns)s.")
        raise refusal(message, file, wanted=wanted, columns=", ".join(header))
    if len(matches) > 1:
        raise refusal(gettext_noop("Several columns have this name. Rename one."), file, column=wanted)
    return matches[0]
