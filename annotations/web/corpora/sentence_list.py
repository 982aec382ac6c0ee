"""The sentence list. Its filters, sorting and page are all in the URL."""

from dataclasses import dataclass
from typing import Any

import django_tables2 as tables
from django.http import HttpRequest, HttpResponse, QueryDict
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _
from pydantic import ValidationError

from annotations.permissions import READERS, Actor
from annotations.queries.corpora.filters import CONTROLS, Filters
from annotations.queries.corpora.sentences import FirstFew, Selection
from annotations.queries.figures.confusion import has_coder_labels, has_splits
from annotations.queries.reading import Reading
from annotations.refusals import Invalid
from annotations.web.base import page, show, whole_number
from annotations.web.reading_params import READING_PARAMS, reading_from
from annotations.web.tables import Listing, Presorted

PER_PAGE = 30
# What only a look at each sentence can tell, such as a search, is counted in steps of so many pages.
PAGES_COUNTED = 100
MOST_IN_A_MENU = 25  # more labels than this are typed, with suggestions


def filters_from(params: QueryDict) -> Filters:
    given = {
        name: values if isinstance(field.default, list) else values[-1]
        for name, field in Filters.model_fields.items()
        if (values := list(filter(None, params.getlist(name))))
    }
    try:
        return Filters.model_validate(given)
    except ValidationError:
        raise Invalid(gettext("This address has a filter that the list does not know.")) from None


def selection_from(params: QueryDict, reading: Reading) -> Selection:
    return filters_from(params).select(reading, params.get("sort", ""))


class SentenceTable(Listing):
    rows_per_page = PER_PAGE

    record_id = tables.Column(_("Record"))
    text = tables.Column(_("Sentence"))
    split = tables.Column(_("Split"))
    coders = tables.Column(_("Coders"), orderable=False)
    reference = tables.Column(_("Reference"))
    score = tables.Column(_("Score"))
    status = tables.Column(_("Status"), orderable=False)

    class Meta:
        attrs = {"class": "sentences"}

    @property
    def reading(self) -> Reading:
        selection: Selection | FirstFew = self.data.data
        return selection.reading


def sentence_table(
    request: HttpRequest, selection: Selection | FirstFew, *, orderable: bool = True
) -> SentenceTable:
    reading = selection.reading
    applies = {"split": has_splits(reading), "coders": has_coder_labels(reading), "score": reading.target}
    idle = [column for column, is_shown in applies.items() if not is_shown]
    return SentenceTable(request, Presorted(selection), orderable=orderable, exclude=idle)


def _listed(params: QueryDict, reading: Reading) -> Selection | FirstFew:
    selection = selection_from(params, reading)
    if not selection.where or params.get("sort") or params.get("count"):
        return selection
    steps = (whole_number(params.get("page")) or 1) // PAGES_COUNTED + 1
    return FirstFew(selection, min(steps * PAGES_COUNTED * PER_PAGE, reading.last_sentence))


@dataclass
class Menu:
    name: str
    title: Any
    choices: list[tuple[str, Any]]
    chosen: str

    @property
    def is_typed(self) -> bool:
        return len(self.choices) > MOST_IN_A_MENU

    @property
    def is_unlisted(self) -> bool:
        """As is an answer with several labels, which a link can ask for."""
        return bool(self.chosen) and self.chosen not in dict(self.choices)


@page(READERS)
def sentences(request: HttpRequest, actor: Actor) -> HttpResponse:
    params = request.GET
    reading = reading_from(actor.corpus, params)
    menus = {
        name: Menu(name, control.title, control.choices(reading), params.get(name, ""))
        for name, control in CONTROLS.items()
        if control.applies(reading) and len(params.getlist(name)) < 2
    }
    # Counts on other pages link here with these, and the list says that they apply.
    others = [
        name for name in (*Filters.model_fields, *READING_PARAMS) if name not in (*menus, "q", "question")
    ]
    mistyped = [
        name
        for name, menu in menus.items()
        if menu.is_typed and menu.is_unlisted and not reading.question.find(menu.chosen)
    ]
    listed = None if mistyped else _listed(params, reading)
    context = {
        "reading": reading,
        "table": None if listed is None else sentence_table(request, listed),
        "has_more": isinstance(listed, FirstFew) and listed.has_more,
        "total": len(Selection(reading.by_votes)),
        "menus": menus.values(),
        "mistyped": mistyped,
        "what_if": any(params.get(name) for name in READING_PARAMS if name != "question"),
        "unshown": [(name, value) for name in others for value in params.getlist(name) if value],
    }
    return show(request, actor, "corpora/sentences/list.html", context)
