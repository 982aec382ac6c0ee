"""The label-by-label table of the majority, a model or a coder, which follows the corpus live."""

from django.http import HttpRequest, HttpResponseBase, QueryDict
from django.utils.translation import gettext as _

from annotations.permissions import READERS, Actor
from annotations.queries.figures.confusion import has_coder_labels
from annotations.queries.figures.label_table import LabelTable, label_table
from annotations.queries.figures.raters import CODER, MAJORITY, MODEL, coders_of, usual_answers
from annotations.queries.reading import Reading
from annotations.web.base import page, show
from annotations.web.figures.csv_tables import asks_for_csv, csv_table, rate_cells, rate_columns
from annotations.web.figures.live import live_page, news_context
from annotations.web.figures.moments import MomentsForm, show_errors
from annotations.web.figures.params import figure_context
from annotations.web.reading_params import reading_from

NAMED_MODEL = f"{MODEL}:"


def label_csv(actor: Actor, compared: LabelTable, name: str) -> HttpResponseBase:
    """A row for each label, with every column, however many there are."""
    several = compared.reading.question.takes_several
    columns = compared.columns if several else [row.name for row in compared.rows]
    header = [
        "label" if several else "reference",
        *(each if several else f"answered {each}" for each in columns),
        *rate_columns("precision", "recall"),
        "f1",
    ]
    rows = (
        [
            row.name,
            *(compared.cells[row.name, each] for each in columns),
            *rate_cells(row.precision, row.recall),
            row.f1,
        ]
        for row in compared.rows
    )
    return csv_table(actor, name, header, rows, compared.reading)


def rater_in(params: QueryDict, reading: Reading) -> tuple[Reading, str]:
    """One menu offers them all, so a model's name may come with it."""
    rater = params.get("rater", "")
    if rater.startswith(NAMED_MODEL):
        return reading.varied(model=rater.removeprefix(NAMED_MODEL)), MODEL
    return (reading, rater) if rater else usual_answers(reading)


def _figures(request: HttpRequest, actor: Actor, shown: int | None) -> HttpResponseBase:
    moments = MomentsForm(actor.corpus, request.GET, "as_of")
    reading = reading_from(actor.corpus, moments.usable)
    context = figure_context(request, reading)
    models = [each for each in context["models"] if each.kind_of_names]
    reading, rater = rater_in(request.GET, reading)
    context |= {"reading": reading, "moments": moments}
    if shown is None:
        context["chosen"] = (
            NAMED_MODEL + reading.model.full_name if rater == MODEL and reading.model else rater
        )
        context["raters"] = [
            (MAJORITY, _("the majority")),
            *(
                (NAMED_MODEL + each.full_name, _("the model %(name)s") % {"name": each.full_name})
                for each in models
            ),
            *((CODER + name, _("the coder %(name)s") % {"name": name}) for name in coders_of(reading)),
        ]
    if moments.errors:
        return show_errors(request, actor, "figures/label_table/page.html", context)
    compared = label_table(reading, rater, context["split"])
    if asks_for_csv(request, "labels"):
        return label_csv(actor, compared, "labels")
    context["is_coded"] = has_coder_labels(reading)
    context |= {"compared": compared, **news_context(request, [reading], compared.split, shown)}
    return show(request, actor, f"figures/label_table/{'page' if shown is None else 'update'}.html", context)


@page(READERS)
def label_table_page(request: HttpRequest, actor: Actor) -> HttpResponseBase:
    return live_page(request, actor, _figures)
