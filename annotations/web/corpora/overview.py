"""A corpus's front page: what this person should do next, and how far the work has come."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

from django.http import HttpRequest, HttpResponse
from django.urls import reverse
from django.utils.http import urlencode
from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from annotations.models import Role
from annotations.permissions import EVERYONE, Actor
from annotations.queries.accounts.people import people_of
from annotations.queries.accounts.work import CODING, Work, chosen_coders, work_in
from annotations.queries.classifiers.outputs import under_review
from annotations.queries.corpora.progress import Stages, stages_of
from annotations.queries.disputes.chosen_queue import ReviewQueue
from annotations.queries.disputes.inbox import flagged_to, holders_of, waiting_for
from annotations.queries.reading import reading_of
from annotations.queries.rounds.stalls import stalled_rounds
from annotations.queries.rounds.work import pool_is_open
from annotations.queries.rounds.workload import Workload
from annotations.queries.spot_checks.items import sentences_of, to_code, to_reconcile
from annotations.templatetags.prigovor import count
from annotations.web.base import page, show
from annotations.web.corpora.people import CoderTable, PeopleTable


@dataclass
class Task:
    says: str
    button: str
    url: str
    hint: str = ""
    post: dict[str, str] = field(default_factory=dict)  # a form's fields, where starting takes a reservation


START = {"step": "start"}


def _url(actor: Actor, name: str, *args: object) -> str:
    return reverse(name, args=[actor.corpus.slug, *args])


def _case_tasks(actor: Actor) -> Iterator[Task]:
    cases = waiting_for(actor)
    if oldest := cases.first():
        n = cases.count()
        says = ngettext(
            "%(n)s objection waits for your decision", "%(n)s objections wait for your decision", n
        )
        hint = _("Someone proposes another label. If you uphold it, the reference and the figures change.")
        yield Task(
            says % {"n": count(n)}, _("Decide an objection"), _url(actor, "objection", oldest.pk), hint
        )
    if n := flagged_to(actor).count():
        says = ngettext(
            "%(n)s case has nobody who may decide it", "%(n)s cases have nobody who may decide them", n
        )
        hint = _("Whoever objected, decided or appealed cannot decide the next step.")
        yield Task(says % {"n": count(n)}, _("Add an adjudicator"), _url(actor, "members"), hint)


def _checking_tasks(actor: Actor) -> Iterator[Task]:
    usual = reading_of(actor.corpus)
    predicted = set(usual.models.values_list("question", flat=True))
    for reading in (each for each in usual.every_question if each.question.key in predicted):
        model = under_review(reading).model
        if model and (n := len(ReviewQueue(reading, model.full_name).waiting)):
            says = ngettext(
                "%(n)s label of the model %(model)s waits to be checked",
                "%(n)s labels of the model %(model)s wait to be checked",
                n,
            ) % {"n": count(n), "model": model.full_name}
            url = f"{_url(actor, 'review_queue')}?{urlencode({'model': model.full_name})}"
            hint = f"{_('Question')}: {reading.question.name}" if reading.codebook.has_several else ""
            yield Task(says, _("Check its labels"), url, hint)


def _staffing_tasks(actor: Actor, stages: Stages, coders: set[str], *, needs_coders: bool) -> Iterator[Task]:
    corpus, members = actor.corpus, _url(actor, "members")
    if (
        needs_coders
        and stages.coding.left
        and len(coders) < corpus.coders_per_sentence
        and pool_is_open(corpus)
    ):
        hint = _("Coders per sentence: %(n)s. Invite more, or lower that number under Coding, Setup.")
        hint %= {"n": corpus.coders_per_sentence}
        yield Task(_("There are too few coders to finish a sentence"), _("Invite coders"), members, hint)
    if stages.reconciliation.left and not holders_of(corpus, Role.ADJUDICATOR):
        yield Task(_("Nobody can reconcile the coders’ disagreements"), _("Add an adjudicator"), members)
    if stages.review and stages.review.left and not holders_of(corpus, Role.REVIEWER):
        yield Task(_("Nobody can review the sent sentences"), _("Invite a reviewer"), members)


def _round_tasks(actor: Actor, stages: Stages) -> Iterator[Task]:
    for round_, barred in stalled_rounds(actor.corpus):
        names = {"round": round_.name, "coders": ", ".join(barred)}
        if barred:
            says = _("Work in “%(round)s” waits for coders who have not passed the training: %(coders)s")
            hint = _("Hand their work over, or make another training round with a pass mark.")
        elif stages.coding.left:
            says = _("The round “%(round)s” is finished, and still open")
            hint = _("Coders get no other sentences until you close it or make another round.")
        else:
            continue
        yield Task(says % names, _("Open the round"), _url(actor, "round", round_.number), hint)


def _coding_tasks(actor: Actor, coders: set[str], waiting: Workload | None) -> Iterator[Task]:
    if waiting is not None and (n := len(waiting)):
        says = ngettext("%(n)s sentence waits for your label", "%(n)s sentences wait for your label", n)
        hint = _("One key gives a label and brings the next sentence. You can stop at any time.")
        if actor.corpus.rule.codebook.has_several:
            hint = _("Read each sentence once, and answer its questions by key. You can stop at any time.")
        if actor.name not in coders:
            says = ngettext("%(n)s sentence needs coding", "%(n)s sentences need coding", n)
            hint = _("You count as one of the coders only once you give a label.")
        yield Task(says % {"n": count(n)}, _("Start coding"), _url(actor, "coding"), hint, START)
    if n := sentences_of(to_code(actor)):
        says = ngettext(
            "%(n)s sentence of a sample waits for your label",
            "%(n)s sentences of a sample wait for your label",
            n,
        )
        if actor.name not in coders:
            says = ngettext(
                "%(n)s sentence of a sample needs coding", "%(n)s sentences of a sample need coding", n
            )
        yield Task(says % {"n": count(n)}, _("Code the sample"), _url(actor, "code_sample"), post=START)


def _queue_tasks(actor: Actor, stages: Stages) -> Iterator[Task]:
    if actor.has_role(Role.ADJUDICATOR) and (n := stages.reconciliation.left):
        says = ngettext("%(n)s coded sentence needs a reference", "%(n)s coded sentences need a reference", n)
        hint = _("Compare the coders’ labels and notes, choose a label, and say why.")
        yield Task(says % {"n": count(n)}, _("Start reconciling"), _url(actor, "reconciliation"), hint, START)
    if n := sentences_of(to_reconcile(actor)):
        says = ngettext(
            "Coders disagree on %(n)s sentence of a spot check",
            "Coders disagree on %(n)s sentences of a spot check",
            n,
        )
        url = _url(actor, "spot_reconciliation")
        yield Task(says % {"n": count(n)}, _("Reconcile the spot check"), url, post=START)
    if actor.has_role(Role.REVIEWER) and stages.review and (n := stages.review.left):
        says = ngettext("%(n)s sent sentence waits for review", "%(n)s sent sentences wait for review", n)
        hint = _("Read each beside the coding rule, then confirm it or object to its label.")
        yield Task(says % {"n": count(n)}, _("Start reviewing"), _url(actor, "review_queue"), hint, START)


def _tasks(actor: Actor, stages: Stages | None, coders: set[str], waiting: Workload | None) -> Iterator[Task]:
    """Those that keep another person waiting come first."""
    if stages is None:
        yield from _coding_tasks(actor, coders, waiting)
        return
    yield from _case_tasks(actor)
    may_check = actor.has_role(Role.REVIEWER) and stages.references.left
    checking = list(_checking_tasks(actor)) if may_check else []
    yield from checking
    needs_coders = (
        bool(coders) or not actor.corpus.policy.model
    )  # a model's scores fill the queue without any
    if actor.has_role(Role.ADMIN):
        yield from _staffing_tasks(actor, stages, coders, needs_coders=needs_coders and not checking)
    coding, queues = list(_coding_tasks(actor, coders, waiting)), list(_queue_tasks(actor, stages))
    yield from coding + queues if needs_coders else queues + coding
    if actor.has_role(Role.ADMIN):
        yield from _round_tasks(actor, stages)
    if stages.review is None:
        if actor.has_role(Role.REVIEWER) and stages.references.done:
            hint = _("Filter the list, by a label or by disagreement, then review what it shows one by one.")
            yield Task(
                _("Choose sentences to review"), _("Open the sentences"), _url(actor, "sentences"), hint
            )
    elif stages.references.done:
        hint = _("The table compares what the policy sends to review with the reference labels.")
        yield Task(
            _("Check how well the routing works"),
            _("See the confusion table"),
            _url(actor, "confusion"),
            hint,
        )


@page(EVERYONE)
def overview(request: HttpRequest, actor: Actor) -> HttpResponse:
    stages = stages_of(reading_of(actor.corpus)) if actor.sees_labels else None
    work = work_in(actor.corpus, CODING, only="" if stages else actor.name)
    coders = chosen_coders(actor.corpus, work) if stages else {actor.name}
    may_code = actor.has_role(Role.CODER) and not actor.corpus.archived
    waiting = Workload(actor.corpus, actor.name) if may_code else None
    tasks = [] if actor.corpus.archived else list(_tasks(actor, stages, coders, waiting))
    context: dict[str, Any] = {"tasks": tasks, "stages": stages, "work": waiting}
    # Only when asked for, since it reads every label.
    if stages and actor.has_role(Role.ADMIN) and "people" in request.GET:
        reading = reading_of(actor.corpus, question=request.GET.get("question"))
        context |= {"reading": reading, "table": PeopleTable(request, people_of(reading, stages))}
    else:
        rows = [work.get(name) or Work(name) for name in sorted({*work, *coders})]
        context["table"] = CoderTable(request, rows, orderable=len(rows) > 1)
    return show(request, actor, "corpora/overview.html", context)
