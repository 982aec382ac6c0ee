"""The sections of a corpus and their tabs. A person sees the ones whose page they may open."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from typing import Any, NamedTuple

from django.http import HttpRequest
from django.urls import resolve, reverse
from django.utils.translation import gettext_lazy as _

from annotations.permissions import Actor
from annotations.queries.inbox import inbox_count


class Tab(NamedTuple):
    page: str
    title: Any
    also: tuple[str, ...] = ()  # other pages that belong under it
    badge: Callable[[Actor], str] | None = None  # a count to show beside its section


OVERVIEW = [
    Tab("overview", _("Overview")),
]
CODING = [
    Tab("coding", _("Code sentences")),
    Tab("code_sample", _("Code a sample")),
    Tab("reconciliation", _("Reconciliation"), ("reconcile",)),
    Tab("second_look", _("Worth a second look")),
    Tab("recode_worklist", _("Recode worklist")),
    Tab("coding_setup", _("Setup")),
]
REVIEW = [
    Tab("review_queue", _("Review queue"), ("review",)),
]
OBJECTIONS = [
    Tab("inbox", _("Inbox"), badge=inbox_count),
    Tab("objections", _("All objections"), ("objection",)),
    Tab("notices", _("Notices"), ("new_notice",)),
]
SENTENCES = [
    Tab("sentences", _("Sentences"), ("sentence",)),
]
FIGURES = [
    Tab("confusion", _("Confusion table"), ("sensitivity",)),
    Tab("thresholds", _("Thresholds")),
    Tab("history", _("History"), ("cell_changes",)),
    Tab("agreement", _("Agreement")),
    Tab("subgroups", _("Subgroups"), ("simulator",)),
    Tab("models", _("Models"), ("model", "import_predictions")),
    Tab("spot_checks", _("Spot checks"), ("spot_check", "spot_sentences", "spot_reconcile")),
    Tab("monitoring", _("Monitoring"), ("batch_shift", "monitored_cases")),
    Tab("report", _("Report")),
]
RULES = [
    Tab("rules", _("Coding rule"), ("rule", "new_rule", "compare_rules")),
    Tab("policies", _("Routing policy"), ("new_policy",)),
]
TRAIL = [
    Tab("trail", _("Audit trail"), ("redact",)),
]
CORPUS = [
    Tab("passport", _("Passport")),
    Tab("add_data", _("Add data"), ("upload_preview",)),
    Tab("members", _("Members")),
]
SECTIONS = [
    (_("Overview"), OVERVIEW),
    (_("Coding"), CODING),
    (_("Review"), REVIEW),
    (_("Objections"), OBJECTIONS),
    (_("Sentences"), SENTENCES),
    (_("Figures"), FIGURES),
    (_("Rules"), RULES),
    (_("Trail"), TRAIL),
    (_("Corpus"), CORPUS),
]


@dataclass
class Link:
    url: str
    title: Any
    current: bool
    count: str = ""


@cache
def _route(page: str, slug: str) -> tuple[str, tuple[str, ...]]:
    url = reverse(page, args=[slug])
    return url, resolve(url).func.access  # type: ignore[attr-defined]


def navigation(request: HttpRequest, actor: Actor) -> dict[str, list[Link]]:
    here = request.resolver_match and request.resolver_match.url_name
    sections, current_tabs = [], []
    for title, tabs in SECTIONS:
        links = []
        for tab in tabs:
            url, roles = _route(tab.page, actor.corpus.slug)
            if actor.holds(*roles):
                count = tab.badge(actor) if tab.badge else ""
                links.append(Link(url, tab.title, here in (tab.page, *tab.also), count))
        if links:
            current = any(link.current for link in links)
            sections.append(Link(links[0].url, title, current, links[0].count))
            if current and len(links) > 1:
                current_tabs = links
    return {"sections": sections, "tabs": current_tabs}
