"""The sentence list. Its filters, sorting and page are all in the URL."""

import django_tables2 as tables
from django.http import HttpRequest, HttpResponse, QueryDict
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _
from django_tables2.data import TableData
from pydantic import ValidationError

from annotations.permissions import READERS, Actor
from annotations.queries.corpora.filters import CONTROLS, Filters
from annotations.queries.corpora.sentences import Selection
from annotations.queries.reading import Reading
from annotations.refusals import Invalid
from annotations.web.base import page, show
from annotations.web.paging import paginated
from annotations.web.reading_params import READING_PARAMS, reading_from

PER_PAGE = 30


def selection_from(params: QueryDict, reading: Reading) -> Selection:
    given = {
        name: values if isinstance(field.default, list) else values[-1]
        for name, field in Filters.model_fields.items()
        if (values := list(filter(None, params.getlist(name))))
    }
    try:
        filters = Filters.model_validate(given)
    except ValidationError:
        raise Invalid(gettext("This address has a filter that the list does not know.")) from None
    return filters.select(reading, params.get("sort", ""))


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
    selection = selection_from(params, reading)
    controls = {name: control for name, control in CONTROLS.items() if len(params.getlist(name)) < 2}
    # Counts on other pages link here with these, and the list says that they apply.
    others = [name for name in (*Filters.model_fields, *READING_PARAMS) if name not in (*controls, "q")]
    unshown = [(name, value) for name in others for value in params.getlist(name) if value]
    context = {
        "reading": reading,
        "table": sentence_table(request, selection),
        "total": len(Selection(reading)),
        "controls": [
            (name, control.title, control.choices(reading), params.get(name, ""))
            for name, control in controls.items()
        ],
        "unshown": unshown,
    }
    return show(request, actor, "corpora/sentences/list.html", context)
