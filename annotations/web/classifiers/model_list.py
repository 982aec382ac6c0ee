"""The models of a corpus, of all its questions."""

from django.http import HttpRequest, HttpResponse
from django.utils.translation import gettext_lazy as _
from django_tables2 import Column

from annotations.models import Role
from annotations.permissions import READERS, Actor
from annotations.queries.audit.entries import entries_of
from annotations.queries.classifiers.evaluation_locks import locks_opened, other_path
from annotations.queries.classifiers.predictions import prediction_counts
from annotations.queries.reading import reading_of
from annotations.queries.rules.versions import models_of
from annotations.web.base import page, show
from annotations.web.classifiers.comparison import comparable
from annotations.web.tables import Listing, styled


class ModelTable(Listing):
    name = Column(_("Model"), order_by=("model__name", "-model__version"))
    question = Column(_("Question"), order_by=("question__name",))
    version = Column(_("Version"), attrs=styled("number"), orderable=False)
    output = Column(_("Output"), orderable=False)
    predictions = Column(_("Predictions"), attrs=styled("number"), orderable=False)
    imported = Column(_("Imported"), order_by=("entry__number",))
    test = Column(_("Test split"), orderable=False)


@page(READERS)
def models(request: HttpRequest, actor: Actor) -> HttpResponse:
    reading = reading_of(actor.corpus)
    versions, questions = models_of(reading).select_related("lock"), reading.codebook.by_key
    entries = entries_of(actor.corpus).filter(number__in=versions.values("entry"))
    imported = {entry.number: entry for entry in entries}
    rows = [
        {
            "model": each,
            "question": questions[each.question],
            "entry": imported[each.entry or 0],
            "counts": prediction_counts(reading, each),
        }
        for each in versions
    ]
    locked = map(reading.on, sorted({each.question for each in versions if hasattr(each, "lock")}))
    names_questions = len(questions) > 1
    context = {
        "reading": reading,
        "table": ModelTable(request, rows, exclude=() if names_questions else ("question",)),
        "comparable": comparable(reading),
        "names_questions": names_questions,
        "caveats": [
            (each.question, text)
            for each in locked
            for text in (locks_opened(each), other_path(each))
            if text
        ],
        "is_admin": actor.has_role(Role.ADMIN),
    }
    return show(request, actor, "classifiers/list.html", context)
