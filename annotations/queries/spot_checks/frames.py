"""The frame of a spot check, and the sample that a seed draws from it. Nothing here takes a lock."""

from collections import defaultdict
from collections.abc import Callable
from copy import copy
from dataclasses import dataclass, field
from functools import cache, partial
from hashlib import sha256
from itertools import pairwise
from typing import Any

import orjson
from django.utils.translation import gettext as _

from annotations.models import SpotCheck
from annotations.models.database import any_of
from annotations.queries.corpora.sentences import Selection
from annotations.queries.figures.confusion import ALL, NOT_RECORDED, choose_split, declared_attributes
from annotations.queries.reading import Reading, Standing, reading_of
from annotations.queries.routing import is_withheld
from annotations.queries.tallies import Tally, outlined
from annotations.queries.visible import published
from annotations.refusals import Invalid
from annotations.stats.sampling import Allocation, draw, draw_stratified

SCORE, BATCH, ATTRIBUTE = "score", "batch", "attribute:"
SCORE_BANDS = 3
LARGEST_SAMPLE, MOST_STRATA, MOST_CODERS, LARGEST_SEED = 2000, 50, 9, 999_999_999

Frame = dict[str, list[str]]  # each stratum's record ids, sorted


@dataclass(frozen=True)
class Design:
    size: int
    seed: int
    split: str = ALL
    stratified_by: str = ""
    allocation: str = Allocation.PROPORTIONAL.value
    coders: int = 2
    from_all: bool = False
    question: str = ""


@dataclass(frozen=True)
class Sample:
    """Only the design is in its repr, by which a double submit is known although the trail has moved on."""

    design: Design
    check: SpotCheck = field(repr=False)
    drawn: list[tuple[int, int]] = field(repr=False)  # (sentence id, stratum), in the order of coding


def stratifiers(reading: Reading) -> dict[str, str]:
    """What a frame can be divided by: the stored value, and its name on pages."""
    values = ["", SCORE, BATCH, *(ATTRIBUTE + name for name in declared_attributes(reading))]
    return {value: stratifier_name(value) for value in values}


def stratifier_name(value: str) -> str:
    fixed = {"": _("nothing (a simple random sample)"), SCORE: _("score"), BATCH: _("batch")}
    return fixed.get(value, value.removeprefix(ATTRIBUTE))


def in_scope(check: SpotCheck, standing: Standing) -> bool:
    split = standing.state.split
    return check.split in (ALL, split) and not is_withheld(split, test_is_open=not check.without_test)


def in_frame(reading: Reading, check: SpotCheck, standing: Standing) -> bool:
    """A sentence that is not scored was never routed at all, and so was not missed."""
    if standing.state.erased or not in_scope(check, standing):
        return False
    if check.from_all:
        return bool(reading.codebook.applies(reading.question, standing.state.premises))
    return standing.sent is False


def drawable(reading: Reading, *, from_all: bool) -> list[Tally]:
    """What a draw from every split would have as its frame."""
    check = SpotCheck(split=ALL, without_test=False, from_all=from_all)
    counted = outlined(reading.by_votes if from_all else reading)
    return [tally for tally in counted if in_frame(reading, check, tally.standing)]


def score_bands(reading: Reading) -> dict[str, tuple[float, float]]:
    """A model's scores under the threshold, by stratum: (from, below). Other sources have few scores."""
    if not reading.model_gives_scores:
        return {}
    edges = [round(reading.threshold * band / SCORE_BANDS, 2) for band in range(SCORE_BANDS)]
    return {f"{low:.2f}–{high:.2f}": (low, high) for low, high in pairwise([*edges, reading.threshold])}


def _stratum_column(reading: Reading, stratified_by: str) -> tuple[str, Callable[[Any], str]] | None:
    """The column that decides a sentence's stratum, and the stratum for a value of it."""
    if stratified_by == BATCH:
        return "sentence__batch__entry", str
    if stratified_by.startswith(ATTRIBUTE):
        name = stratified_by.removeprefix(ATTRIBUTE)
        return "sentence__attributes", cache(lambda packed: orjson.loads(packed).get(name, NOT_RECORDED))
    if stratified_by == SCORE and (bands := score_bands(reading)):
        return "predicted", lambda score: next(name for name in reversed(bands) if score >= bands[name][0])
    return None


