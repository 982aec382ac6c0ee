"""A page's table as CSV: the page's own address, with `csv` naming the table. See parts/csv_link.html."""

from collections.abc import Iterable, Sequence

from django.http import HttpRequest, StreamingHttpResponse
from django.utils import translation
from django.utils.text import slugify

from annotations.formats.export.safe_csv import csv_chunks
from annotations.permissions import Actor
from annotations.queries.reading import Reading
from annotations.stats.confusion import Rate
from annotations.web.base import download

RATE_PARTS = ("", "_numerator", "_denominator", "_low", "_high")


def asks_for_csv(request: HttpRequest, table: str) -> bool:
    return request.GET.get("csv") == table


def file_stem(reading: Reading) -> str:
    question = (
        f"-{slugify(reading.question.name, allow_unicode=True)}" if reading.codebook.has_several else ""
    )
    return reading.corpus.slug + question


def csv_table(
    actor: Actor,
    table: str,
    header: Sequence[str],
    rows: Iterable[Iterable[object]],
    reading: Reading | None = None,
) -> StreamingHttpResponse:
    """The rows are read at once, while the page's snapshot of the database is still open."""
    with translation.override("en"):  # scripts read these, so every language gets the same file
        chunks = list(csv_chunks(header, rows))
    return download(iter(chunks), f"{file_stem(reading) if reading else actor.corpus.slug}-{table}.csv")


def rate_columns(*names: str) -> list[str]:
    return [name + part for name in names for part in RATE_PARTS]


def rate_cells(*rates: Rate) -> list[float | None]:
    return [
        cell for rate in rates for cell in (rate.value, rate.numerator, rate.denominator, rate.low, rate.high)
    ]
