"""Downloading what the sentence list shows."""

from django.http import HttpRequest, StreamingHttpResponse
from django.utils.translation import gettext as _

from annotations.formats.export.labels import CONTENT_TYPES
from annotations.permissions import EXPORTERS, Actor
from annotations.queries.corpora.label_export import Export
from annotations.refusals import NotFound
from annotations.web.base import download, page
from annotations.web.corpora.sentence_list import selection_from
from annotations.web.reading_params import reading_from


@page(EXPORTERS)
def export_labels(request: HttpRequest, actor: Actor, format: str) -> StreamingHttpResponse:
    if format not in CONTENT_TYPES:
        raise NotFound(_("Labels can be downloaded as CSV, XLSX, JSON Lines, Parquet or Stata."))
    reading = reading_from(actor.corpus, request.GET)
    long = {"yes": True, "no": False}.get(request.GET.get("long", ""))
    anonymous = request.GET.get("anonymous") == "yes"
    chunks = Export(selection_from(request.GET, reading), long=long, anonymous=anonymous).chunks(format)
    return download(chunks, f"{actor.corpus.slug}-labels-{reading.entry}.{format}", CONTENT_TYPES[format])
