"""The sections of a corpus and their tabs. A person sees those that they may open, and that apply."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from functools import cache
from itertools import groupby, islice
from typing import Any, NamedTuple

from django.http import HttpRequest
from django.urls import resolve, reverse
from django.utils.http import urlencode
from django.utils.translation import gettext_lazy as _

from annotations.codebook.question import Question
from annotations.models import CoderLabel, ModelVersion, Objection, Review, Role, SpotCheck
from annotations.permissions import DISCUSSANTS, Actor
from annotations.queries.disputes.inbox import inbox_count
from annotations.queries.visible import batches_of
from annotations.web.archived import is_closed


def _has_target(actor: Actor, question: Question) -> bool:
    return bool(question.target)


def _could_route(actor: Actor, question: Question) -> bool:
    return any(each.target for each in actor.corpus.rule.codebook.questions)


def _has_spot_checks(actor: Actor, question: Question) -> bool:
    return _any(SpotCheck, actor)


def _has_changed_labels(actor: Actor, question: Question) -> bool:
    return any(each.retired or each.redefined for each in actor.corpus.rule.codebook.questions)


def _has_attributes(actor: Actor, question: Question) -> bool:
    declaring = batches_of(actor.corpus).filter(counts__attributes__0__isnull=False)
    return bool(question.target) and declaring.exists()


def _has_two_batches(actor: Actor, question: Question) -> bool:
    return batches_of(actor.corpus).filter(counts__sentences__gt=0)[1:].exists()


def _any(rows: Any, actor: Actor) -> bool:
    return bool(rows.objects.filter(corpus=actor.corpus.pk).exists())


def _is_coded(actor: Actor, question: Question) -> bool:
    return _any(CoderLabel, actor)


def _has_scores(actor: Actor, question: Question) -> bool:
    return bool(question.target) and (_any(CoderLabel, actor) or _any(ModelVersion, actor))


def _reconciles(actor: Actor, question: Question) -> bool:
    return actor.has_role(Role.ADJUDICATOR, Role.ADMIN) and (
        actor.corpus.has_rounds or _any(CoderLabel, actor)
    )


def _has_review_queue(actor: Actor, question: Question) -> bool:
    return _could_route(actor, question) or _any(ModelVersion, actor)


def _is_reviewed(actor: Actor, question: Question) -> bool:
    return bool(question.target) or _any(Review, actor) or _any(Objection, actor)


def _takes_part_in_cases(actor: Actor, question: Question) -> bool:
    return actor.has_role(*DISCUSSANTS)


def _once_made(rows: Any) -> Callable[[Actor, Question], bool]:
    """An admin makes the first one on that page."""
    return lambda actor, question: actor.has_role(Role.ADMIN) or _any(rows, actor)


class Tab(NamedTuple):
    page: str
    title: Any
    also: tuple[str, ...] = ()  # other pages that belong under it
    badge: Callable[[Actor], str] | None = None  # a count to show beside its section
    group: Any = ""  # neighbours of one group share a menu
    applies: Callable[[Actor, Question], bool] = lambda actor, question: True


OVERVIEW = [
    Tab("overview", _("Overview")),
]
CODING = [
    Tab("coding", _("Code sentences"), ("own_labels", "correct_label")),
    Tab("code_sample", _("Code a sample"), applies=_has_spot_checks),
    Tab("reconciliation", _("Reconciliation"), ("reconcile", "majority"), applies=_reconciles),
    Tab("second_look", _("Worth a second look"), ("review_doubt",)),
    Tab("recode_worklist", _("Recode worklist"), applies=_has_changed_labels),
    Tab("coding_setup", _("Setup"), ("new_round", "round")),
]
REVIEW = [
    Tab(
        "review_queue",
        _("Review queue"),
        ("review", "review_list", "review_listed"),
        applies=_has_review_queue,
    ),
]
OBJECTIONS = [
    Tab("inbox", _("Inbox"), badge=inbox_count, applies=_takes_part_in_cases),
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
    Tab("thresholds", _("Thresholds"), group=ERRORS, applies=_has_scores),
    Tab("sensitivity", _("Other labels"), group=ERRORS, applies=_has_scores),
    Tab("subgroups", _("Subgroups"), group=ERRORS, applies=_has_attributes),
    Tab("simulator", _("Fairness simulator"), group=ERRORS, applies=_has_attributes),
    Tab("agreement", _("Agreement"), group=CHECKS, applies=_is_coded),
    Tab(
        "spot_checks",
        _("Spot checks"),
        ("spot_check", "spot_sentences", "spot_reconcile"),
        group=CHECKS,
        applies=_once_made(SpotCheck),
    ),
    Tab(
        "models",
        _("Models"),
        ("model", "import_predictions", "compare_models"),
        applies=_once_made(ModelVersion),
    ),
    Tab("history", _("History"), ("cell_changes",), group=OVER_TIME, applies=_has_scores),
    Tab("monitoring", _("Monitoring"), ("monitored_cases",), group=OVER_TIME, applies=_is_reviewed),
    Tab("batch_shift", _("Shift between batches"), group=OVER_TIME, applies=_has_two_batches),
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
KEPT_WITHIN_A_MENU = ("split", "model")


@dataclass
class Link:
    url: str
    title: Any
    current: bool
    count: str = ""
    menu: list["Link"] = field(default_factory=list)


@cache
def _route(page: str, slug: str) -> tuple[str, tuple[str, ...]]:
    url = reverse(page, args=[slug])
    return url, resolve(url).func.access  # type: ignore[attr-defined]


def _is_here(request: HttpRequest, tabs: Iterable[Tab]) -> bool:
    here = request.resolver_match and request.resolver_match.url_name
    return any(here in (tab.page, *tab.also) for tab in tabs)


def _links(
    request: HttpRequest, actor: Actor, tabs: Iterable[Tab], question: Question, params: dict[str, str]
) -> Iterator[Link]:
    query = f"?{urlencode(params)}" if params else ""
    for tab in tabs:
        url, roles = _route(tab.page, actor.corpus.slug)
        if actor.has_role(*roles) and not is_closed(actor.corpus, tab.page) and tab.applies(actor, question):
            yield Link(
                url + query, tab.title, _is_here(request, [tab]), tab.badge(actor) if tab.badge else ""
            )


def _tabs(request: HttpRequest, actor: Actor, pages: list[Tab], routed: Question) -> Iterator[Link]:
    chosen = actor.corpus.rule.codebook.find(request.GET.get("question", "")) if pages is FIGURES else None
    named = {"question": chosen.name} if chosen else {}
    kept = {name: request.GET[name] for name in KEPT_WITHIN_A_MENU if request.GET.get(name)}
    for title, grouped in groupby(pages, lambda tab: tab.group or tab.title):
        tabs = list(grouped)
        current = _is_here(request, tabs)
        params = named | kept if current and len(tabs) > 1 else named
        match list(_links(request, actor, tabs, chosen or routed, params)):
            case [only]:
                yield only
            case [first, *others]:
                yield Link(first.url, title, current, menu=[first, *others])


def navigation(request: HttpRequest, actor: Actor) -> dict[str, list[Link]]:
    """The sections, and the current section's tabs."""
    shown: dict[str, list[Link]] = {"sections": []}
    routed = actor.corpus.rule.codebook.by_key[actor.corpus.policy.question]
    for section, pages in SECTIONS:
        # Not by its links: an old address may belong to a page that does not apply.
        if current := _is_here(request, pages):
            tabs = list(_tabs(request, actor, pages, routed))
        else:
            tabs = list(islice(_links(request, actor, pages, routed, {}), 1))
        if tabs:
            shown["sections"].append(Link(tabs[0].url, section, current, tabs[0].count))
        if len(tabs) > 1:
            shown["tabs"] = tabs
    return shown
