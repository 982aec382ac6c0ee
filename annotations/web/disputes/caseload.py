"""The list of objections, and what is done from it to many at once."""

from typing import Any

from django import forms
from django.contrib import messages
from django.contrib.auth.models import User
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _
from django_tables2 import Column
from django_tables2.rows import BoundRow

from annotations.actions.corpora.settings import MOST_DECISION_DAYS, set_decision_days
from annotations.actions.disputes import reasons
from annotations.actions.disputes.caseload import MOST_AT_ONCE, assign_objections, decide_objections
from annotations.models import Corpus, Objection, Role
from annotations.models.database import snapshot
from annotations.permissions import READERS, Actor, why_not_decide
from annotations.queries.disputes.case_filters import NOBODY, CaseFilters
from annotations.queries.disputes.cases import case_rows, in_brief, listed, objections_of
from annotations.queries.disputes.inbox import adjudicators_of, pending
from annotations.queries.disputes.reasons import saved_reasons
from annotations.web.attempts import Attempt
from annotations.web.base import READ_WRITE, WRITE, go, page, show, whole_number
from annotations.web.disputes.forms import SharedDecisionForm, form_on_page, step_of
from annotations.web.forms import cleaned
from annotations.web.tables import Listing

ASSIGNERS = (Role.ADJUDICATOR, Role.ADMIN)


class CaseTable(Listing):
    case = Column(_("Case"))
    record = Column(_("Record"))
    sentence = Column(_("Sentence"))
    proposed = Column(_("Proposed"))
    filed_by = Column(_("Filed by"))
    status = Column(_("Status"))
    since = Column(_("Since"))

    class Meta:
        orderable = False

    def __init__(self, request: HttpRequest, actor: Actor, cases: QuerySet[Objection]) -> None:
        super().__init__(request, listed(cases))
        shown = [row.record for row in self.page.object_list]
        self.page.object_list = [BoundRow(row, self) for row in case_rows(actor.corpus, shown)]
        self.takes_ticks = actor.has_role(*ASSIGNERS) and any(case.pending for case in shown)


class CaseFilterForm(forms.Form):
    """A filter that would find nothing or everything is left out, unless the address asks for it."""

    q = forms.CharField(label=_("Search"), required=False, widget=forms.SearchInput({"data-key": "/"}))

    def __init__(self, params: Any, corpus: Corpus, *, settled: bool) -> None:
        super().__init__(params)
        cases, questions = objections_of(corpus), corpus.rule.codebook.questions

        def people(field: str, nobody: str) -> list[tuple[str, str]]:
            names = User.objects.filter(id__in=cases.values(field)).order_by("username")
            return [*names.values_list("username", "username"), (NOBODY, nobody)]

        statuses = [each for each in Objection.Status.choices if (each[0] in Objection.PENDING) != settled]
        menus: dict[str, tuple[str, list[Any]]] = {
            "status": (gettext("Status"), statuses),
            "question": (gettext("Question"), [(each.name, each.name) for each in questions]),
            "filed_by": (gettext("Filed by"), people("filed_by", gettext("from outside the team"))),
            "assigned_to": (gettext("Assigned to"), people("assigned_to", gettext("nobody"))),
        }
        for name, (label, choices) in menus.items():
            if len(choices) > 1 or params.get(name):
                # Any name is taken, since an address may outlive the last case of the person that it names.
                kind = forms.ChoiceField if name == "status" else forms.CharField
                self.fields[name] = kind(label=label, required=False, widget=forms.Select)
                menu: Any = self.fields[name] if name == "status" else self.fields[name].widget
                menu.choices = [("", gettext("any")), *choices]
        if corpus.decision_days and not settled:
            late = [("", gettext("any")), ("yes", gettext("yes"))]
            self.fields["overdue"] = forms.ChoiceField(label=gettext("Overdue"), choices=late, required=False)


class DeadlineForm(forms.Form):
    days = forms.IntegerField(
        label=_("Days that a decision may take"),
        help_text=_(
            "Counted from the objection or the appeal, also for cases that wait already. 0 sets no limit."
        ),
        min_value=0,
        max_value=MOST_DECISION_DAYS,
    )


