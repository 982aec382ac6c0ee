"""Two models side by side, and the sentences on which they differ."""

from django.http import HttpRequest, HttpResponse
from django.utils.translation import gettext_lazy as _
from django_tables2 import Column

from annotations.models import ModelVersion
from annotations.permissions import READERS, Actor
from annotations.queries.classifiers import comparison
from annotations.queries.figures.confusion import splits_in
from annotations.queries.reading import Reading, reading_of
from annotations.queries.rules.versions import models_of
from annotations.queries.tallies import outlined
from annotations.web.attempts import Attempt
from annotations.web.base import page, show
from annotations.web.reading_params import question_query
from annotations.web.tables import Listing, Presorted


class ComparedTable(Listing):
    id = Column(_("Id"))
    sentence = Column(_("Sentence"))
    reference = Column(_("Reference"))
    first = Column()
    second = Column()

    class Meta:
        orderable = False
        attrs = {"class": "sentences"}


def comparable(reading: Reading) -> list[ModelVersion]:
    """The models that have another of the same question, which the rule still asks."""
    versions = list(models_of(reading).order_by("question", "name", "-version"))
    asked = [
        each.question
        for each in versions
        if reading.codebook.by_key[each.question] not in reading.codebook.retired
    ]
    return [each for each in versions if asked.count(each.question) > 1]


@page(READERS)
def compare_models(request: HttpRequest, actor: Actor) -> HttpResponse:
    reading, shown = reading_of(actor.corpus), request.GET.get("show", "")
    versions = comparable(reading)
    context = {"reading": reading, "comparable": versions, "splits": splits_in(outlined(reading.by_votes))}
    first, second, split = (request.GET.get(name, "") for name in ("first", "second", "split"))
    with Attempt() as attempt:
        if first or second:
            compared = comparison.compare_models(reading, first, second, split)
            names = zip(("first", "second"), compared.models, strict=True)
            context |= {
                "reading": compared.reading,
                "compared": compared,
                "split": compared.split,
                "shown": shown if shown in comparison.OUTCOMES else "",
                "query": question_query(compared.reading),
                "table": ComparedTable(
                    request,
                    Presorted(compared.sentences(shown)),
                    extra_columns=[(name, Column(model.full_name)) for name, model in names],
                ),
            }
    return show(request, actor, "classifiers/comparison.html", context, refusal=attempt.refusal)
