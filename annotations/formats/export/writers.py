"""Rows as JSON Lines, a workbook or Parquet, and files as an archive. None is held in memory."""

import tempfile
import zipfile
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from itertools import chain, islice
from typing import IO, Any

import orjson

from annotations.formats.export.safe_csv import ROWS_PER_CHUNK
from annotations.problems import gettext_noop, refusal

EXCEL_ROWS = 1_048_576
EXCEL_COLUMNS = 16_384
EXCEL_CELL_LENGTH = 32_767
CHUNK_BYTES = 1 << 18
CELLS_PER_ROW_GROUP = 250_000


def json_lines_chunks(header: Sequence[str], rows: Iterable[Iterable[object]]) -> Iterator[bytes]:
    """A row may end early."""
    lines = (
        orjson.dumps(dict(zip(header, row, strict=False)), option=orjson.OPT_APPEND_NEWLINE) for row in rows
    )
    while chunk := b"".join(islice(lines, ROWS_PER_CHUNK)):
        yield chunk


def check_fits_workbook(row_count: int) -> None:
    """Lets a caller that knows the number of rows refuse before writing any."""
    if row_count >= EXCEL_ROWS:
        message = gettext_noop("A workbook holds at most %(limit)s rows. Export as CSV or JSON Lines.")
        raise refusal(message, "", limit=EXCEL_ROWS - 1)


def xlsx_chunks(
    header: Sequence[str], rows: Iterable[Iterable[object]], *, properties: dict[str, str] | None = None
) -> Iterator[bytes]:
    if len(header) > EXCEL_COLUMNS:
        message = gettext_noop("A workbook holds at most %(limit)s columns. Export as CSV or JSON Lines.")
        raise refusal(message, "", limit=EXCEL_COLUMNS)
    return built_chunks(_write_workbook, header, rows, properties or {})


def built_chunks(write: Callable[..., None], *arguments: Any, **options: Any) -> Iterator[bytes]:
    """Builds the file on disk before it returns, so that a refusal comes before the first byte."""
    file = tempfile.TemporaryFile()  # noqa: SIM115 (closed once it has been read)
    try:
        write(file, *arguments, **options)
    except BaseException:
        file.close()
        raise
    return _chunks_of(file)


def _write_workbook(
    file: IO[bytes], header: Sequence[str], rows: Iterable[Iterable[object]], properties: dict[str, str]
) -> None:
    import xlsxwriter

    with (
        tempfile.TemporaryDirectory() as folder,
        xlsxwriter.Workbook(file, {"constant_memory": True, "tmpdir": folder, "use_zip64": True}) as workbook,
    ):
        workbook.set_properties(properties)
        sheet = workbook.add_worksheet()
        sheet.freeze_panes(1, 0)
        # The text format keeps a cell from turning into a number or a formula when someone edits it.
        as_text = workbook.add_format({"num_format": "@"})
        for number, row in enumerate(chain([header], rows)):
            check_fits_workbook(number)
            for column, value in enumerate(row):
                if isinstance(value, (int, float)):
                    sheet.write_number(number, column, value)
                elif value is not None and (text := str(value)):
                    if (
                        len(text) > EXCEL_CELL_LENGTH // 2
                        and len(text.encode("utf-16-le")) > 2 * EXCEL_CELL_LENGTH
                    ):
                        message = gettext_noop(
                            "A workbook's cell holds at most %(limit)s characters. Export as CSV."
                        )
                        raise refusal(message, "", number + 1, header[column], limit=EXCEL_CELL_LENGTH)
                    if text.startswith("<r>") and text.endswith("</r>"):
                        # XlsxWriter would take this for its own markup and write it unescaped.
                        sheet.write_rich_string(number, column, text[:1], text[1:2], text[2:], as_text)
                    else:
                        sheet.write_string(number, column, text, as_text)


def write_parquet(
    file: IO[bytes], header: Sequence[str], rows: Iterator[Sequence[object]], *, numbers: Mapping[str, str]
) -> None:
    """`numbers` has the type of each column that is no text."""
    import pyarrow as pa
    import pyarrow.parquet as pq

    schema = pa.schema([(name, numbers.get(name, "string")) for name in header])
    with pq.ParquetWriter(file, schema, write_page_checksum=True) as writer:
        while part := list(islice(rows, CELLS_PER_ROW_GROUP // len(header) + 1)):
            writer.write_table(pa.table(list(zip(*part, strict=True)), schema=schema))


def zip_chunks(members: Mapping[str, Iterable[bytes]]) -> Iterator[bytes]:
    with tempfile.TemporaryFile() as file:
        with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as archive:
            for name, chunks in members.items():
                with archive.open(name, "w", force_zip64=True) as member:
                    member.writelines(chunks)
        yield from _chunks_of(file)


def _chunks_of(file: IO[bytes]) -> Iterator[bytes]:
    with file:
        file.seek(0)
        while chunk := file.read(CHUNK_BYTES):
            yield chunk