class AssignmentForm(forms.Form):
    to = forms.ChoiceField(label=_("Assigned to"), required=False)

    def __init__(self, *args: Any, corpus: Corpus, **options: Any) -> None:
        super().__init__(*args, **options)
        menu: Any = self.fields["to"]
        menu.choices = [("", gettext("nobody")), *((name, name) for name in adjudicators_of(corpus).values())]


def _list_page(request: HttpRequest, actor: Actor, deadline: DeadlineForm, **options: Any) -> HttpResponse:
    settled = request.GET.get("show") == "settled"
    form = CaseFilterForm(request.GET, actor.corpus, settled=settled)
    form.is_valid()  # what is wrong shows beside its field, and filters nothing
    chosen = {name: value for name, value in form.cleaned_data.items() if value}
    cases = CaseFilters(**chosen).select(actor.corpus)
    if settled:
        cases = cases.exclude(status__in=Objection.PENDING).order_by("-status_since", "-id")
    else:
        cases = pending(actor.corpus) & cases
    context = {
        "table": CaseTable(request, actor, cases),
        "settled": settled,
        "form": form,
        "filtered": bool(chosen),
        "deadline": deadline,
        "reasons": saved_reasons(actor),
    }
    return show(request, actor, "disputes/objections/list.html", context, **options)


@page(READERS)
def objections(request: HttpRequest, actor: Actor) -> HttpResponse:
    return _list_page(request, actor, DeadlineForm(initial={"days": actor.corpus.decision_days}))


@page((Role.ADMIN,), WRITE)
def decision_days(request: HttpRequest, actor: Actor) -> HttpResponse:
    form = DeadlineForm(request.POST)
    with Attempt() as attempt:
        messages.success(request, f"{set_decision_days(actor, days=cleaned(form)['days']).title}.")
        return go(actor, "objections")
    with snapshot():
        return _list_page(request, actor, form, refusal=attempt.refusal)


@page((Role.ADJUDICATOR,), WRITE)
def forget_reason(request: HttpRequest, actor: Actor) -> HttpResponse:
    reasons.forget_reason(actor, number=step_of(request)["entry"] or 0)
    return go(actor, "objections")


def _ids(values: list[str]) -> list[int]:
    return list(filter(None, map(whole_number, values)))[:MOST_AT_ONCE]


@page(ASSIGNERS, READ_WRITE)
def several_cases(request: HttpRequest, actor: Actor) -> HttpResponse:
    """The ticked cases, each with its justification. A form names those that it showed."""
    step, shown = step_of(request)["step"], _ids(request.POST.getlist("shown"))
    assignment = form_on_page(AssignmentForm, request, sent=step == "assign", corpus=actor.corpus)
    form = form_on_page(SharedDecisionForm, request, sent=step != "assign", saved=saved_reasons(actor))
    with Attempt() as attempt:
        if request.method == "POST":
            if assignment.is_bound:
                entry = assign_objections(actor, objection_ids=shown, to=cleaned(assignment)["to"])
            else:
                entry = decide_objections(
                    actor, objection_ids=shown, outcome=step, reason=cleaned(form)["text"]
                )
                form.save_reason_of(actor, entry)
            done = {
                "step": gettext("Assigned") if assignment.is_bound else gettext("Decided"),
                "n": len(shown),
            }
            messages.success(request, gettext("%(step)s. Objections: %(n)s.") % done)
            return go(actor, "objections")
    with snapshot():
        ticked = list(listed(pending(actor.corpus).filter(id__in=_ids(request.GET.getlist("case")))))
        alone = gettext("This sentence’s text was erased, so close the case on its own page.")
        cases = [
            (brief, why_not_decide(actor, brief.row.objection) or (alone if brief.row.erased else ""))
            for brief in in_brief(actor.corpus, ticked)
        ]
        context = {
            "cases": cases,
            "decidable": [brief.row.objection for brief, why_not in cases if not why_not],
            "for_outsiders": any(case.notice_id for case in ticked),
            "form": form,
            "assignment": assignment,
        }
        return show(request, actor, "disputes/objections/several.html", context, refusal=attempt.refusal)
