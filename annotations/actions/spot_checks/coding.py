"""Coding and reconciling the sentences of open spot checks. Nothing here touches a vote or a reference.

A sentence that several open spot checks have drawn is judged once, for all of them.
"""

from collections.abc import Mapping
from typing import Any

from django.utils.translation import gettext as _

from annotations import trail
from annotations.actions import reservations
from annotations.actions.base import (
    action,
    clean_text,
    corpus_transaction,
    refuse_if_missed,
    refuse_if_rule_changed,
    sentence_in,
)
from annotations.models import Action, Entry, Reservation, Role, Sentence, SpotLabel
from annotations.permissions import Actor
from annotations.queries.reading import reading_of
from annotations.queries.spot_checks.items import (
    Item,
    Stage,
    items_to_label,
    of_first_question,
    open_items,
    open_to,
    to_code,
    to_reconcile,
)
from annotations.queries.spot_checks.undo import reconciled_by
from annotations.queries.visible import entries_about
from annotations.refusals import Conflict, Invalid, NotAllowed

CODING, RECONCILING = "spot coding", "spot reconciliation"


def take_spot_sentences(actor: Actor) -> list[int]:
    """The ids of the sentences that are now held for this coder, in the order in which to code them."""
    with corpus_transaction(actor, Role.CODER):
        hand, awaiting = reservations.renew_hand(actor, CODING), to_code(actor)
        if set(hand) - {item.sentence_id for item in awaiting}:
            free_finished_sentences(actor)
            theirs = [
                item.sentence_id for item in open_to(actor, open_items(actor.corpus, sentence__in=hand))
            ]
            held_for_them = Reservation.objects.filter(queue=CODING, user=actor.user, sentence__in=hand)
            held_for_them.exclude(sentence__in=theirs).delete()
            hand = reservations.hand_of(actor, CODING)
        passed, held = (
            {*hand, *reservations.skipped_by(actor, CODING)},
            reservations.held_by_others(actor, CODING),
        )
        wanted = (item.sentence_id for item in awaiting if item.coders_missing > held[item.sentence_id])
        offered = [pk for pk in dict.fromkeys(wanted) if pk not in passed][
            : max(reservations.HAND - len(hand), 0)
        ]
        reservations.hold(actor, CODING, offered)
        return hand + offered


def free_finished_sentences(actor: Actor) -> None:
    """Takes out of coders' hands what can no longer be labelled. The corpus must be locked."""
    still_open = {item.sentence_id for item in open_items(actor.corpus) if item.stage != Stage.RECONCILED}
    held = Reservation.objects.filter(corpus=actor.corpus, queue=CODING)
    held.filter(sentence__in=set(held.values_list("sentence", flat=True)) - still_open).delete()


def _record(
    actor: Actor,
    step: str,
    sentence: Sentence,
    items: list[Item],
    key: str,
    *,
    reason: str = "",
    **marks: bool,
) -> Entry:
    rule, reconciles = actor.corpus.rule, step in (Action.SPOT_RECONCILED, Action.SPOT_RECONCILIATION_UNDONE)
    earlier = items[0].settled_as if reconciles else items[0].labels.get(actor.name)
    details: dict[str, Any] = {mark: True for mark, applies in marks.items() if applies}
    return trail.append(
        actor,
        step,
        sentence=sentence,
        old=earlier.name if earlier else "",
        question=items[0].question,
        new=items[0].question.name_now(key),
        reason=reason,
        details=details | {"spot_checks": [item.check_number for item in items]},
        rows=[
            SpotLabel(
                item_id=item.id, coder=actor.name, label=key, rule_version=rule.version, reconciles=reconciles
            )
            for item in items
        ],
    )


def _still_open(actor: Actor, sentence: Sentence) -> list[Item]:
    items = open_to(actor, open_items(actor.corpus, sentence=sentence))
    return [item for item in items if item.stage != Stage.RECONCILED]


