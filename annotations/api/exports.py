from collections.abc import Iterator
from typing import Any

from django.http import HttpRequest, StreamingHttpResponse
from django.utils.http import content_disposition_header
from ninja import Query, Router
from pydantic import BaseModel, Field

from annotations.api.base import Bearer, Slug, actor_of
from annotations.api.figures import ReadingIn
from annotations.formats.export.labels import CONTENT_TYPES
from annotations.models import Role
from annotations.permissions import EXPORTERS
from annotations.queries.audit.entries import trail_csv
from annotations.queries.corpora.filters import Filters
from annotations.queries.corpora.label_export import Export
from annotations.queries.corpora.release import release_file, unknown_facts
from annotations.queries.corpora.sentences import Selection
from annotations.queries.reading import reading_of
from annotations.refusals import Invalid

router = Router(tags=["Exports"], auth=Bearer(*EXPORTERS))


class Shape(BaseModel):
    long: bool | None = Field(None, description="A row for each coder’s label. By default, if they are many.")
    keep: list[str] | None = Field(None, description="The only attributes to export.")


class Description(BaseModel):
    about: str = ""
    licence: str = Field("", description="Like `credit`, needed unless the imported files gave it.")
    credit: str = ""


def _download(chunks: Iterator[bytes], name: str, content_type: str) -> StreamingHttpResponse:
    headers = {"Content-Disposition": content_disposition_header(as_attachment=True, filename=name)}
    return StreamingHttpResponse(chunks, content_type=content_type, headers=headers)


@router.get("export")
def get_export(
    request: HttpRequest,
    corpus: Slug,
    shape: Query[Shape],
    reading: Query[ReadingIn],
    filters: Query[Filters],
    format: str = "csv",
    anonymous: bool = False,
) -> Any:
    """The file of `prigovor export_labels`, with the filters of the sentence list."""
    if format not in CONTENT_TYPES:
        raise Invalid(f"format: choose one of {', '.join(CONTENT_TYPES)}.")
    read = reading.of(actor_of(request).corpus)
    chunks = Export(filters.select(read), anonymous=anonymous, **shape.model_dump()).chunks(format)
    return _download(chunks, f"{corpus}-labels-{read.entry}.{format}", CONTENT_TYPES[format])


@router.get("release", auth=Bearer(Role.ADMIN))
def get_release(
    request: HttpRequest,
    corpus: Slug,
    shape: Query[Shape],
    description: Query[Description],
    as_of: str = "",
    anonymous: bool = True,
) -> Any:
    """A zip for a data repository: the labels, the codebook and a description."""
    reading, described = reading_of(actor_of(request).corpus, as_of), description.model_dump()
    if unknown := [fact for fact in unknown_facts(reading) if not described[fact].strip()]:
        raise Invalid(f"A release needs more than the corpus knows. Add {' and '.join(unknown)}.")
    export = Export(Selection(reading), anonymous=anonymous, **shape.model_dump())
    return _download(release_file(export, **described), f"{corpus}-{reading.entry}.zip", "application/zip")


@router.get("trail")
def get_trail(request: HttpRequest, corpus: Slug) -> Any:
    """The file of `prigovor export_audit`, which `verify_audit` checks against."""
    audited = actor_of(request).corpus
    return _download(trail_csv(audited), f"{corpus}-audit-{audited.head}.csv", CONTENT_TYPES["csv"])
