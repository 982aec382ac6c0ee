"""The sentence list. Its filters, sorting and page are all in the URL."""

from dataclasses import fields
from typing import Any

import django_tables2 as tables
from django.http import HttpRequest, HttpResponse, QueryDict
from django.urls import path
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _
from django_tables2.data import TableData

from annotations.permissions import READERS, Actor
from annotations.queries.filters import NONE, Filters
from annotations.queries.reading import Reading
from annotations.queries.sentences import Selection
from annotations.queries.wording import CELL_NAMES, SPLIT_NAMES
from annotations.refusals import Invalid
from annotations.web.base import page, show
from annotations.web.paging import paginated
from annotations.web.reading_params import READING_PARAMS, reading_from

PER_PAGE = 30
YES_NO = [("yes", _("yes")), ("no", _("no"))]
# Counts on other pages link here with these; the list has no control for them, and says that they apply.
UNSHOWN = (
    "group",
    "cause",
    "coder",
    "shared",
    "agreeing",
    "is_target",
    "path",
    "batch",
    "attribute",
    "value",
    "predicted",
    "score",
    "score_from",
    "score_below",
    *READING_PARAMS,
)


def _choices(reading: Reading) -> dict[str, tuple[Any, list[tuple[str, Any]]]]:
    labels = [(label.name, label.name) for label in reading.codebook.labels]
    return {
        "split": (_("Split"), [*SPLIT_NAMES.items(), (NONE, _("none"))]),
        "reference": (_("Reference"), [*labels, (NONE, _("none"))]),
        "coder_label": (_("Coder label"), labels),
        "disagree": (_("Coders disagree"), YES_NO),
        "sent": (_("Sent"), [*YES_NO, (NONE, _("not scored"))]),
        "reviewed": (_("Reviewed"), YES_NO),
        "disputed": (_("Disputed"), [*YES_NO, ("open", _("waiting")), ("closed", _("settled"))]),
        "cell": (_("Cell"), [(cell, f"{cell.upper()}: {name}") for cell, name in CELL_NAMES.items()]),
    }


def filters_from(params: QueryDict) -> Filters:
    given: dict[str, Any] = {
        field.name: params[field.name] for field in fields(Filters) if params.get(field.name)
    }
    try:
        for name in given.keys() & {"disagree", "reviewed", "shared", "is_target"}:
            given[name] = {"yes": True, "no": False}[given[name]]
        for name in given.keys() & {"score", "score_from", "score_below"}:
            given[name] = float(given[name])
        if "batch" in given:
            given["batch"] = int(given["batch"])
    except (KeyError, ValueError):
        raise Invalid(gettext("This address has a filter that the list does not know.")) from None
    for name in ("cell", "coder"):
        given[name] = [value for value in params.getlist(name) if value]
    return Filters(**given)


class SelectionData(TableData):
    """A selection comes sorted, and is sliced in the database."""

    def __len__(self) -> int:
        return len(self.data)

    def order_by(self, aliases: object) -> None:
        pass


class SentenceTable(tables.Table):
    record_id = tables.Column(_("Record"))
    text = tables.Column(_("Sentence"))
    split = tables.Column(_("Split"))
    coders = tables.Column(_("Coders"), orderable=False)
    reference = tables.Column(_("Reference"))
    score = tables.Column(_("Score"))
    status = tables.Column(_("Status"), orderable=False)


def sentence_table(request: HttpRequest, selection: Selection, *, orderable: bool = True) -> SentenceTable:
    table = SentenceTable(SelectionData(selection), orderable=orderable)
    return paginated(request, table, PER_PAGE)


@page(READERS)
def sentences(request: HttpRequest, actor: Actor) -> HttpResponse:
    params = request.GET
    reading = reading_from(actor.corpus, params)
    selection = filters_from(params).select(reading)
    unshown = [(name, value) for name in UNSHOWN for value in params.getlist(name) if value]
    several_cells = len(params.getlist("cell")) > 1
    controls = _choices(reading)
    if several_cells:
        del controls["cell"]
        unshown += [("cell", cell) for cell in params.getlist("cell")]
    context = {
        "reading": reading,
        "table": sentence_table(request, selection),
        "total": len(Selection(reading)),
        "controls": [(name, *control, params.get(name, "")) for name, control in controls.items()],
        "unshown": unshown,
    }
    return show(request, actor, "sentences/list.html", context)


corpus_routes = [path("sentences/", sentences, name="sentences")]
