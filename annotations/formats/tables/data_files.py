"""The rows of a Parquet, Stata or SPSS file. Their libraries are loaded only by the process that reads it."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from annotations import limits
from annotations.formats.tables.bounded import Crashed, Rows, read_apart
from annotations.problems import gettext_noop, refusal

PARQUET, STATA, SPSS = "Parquet", "Stata", "SPSS"
SIGNATURES = {
    PARQUET: rb"PAR1\x15",
    STATA: rb"<stata_dta>|[\x66-\x73][\x01\x02]\x01",  # before Stata 13: version, byte order, file type
    SPSS: rb"\$FL[23]",
}
SIGNATURE_BYTES = 16
LIBRARY_BYTES = 200 * limits.MEGABYTE
DAMAGED = gettext_noop("This %(format)s file is damaged or cut short. Save or copy it again.")


def data_format(start: bytes) -> str:
    """Empty for any other file."""
    return next((format for format, signature in SIGNATURES.items() if re.match(signature, start)), "")


@contextmanager
def open_data_file(
    path: Path, name: str, format: str, encoding: str | None
) -> Iterator[tuple[list[list[str]], list[str], Rows]]:
    """The orders of its value labels, its header, and its rows by their number."""
    reading = read_apart("data_reader", path, name, own_bytes=LIBRARY_BYTES, format=format, encoding=encoding)
    try:
        with reading as (summary, rows):
            yield summary["orders"], summary["header"], rows
    except Crashed:
        raise refusal(DAMAGED, name, format=format) from None
