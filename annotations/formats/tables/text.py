"""A file's bytes as text that any database can store."""

import codecs
import hashlib
import io
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TextIO

from annotations import limits
from annotations.formats.dataset import SourceFile
from annotations.problems import gettext_noop, refusal

SAMPLE_BYTES = 200_000
TELLING_BYTES, PIECE_BYTES = 2_000_000, 4096
CHARACTERS_CHECKED_AT_ONCE = 30_000
CONTROLS = bytes([*range(9), *range(14, 32)])

NOT_TEXT = gettext_noop("This is not a table. Save it as CSV, TSV, XLSX, JSON or JSON Lines.")
WRONG_ENCODING = gettext_noop(
    "This cannot be read as %(encoding)s. Choose the file's encoding, or save it as UTF-8."
)
NOT_STORABLE = gettext_noop(
    "There is a NUL or a broken character here. Remove it, or choose the file's encoding."
)


def source_file(path: Path, name: str) -> SourceFile:
    with path.open("rb") as file:
        return SourceFile(name, hashlib.file_digest(file, "sha256").hexdigest(), path.stat().st_size)


def _telling_bytes(path: Path | zipfile.Path) -> bytes:
    """The file's start, and the pieces with accented letters, of which the first may come late."""
    with path.open("rb") as file:
        content = bytearray(file.read(PIECE_BYTES))
        while len(content) <= TELLING_BYTES and (piece := file.read(PIECE_BYTES)):
            if not (piece.isascii() and content[-1:].isascii()):
                content += piece
    return bytes(content)


def _is_plain_utf8(content: bytes) -> bool:
    try:
        codecs.getincrementaldecoder("utf-8")().decode(content, final=len(content) <= TELLING_BYTES)
    except UnicodeDecodeError:
        return False
    return content.translate(None, CONTROLS) == content and not content.startswith(codecs.BOM_UTF8)


def detect_encoding(path: Path | zipfile.Path, name: str) -> str:
    content = _telling_bytes(path)
    if _is_plain_utf8(content):  # chardet takes 0.15 s to load
        return "utf-8"
    import chardet

    # UTF-7 is for mail, and plain text with a plus sign can look like it.
    encoding = chardet.detect(content, max_bytes=TELLING_BYTES, exclude_encodings=["utf-7"])["encoding"]
    if encoding is None:
        raise refusal(NOT_TEXT, name)
    return "utf-8" if encoding == "ascii" else encoding


@contextmanager
def open_text(path: Path | zipfile.Path, name: str, encoding: str) -> Iterator[TextIO]:
    """Bytes that do not decode become surrogates, so that `checked_lines` can name their line."""
    try:
        file = path.open(encoding=encoding, errors="surrogateescape", newline="")
    except (LookupError, ValueError):
        message = gettext_noop("“%(encoding)s” is not an encoding. Try utf-8 or windows-1250.")
        raise refusal(message, name, encoding=encoding) from None
    with file:
        try:
            if file.read(1) != "\ufeff":
                file.seek(0)
            yield file
        except UnicodeError:
            raise refusal(WRONG_ENCODING, name, encoding=encoding) from None


def is_storable(text: str) -> bool:
    """False with a NUL or a lone surrogate, which databases refuse or cut short."""
    try:
        return b"\0" not in text.encode()
    except UnicodeEncodeError:
        return False


def check_storable(text: str, name: str, line: int | None = None) -> None:
    if not is_storable(text):
        raise refusal(NOT_STORABLE, name, line)


def checked_lines(file: TextIO, name: str) -> Iterator[str]:
    longest = limits.MOST_LINE_LENGTH
    read = 0
    while piece := file.read(CHARACTERS_CHECKED_AT_ONCE) + file.readline(longest + 1):
        lines = io.StringIO(piece, newline="").readlines()
        if len(piece) <= longest and is_storable(piece):
            yield from lines
        else:
            for number, line in enumerate(lines, read + 1):
                if len(line) > longest:
                    raise limits.past_limit(limits.LINE_TOO_LONG, longest, name, number)
                check_storable(line, name, number)
                yield line
        read += len(lines)
