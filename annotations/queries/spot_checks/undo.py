"""Which of a person's steps in a spot check they can still take back. Closing the check ends that."""

from annotations.models import Action, Entry, Sentence, SpotLabel
from annotations.permissions import Actor
from annotations.queries.spot_checks.items import Item, Stage, of_first_question, open_items, open_to
from annotations.queries.undo import last_own_step, own_steps


def last_spot_label(actor: Actor) -> Entry | None:
    entry = last_own_step(actor, Action.SPOT_CODED)
    items = open_items(actor.corpus, sentence__record_id=entry.record_id) if entry else []
    undoable = any(
        item.stage != Stage.RECONCILED and actor.name in item.labels for item in open_to(actor, items)
    )
    return entry if undoable else None


def reconciled_by(actor: Actor, sentence: Sentence) -> list[Item]:
    """The sentence's items that stand as this person reconciled them, for the question that they did last."""
    verdicts = SpotLabel.objects.filter(item__sentence=sentence, reconciles=True).order_by("id")
    latest = {item: (pk, coder) for item, pk, coder in verdicts.values_list("item", "id", "coder")}
    items = open_items(actor.corpus, sentence=sentence)
    own = [item for item in items if item.stage == Stage.RECONCILED and latest[item.id][1] == actor.name]
    return of_first_question(sorted(own, key=lambda item: -latest[item.id][0]))


def undoable_spot_reconciliation(actor: Actor, sentence: Sentence) -> Entry | None:
    steps = own_steps(actor, sentence, Action.SPOT_RECONCILED)
    return steps[-1] if steps and reconciled_by(actor, sentence) else None
