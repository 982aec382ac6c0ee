"""The audit trail's page, and its CSV."""

import django_filters as filters
import django_tables2 as tables
from django import forms
from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from annotations.models import Action
from annotations.permissions import EXPORTERS, READERS, Actor
from annotations.queries.audit.entries import EntryRange, entries_of, trail_csv
from annotations.refusals import Invalid
from annotations.web.base import download, page, show
from annotations.web.tables import Listing, Presorted, styled

DAY = forms.DateInput(attrs={"type": "date"})


class TrailFilter(filters.FilterSet):
    action = filters.ChoiceFilter(label=_("Action"), choices=Action.choices, empty_label=_("any"))
    actor = filters.CharFilter(label=_("Actor"), lookup_expr="iexact")
    record_id = filters.CharFilter(label=_("Record"))
    since = filters.DateFilter("time", "date__gte", label=_("From (UTC)"), widget=DAY)
    until = filters.DateFilter("time", "date__lte", label=_("To (UTC)"), widget=DAY)
    number = filters.NumberFilter(widget=forms.HiddenInput)


class TrailTable(Listing):
    number = tables.Column(_("Entry"), attrs=styled("number"))
    time = tables.Column(_("Time"))
    actor = tables.Column(_("Actor"))
    record_id = tables.Column(_("Record"))
    action = tables.Column(_("What happened"))
    versions = tables.Column(_("Rule, policy"))
    hash = tables.Column(_("Hash"))

    class Meta:
        orderable = False


def _filtered(request: HttpRequest, actor: Actor) -> TrailFilter:
    chosen = TrailFilter(request.GET, entries_of(actor.corpus))
    if not chosen.is_valid():
        raise Invalid(gettext("This address has a filter that the list does not know."))
    return chosen


@page(READERS)
def trail(request: HttpRequest, actor: Actor) -> HttpResponse:
    chosen = _filtered(request, actor)
    filtered = chosen.form.has_changed()
    entries = chosen.qs.order_by("-number") if filtered else Presorted(EntryRange(actor.corpus))
    context = {"form": chosen.form, "filtered": filtered, "table": TrailTable(request, entries)}
    return show(request, actor, "audit/page.html", context)


@page(EXPORTERS)
def export_audit(request: HttpRequest, actor: Actor) -> HttpResponseBase:
    corpus = actor.corpus
    return download(trail_csv(corpus, _filtered(request, actor).qs), f"{corpus.slug}-audit-{corpus.head}.csv")
