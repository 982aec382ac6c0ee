"""Drawing a round from what an admin asks for. Nothing is saved here."""

from dataclasses import dataclass
from datetime import date
from typing import NamedTuple

from django.contrib.auth.models import User
from django.db.models import Q
from django.utils.translation import gettext as _

from annotations.models import Assignment, CoderLabel, Corpus, Membership, Role, Round
from annotations.permissions import name_in
from annotations.queries.coding.stages import has_sound_reference, is_asked
from annotations.queries.corpora.sentences import Selection
from annotations.queries.reading import Standing, reading_of
from annotations.queries.rounds.work import Kind, Status, assignments_of, rounds_of
from annotations.queries.visible import published
from annotations.refusals import Invalid
from annotations.stats.allotment import deal
from annotations.stats.sampling import draw

LONGEST_NAME, HIGHEST_SEED = 100, 10**15


@dataclass(frozen=True)
class Plan:
    name: str
    coders: tuple[str, ...]
    seed: int
    among: tuple[int, ...] | None = None  # the ids of a list of sentences; None is the whole corpus
    size: int | None = None  # None takes every sentence
    overlap: float = 0.0
    gold: int = 0
    due: date | None = None
    training: bool = False
    pass_mark: int | None = None
    gate: int | None = None


class Drawn(NamedTuple):
    round: Round
    assignments: list[tuple[int, str, str]]  # (sentence, coder, kind), in the order of coding


def coders_of(corpus: Corpus) -> list[str]:
    members = Membership.objects.filter(corpus=corpus, active=True, user__is_active=True)
    coders = [each.user for each in members.select_related("user") if Role.CODER in each.roles]
    superusers = User.objects.filter(is_superuser=True, is_active=True)
    return sorted({name_in(corpus, user) for user in (*coders, *superusers)})


def refuse_unless_coders(corpus: Corpus, names: tuple[str, ...]) -> None:
    for name in sorted(set(names) - set(coders_of(corpus))):
        raise Invalid(_("“%(name)s” is not a coder of this corpus.") % {"name": name})


def known_to(corpus: Corpus, coders: tuple[str, ...]) -> set[int]:
    """The sentences that one of these has labelled or been given, and so cannot come to afresh."""
    labelled = CoderLabel.objects.filter(corpus=corpus, coder__in=coders).exclude(
        batch__in=corpus.withdrawn.batches
    )
    given = assignments_of(corpus).filter(round__in=rounds_of(corpus), coder__in=coders)
    return {*labelled.values_list("sentence", flat=True), *given.values_list("sentence", flat=True)}


def fully_referenced(corpus: Corpus) -> set[int]:
    """The sentences with a reference for every question that is asked of them."""

    def is_settled(standing: Standing) -> bool:
        return has_sound_reference(corpus, standing.state) or is_asked(corpus, standing.state) is False

    selections = (
        Selection(each.by_votes, is_settled, outlined=True) for each in reading_of(corpus).every_question
    )
    return set.intersection(*({pk for ids in each.ids() for pk in ids} for each in selections))


def _check(corpus: Corpus, plan: Plan, at_once: int) -> None:
    if not 0 < len(plan.name.strip()) <= LONGEST_NAME:
        raise Invalid(_("A round needs a name of at most %(limit)s characters.") % {"limit": LONGEST_NAME})
    if not plan.coders:
        raise Invalid(_("A round needs at least one coder."))
    refuse_unless_coders(corpus, plan.coders)
    if not (0 <= plan.overlap <= 1 and 0 <= (plan.pass_mark or 0) <= 100):
        raise Invalid(_("The overlap and the pass mark lie between 0 and 100 percent."))
    if plan.gold < 0 or not 0 <= plan.seed <= HIGHEST_SEED or (plan.size is not None and plan.size < 1):
        raise Invalid(_("The size, the seed or the number of gold sentences is out of range."))
    if plan.training and (plan.overlap or plan.gold or plan.gate):
        raise Invalid(_("A training round has no overlap or gold sentences, and no round comes before it."))
    if plan.pass_mark is not None and not plan.training:
        raise Invalid(_("Only a training round has a pass mark."))
    if plan.overlap and len(set(plan.coders)) < at_once:
        message = _("An overlap needs at least %(count)s coders. Add coders, or set the overlap to 0.")
        raise Invalid(message % {"count": at_once})
    if plan.gate and not rounds_of(corpus).filter(number=plan.gate, pass_mark__isnull=False).exists():
        raise Invalid(_("Only a training round with a pass mark can come first."))


def draw_round(corpus: Corpus, plan: Plan) -> Drawn:
    """The same sentences, coders and seed give the same round, whatever order they are in."""
    at_once = max(2, corpus.coders_per_sentence)
    _check(corpus, plan, at_once)
    coders = sorted(set(plan.coders))
    known = known_to(corpus, plan.coders)
    waiting = Q(round__in=rounds_of(corpus), status=Status.WAITING) & ~Q(kind__in=Assignment.SCORED)
    taken = known | set(Assignment.objects.filter(waiting).values_list("sentence", flat=True))
    ids = dict(published(corpus).filter(erasure=None).values_list("record_id", "id"))
    listed = set(ids.values() if plan.among is None else plan.among)
    referenced = fully_referenced(corpus) - known if plan.training or plan.gold else set()
    fresh = {name for name, pk in ids.items() if pk in referenced}
    if len(fresh) < plan.gold:
        message = _("Gold sentences need a reference and must be new to the coders. There are %(count)s.")
        raise Invalid(message % {"count": len(fresh)})
    # Another seed, or the gold would take just the sentences that the sample would have begun with.
    gold = draw(fresh, plan.gold, seed=-plan.seed - 1)
    if plan.training:
        frame = {name for name in fresh if ids[name] in listed}
    else:
        frame = {name for name, pk in ids.items() if pk in listed and pk not in taken}.difference(gold)
    if not frame:
        raise Invalid(
            _("Training needs sentences that have a reference and are new to its coders.")
            if plan.training
            else _("No sentence here is free: each is known to one of the coders, or waits in a round.")
        )
    if plan.size and plan.size > len(frame):
        raise Invalid(
            _("The sample cannot be larger than the %(count)s free sentences.") % {"count": len(frame)}
        )
    chosen = draw(frame, plan.size or len(frame), seed=plan.seed)
    overlapping = max(round(plan.overlap * len(chosen)), plan.overlap > 0)
    loads: list[dict[str, str]] = [dict.fromkeys(gold, Kind.GOLD.value) for _coder in coders]
    if plan.training:
        loads = [dict.fromkeys(chosen, Kind.TRAINING.value)] * len(coders)
    else:
        dealt = deal(len(chosen), len(coders), overlapping=overlapping, at_once=at_once)
        for name, group in zip(chosen, dealt, strict=True):
            for position in group:
                loads[position][name] = (Kind.OVERLAP if len(group) > 1 else Kind.ALONE).value
    assignments = [
        (ids[name], coder, load[name])
        for position, (coder, load) in enumerate(zip(coders, loads, strict=True), 1)
        for name in draw(load, len(load), seed=plan.seed + position)
    ]
    made = Round(
        name=plan.name.strip(),
        coders=coders,
        frame=len(frame),
        size=len(chosen),
        overlapping=int(overlapping),
        coders_in_overlap=at_once,
        gold=plan.gold,
        seed=plan.seed,
        due=plan.due,
        is_training=plan.training,
        pass_mark=plan.pass_mark,
        gate=plan.gate,
    )
    return Drawn(made, assignments)
