"""The report: a page for its six questions, and the file."""

import re
from copy import copy
from pathlib import Path
from typing import Any

from django import forms
from django.contrib import messages
from django.contrib.staticfiles import finders
from django.http import HttpRequest, HttpResponse, HttpResponseBase, QueryDict
from django.shortcuts import redirect
from django.template.loader import render_to_string
from django.utils import timezone
from django.utils.translation import gettext as _

from annotations.actions.base import LONGEST_TEXT, corpus_transaction
from annotations.actions.figures.report_answers import answer_question
from annotations.models import Entry, Role
from annotations.models.database import snapshot
from annotations.permissions import EXPORTERS, Actor
from annotations.queries.classifiers.evaluation_locks import lock_caveats
from annotations.queries.figures.report import Report, ReportQuestion
from annotations.queries.figures.report_claims import Claims
from annotations.queries.reading import reading_of
from annotations.web.attempts import Attempt
from annotations.web.base import READ_WRITE, download, page, show
from annotations.web.figures.agreement import coefficients_of
from annotations.web.figures.csv_tables import file_stem
from annotations.web.figures.subgroups import subgroups_shown
from annotations.web.unsent import kept_form

# Users' text cannot match, because templates escape its "<".
LINK_INTO_THE_SITE = re.compile(r'(<a\b[^>]*?) href="[/?][^"]*"')


def _context(request: HttpRequest, actor: Actor) -> dict[str, Any]:
    found = Report(reading_of(actor.corpus, question=request.GET.get("question")), request.GET.get("split"))
    return {
        "corpus": actor.corpus,
        "reading": found.reading,
        "report": found,
        "claims": Claims(found),
        "split": found.split,
        "result": found.confusion,
        "table": found.confusion.table,
    }


class AnswersForm(forms.Form):
    """All six in one form, so that saving one cannot lose another."""

    def __init__(self, data: QueryDict | None, questions: list[tuple[ReportQuestion, Entry | None]]) -> None:
        super().__init__(data, prefix="answer")
        for question, entry in questions:
            self.fields[question.value] = forms.CharField(
                label=question.label,
                required=False,
                initial=entry.remark.text if entry else "",
                # Changed means changed from what the page showed, not from what someone has saved since.
                show_hidden_initial=True,
                widget=forms.Textarea({"rows": 3, "maxlength": LONGEST_TEXT}),
            )


def _save(actor: Actor, form: AnswersForm) -> None:
    """All the changed answers, or none."""
    with corpus_transaction(writer := copy(actor), Role.ADMIN):
        for question in form.changed_data:
            writer.request_key = actor.request_key and f"{actor.request_key} {question}"
            answer_question(writer, question=question, answer=form[question].data or "")


@page(EXPORTERS, READ_WRITE)
def report(request: HttpRequest, actor: Actor) -> HttpResponse:
    sent = request.POST or kept_form(request, having="answer-unit")
    form = AnswersForm(sent or None, Report(reading_of(actor.corpus)).questions)
    with Attempt() as attempt:
        if request.method == "POST":
            _save(actor, form)
            if not form.changed_data:
                return redirect(request.get_full_path())
            messages.success(request, _("Your answers are saved."))
            return redirect(f"{request.get_full_path()}#{form.changed_data[0]}")
    with snapshot():
        context = _context(request, actor)
        context["may_answer"] = actor.has_role(Role.ADMIN)
        changed = form.changed_data if sent else []
        context["questions"] = [
            (question, entry, form[question.value], question in changed)
            for question, entry in context["report"].questions
        ]
        return show(request, actor, "figures/report/page.html", context, refusal=attempt.refusal)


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
    html = LINK_INTO_THE_SITE.sub(r"\1", render_to_string("figures/report/file.html", context))
    name = f"{file_stem(found.reading)}-report-{found.split}-entry-{found.reading.entry}.html"
    return download(iter([html.encode()]), name, "text/html; charset=utf-8")
