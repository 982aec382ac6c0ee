"""The sentences that changed cell between two points, and what moved them."""

from collections.abc import Iterator

from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponseBase

from annotations.formats.export.safe_csv import csv_chunks
from annotations.permissions import READERS, Actor
from annotations.queries.figures.cell_changes import CellChanges, same_question_at
from annotations.web.base import download, page, show
from annotations.web.figures.csv_tables import asks_for_csv, file_stem
from annotations.web.figures.moments import MomentsForm, show_errors
from annotations.web.figures.params import figure_context, no_target
from annotations.web.reading_params import reading_at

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
    moments = MomentsForm(actor.corpus, params, "from", "to")
    entries = moments.cleaned_data if moments.is_valid() else {}
    later = reading_at(actor.corpus, entries.get("to"), params.get("question"))
    earlier = same_question_at(later, entries.get("from", 1))
    if not (earlier.target or later.target):
        return no_target(request, actor, later)
    context = figure_context(request, later)
    context["moments"] = moments
    if moments.errors:
        return show_errors(request, actor, "figures/cell_changes.html", context)
    passage = (params["was"], params["now"]) if params.get("was") and params.get("now") else None
    changes = CellChanges(earlier, later, context["split"], passage)
    if asks_for_csv(request, "changes"):
        return download(csv_chunks(CHANGE_COLUMNS, _change_rows(changes)), f"{file_stem(later)}-changes.csv")
    context |= {
        "earlier": earlier,
        "changes": changes,
        "total": changes.passages.total(),
        "passages": sorted(changes.passages.items()),
        "page": Paginator(changes, PER_PAGE).get_page(request.GET.get("page")),
    }
    return show(request, actor, "figures/cell_changes.html", context)
