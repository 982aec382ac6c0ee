"""The file in which a corpus is handed over. docs/handing-over.md is the public statement."""

import zlib
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from hashlib import sha256
from pathlib import Path
from typing import IO, Any
from zipfile import ZIP_DEFLATED, BadZipFile, ZipFile

import orjson
from pydantic import BaseModel, NonNegativeInt

from annotations import limits
from annotations.problems import BadFile, gettext_noop, refusal

FORMAT = 1
MANIFEST = "corpus.json"
BYTES_PER_PAGE = 2 * limits.MEGABYTE
# What zipfile and the JSON readers raise for bytes that make no sense.
UNREADABLE = (BadZipFile, EOFError, KeyError, OSError, RuntimeError, ValueError, zlib.error)
NEWER = gettext_noop("The file was made by a newer Prigovor. Upgrade this one first.")


class Part(BaseModel):
    """One table."""

    columns: list[str]
    rows: int = 0
    first_id: NonNegativeInt = 0
    last_id: NonNegativeInt = 0
    sha256: str = ""


class Manifest(BaseModel):
    format: int = FORMAT
    tables: dict[str, Part] = {}


def damaged(name: str) -> BadFile:
    return refusal(gettext_noop("The file is cut short or was changed. Export the corpus again."), name)


def write_corpus_file(
    target: IO[bytes], tables: Iterable[tuple[str, list[str], Iterable[Sequence[Sequence[Any]]]]]
) -> None:
    """Each table is a name, its columns, and pages of rows in the order of their first column, the id."""
    manifest = Manifest()
    with ZipFile(target, "w", ZIP_DEFLATED, compresslevel=1) as archive:
        for name, columns, pages in tables:
            part, digest = Part(columns=columns), sha256()
            with archive.open(f"{name}.jsonl", "w", force_zip64=True) as member:
                for page in pages:
                    lines = bytearray()
                    for row in page:
                        lines += orjson.dumps(row, option=orjson.OPT_APPEND_NEWLINE)
                    member.write(lines)
                    digest.update(lines)
                    part.rows += len(page)
                    part.first_id, part.last_id = part.first_id or page[0][0], page[-1][0]
            part.sha256 = digest.hexdigest()
            manifest.tables[name] = part
        archive.writestr(MANIFEST, manifest.model_dump_json(indent=1))


class CorpusFile:
    def __init__(self, archive: ZipFile, name: str) -> None:
        self._archive, self.name = archive, name
        if MANIFEST not in archive.namelist():
            raise refusal(gettext_noop("This is not a corpus’s file, as exported under Settings."), name)
        try:
            with archive.open(MANIFEST) as member:
                manifest = Manifest.model_validate_json(member.read(limits.MOST_LINE_LENGTH))
        except UNREADABLE:
            raise damaged(name) from None
        if manifest.format != FORMAT:
            raise refusal(NEWER, name)
        self.tables = manifest.tables
        if sorted(archive.namelist()) != sorted([MANIFEST, *(f"{table}.jsonl" for table in self.tables)]):
            raise damaged(name)

    def pages(self, table: str) -> Iterator[list[Any]]:
        """The checksum is known only after the last page, so nothing may be kept before then."""
        part, digest, rows = self.tables[table], sha256(), 0
        try:
            with self._archive.open(f"{table}.jsonl") as member:
                while lines := member.read(BYTES_PER_PAGE) + member.readline(limits.MOST_LINE_LENGTH):
                    digest.update(lines)
                    page = [orjson.loads(line) for line in lines.splitlines()]
                    rows += len(page)
                    yield page
        except UNREADABLE:
            raise damaged(self.name) from None
        if (rows, digest.hexdigest()) != (part.rows, part.sha256):
            raise damaged(self.name)


def is_corpus_file(path: Path) -> bool:
    with suppress(*UNREADABLE), ZipFile(path) as archive:
        return {MANIFEST, "Entry.jsonl"} <= set(archive.namelist())
    return False


@contextmanager
def open_corpus_file(path: Path) -> Iterator[CorpusFile]:
    limits.check_file_size(path, path.name)
    try:
        archive = ZipFile(path)
    except UNREADABLE:
        raise refusal(gettext_noop("This is not a corpus’s file, or it is cut short."), path.name) from None
    with archive:
        limits.check_unpacked_size(archive, path.name)
        yield CorpusFile(archive, path.name)