def frame_of(reading: Reading, check: SpotCheck) -> Frame:
    reading = reading.by_votes if check.from_all else reading
    column = _stratum_column(reading, check.stratified_by)

    def plain_stratum(standing: Standing) -> str:
        return f"{standing.score:.2g}" if check.stratified_by == SCORE and not column else ""

    framed = Selection(reading, partial(in_frame, reading, check), rank=plain_stratum, outlined=True)
    names = sorted({plain_stratum(tally.standing) for tally in framed.tallies})
    frame: Frame = defaultdict(list)
    for name, (_size, sentences) in zip(names, framed.querysets(), strict=True):
        if column:
            for record_id, value in sentences.values_list("sentence__record_id", column[0]).iterator():
                frame[column[1](value)].append(record_id)
        else:
            frame[name] += sentences.values_list("sentence__record_id", flat=True).iterator()
    return {name: sorted(frame[name]) for name in sorted(frame)}


def _refuse_unsound(reading: Reading, design: Design) -> None:
    if design.from_all and design.stratified_by:
        raise Invalid(_("A sample of all sentences has no strata."))
    if not (design.from_all or reading.is_routed):
        raise Invalid(_("A spot check looks for missed targets, and this question has no target."))
    if not 1 <= design.size <= LARGEST_SAMPLE:
        raise Invalid(_("A sample has 1 to %(most)s sentences.") % {"most": LARGEST_SAMPLE})
    if not 1 <= design.coders <= MOST_CODERS:
        raise Invalid(_("A sentence has 1 to %(most)s coders.") % {"most": MOST_CODERS})
    if not 0 <= design.seed <= LARGEST_SEED:
        raise Invalid(_("A seed is a whole number from 0 to %(most)s.") % {"most": LARGEST_SEED})
    if design.stratified_by not in stratifiers(reading) or design.allocation not in tuple(Allocation):
        raise Invalid(_("Choose the strata and their shares from the lists."))


def sample_from(reading: Reading, design: Design) -> Sample:
    _refuse_unsound(reading, design)
    check = SpotCheck(
        frame_entry=reading.entry,
        question=reading.question.key,
        split=choose_split([], design.split),
        from_all=design.from_all,
        without_test=reading.test_withheld and not design.from_all,
        stratified_by=design.stratified_by,
        allocation=design.allocation,
        seed=design.seed,
        coders=design.coders,
    )
    if is_withheld(check.split, test_is_open=not check.without_test):
        raise Invalid(_("What the model sends in the test split is withheld until its test is locked."))
    return _sample(reading, design, check)


def _sample(reading: Reading, design: Design, check: SpotCheck) -> Sample:
    frame = frame_of(reading, check)
    if not frame and check.from_all:
        raise Invalid(_("There is nothing to draw: the question is known to apply to no sentence here."))
    if not frame:
        raise Invalid(_("There is nothing to draw: no sentence here was scored and not sent."))
    if len(frame) > min(MOST_STRATA, design.size):
        raise Invalid(
            _("That makes %(strata)s strata. There can be %(most)s, and each needs a sentence of the sample.")
            % {"strata": len(frame), "most": MOST_STRATA}
        )
    check.strata = [[name, len(ids)] for name, ids in frame.items()]
    check.frame_digest = sha256(orjson.dumps(frame)).hexdigest()
    strata = draw_stratified(frame, design.size, seed=design.seed, allocation=Allocation(design.allocation))
    stratum_of = {record_id: position for position, each in enumerate(strata) for record_id in each.drawn}
    sentences = published(reading).filter(record_id__in=any_of(stratum_of))
    ids = dict(sentences.values_list("record_id", "id"))
    # Shuffled by another seed, so that a sentence's turn tells a coder nothing of its stratum.
    shuffled = draw(stratum_of, len(stratum_of), seed=design.seed + 1)
    return Sample(design, check, [(ids[record_id], stratum_of[record_id]) for record_id in shuffled])


def draws_again(check: SpotCheck) -> bool:
    """Whether the frame, rebuilt as of its entry, has the stored digest and gives the stored sample."""
    stored = list(check.items.order_by("id").values_list("sentence", "stratum"))
    design = Design(len(stored), check.seed, check.split, check.stratified_by, check.allocation, check.coders)
    try:
        again = _sample(reading_of(check.corpus, check.frame_entry, check.question), design, copy(check))
    except (Invalid, ValueError):  # a stored design that was tampered with may not be drawable at all
        return False
    return (again.check.frame_digest, again.drawn) == (check.frame_digest, stored)
