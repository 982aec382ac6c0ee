"""Drawing a spot check, and closing it."""

from django.utils.translation import gettext as _

from annotations import trail
from annotations.actions.base import action, clean_text, refuse_if_missed, refuse_if_out_of_date
from annotations.actions.spot_checks.coding import free_finished_sentences
from annotations.models import Action, Entry, Role, SpotClosing, SpotItem
from annotations.models.database import snapshot
from annotations.permissions import Actor, actor_in
from annotations.queries.audit.entries import entries_of
from annotations.queries.reading import reading_of
from annotations.queries.spot_checks.frames import ATTRIBUTE, Design, Sample, sample_from
from annotations.queries.spot_checks.items import items_of, spot_check_in, spot_checks_of
from annotations.queries.spot_checks.team import why_team_cannot_finish
from annotations.refusals import Conflict, Invalid


def draw_spot_check(actor: Actor, *, design: Design, reason: str = "") -> Entry:
    """The frame is read from a snapshot, so the lock is held only while the sample is saved."""
    actor.require(Role.ADMIN)
    with snapshot():
        corpus = actor_in(actor.corpus.slug, actor.user).corpus
        sample = sample_from(reading_of(corpus, question=design.question), design)
    return _save_sample(actor, sample=sample, reason=reason)


@action(Role.ADMIN)
def _save_sample(actor: Actor, *, sample: Sample, reason: str) -> Entry:
    refuse_if_out_of_date(actor)
    check = sample.check
    if why := why_team_cannot_finish(actor, coders=check.coders, blind=check.from_all):
        raise Invalid(why)
    since_frame = entries_of(actor.corpus).filter(number__gt=check.frame_entry)
    refuse_if_missed(list(since_frame.filter(action=Action.TEXT_ERASED)))
    check.number = spot_checks_of(actor.corpus).count() + 1
    items = [SpotItem(spot_check=check, sentence_id=pk, stratum=stratum) for pk, stratum in sample.drawn]
    facts = {name: getattr(check, name) for name in check.SEALED if name not in ("id", "number")}
    if check.from_all:
        facts["from_all"] = True
    if check.stratified_by.startswith(ATTRIBUTE):
        del facts["strata"]  # their names are the attribute's values, which could never be erased from here
    return trail.append(
        actor,
        Action.SPOT_CHECK_DRAWN,
        question=actor.corpus.rule.codebook.by_key[check.question],
        new=str(check.number),
        reason=clean_text(reason),
        details={"spot_check": check.number, "drawn": len(items), **facts},
        rows=[check, *items],
    )


@action(Role.ADMIN)
def close_spot_check(actor: Actor, *, number: int, reason: str = "") -> Entry:
    check = spot_check_in(actor.corpus, number)
    if hasattr(check, "closing"):
        raise Conflict(_("This spot check is already closed."))
    unsettled = sum(not item.settled_as for item in items_of(actor.corpus, check))
    # Stopping when the estimate looks good would bias it, so an early stop has to be explained.
    why = _("Closing a spot check with unsettled sentences needs a reason.") if unsettled else ""
    entry = trail.append(
        actor,
        Action.SPOT_CHECK_CLOSED,
        new=str(number),
        reason=clean_text(reason, if_missing=why),
        details={"spot_check": number, "unsettled": unsettled},
        rows=[SpotClosing(spot_check=check)],
    )
    free_finished_sentences(actor)
    return entry
