"""Making a round, handing its unfinished work over, and closing it."""

from collections.abc import Sequence
from typing import Any

from django.utils.translation import gettext as _

from annotations import trail
from annotations.actions.base import action, clean_text
from annotations.actions.coding.labels import QUEUE
from annotations.actions.reservations import recall_hands
from annotations.models import Action, Assignment, Entry, Role, Round
from annotations.models.database import any_of, insert_rows
from annotations.permissions import Actor
from annotations.queries.rounds.plans import Plan, draw_round, known_to, refuse_unless_coders
from annotations.queries.rounds.work import Kind, Status, assignments_of, round_in, rounds_of
from annotations.refusals import Conflict, Invalid


def _assign(actor: Actor, round_: Round, assignments: Sequence[tuple[int, str, str]]) -> trail.Seal:
    """Stores them as made by the next entry."""
    rows = [(round_.pk, *each) for each in assignments]
    insert_rows(Assignment, Assignment.SEALED, rows, corpus_id=actor.corpus.pk, entry=actor.corpus.head + 1)
    seal = trail.Seal()
    seal.add(Assignment, rows)
    recall_hands(actor, QUEUE)
    return seal


@action(Role.ADMIN)
def add_round(actor: Actor, *, plan: Plan, listed_as: str = "") -> Entry:
    """`listed_as` says for the trail how the plan's list of sentences was filtered."""
    corpus = actor.corpus
    if rounds_of(corpus).filter(name=clean_text(plan.name)).exists():
        raise Conflict(_("There is already a round of that name."))
    made, assignments = draw_round(corpus, plan)
    made.corpus, made.number = corpus, rounds_of(corpus).count() + 1
    made.save()
    corpus.has_rounds = True
    corpus.save(update_fields=["has_rounds"])
    design: dict[str, Any] = {name: getattr(made, name) for name in made.SEALED[3:]}
    return trail.append(
        actor,
        Action.ROUND_ADDED,
        new=made.name,
        reason=clean_text(listed_as),
        details={"round": made.number, **design},
        rows=[made],
        seal=_assign(actor, made, assignments),
    )


def _open_round(actor: Actor, number: int) -> Round:
    found = round_in(actor.corpus, number)
    if found.closed:
        raise Conflict(_("This round is closed."))
    return found


@action(Role.ADMIN)
def hand_over_work(actor: Actor, *, number: int, giver: str, taker: str) -> Entry:
    """What the taker codes already stays with the giver, so that an overlap remains one."""
    corpus, round_ = actor.corpus, _open_round(actor, number)
    refuse_unless_coders(corpus, (taker,))
    if round_.is_training:
        raise Invalid(_("Training is each coder’s own, and cannot be handed over."))
    waiting = assignments_of(corpus).filter(round=round_, coder=giver, status=Status.WAITING)
    rows, known = (
        list(waiting.order_by("id").values_list("id", "sentence", "kind")),
        known_to(corpus, (taker,)),
    )
    moved = [(sentence, taker, kind) for _pk, sentence, kind in rows if sentence not in known]
    if not moved:
        message = _("Nothing waits for %(giver)s that is new to %(taker)s.")
        raise Conflict(message % {"giver": giver, "taker": taker})
    dropped = [pk for pk, sentence, kind in rows if sentence not in known or kind == Kind.GOLD]
    Assignment.objects.filter(id__in=any_of(dropped)).update(status=Status.DROPPED)
    return trail.append(
        actor,
        Action.WORK_HANDED_OVER,
        old=giver,
        new=taker,
        details={"round": number, "moved": len(moved), "stayed": len(rows) - len(dropped)},
        seal=_assign(actor, round_, moved),
    )


@action(Role.ADMIN)
def close_round(actor: Actor, *, number: int) -> Entry:
    """Its labels stay. Its unfinished sentences are free for another round."""
    round_ = _open_round(actor, number)
    round_.closed = True
    round_.save(update_fields=["closed"])
    unfinished = Assignment.objects.filter(round=round_, status=Status.WAITING).update(status=Status.DROPPED)
    recall_hands(actor, QUEUE)
    return trail.append(
        actor, Action.ROUND_CLOSED, new=round_.name, details={"round": number, "unfinished": unfinished}
    )
