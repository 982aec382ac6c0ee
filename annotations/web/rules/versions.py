"""The versions of the coding rule. Coders may read the rule, but not the reasons, which can cite labels."""

import orjson
from django.http import HttpRequest, HttpResponse, StreamingHttpResponse
from django.utils.translation import gettext_lazy
from django_tables2 import Column

from annotations.codebook.diff import rule_diff
from annotations.codebook.drafts import draft_of
from annotations.codebook.question import KINDS
from annotations.permissions import EVERYONE, READERS, Actor
from annotations.queries.rules.versions import rule_in, rules_of, with_entries
from annotations.web.base import download, page, show, whole_number
from annotations.web.tables import Listing


class RuleTable(Listing):
    version = Column(gettext_lazy("Version"))
    author = Column(gettext_lazy("Author"))
    date = Column(gettext_lazy("Date"))
    reason = Column(gettext_lazy("Reason"))
    changes = Column(gettext_lazy("Changes"))

    class Meta:
        orderable = False


@page(EVERYONE)
def rules(request: HttpRequest, actor: Actor) -> HttpResponse:
    shows_reasons = actor.has_role(*READERS)
    versions = with_entries(actor.corpus, rules_of(actor.corpus).defer("content"))
    rows = [{"rule": rule, "entry": entry} for rule, entry in versions]
    table = RuleTable(request, rows, exclude=() if shows_reasons else ("reason",))
    context = {"table": table, "shows_reasons": shows_reasons}
    return show(request, actor, "rules/list.html", context)


@page(EVERYONE)
def rule(request: HttpRequest, actor: Actor, version: int) -> HttpResponse:
    [(found, entry)] = with_entries(actor.corpus, [rule_in(actor.corpus, version)])
    codebook = found.codebook
    context = {
        "rule": found,
        "codebook": codebook,
        "questions": [
            {
                "question": question,
                "kind": KINDS[question.kind],
                "parent": codebook.parent_of(question),
                "labels": [(label, question.redefined.get(label.key)) for label in question.labels],
                "retired": list(question.retired.items()),
            }
            for question in codebook.questions
        ],
        "entry": entry,
        "shows_reasons": actor.has_role(*READERS),
    }
    return show(request, actor, "rules/version.html", context)


@page(EVERYONE)
def rule_file(request: HttpRequest, actor: Actor, version: int) -> StreamingHttpResponse:
    content = orjson.dumps(draft_of(rule_in(actor.corpus, version).codebook), option=orjson.OPT_INDENT_2)
    return download(iter([content]), f"{actor.corpus.slug}-rule-{version}.json", "application/json")


@page(EVERYONE)
def compare_rules(request: HttpRequest, actor: Actor) -> HttpResponse:
    latest = actor.corpus.rule.version
    second = whole_number(request.GET.get("to")) or latest
    first = whole_number(request.GET.get("from")) or max(second - 1, 1)
    older, newer = (rule_in(actor.corpus, version) for version in sorted((first, second)))
    context = {
        "older": older,
        "newer": newer,
        "numbers": range(1, latest + 1),
        "diff": rule_diff(older.codebook, newer.codebook, older_version=older.version),
    }
    return show(request, actor, "rules/compare.html", context)
