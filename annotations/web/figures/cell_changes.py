"""The sentences that changed cell between two points, and what moved them."""

from collections.abc import Iterator

from django.http import HttpRequest, HttpResponseBase
from django.utils.translation import gettext as _

from annotations.formats.export.safe_csv import csv_chunks
from annotations.permissions import READERS, Actor
from annotations.queries.figures.cell_changes import CellChanges
from annotations.queries.reading import reading_of
from annotations.refusals import Invalid
from annotations.web.base import download, page, show
from annotations.web.figures.csv_tables import asks_for_csv
from annotations.web.figures.params import figure_context
from annotations.web.paging import page_of

PER_PAGE = 20
CHANGE_COLUMNS = ["record_id", "text", "was", "now", "causes", "entries"]


def _change_rows(changes: CellChanges) -> Iterator[list[str]]:
    for change in changes.stream():
        causes = " ".join(step.mover for step in change.steps)
        entries = " ".join(str(step.entry) for step in change.steps)
        yield [change.seen.record_id, change.seen.text, change.was, change.now, causes, entries]


@page(READERS)
def cell_changes(request: HttpRequest, actor: Actor) -> HttpResponseBase:
    params = request.GET
    earlier, later = (
        reading_of(actor.corpus, params.get("from") or 1),
        reading_of(actor.corpus, params.get("to")),
    )
    if earlier.entry > later.entry:
        raise Invalid(_("The first point must not be later than the second."))
    context = figure_context(request, later)
    passage = (params["was"], params["now"]) if params.get("was") and params.get("now") else None
    changes = CellChanges(earlier, later, context["split"], passage)
    if asks_for_csv(request, "changes"):
        return download(csv_chunks(CHANGE_COLUMNS, _change_rows(changes)), f"{actor.corpus.slug}-changes.csv")
    context |= {
        "earlier": earlier,
        "changes": changes,
        "total": changes.passages.total(),
        "passages": sorted(changes.passages.items()),
        "page": page_of(request, changes, PER_PAGE),
    }
    return show(request, actor, "figures/cell_changes.html", context)
