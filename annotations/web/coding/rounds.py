"""An admin's pages for making a round and following it."""

from urllib.parse import unquote_plus

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.utils.translation import gettext as _

from annotations.actions.rounds.rounds import add_round, close_round, hand_over_work
from annotations.models import Role
from annotations.permissions import Actor
from annotations.queries.rounds.plans import fully_referenced
from annotations.queries.rounds.training import may_begin, score_in
from annotations.queries.rounds.work import progress_in, round_in
from annotations.web.attempts import Attempt
from annotations.web.base import READ_WRITE, go, page, show
from annotations.web.coding.round_forms import HandOverForm, RoundForm
from annotations.web.corpora.sentence_list import selection_from
from annotations.web.reading_params import reading_from


@page((Role.ADMIN,), READ_WRITE)
def new_round(request: HttpRequest, actor: Actor) -> HttpResponse:
    """The address takes the sentence list's filters, and `training`."""
    filters = request.GET.copy()
    training = bool(filters.pop("training", None))
    listed = selection_from(filters, reading_from(actor.corpus, filters))
    form = RoundForm(actor, request.POST or None, training=training)
    with Attempt() as attempt:
        if form.is_valid():
            among = tuple(pk for ids in listed.ids() for pk in ids) if filters else None
            entry = add_round(actor, plan=form.plan(among), listed_as=unquote_plus(filters.urlencode()))
            return go(actor, "round", entry.facts["round"])
    size = len(listed)
    if training:
        size = len(fully_referenced(actor.corpus).intersection(pk for ids in listed.ids() for pk in ids))
    context = {"form": form, "listed": size, "filters": filters.urlencode()}
    return show(request, actor, "coding/rounds/new.html", context, refusal=attempt.refusal)


@page((Role.ADMIN,), READ_WRITE)
def round_page(request: HttpRequest, actor: Actor, number: int) -> HttpResponse:
    corpus = actor.corpus
    round_ = round_in(corpus, number)
    progress = progress_in(corpus, round_)
    form = HandOverForm(corpus, request.POST if "giver" in request.POST else None, list(progress))
    with Attempt() as attempt:
        if "close" in request.POST:
            close_round(actor, number=number)
            return go(actor, "round", number)
        if form.is_valid():
            entry = hand_over_work(actor, number=number, **form.cleaned_data)
            message = _(
                "Handed over: %(moved)s. Left in place, since the new coder has them too: %(stayed)s."
            )
            messages.success(request, message % entry.facts)
            return go(actor, "round", number)
    context = {
        "round": round_,
        "gate": round_.gate and round_in(corpus, round_.gate),
        "coders": [
            {
                "name": name,
                "progress": its,
                "score": round_.is_training and score_in(corpus, round_, name),
                "may_begin": may_begin(corpus, round_, name),
            }
            for name, its in progress.items()
        ],
        "waiting": sum(its.waiting for its in progress.values()),
        "form": form,
    }
    return show(request, actor, "coding/rounds/round.html", context, refusal=attempt.refusal)
