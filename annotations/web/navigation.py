"""The sections of a corpus and their tabs. A person sees those that they may open, and that apply."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from functools import cache
from itertools import groupby
from typing import Any, NamedTuple

from django.http import HttpRequest
from django.urls import resolve, reverse
from django.utils.http import urlencode
from django.utils.translation import gettext_lazy as _

from annotations.codebook.question import Question
from annotations.models import Corpus, SpotCheck
from annotations.permissions import Actor
from annotations.queries.disputes.inbox import inbox_count
from annotations.web.archived import is_closed


def _has_target(corpus: Corpus, question: Question) -> bool:
    return bool(question.target)


def _could_route(corpus: Corpus, question: Question) -> bool:
    return any(each.target for each in corpus.rule.codebook.questions)


def _has_spot_checks(corpus: Corpus, question: Question) -> bool:
    routes = corpus.rule.codebook.by_key[corpus.policy.question].target
    return bool(routes) or SpotCheck.objects.filter(corpus=corpus).exists()


class Tab(NamedTuple):
    page: str
    title: Any
    also: tuple[str, ...] = ()  # other pages that belong under it
    badge: Callable[[Actor], str] | None = None  # a count to show beside its section
    group: Any = ""  # neighbours of one group share a tab, and a switch leads between them
    applies: Callable[[Corpus, Question], bool] = lambda corpus, question: True


OVERVIEW = [
    Tab("overview", _("Overview")),
]
CODING = [
    Tab("coding", _("Code sentences"), ("own_labels", "correct_label")),
    Tab("code_sample", _("Code a sample"), applies=_has_spot_checks),
    Tab("reconciliation", _("Reconciliation"), ("reconcile", "majority")),
    Tab("second_look", _("Worth a second look")),
    Tab("recode_worklist", _("Recode worklist")),
    Tab("coding_setup", _("Setup"), ("new_round", "round")),
]
REVIEW = [
    Tab("review_queue", _("Review queue"), ("review", "review_list", "review_listed")),
]
OBJECTIONS = [
    Tab("inbox", _("Inbox"), badge=inbox_count),
    Tab("objections", _("All objections"), ("objection", "several_cases")),
    Tab("notices", _("Notices"), ("new_notice",)),
]
SENTENCES = [
    Tab("sentences", _("Sentences"), ("sentence",)),
]
ERRORS, CHECKS, OVER_TIME = _("Errors"), _("Checks"), _("Over time")
FIGURES = [
    Tab("confusion", _("Confusion table"), group=ERRORS, applies=_has_target),
    Tab("label_table", _("Label by label"), group=ERRORS),
    Tab("thresholds", _("Thresholds"), group=ERRORS, applies=_has_target),
    Tab("sensitivity", _("Other labels"), group=ERRORS, applies=_has_target),
    Tab("subgroups", _("Subgroups"), group=ERRORS, applies=_has_target),
    Tab("simulator", _("Fairness simulator"), group=ERRORS, applies=_has_target),
    Tab("agreement", _("Agreement"), group=CHECKS),
    Tab(
        "spot_checks",
        _("Spot checks"),
        ("spot_check", "spot_sentences", "spot_reconcile"),
        group=CHECKS,
        applies=_has_spot_checks,
    ),
    Tab("models", _("Models"), ("model", "import_predictions")),
    Tab("history", _("History"), ("cell_changes",), group=OVER_TIME, applies=_has_target),
    Tab("monitoring", _("Monitoring"), ("monitored_cases",), group=OVER_TIME),
    Tab("batch_shift", _("Shift between batches"), group=OVER_TIME),
    Tab("report", _("Report")),
]
RULES = [
    Tab("rules", _("Coding rule"), ("rule", "new_rule", "compare_rules")),
    Tab("policies", _("Routing policy"), ("new_policy",), applies=_could_route),
]
TRAIL = [
    Tab("trail", _("Audit trail"), ("redact", "erase", "redact_rule")),
]
CORPUS = [
    Tab("passport", _("Passport"), ("withdraw_import",)),
    Tab("add_data", _("Add data"), ("upload_preview",)),
    Tab("members", _("Members")),
    Tab("corpus_settings", _("Settings"), ("delete_corpus",)),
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
KEPT_BETWEEN_SIBLINGS = ("split", "model")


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


def _links(request: HttpRequest, actor: Actor, tabs: Iterable[Tab], question: Question) -> list[Link]:
    here = request.resolver_match and request.resolver_match.url_name
    links = []
    for tab in tabs:
        url, roles = _route(tab.page, actor.corpus.slug)
        if (
            actor.has_role(*roles)
            and tab.applies(actor.corpus, question)
            and not is_closed(actor.corpus, tab.page)
        ):
            count = tab.badge(actor) if tab.badge else ""
            links.append(Link(url, tab.title, here in (tab.page, *tab.also), count))
    return links


def _keeping(links: list[Link], params: dict[str, str]) -> list[Link]:
    return [replace(link, url=f"{link.url}?{urlencode(params)}") for link in links] if params else links


def _leading_to(title: Any, links: list[Link]) -> Link:
    return Link(links[0].url, title, any(link.current for link in links), links[0].count)


def navigation(request: HttpRequest, actor: Actor) -> dict[str, list[Link]]:
    """The sections, the current section's tabs, and the pages that share the current tab."""
    shown: dict[str, list[Link]] = {"sections": []}
    codebook = actor.corpus.rule.codebook
    asked = codebook.find(request.GET.get("question", ""))
    kept = {name: request.GET[name] for name in KEPT_BETWEEN_SIBLINGS if request.GET.get(name)}
    here = request.resolver_match and request.resolver_match.url_name
    for section, pages in SECTIONS:
        # Not by its links: an old address may belong to a page that does not apply.
        current = any(here in (tab.page, *tab.also) for tab in pages)
        chosen = asked if current and pages is FIGURES else None
        question = chosen or codebook.by_key[actor.corpus.policy.question]
        named = {"question": chosen.name} if chosen else {}
        tabs = []
        for title, grouped in groupby(pages, lambda tab: tab.group or tab.title):
            if links := _links(request, actor, grouped, question):
                tabs.append(_leading_to(title, links))
                if tabs[-1].current and len(links) > 1:
                    shown["siblings"] = _keeping(links, named | kept)
        if tabs:
            tabs = _keeping(tabs, named)
            shown["sections"].append(replace(_leading_to(section, tabs), current=current))
            if current and len(tabs) > 1:
                shown["tabs"] = tabs
    return shown
