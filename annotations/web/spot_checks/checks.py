"""Spot checks for those who read figures: drawing one, its estimate, and the sentences behind its counts."""

from collections.abc import Callable
from dataclasses import dataclass

from django.contrib import messages
from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.utils.http import urlencode
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy
from django_tables2 import Column

from annotations.actions.spot_checks.drawing import close_spot_check, draw_spot_check
from annotations.models import Role
from annotations.models.database import snapshot
from annotations.permissions import EXPORTERS, READERS, Actor, name_in
from annotations.queries.corpora.sentences import see_sentences
from annotations.queries.figures.confusion import ALL, splits_in
from annotations.queries.reading import Reading, reading_of
from annotations.queries.spot_checks.estimates import SpotResult, shown_result, spot_results
from annotations.queries.spot_checks.exports import estimate_csv, frame_csv, sample_csv
from annotations.queries.spot_checks.frames import drawable
from annotations.queries.spot_checks.items import Item, Stage, to_code, to_reconcile
from annotations.queries.spot_checks.team import able_coders, why_team_cannot_finish
from annotations.web.attempts import Attempt
from annotations.web.base import READ_WRITE, download, go, page, show, whole_number
from annotations.web.forms import cleaned
from annotations.web.reading_params import params_of
from annotations.web.spot_checks.coding import DISPUTED
from annotations.web.spot_checks.forms import CloseForm, DrawForm, DrawFromAllForm
from annotations.web.tables import Listing, Presorted

MOST_MISSES_SHOWN = 10
SHOWN: dict[str, Callable[[Item], bool]] = {
    "missed": lambda item: item.missed,
    "settled": lambda item: item.settled_as is not None,
    "unsettled": lambda item: item.settled_as is None,
}


class CheckTable(Listing):
    check = Column(gettext_lazy("Spot check"))
    split = Column(gettext_lazy("Split"))
    size = Column(gettext_lazy("Drawn from"))
    settled = Column(gettext_lazy("Settled"))
    found = Column(gettext_lazy("Misses found"))
    # xgettext:no-python-format
    missed = Column(gettext_lazy("Missed, estimated, with its 95% interval"))

    class Meta:
        orderable = False
        attrs = {"class": "numbers"}


class ItemTable(Listing):
    id = Column(gettext_lazy("Id"))
    sentence = Column(gettext_lazy("Sentence"))
    settled_as = Column(gettext_lazy("Spot check"))
    reference = Column(gettext_lazy("Reference"))

    class Meta:
        orderable = False
        attrs = {"class": "sentences"}


@dataclass(frozen=True)
class ItemRows:
    """Items with their sentences, of which only the page on show is read."""

    reading: Reading
    items: list[Item]

    def __len__(self) -> int:
        return len(self.items)

    def __getitem__(self, part: slice) -> list[dict[str, object]]:
        sentences = see_sentences(self.reading, [item.sentence_id for item in self.items[part]])
        return [{"item": item, "seen": seen} for item, seen in zip(self.items[part], sentences, strict=True)]


def _listed(request: HttpRequest, spot: SpotResult, items: list[Item]) -> dict[str, object]:
    """For spot_checks/rows.html. `query` opens a sentence at the spot check's question."""
    params = urlencode(params_of(spot.reading))
    return {
        "table": ItemTable(request, Presorted(ItemRows(spot.reading, items))),
        "query": params and f"?{params}",
    }


def _work_for(actor: Actor) -> dict[str, object]:
    return {
        "to_code": bool(to_code(actor)),
        "to_reconcile": bool(to_reconcile(actor)),
        "undo": DISPUTED.undo_offer(actor),
    }


def _shortage(actor: Actor, spot: SpotResult) -> str:
    """Coders may have left since the draw, or taken another role."""
    able = {name_in(actor.corpus, user) for user in able_coders(actor, blind=spot.check.from_all)}
    uncoded = [item for item in spot.items if item.stage == Stage.UNCODED and spot.stages[Stage.UNCODED]]
    if all(len(able - item.labels.keys()) >= item.coders_missing for item in uncoded):
        return ""
    return _("Too few of those who may code this sample are left. Invite a coder under Members.")


