"""The report: a page for its six questions, and the file."""

import re
from pathlib import Path
from typing import Any

from django.contrib import messages
from django.contrib.staticfiles import finders
from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import redirect
from django.template.loader import render_to_string
from django.urls import path
from django.utils import timezone
from django.utils.translation import gettext as _

from annotations.actions.report_answers import answer_question
from annotations.models import Role
from annotations.models.database import snapshot
from annotations.permissions import EXPORTERS, Actor
from annotations.queries.locks import lock_caveats
from annotations.queries.reading import reading_of
from annotations.queries.report import Report
from annotations.queries.report_claims import Claims
from annotations.web.agreement import coefficients_of
from annotations.web.attempts import Attempt
from annotations.web.base import READ_WRITE, download, page, show
from annotations.web.subgroups import subgroups_shown

# Users' text cannot match, because templates escape its "<".
LINK_INTO_THE_SITE = re.compile(r'(<a\b[^>]*?) href="[/?][^"]*"')


def _context(request: HttpRequest, actor: Actor) -> dict[str, Any]:
    found = Report(reading_of(actor.corpus), request.GET.get("split"))
    return {
        "corpus": actor.corpus,
        "reading": found.reading,
        "report": found,
        "claims": Claims(found),
        "split": found.split,
        "result": found.confusion,
        "table": found.confusion.table,
    }


@page(EXPORTERS, READ_WRITE)
def report(request: HttpRequest, actor: Actor) -> HttpResponse:
    with Attempt() as attempt:
        if request.method == "POST":
            entry = answer_question(
                actor, question=request.POST.get("question", ""), answer=request.POST.get("text", "")
            )
            messages.success(request, _("Your answer is saved."))
            return redirect(f"{request.get_full_path()}#{entry.facts['question']}")
    with snapshot():
        context = _context(request, actor) | {"may_answer": actor.holds(Role.ADMIN)}
        return show(request, actor, "report/page.html", context, refusal=attempt.refusal)


def _stylesheet(name: str) -> str:
    return Path(str(finders.find(name))).read_text(encoding="utf-8")


@page(EXPORTERS)
def report_file(request: HttpRequest, actor: Actor) -> HttpResponseBase:
    context = _context(request, actor)
    found: Report = context["report"]
    context |= {
        "made": timezone.now(),
        "styles": _stylesheet("prigovor.css") + _stylesheet("report.css"),
        **coefficients_of(found.codings),
        "subgroups": [(name, subgroups_shown(name, groups), more) for name, groups, more in found.subgroups],
        "locked_tests": [(test, lock_caveats(test.now.confusion.reading)) for test in found.locked_tests],
    }
    # The shared parts link every count to a page, which a file on its own cannot reach.
    html = LINK_INTO_THE_SITE.sub(r"\1", render_to_string("report/file.html", context))
    name = f"{actor.corpus.slug}-report-{found.split}-entry-{found.reading.entry}.html"
    return download(iter([html.encode()]), name, "text/html; charset=utf-8")


corpus_routes = [
    path("report/", report, name="report"),
    path("report/download/", report_file, name="report_file"),
]
