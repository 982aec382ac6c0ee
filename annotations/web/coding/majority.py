"""Settling by majority: the preview, whose selection is in the address, and the step itself."""

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils.translation import gettext, gettext_lazy
from django_tables2 import Column

from annotations.actions.coding.majority import settle_majority, undo_majority
from annotations.models import Role
from annotations.models.database import snapshot
from annotations.permissions import Actor
from annotations.queries.coding.majority import Settlement
from annotations.queries.corpora.filters import Filters
from annotations.queries.disputes.reasons import saved_reasons
from annotations.queries.reading import reading_of
from annotations.web.attempts import Attempt
from annotations.web.base import READ_WRITE, go, page, show
from annotations.web.corpora.sentence_list import filters_from
from annotations.web.disputes.forms import MajorityForm, form_on_page, step_of
from annotations.web.forms import cleaned
from annotations.web.tables import Listing, Presorted
from annotations.web.unsent import carry_over


class MajorityTable(Listing):
    record = Column(gettext_lazy("Record"))
    sentence = Column(gettext_lazy("Sentence"))
    coders = Column(gettext_lazy("Coders"))
    reference = Column(gettext_lazy("New reference"))

    class Meta:
        orderable = False
        attrs = {"class": "sentences"}


def _preview_of_the_ticked(request: HttpRequest) -> HttpResponse:
    """Whichever button was pressed: someone who has ticked a few does not mean to settle them all."""
    params = request.GET.copy()
    if ticked := request.POST.getlist("record"):
        params.setlist("record", ticked)
    carry_over(request, "text", "saved", "save")
    return redirect(f"{request.path}?{params.urlencode()}")


@page((Role.ADJUDICATOR,), READ_WRITE)
def majority(request: HttpRequest, actor: Actor) -> HttpResponse:
    params, step = request.GET, step_of(request)
    if step["step"] == "narrow" or "record" in request.POST:
        return _preview_of_the_ticked(request)
    question, filters, records = (
        params.get("question"),
        filters_from(params),
        params.getlist("record") or None,
    )
    form = form_on_page(MajorityForm, request, sent=step["step"] != "undo", saved=saved_reasons(actor))
    with Attempt() as attempt:
        if request.method == "POST":
            if form.is_bound:
                typed = cleaned(form)
                entry = settle_majority(
                    actor,
                    question=question,
                    filters=filters,
                    records=records,
                    reason=typed["text"],
                    previewed=typed["previewed"],
                )
                form.save_reason_of(actor, entry)
            else:
                entry = undo_majority(actor, number=step["entry"] or 0)
            done = {"step": entry.title, "n": entry.facts["sentences"]}
            messages.success(request, gettext("%(step)s. Sentences: %(n)s.") % done)
            return go(actor, "reconciliation")
    with snapshot():
        reading = reading_of(actor.corpus, question=question)
        settlement = Settlement(actor, reading, filters, records)
        context = {
            "reading": reading,
            "settlement": settlement,
            "form": form,
            "table": MajorityTable(request, Presorted(settlement.settled)),
            "applied": [
                (name, value) for name in Filters.model_fields for value in params.getlist(name) if value
            ],
        }
        return show(request, actor, "coding/majority.html", context, refusal=attempt.refusal)