@page(READERS, READ_WRITE)
def spot_checks(request: HttpRequest, actor: Actor) -> HttpResponse:
    reading, may_draw = (
        reading_of(actor.corpus, question=request.GET.get("question")),
        actor.has_role(Role.ADMIN),
    )
    data = request.POST if request.method == "POST" else None
    # A form that is sent says what it was for, since the corpus may have changed under it.
    from_all = (request.GET if data is None else data).get("frame") == ALL
    if data is None and "frame" not in request.GET:
        from_all = not (reading.is_routed and may_draw and drawable(reading, from_all=False))
    frame = drawable(reading, from_all=from_all) if may_draw else []
    team = len(able_coders(actor, blind=from_all)) if may_draw else 0
    form = (DrawFromAllForm if from_all else DrawForm)(reading, splits_in(frame), data, team=team)
    with Attempt() as attempt:
        if form.is_bound:
            actor.require(Role.ADMIN)
        if form.is_bound and "plan" not in request.POST:
            entry = draw_spot_check(actor, reason=cleaned(form)["text"], design=form.design)
            messages.success(request, _("The sample is drawn, and waits for the coders."))
            return go(actor, "spot_check", entry.facts["spot_check"])
    with snapshot():
        results = spot_results(actor.corpus)[::-1]
        context = {
            "reading": reading,
            "table": CheckTable(request, results),
            "form": form,
            "may_draw": may_draw,
            "from_all": from_all,
            "shortage": may_draw
            and not (team or attempt.refusal)
            and why_team_cannot_finish(actor, coders=1, blind=from_all),
            "drawable": sum(tally.sentences for tally in frame),
            **_work_for(actor),
        }
        return show(request, actor, "spot_checks/list.html", context, refusal=attempt.refusal)


@page(READERS, READ_WRITE)
def spot_check(request: HttpRequest, actor: Actor, number: int) -> HttpResponse:
    form = CloseForm(request.POST if request.method == "POST" else None)
    with Attempt() as attempt:
        if form.is_bound:
            entry = close_spot_check(actor, number=number, reason=cleaned(form)["text"])
            messages.success(request, f"{entry.title}.")
            return go(actor, "spot_check", number)
    with snapshot():
        spot = shown_result(actor.corpus, number)
        found = [item for item in spot.items if item.missed][:MOST_MISSES_SHOWN]
        context = {
            "reading": spot.reading,
            "spot": spot,
            **_listed(request, spot, found),
            "form": form,
            "shortage": _shortage(actor, spot),
            "may_close": actor.has_role(Role.ADMIN) and not spot.is_closed,
            **_work_for(actor),
        }
        return show(request, actor, "spot_checks/check.html", context, refusal=attempt.refusal)


@page(READERS)
def spot_sentences(request: HttpRequest, actor: Actor, number: int) -> HttpResponse:
    spot, shown = shown_result(actor.corpus, number), request.GET.get("show", "")
    stratum = whole_number(request.GET.get("stratum"))
    items = [item for item in filter(SHOWN.get(shown), spot.items) if stratum in (None, item.stratum)]
    context = {
        "reading": spot.reading,
        "spot": spot,
        "shown": shown if shown in SHOWN else "",
        "stratum": next((row.name for position, row in enumerate(spot.strata) if position == stratum), ""),
        **_listed(request, spot, items),
    }
    return show(request, actor, "spot_checks/sentences.html", context)


@page(READERS)
def spot_estimate_csv(request: HttpRequest, actor: Actor, number: int) -> HttpResponseBase:
    return download(
        estimate_csv(shown_result(actor.corpus, number)), f"{actor.corpus.slug}-spot-check-{number}.csv"
    )


@page(EXPORTERS)
def spot_sample_csv(request: HttpRequest, actor: Actor, number: int) -> HttpResponseBase:
    return download(
        sample_csv(shown_result(actor.corpus, number)), f"{actor.corpus.slug}-spot-check-{number}-sample.csv"
    )


@page(EXPORTERS)
def spot_frame_csv(request: HttpRequest, actor: Actor, number: int) -> HttpResponseBase:
    return download(
        frame_csv(shown_result(actor.corpus, number)), f"{actor.corpus.slug}-spot-check-{number}-frame.csv"
    )
