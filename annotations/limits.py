"""The stated limits on what is imported, and the refusal past each."""

import zipfile
from pathlib import Path

from annotations.problems import BadFile, gettext_noop, refusal

MEGABYTE = 1_000_000

MOST_FILE_BYTES = 1000 * MEGABYTE
MOST_UNPACKED_BYTES = 2000 * MEGABYTE
# Past the free size, a workbook or an archive may grow only so many times when it is read.
FREE_UNPACKED_BYTES = 200 * MEGABYTE
MOST_GROWTH = 100
MOST_ARCHIVE_MEMBERS = 10_000
MOST_ROWS = 5_000_000
MOST_COLUMNS = 2000
MOST_CELLS = 50_000_000  # in a JSON document, which is held in memory whole
MOST_CELL_LENGTH = 100_000
MOST_LINE_LENGTH = 5_000_000
MOST_NAME_LENGTH = 200  # an id, a label, a coder, a document, a column or an attribute's value
MOST_QUESTIONS = 50
MOST_LABELS = 500
MOST_JSON_NESTING = 32
MOST_READING_SECONDS = 600  # for a workbook, or a Parquet, Stata or SPSS file

TOO_MANY_ROWS = gettext_noop("The file has more than %(limit)s rows. Import it in parts.")
TOO_MANY_COLUMNS = gettext_noop("The file has more than %(limit)s columns. Remove those you do not need.")
TOO_MANY_CELLS = gettext_noop("The file spans more than %(limit)s cells. Save it as CSV or JSON Lines.")
TOO_MANY_LABELS = gettext_noop(
    "There are more than %(limit)s different labels. Check that the chosen columns hold labels."
)
CELL_TOO_LONG = gettext_noop("A cell is longer than %(limit)s characters.")
LINE_TOO_LONG = gettext_noop("The line is longer than %(limit)s characters.")
NAME_TOO_LONG = gettext_noop("Only a sentence's text and context may be longer than %(limit)s characters.")
NESTED_TOO_DEEPLY = gettext_noop("The JSON is nested more than %(limit)s levels deep.")
TOO_SLOW = gettext_noop("The file takes more than %(limit)s seconds to read. Save the table as CSV.")
GROWS_TOO_MUCH = gettext_noop(
    "The file unpacks to more than %(limit)s times its size. "
    "Delete any stray cell far from the table, or save the table as CSV."
)


def past_limit(message: str, limit: int, name: str, line: int | None = None, column: str = "") -> BadFile:
    return refusal(message, name, line, column, limit=limit)


def check_file_size(path: Path, name: str) -> None:
    if not path.is_file():
        raise refusal(gettext_noop("There is no such file."), name)
    if path.stat().st_size > MOST_FILE_BYTES:
        message = gettext_noop("The file is larger than %(limit)s MB. Import it in parts.")
        raise past_limit(message, MOST_FILE_BYTES // MEGABYTE, name)


def check_unpacked_size(archive: zipfile.ZipFile, name: str) -> None:
    """The declared sizes can be trusted, because zipfile never unpacks more than a member declares."""
    members = archive.infolist()
    if len(members) > MOST_ARCHIVE_MEMBERS:
        message = gettext_noop("The archive holds more than %(limit)s files.")
        raise past_limit(message, MOST_ARCHIVE_MEMBERS, name)
    check_unpacked_bytes(sum(member.file_size for member in members), Path(archive.filename or ""), name)


def check_unpacked_bytes(count: int, path: Path, name: str) -> None:
    if count > MOST_UNPACKED_BYTES:
        message = gettext_noop("The file unpacks to more than %(limit)s MB. Import it in parts.")
        raise past_limit(message, MOST_UNPACKED_BYTES // MEGABYTE, name)
    if count > FREE_UNPACKED_BYTES and count > MOST_GROWTH * path.stat().st_size:
        raise past_limit(GROWS_TOO_MUCH, MOST_GROWTH, name)