@action(Role.CODER)
def code_spot_sentence(
    actor: Actor,
    *,
    sentence_id: int,
    label: str = "",
    answers: Mapping[str, str] | None = None,
    note: str = "",
) -> Entry:
    """Takes the answer as `label`, or in `answers` under the name of the question that was shown."""
    sentence = sentence_in(actor, sentence_id)
    refuse_if_rule_changed(actor)
    awaiting = items_to_label(actor, open_items(actor.corpus, sentence=sentence))
    if not awaiting or not reservations.was_offered(actor, CODING, sentence_id):
        raise NotAllowed(_("This sentence was not handed to you, or its coding has ended."))
    question = awaiting[0].question
    if answers and list(answers) != [question.name]:
        raise Conflict(_("This sentence waits for an answer to “%(name)s”.") % {"name": question.name})
    reservations.release(actor, CODING, sentence)
    answer = answers[question.name] if answers else label
    key = reading_of(actor.corpus, question=question.key).label_named(answer).key
    return _record(
        actor,
        Action.SPOT_CODED,
        sentence,
        awaiting,
        key,
        reason=clean_text(note),
        could_see_labels=actor.sees_labels,
    )


@action(Role.CODER)
def undo_spot_label(actor: Actor, *, sentence_id: int) -> Entry:
    sentence = sentence_in(actor, sentence_id)
    own = SpotLabel.objects.filter(item__sentence=sentence, coder=actor.name, reconciles=False)
    latest = set(own.filter(entry__in=own.order_by("-id").values("entry")[:1]).values_list("item", flat=True))
    items = [item for item in _still_open(actor, sentence) if item.id in latest and actor.name in item.labels]
    if not items:
        raise Conflict(_("You have no label on this sentence that can still be undone."))
    reservations.hold(actor, CODING, [sentence_id])
    return _record(actor, Action.SPOT_LABEL_UNDONE, sentence, items, "")


def take_next_spot_dispute(actor: Actor, *, skipping: int | None = None) -> int | None:
    """The id of a disputed sentence that nobody else holds, now held for this adjudicator."""
    with corpus_transaction(actor, Role.ADJUDICATOR):
        disputed = Sentence.objects.filter(spot_items__in=[item.id for item in to_reconcile(actor)])
        return reservations.hand_out(
            actor,
            RECONCILING,
            [disputed.order_by("spot_items__id").values_list("id", flat=True)],
            skipping=skipping,
        )


@action(Role.ADJUDICATOR)
def reconcile_spot_sentence(
    actor: Actor, *, sentence_id: int, label: str, reason: str, question: str = ""
) -> Entry:
    sentence = sentence_in(actor, sentence_id)
    refuse_if_rule_changed(actor)
    if actor.seen_entry is not None:
        later = entries_about(actor.corpus, sentence.pk, sentence.record_id).filter(
            number__gt=actor.seen_entry
        )
        refuse_if_missed([entry for entry in later if "spot_checks" in entry.facts])
    items = of_first_question(to_reconcile(actor, sentence=sentence))
    if not items:
        raise Conflict(_("No open spot check has this sentence waiting for reconciliation."))
    if question not in ("", items[0].question.name):
        raise Conflict(
            _("This sentence waits for an answer to “%(name)s”.") % {"name": items[0].question.name}
        )
    if not label:
        raise Invalid(_("Choose the label."))
    entry = _record(
        actor,
        Action.SPOT_RECONCILED,
        sentence,
        items,
        reading_of(actor.corpus, question=items[0].question.key).label_named(label).key,
        reason=clean_text(reason, if_missing=_("A reconciliation needs a reason.")),
        coded_it_too=any(actor.name in item.labels for item in items),
    )
    reservations.release(actor, RECONCILING, sentence)
    free_finished_sentences(actor)
    return entry


@action(Role.ADJUDICATOR)
def undo_spot_reconciliation(actor: Actor, *, sentence_id: int) -> Entry:
    sentence = sentence_in(actor, sentence_id)
    items = reconciled_by(actor, sentence)
    if not items:
        raise Conflict(_("You have no reconciliation of this sentence that can still be undone."))
    reservations.hold(actor, RECONCILING, [sentence_id])
    return _record(actor, Action.SPOT_RECONCILIATION_UNDONE, sentence, items, "")
